"""The web server, without a browser."""

import asyncio
import contextlib
import json
import os
import re
import select
import socket
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import make_mocked_request

from empire_bridge.transports.settings import LineSettings
from empire_bridge.web.guards import check_origin
from support.served import eventually
from support.still_world import still_game
from support.terminals import empire_serving, founding, new_game

PUBLIC = "https://empire.example.org"


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return new_game(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def site(game):
    with empire_serving(game, "--web", f"0,origin={PUBLIC},proxy=yes") as places:
        yield places["web"]


def fetch(url, **headers):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        return opener.open(urllib.request.Request(url, headers=headers))
    except urllib.error.HTTPError as refusal:
        return refusal


def on_a_socket(site, script, **headers):
    async def run():
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{site}terminal", headers=headers) as ws,
        ):
            return await script(ws)

    return asyncio.run(run())


async def until(ws, ending):
    screen, messages = b"", []
    while not screen.endswith(ending.encode()):
        frame = await ws.receive()
        if frame.type is aiohttp.WSMsgType.TEXT:
            messages.append(json.loads(frame.data))
        else:
            screen += frame.data
    return screen.decode(), messages


def test_the_page_needs_nothing_from_anywhere_else(site):
    page = fetch(site)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    statuses = {
        link: fetch(site + link).status
        for link in re.findall('(?:src|href)="(static.*?)"', page.read().decode())
    }
    if statuses["static/xterm/xterm.js"] == 404 and not os.environ.get("CI"):
        pytest.skip("this install was built without xterm.js")
    assert set(statuses.values()) == {200}


@pytest.mark.parametrize("path", ["static/../site.py", "static/%2e%2e/site.py", "static/", "game.db"])
def test_only_the_page_s_own_files_are_served(site, path):
    assert fetch(site + path).status == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": f"{PUBLIC}.other.example"},
        {"Origin": "http://rebound.example", "Host": "rebound.example"},
    ],
)
def test_another_site_cannot_open_a_terminal(site, headers):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        on_a_socket(site, None, **headers)


def test_its_own_sites_can(site):
    for origin in (site.rstrip("/"), PUBLIC):
        messages = on_a_socket(site, lambda ws: until(ws, "name: "), Origin=origin)[1]
        assert messages == [{"version": 1, "columnFirst": False}]
    assert fetch(site, Host="empire.example.org").status == 200


def test_a_proxy_says_who_is_calling(site, game):
    on_a_socket(site, lambda ws: until(ws, "name: "), **{"X-Forwarded-For": "192.0.2.1, 192.0.2.7"})
    log = game.with_name("server.log").read_text()
    assert "web 192.0.2.7" in log and "192.0.2.1" not in log


@pytest.mark.parametrize(
    ("public", "host", "port", "origin", "is_ours"),
    [
        (f"{PUBLIC}:8443", "empire.example.org", "8443", "", True),
        (f"{PUBLIC}:8443", "empire.example.org", "8443", f"{PUBLIC}:8443", True),
        (f"{PUBLIC}:443", "empire.example.org", "", PUBLIC, True),
        (PUBLIC, "empire.example.org:443", "", "", True),
        (PUBLIC, "empire.example.org", "", f"{PUBLIC}:443", True),
        ("", "localhost", "8443", "https://localhost:8443", True),
        ("", "localhost:80", "", "http://localhost", True),
        (f"{PUBLIC}:8443", "empire.example.org", "8443", PUBLIC, False),
        (f"{PUBLIC}:8443", "other.example", "8443", "", False),
        (PUBLIC, "empire.example.org", "443", "http://empire.example.org", False),
    ],
)
def test_ports_behind_a_proxy(public, host, port, origin, is_ours):
    request = make_mocked_request("GET", "/", {"Host": host, "X-Forwarded-Port": port, "Origin": origin})
    with contextlib.nullcontext() if is_ours else pytest.raises(web.HTTPForbidden):
        check_origin(request, LineSettings(origin=public, proxy=True), loopback_only=True)


SLOW_BODY = (
    b"POST /sign-in HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\nContent-Length: 1000\r\n\r\nx"
)
HALF_HEADERS = b"GET / HTTP/1.1\r\nHost: loc"


@pytest.mark.parametrize("limit", ["--max-connections", "--max-per-address"])
def test_unfinished_requests_count_towards_the_limits(tmp_path, limit):
    def still_open(connections):
        return [each for each in connections if not select.select([each], [], [], 0)[0]]

    with (
        empire_serving(still_game(tmp_path / "game.db"), "--web", 0, limit, 10) as places,
        contextlib.ExitStack() as stack,
    ):
        place = ("127.0.0.1", urlsplit(places["web"]).port)
        connections = [stack.enter_context(socket.create_connection(place)) for _ in range(60)]
        for connection, sent in zip(connections, [SLOW_BODY, HALF_HEADERS, b""] * 20, strict=True):
            connection.sendall(sent)
        eventually(lambda: len(still_open(connections)) == 10)
        assert re.match("The server is full|Too many connections", turned_away(places["web"]))
        stack.close()
        eventually(lambda: not turned_away(places["web"]))


def turned_away(site):
    """What a terminal is told, if it is not asked for its name."""

    async def first_words(ws):
        while (frame := await ws.receive()).type is not aiohttp.WSMsgType.BINARY:
            pass
        return "" if frame.data.endswith(b"name: ") else frame.data.decode()

    return on_a_socket(site, first_words)


def test_a_bare_terminal_is_told_only_when_to_hide_what_is_typed(site):
    async def play(ws):
        told = []
        for prompt, answer in [*founding("Avalon")[:5], ("Command: ", "census #"), ("Command: ", "bye")]:
            told += (await until(ws, prompt))[1]
            await ws.send_str(f"{answer}\r")
        return told

    assert on_a_socket(site, play)[1:] == [{"hidden": True}, {"hidden": False}]
