"""The web server, without a browser."""

import asyncio
import json
import os
import re
import urllib.error
import urllib.request

import aiohttp
import pytest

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


def test_only_the_player_s_own_map_and_census_go_to_the_live_map(site):
    async def play(ws):
        for prompt, answer in founding("Avalon")[:5]:
            await until(ws, prompt)
            await ws.send_str(f"{answer}\r")
        await until(ws, "Command: ")
        replies = []
        for lines in ("nation\r", "cen 0,0\r", "map\r0:1,0:1\r", "route c 0:1,0:1\r"):
            await ws.send_bytes(lines.encode())
            replies.append(await until(ws, "Command: "))
        return replies

    nation, census, chart, route = on_a_socket(site, play)
    assert nation[1] == route[1] == []
    assert census[1] == [{"report": "census", "typed": "cen 0,0", "text": census[0].replace("\r", "")[8:]}]
    assert chart[1][-1]["typed"] == "map 0:1,0:1" and chart[0].replace("\r", "").endswith(
        chart[1][-1]["text"]
    )
