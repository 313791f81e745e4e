"""Orders, reports, scripts and standings, over HTTP."""

import asyncio
import base64
import re

import aiohttp
import pytest
from aiohttp.test_utils import TestClient as Client
from aiohttp.test_utils import TestServer as Server

from empire_bridge.admin import jobs
from empire_bridge.games.wiring import WIRING
from empire_bridge.scripting.library import allow_scripts, list_scripts
from empire_bridge.seats.jobs import Owner
from empire_bridge.server.hub import Hub
from empire_bridge.server.limits import Limits
from empire_bridge.server.visitors import Origin, TurnedAway
from empire_bridge.transports.settings import LineSettings
from empire_bridge.web.site import WebSite
from support.away import MOVE_ONE_ORE, journal_and_notes
from support.still_world import DEITY_PASSWORD, PASSWORD

BROWSER = {"Accept": "text/html"}


def credentials(name, password=PASSWORD):
    return {"Authorization": "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()}


def served(test):
    def run(realm, caplog):
        async def serve():
            hub = Hub(realm.game, WIRING, Limits(login_failures=3))
            site = WebSite(hub, LineSettings(), "127.0.0.1")
            async with Client(Server(site.app), cookie_jar=aiohttp.CookieJar(unsafe=True)) as client:
                await test(realm, hub, client)
            await hub.close()

        asyncio.run(serve())
        assert not [record for record in caplog.records if record.levelname == "ERROR"]
        assert PASSWORD not in caplog.text.replace("wrong password", "") + journal_and_notes(realm.path)

    return run


def upload(data, name="orders.txt"):
    form = aiohttp.FormData()
    form.add_field("file", data, filename=name)
    return form


@served
async def test_an_upload_runs_and_its_report_is_for_that_country_alone(realm, hub, client):
    data = f"{MOVE_ONE_ORE}write C2 My password is {PASSWORD}".encode("utf-16")
    report = await (await client.post("/orders", data=upload(data), headers=credentials("C1"))).text()
    assert realm.ore_moved() == 1
    for path in ("/reports/1/1/1", "/reports/C1/1/1"):
        own = await client.get(path, headers=credentials("c1"))
        assert (await own.text(), own.headers["Cache-Control"]) == (report, "no-store")
    for path, headers, status in (
        ("/reports/1/1/1", {}, 401),
        ("/reports/1/1/1", {"Authorization": "Basic a"}, 401),
        ("/reports/1/1/1", {"Cookie": f"empire-country=1.99999999999.{'0' * 64}"}, 401),
        ("/reports/1/1/1", credentials("C1", "wrong"), 401),
        ("/reports/1/1/1", credentials("god", DEITY_PASSWORD), 401),
        ("/reports/1/1/1", credentials("C2"), 403),
        ("/reports/1/9/1", credentials("C2"), 403),
        ("/reports/2/1/1", credentials("C2"), 404),
        ("/reports/1/-50/1", credentials("C1"), 404),
    ):
        response = await client.get(path, headers=headers)
        assert response.status == status, (path, headers)
        assert "move" not in await response.text()


@served
async def test_a_browser_signs_in_once_and_players_text_stays_text(realm, hub, client):
    realm.set_country(1, name="<i>C1")
    realm.order("write 1 <script>alert(1)</script>", country=2)
    realm.order("read")
    form = {"country": "<i>C1", "password": PASSWORD}
    page = await client.post("/sign-in", data=form | {"then": "reports/1/1/1"}, headers=BROWSER)
    assert "&lt;script&gt;" in await page.text()
    assert "HttpOnly" in page.history[0].headers["Set-Cookie"]
    page = await client.post("/sign-in", data=form | {"then": "//example.org/"}, allow_redirects=False)
    assert page.headers["Location"] == "orders"
    assert "Orders for &lt;i&gt;C1" in await (await client.get("/orders", headers=BROWSER)).text()
    assert (await client.post("/sign-out")).status == 401
    assert (await client.post("/sign-in", data=form)).status == 200
    jobs.set_password(Owner(realm.game, hub), "1", "another")
    assert (await client.get("/orders")).status == 401


@served
async def test_wrong_passwords_count_against_the_hubs_limit(realm, hub, client):
    guesses = [client.get("/orders", headers=credentials("C1", f"guess{n}")) for n in range(4)]
    guesses.append(client.post("/sign-in", data={"country": "nobody"}))
    assert sorted(each.status for each in await asyncio.gather(*guesses)) == [401, 401, 401, 429, 429]
    assert (await client.get("/orders", headers=credentials("C1"))).status == 429
    with pytest.raises(TurnedAway, match="wrong passwords"):
        hub.open(None, Origin("telnet", "127.0.0.1"))


@served
async def test_bad_uploads_are_refused_with_the_reason(realm, hub, client):
    for data, headers, status, reason in (
        (upload(b"nation\n" * 90_000), {}, 413, "128 KB"),
        (upload(b" " * 140_000), {}, 400, "128 KB"),
        (upload(b"PK\x03\x04"), {}, 400, "plain text"),
        ({"text": "xyzzy"}, {}, 400, "Line 1"),
        (b"nonsense", {"Content-Type": "multipart/form-data; boundary=x"}, 400, "could not be read"),
        (upload(MOVE_ONE_ORE.encode()), {"Origin": "https://example.org"}, 403, "site"),
    ):
        response = await client.post("/orders", data=data, headers=credentials("C1") | headers)
        assert (response.status, reason in await response.text()) == (status, True)
    assert realm.ore_moved() == 0


@served
async def test_scheduled_orders_are_listed_and_can_be_withdrawn(realm, hub, client):
    realm.host("schedule", "on")
    told = await client.post("/orders", data="xyzzy\n" + MOVE_ONE_ORE, headers=credentials("C1"))
    assert (await told.text()).startswith("Line 1: ")
    for name, is_listed in (("C1", True), ("C2", False)):
        page = await client.get("/orders", headers=credentials(name))
        assert ("Waiting: 1 order, to run at the next turn" in await page.text()) == is_listed
    for name, count in (("C2", 0), ("C1", 1)):
        assert (
            f"withdrawn: {count}" in await (await client.post("/withdraw", headers=credentials(name))).text()
        )


async def sign_in(client, name):
    """The hidden fields of the country's form for orders."""
    page = await client.post("/sign-in", data={"country": name, "password": PASSWORD}, headers=BROWSER)
    return hidden_fields(await page.text())


def hidden_fields(page):
    return dict(re.findall(r'type="hidden" name="(token|as|replace)" value="(.*?)"', page))


def kept_orders(page):
    return re.search(r"<textarea.*?>\n(.*)</textarea>", page, re.DOTALL)[1]


@served
async def test_a_form_runs_once_however_often_it_is_sent(realm, hub, client):
    form = await sign_in(client, "C1") | {"text": MOVE_ONE_ORE}
    pages = await asyncio.gather(*(client.post("/orders", data=form, headers=BROWSER) for _ in range(2)))
    pages.append(await client.get(pages[0].url.path, headers=BROWSER))
    assert [page.history[0].status for page in pages[:2]] == [303, 303]
    assert all(["Ran 1 of 1 order." in await page.text() for page in pages])
    assert realm.ore_moved() == 1
    await client.post("/orders", data=form | {"text": MOVE_ONE_ORE * 2}, headers=BROWSER)
    assert realm.ore_moved() == 3
    await sign_in(client, "C2")
    assert (await client.get(pages[0].url.path, headers=BROWSER)).status == 404


@served
async def test_a_program_s_posts_each_run(realm, hub, client):
    for _ in range(2):
        told = await client.post(
            "/orders", data=MOVE_ONE_ORE, headers=credentials("C1"), allow_redirects=False
        )
        assert (told.status, "Ran 1 of 1" in await told.text()) == (200, True)
    assert realm.ore_moved() == 2


@served
async def test_signing_out_kills_a_copy_of_the_cookie(realm, hub, client):
    await sign_in(client, "C1")
    copy = {"Cookie": "; ".join(f"{each.key}={each.value}" for each in client.session.cookie_jar)}
    assert (await client.get("/orders", headers=copy)).status == 200
    await client.post("/sign-out")
    assert (await client.get("/orders", headers=copy)).status == 401


@served
async def test_orders_are_kept_when_the_sign_in_has_ended(realm, hub, client):
    sent = upload(MOVE_ONE_ORE.encode("utf-16"))
    for name, value in (await sign_in(client, "C1")).items():
        sent.add_field(name, value)
    await client.post("/sign-out")
    page = await (await client.post("/orders", data=sent, headers=BROWSER)).text()
    assert "have not been sent" in page
    again = hidden_fields(page) | {"text": kept_orders(page), "country": "C1"}
    page = await (await client.post("/orders", data=again | {"password": "wrong"}, headers=BROWSER)).text()
    assert (kept_orders(page), realm.ore_moved()) == (MOVE_ONE_ORE, 0)
    page = await client.post("/orders", data=again | {"password": PASSWORD}, headers=BROWSER)
    assert ("Ran 1 of 1" in await page.text(), realm.ore_moved()) == (True, 1)


@served
async def test_a_tab_left_open_as_one_country_cannot_act_as_another(realm, hub, client):
    form = await sign_in(client, "C1") | {"text": MOVE_ONE_ORE}
    await sign_in(client, "C2")
    page = await client.post("/orders", data=form, headers=BROWSER)
    assert (page.status, kept_orders(await page.text())) == (401, MOVE_ONE_ORE)
    assert (realm.ore_moved(1), realm.ore_moved(2)) == (0, 0)
    realm.host("schedule", "on")
    realm.order("nation", country=2)
    assert (await client.post("/withdraw", data={"as": form["as"]}, headers=BROWSER)).status == 401
    assert "nation" in await (await client.get("/waiting")).text()


@served
async def test_a_file_never_silently_overrides_typed_text(realm, hub, client):
    def both(fields):
        form = upload(MOVE_ONE_ORE.encode())
        for name, value in (fields | {"text": "nation"}).items():
            form.add_field(name, value)
        return form

    told = await client.post("/orders", data=both({}), headers=credentials("C2"))
    assert (await told.text()).startswith("Only the file was taken")
    page = await client.post("/orders", data=both(await sign_in(client, "C1")), headers=BROWSER)
    assert (kept_orders(await page.text()), realm.ore_moved()) == (f"nation\n{MOVE_ONE_ORE}", 0)


@served
async def test_one_waiting_file_can_be_read_and_withdrawn(realm, hub, client):
    realm.host("schedule", "on")
    form = await sign_in(client, "C1") | {"replace": "no"}
    for text in ("write C2 <b>Hello", MOVE_ONE_ORE):
        page = await (await client.post("/orders", data=form | {"text": text}, headers=BROWSER)).text()
        assert "<time datetime=" in page
    page = await (await client.get("/orders", headers=BROWSER)).text()
    assert "write C2\n  &lt;b&gt;Hello\nend" in page
    first = re.search(r'name="number" value="(\d+)"', page)[1]
    page = await (await client.post("/withdraw", data={"as": 1, "number": first}, headers=BROWSER)).text()
    assert "Hello" not in page
    assert MOVE_ONE_ORE in page


@served
async def test_scripts_are_uploaded_within_limits_by_their_own_country(realm, hub, client):
    async def send(data, name="mine.lua"):
        reply = await client.post("/scripts", data=upload(data, name), headers=credentials("C1"))
        return reply.status, await reply.text()

    owner = Owner(realm.game, hub)
    assert (await client.post("/scripts", data=upload(b"print(1)", "mine.lua"))).status == 401
    assert await send("print('\xe9')".encode("utf-16")) == (200, "/run mine\n")
    assert await send(b"-" * (64 * 1024 + 1)) == (400, "A script may have at most 64 KB.\n")
    assert await send(b"-" * 600_000) == (413, "A file may have at most 64 KB.\n")
    assert "not plain text" in (await send(b"\x1bLuaT"))[1]
    other = await client.post("/delete-script", data={"name": "mine"}, headers=credentials("C2"))
    assert await other.text() == "You have no scripts.\n"
    allow_scripts(owner, "off")
    assert "turned scripts off" in (await send(b"print(2)"))[1]
    assert list_scripts(owner, 1) == [{"name": "mine", "text": "print('\xe9')"}]


@served
async def test_the_standings_are_secret_until_somebody_has_won(realm, hub, client):
    assert await (await client.get("/standings")).text() == "Nobody has won. There is no victory check.\n"
