"""The pages in Chromium, at a desktop's size and a phone's."""

import json
import re
import shutil
from unittest import mock

import pytest
from playwright.sync_api import expect, sync_playwright

from empire_bridge.seats.atlas import atlas_of
from empire_bridge.store import LiveGame
from empire_bridge.turns.victory import declare_winner
from empire_port.sightings import SeenRow, SeenSector
from support.browser import DESKTOP, PHONE, Visitor, island_game
from support.terminals import PASSWORD, SETTLED, Caller, empire_serving, founding, new_game

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
on_both = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])

SURVEY = ("map -4:3,-5:8", "census -4:3,-5:8")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def game(tmp_path):
    return island_game(tmp_path / "game.db")


@pytest.fixture
def places(game):
    with empire_serving(game, "--web", 0, "--raw", 0) as places:
        yield places


def at_a_terminal(places, name):
    caller = Caller.dial(places["raw"])
    caller.converse([("name: ", name), ("password: ", "pw")])
    caller.until(b"Command: ")
    return caller


@on_both
def test_a_newcomer_founds_a_country_and_leaves_no_trace(browser, tmp_path, device):
    with (
        empire_serving(new_game(tmp_path), "--web", 0) as places,
        Visitor(browser, places["web"], device) as player,
    ):
        page = player.page
        player.expect_prompt("name: ")
        player.look_over("greeting")
        player.converse(founding("Avalon")[:3])
        expect(player.line).to_have_attribute("type", "password")
        player.converse(founding("Avalon")[3:])
        expect(player.screen).to_contain_text(SETTLED)
        expect(page.locator("#country")).to_have_text("Avalon")
        for _ in range(9):
            player.line.press("ArrowUp")
            assert player.line.input_value() not in (PASSWORD, "creationpassword")
        assert player.line.input_value() == "Avalon"
        player.command("map -3:3,-3:5")
        assert len(player.land()) == 15
        assert page.request.get(f"{player.site}orders").status == 200

        player.send("bye")
        expect(player.button("Connect again")).to_be_visible()
        expect(player.screen).to_have_text(re.compile(r"^Avalon off at [^\[]*$"))
        expect(page.locator("#gauges")).to_be_hidden()
        assert player.land() == {}
        assert page.request.get(f"{player.site}orders").status == 401
        player.look_over("after-bye")
        page.reload()
        player.expect_prompt("name: ")
        assert "Avalon" not in player.screen.text_content() + page.evaluate("JSON.stringify(sessionStorage)")


@on_both
def test_the_map_shows_sides_ships_and_layers(browser, game, device):
    with LiveGame.open(game, sync=False) as live:
        long_ago = [SeenSector(row, 6, designation="-") for row in (1, 2, 3)]
        atlas_of(live, 1).file(long_ago, live.now() - 5 * 86400)
    with empire_serving(game, "--web", 0) as places, Visitor(browser, places["web"], device) as player:
        page = player.page
        player.log_in().command("declare alliance Beta", "declare war Gamma", "nation", *SURVEY)
        player.command(
            "deliver o -2,0 -1,0", "lookout 1,-1", "lookout -1,3", "radar -1,3", "ships *", "census -2:1,-3:3"
        )
        for place, name, note in (
            ((2, -1), "2,-1 fortress", "Beta's (ally), seen just now"),
            ((-2, 4), "-2,4 fortress", "Gamma's (enemy), seen just now"),
            ((3, 6), "3,6 wilderness", "Seen 5 days ago"),
            ((0, 0), "0,0 capital", "Yours, seen just now"),
        ):
            player.choose(*place)
            expect(page.locator("#sector-name")).to_have_text(name)
            expect(page.locator("#sector-note")).to_contain_text(note.partition(", seen")[0])
        player.press("Fit")
        player.expect_sector("0,0 capital", civilians="30", efficiency="100%")
        player.look_over("map")

        pictures = set()
        for layer in page.locator("#layer option").all_text_contents():
            page.select_option("#layer", layer)
            pictures.add(page.evaluate(AFTER_A_FRAME.format("document.getElementById('map').toDataURL()")))
            if layer in ("People", "Deliveries"):
                player.photograph(layer.lower())
        assert len(pictures) == 7
        page.select_option("#layer", "Sectors")
        for place, ship in (((0, 4), "battleship #1"), ((0, -4), "destroyer #0")):
            player.choose(*place)
            expect(page.locator("#ships h3")).to_have_text(ship)
        player.photograph("ship")
        player.press("Key")
        player.look_over("key")
        assert page.evaluate(DISTINCT_SHAPES) == [5, 4]


AFTER_A_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done({}))))"
# With colour taken away: how many of the sides' sectors, and of their ships, can be told apart.
DISTINCT_SHAPES = """() => {
  const shapes = [...document.querySelectorAll("#key canvas")].map((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new Uint32Array(data.buffer);
    const groups = [...Map.groupBy(pixels, (pixel) => pixel).values()];
    const [[commonest]] = groups.sort((one, other) => other.length - one.length);
    return pixels.map((pixel) => pixel === commonest).join("");
  });
  return [shapes.slice(0, 5), shapes.slice(-4)].map((some) => new Set(some).size);
}"""


@on_both
def test_actions_write_the_games_own_commands(browser, places, device):
    with Visitor(browser, places["web"], device) as player:
        page = player.page
        player.log_in().command(*SURVEY, "ships *", "lookout 0")
        btus = page.locator("#btus").text_content()
        player.choose(0, 0)
        player.press("Move")
        page.locator("#amount").fill("5")
        player.choose(0, 2)
        expect(player.line).to_have_value("move c 0,0 5 \\r/re")  # round the mountain
        expect(page.locator("#outlook")).to_contain_text("2 steps to 0,2, for about 5 mobility of 37")
        player.look_over("move")
        assert page.locator("#btus").text_content() == btus
        player.send()
        player.command("census 0,2")
        player.choose(0, 2)
        player.expect_sector("0,2 technical center", civilians="63")

        player.press("Designate")
        player.photograph("designate")
        player.press("g gold mine")
        expect(player.line).to_have_value("designate 0,2 g")
        player.send()
        expect(page.locator("#sector-name")).to_have_text("0,2 gold mine")

        player.choose(0, -4)
        player.press("Navigate")
        player.choose(0, 0)
        expect(page.locator("#outlook")).to_have_text("No known way leads to 0,0.")
        player.choose(1, -3)
        expect(player.line).to_have_value("navigate 0 \\re")
        player.send()
        player.expect_prompt()
        assert player.ask("atlas.ships.find(({ number }) => number === 0).place") == [1, -3]

        player.send("move c 0,0 5 l")
        player.expect_prompt(":0,-1> ")
        assert player.ask("atlas.traveller") == [0, -1]
        player.choose(0, 0)
        expect(player.button("Move")).to_be_disabled()
        player.send("e")
        player.choose(0, 0)
        expect(player.button("Move")).to_be_enabled()
        assert player.ask("atlas.traveller") is None


@on_both
def test_all_of_it_by_keyboard(browser, places, device):
    with Visitor(browser, places["web"], device) as player:
        page, keys = player.page, player.page.keyboard
        player.log_in().command(*SURVEY)
        for _ in range(5 if player.is_phone else 1):  # past the buttons beside the line
            keys.press("Tab")
        expect(page.locator("#map")).to_be_focused()
        keys.press("ArrowLeft")
        expect(page.locator("#sector-name")).to_have_text("0,-1 highway")
        for key in ("Enter", "Enter", "ArrowUp", "ArrowRight", "Enter"):
            keys.press(key)
        expect(player.line).to_be_focused()
        expect(player.line).to_have_value("move c 0,-1 20 /re")
        for key in ("Control+u", "Escape", "Escape"):
            keys.press(key)
        expect(player.line).to_be_focused()
        keys.press("Escape")
        cell, capital = cell_and_capital(player)
        keys.press("Shift+ArrowLeft")
        assert cell_and_capital(player) == (cell, capital + 80)
        keys.press("-")
        assert cell_and_capital(player)[0] < cell
        keys.press("Home")
        assert cell_and_capital(player)[0] == cell
        keys.type("nation\n")
        expect(player.screen).to_contain_text("Status of Alpha")
        expect(player.screen).to_be_visible()


def cell_and_capital(player):
    """The width of a sector, and how far across the capital is."""
    capital = player.point_of(0, 0)["x"]
    return round(player.point_of(0, 1)["x"] - capital, 3), round(capital, 3)


def test_a_mouse_pans_zooms_and_moves(browser, places):
    with Visitor(browser, places["web"]) as player:
        page = player.page
        player.log_in().command(*SURVEY)
        cell, capital = cell_and_capital(player)
        page.mouse.move(1000, 200)
        page.mouse.down()
        page.mouse.move(950, 200, steps=2)
        page.mouse.up()
        assert cell_and_capital(player) == (cell, capital - 50)
        page.mouse.wheel(0, -100)
        page.evaluate(AFTER_A_FRAME.format(""))
        assert cell_and_capital(player)[0] > cell
        player.choose(0, 0)
        player.choose(-1, -2, modifiers=["Shift"])
        expect(player.line).to_have_value(re.compile(r"move c 0,0 15 \S+e"))


def test_fingers_pan_and_zoom(browser, places):
    with Visitor(browser, places["web"], PHONE) as player:
        player.log_in().command(*SURVEY)
        chromium = player.page.context.new_cdp_session(player.page)

        def gesture(*moments):
            kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
            for kind, fingers in zip(kinds, [*moments, []], strict=True):
                points = [{"x": x, "y": 200, "id": number} for number, x in enumerate(fingers)]
                chromium.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            player.page.evaluate(AFTER_A_FRAME.format(""))

        cell, capital = cell_and_capital(player)
        gesture([200], [170], [150])
        assert cell_and_capital(player) == (cell, capital - 50)
        gesture([150, 250], [125, 275], [100, 300])
        assert cell_and_capital(player)[0] == pytest.approx(2 * cell, rel=0.05)


@on_both
def test_the_guides_panel_follows_the_play(browser, places, device):
    with Visitor(browser, places["web"], device) as player:
        page = player.page
        player.log_in().press("Guide")
        expect(page.locator("#guide h2")).to_have_text("Look at your land")
        player.press("map -3:3,-3:4")
        expect(player.line).to_have_value("map -3:3,-3:4")
        player.send()
        player.command("quit")
        player.press("Guide")
        expect(page.locator("#guide h2")).to_have_text("See what you have")
        expect(page.locator("#guide .warning")).to_contain_text("bye")
        player.look_over("guide")
        player.send("move c 0,0 5")
        player.press("Guide")
        expect(page.locator("#guide button")).to_be_disabled()


@on_both
def test_a_script_is_uploaded_run_and_deleted(browser, places, device):
    with Visitor(browser, places["web"], device) as player:
        player.log_in()
        terminal = player.page
        with terminal.expect_popup() as opened:
            terminal.get_by_role("link", name="Scripts").click()
        player.page = page = opened.value
        for name, text in (("Count Up.lua", "print('<b>' .. #empire.sectors())"), ("robot.lua", "print(1)")):
            upload = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
            page.get_by_label("A Lua file").set_input_files(upload)
            player.press("Upload")
            expect(page.locator("#scripts summary")).to_have_text("count-up")
        expect(page.get_by_role("alert")).to_contain_text("belongs to a shipped script")
        page.locator("#scripts summary").click()
        player.look_over("scripts")
        player.command("/run count-up")
        expect(player.screen).to_contain_text("<b>19")
        player.press("Delete count-up")
        expect(page.locator("#scripts")).to_contain_text("None yet.")


@on_both
def test_the_final_standings_are_for_everybody(browser, game, device):
    with LiveGame.open(game, sync=False) as live:
        declare_winner(live, 2, "by a test")
    with empire_serving(game, "--web", 0) as places, Visitor(browser, places["web"], device) as player:
        player.log_in().look_over("won")
        player.page.context.clear_cookies()
        with player.page.expect_popup() as opened:
            player.page.get_by_role("link", name="Standings").click()
        player.page = page = opened.value
        expect(page.locator("article")).to_contain_text("Beta has won the game by a test.")
        expect(page.locator("tbody th")).to_have_text(["Beta (winner)", "Alpha", "Gamma"])
        expect(page.locator("tbody td:first-of-type")).to_have_text(["5", "19", "5"])
        player.look_over("standings")


@on_both
def test_figures_and_messages_come_as_they_happen(browser, places, device):
    with Visitor(browser, places["web"], device) as player, at_a_terminal(places, "Beta") as beta:
        page = player.page
        player.log_in()
        expect(page.locator("#gauges")).to_have_text(
            re.compile(r"9\d BTUs\s+14\d\d min\s+\$5,000\s+No new telegrams")
        )
        player.line.fill("cens")
        beta.send(b"message Alpha Are you there?\r")
        expect(player.screen).to_contain_text("Are you there?")
        expect(player.line).to_have_value("cens")
        forgery = [
            "           c  100  35   40 100   64  64    0    0   0   64   0   0    5,5",
            "\x1b[2J<img src=x>",
        ]
        beta.send("\r".join(["telegram Alpha", *forgery, ".", "s", "bye", ""]).encode("latin-1"))
        beta.until_closed()
        expect(page.locator("#unread")).to_have_text("New")
        player.press("New telegrams")
        expect(player.line).to_have_value("read")
        player.send()
        expect(player.screen).to_contain_text("<img src=x>")
        assert player.screen.text_content().count("Are you there?") == 1
        assert (player.land(), page.locator("#screen img").count()) == ({}, 0)
        player.line.press("Control+d")
        expect(page.locator("#unread")).to_have_text("No new")


@on_both
def test_a_reload_or_a_drop_comes_back_to_the_same_prompt(browser, places, device):
    with Visitor(browser, places["web"], device) as player:
        page = player.page
        player.log_in().command(*SURVEY)
        land = player.land()
        player.send("move c 0,0 5 l")
        player.expect_prompt(":0,-1> ")
        player.line.fill("le")
        page.reload()
        expect(player.screen).to_contain_text("You are back")
        player.expect_prompt(":0,-1> ")
        expect(player.line).to_have_value("le")
        assert player.land() == land
        player.send()

        player.converse([("Command: ", "telegram Beta")])
        player.send("An unfinished thought")
        page.reload()
        expect(player.screen).to_contain_text(re.compile("unfinished thought.*You are back", re.DOTALL))
        page.context.set_offline(True)
        expect(page.locator("#status")).to_contain_text("Offline")
        player.line.fill("typed in a tunnel")
        player.line.press("Enter")
        player.look_over("offline")
        page.context.set_offline(False)
        expect(page.locator("#status")).to_have_text("Connected")
        expect(player.line).to_have_value("typed in a tunnel")
        with at_a_terminal(places, "Beta") as beta:
            beta.send(b"read\r")
            assert b"unfinished" not in beta.until(b"Command: ")

        with Caller.dial(places["raw"]) as elsewhere:
            elsewhere.converse([("name: ", "Alpha"), ("password: ", "pw")])
            elsewhere.until(b"You are back")
            expect(player.screen).to_have_text(re.compile(r"^You have logged in from somewhere else[^\[]*$"))
            expect(player.button("Connect again")).to_be_visible()


def test_the_same_land_after_a_new_capital_a_restart_and_another_browser(browser, game):
    with empire_serving(game, "--web", 0) as places, Visitor(browser, places["web"]) as player:
        player.log_in().command(*SURVEY)
        before = player.land() | {(1, -1): "c"}
        moved = {(row - 1, column + 1): letter for (row, column), letter in before.items()}
        player.command("designate 1,-1 c")
        assert player.land() == moved
    with empire_serving(game, "--web", 0) as places, Visitor(browser, places["web"], PHONE) as player:
        assert player.log_in().land() == moved


COUNT_DRAWING = """() => {
  window.drawn = 0;
  for (const name of ["drawImage", "fillRect", "fillText"]) {
    const draw = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...given) {
      window.drawn++;
      draw.apply(this, given);
    };
  }
}"""


def test_a_large_atlas_is_sent_once_and_only_what_is_in_view_is_drawn(browser, tmp_path):
    with mock.patch("support.table.SIZE", 256):
        game = island_game(tmp_path / "game.db")
    with LiveGame.open(game, sync=False) as live:
        rows = [SeenRow(row, 0, ("..--^" * 52)[row % 5 :][:256]) for row in range(256)]
        atlas_of(live, 1).file([live.records.vantage(1), *rows], live.now())
    with empire_serving(game, "--web", 0) as places, Visitor(browser, places["web"]) as player:
        page = player.page
        player.log_in()
        assert player.ask("atlas.sectors.size") == 256 * 256
        player.photograph("large")
        player.news.clear()
        player.command("census 0,0")
        told = [json.loads(each) for each in player.news]
        assert [(each["row"], each["column"]) for news in told for each in news.get("sectors", [])] == [
            (0, 0)
        ]
        assert len("".join(player.news)) < 1500

        page.evaluate(COUNT_DRAWING)
        for zooms, most_drawn in ((0, 100), (9, 2000)):
            for key in "+" * zooms:
                page.locator("#map").press(key)
            page.evaluate(AFTER_A_FRAME.format("window.drawn = 0"))
            page.locator("#map").press("Shift+ArrowLeft")
            assert 0 < page.evaluate(AFTER_A_FRAME.format("window.drawn")) < most_drawn


def test_langstons_places_are_x_then_y(browser, tmp_path):
    with (
        empire_serving(island_game(tmp_path / "game.db", "langston"), "--web", 0) as places,
        Visitor(browser, places["web"]) as player,
    ):
        player.log_in().command("map -5:8,-4:3", "census -5:8,-4:3")
        player.choose(1, -1)
        expect(player.page.locator("#sector-name")).to_have_text("-1,1 mine")
        player.press("Designate")
        player.press("a agribusiness")
        player.send()
        expect(player.page.locator("#sector-name")).to_have_text("-1,1 agribusiness")


def test_without_xterm_the_page_is_a_plain_terminal(browser, tmp_path):
    def withhold_xterm(page):
        page.route("**/xterm/*", lambda route: route.fulfill(status=404))

    with (
        empire_serving(new_game(tmp_path), "--web", 0) as places,
        Visitor(browser, places["web"], prepare=withhold_xterm) as player,
    ):
        player.converse(founding("<b>Avalon</b>"))
        expect(player.screen).to_contain_text(SETTLED)
        expect(player.screen).to_contain_text("<b>Avalon</b> on at")
        expect(player.page.locator("#country")).to_have_text("<b>Avalon</b>")
        player.photograph("plain")


@on_both
def test_the_pages_of_orders(browser, places, device):
    with Visitor(browser, places["web"], device | {"timezone_id": "Asia/Tokyo"}, path="orders") as player:
        page = player.page
        player.look_over("sign-in")
        page.get_by_label("Country").fill("Alpha")
        page.get_by_label("Password").fill("pw")
        player.press("Sign in")
        page.get_by_label("Type your orders").fill("write Beta Hello\ncensus -1:1,-1:1")
        player.button("Send orders").dblclick()
        expect(page.locator("pre")).to_contain_text("Ran 2 of 2 orders.")
        expect(page.locator("time").first).to_contain_text("GMT+9")
        age = page.evaluate("Date.now() - new Date(document.querySelector('time').dateTime)")
        assert abs(age) < 5 * 60 * 1000
        player.look_over("report")
        page.reload()
        page.go_back()
        page.go_forward()
        with at_a_terminal(places, "Beta") as beta:
            beta.send(b"read\r\x04\x04\x04")
            assert beta.until_closed().count(b"Hello") == 1

        page.get_by_role("link", name="Play").click()
        player.press("Play as Alpha")
        player.expect_prompt()
        with page.expect_popup() as opened:
            page.get_by_role("link", name="Orders").click()
        player.page = page = opened.value
        page.get_by_label("Type your orders").fill("nation")
        player.press("Send orders")
        expect(page.locator("pre")).to_contain_text("when Alpha logs off")
        page.get_by_role("link", name="Back to your orders").click()
        page.locator("#waiting summary").click()
        player.look_over("orders")
        player.press("Withdraw")
        expect(page.locator("#waiting")).to_have_count(0)

        assert page.goto(f"{player.site}no/such/page").status == 404
        expect(page.get_by_role("heading", name="Not found")).to_be_visible()
        player.look_over("not-found")
