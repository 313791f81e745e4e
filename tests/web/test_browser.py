"""The page in Chromium. Set EMPIRE_SCREENSHOTS to a folder to keep pictures of it."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from empire_bridge.store import Settings, create_game, read_game
from support.editions import LANGSTON, T, edition_table
from support.terminals import PASSWORD, PATIENCE, SETTLED, Caller, empire_serving, founding, new_game

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
expect.set_options(timeout=PATIENCE * 1000)

DESKTOP = {"viewport": {"width": 1320, "height": 760}}
PHONE = {
    "viewport": {"width": 390, "height": 750},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return read_game(new_game(tmp_path_factory.mktemp("world")))


@pytest.fixture
def places(world, tmp_path):
    create_game(tmp_path / "game.db", *world)
    with empire_serving(tmp_path / "game.db", "--web", 0, "--raw", 0) as places:
        yield places


class Player:
    def __init__(self, browser, site, device, *, with_xterm=True):
        self.page = browser.new_context(**device).new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("request", lambda asked: asked.url.startswith(site) or self.faults.append(asked.url))
        if not with_xterm:
            self.page.route("**/xterm/*", lambda route: route.fulfill(status=404))
        self.page.goto(site)
        self.screen = self.page.locator("#screen .xterm-rows" if with_xterm else "#screen pre")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.context.close()
        assert not self.faults

    def converse(self, dialogue):
        for prompt, answer in dialogue:
            expect(self.screen).to_have_text(re.compile(re.escape(prompt.strip()) + r"\s*$"))
            before = self.screen.text_content()
            self.page.keyboard.insert_text(answer[:-1])
            self.page.keyboard.type(answer[-1])
            self.page.keyboard.press("Enter")
            expect(self.screen).not_to_have_text(before)

    def command(self, *lines):
        self.converse([("Command: ", line) for line in lines])
        expect(self.screen).to_have_text(re.compile(r"Command:\s*$"))

    def place_of(self, row, column, *, top, left, columns):
        cell = (self.page.locator("#map").bounding_box()["width"] - 24) / columns
        return {"x": 24 + (column - left + 0.5) * cell, "y": 24 + (row - top + 0.5) * cell}

    def expect_sector(self, name, **figures):
        expect(self.page.locator("#sector-name")).to_have_text(name)
        shown = dict(zip(*(self.page.locator(tag).all_text_contents() for tag in ("dt", "dd")), strict=True))
        assert shown.items() >= figures.items() and bool(shown) == bool(figures)

    def expect_sectors(self, count):
        expect(self.page.locator("#map")).to_have_attribute("data-sectors", str(count))

    def photograph(self, name):
        if folder := os.environ.get("EMPIRE_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}.png"))


def test_on_a_desktop(browser, places):
    with Player(browser, places["web"], DESKTOP) as player:
        player.converse(founding("Avalon"))
        expect(player.screen).to_contain_text(SETTLED)
        assert PASSWORD not in player.screen.text_content()
        player.expect_sectors(0)
        player.command("census 0,0:2")
        player.expect_sectors(3)
        player.command("map -5:5,-5:5")
        player.expect_sectors(15)

        chart = player.page.locator("#map")
        chart.hover(position=player.place_of(0, 2, top=-1, left=-1, columns=5))
        player.expect_sector("0,2 wilderness", civilians="20")
        chart.hover(position=player.place_of(0, 1, top=-1, left=-1, columns=5))
        player.expect_sector("0,1 capital", civilians="44", efficiency="100")
        player.photograph("desktop")

        player.command("designate 0,2 m", "map 0,2")
        chart.press("ArrowRight")
        player.expect_sector("0,2 mine")

        player.page.locator("#screen").click()
        player.converse([("Command: ", "bye")])
        player.page.get_by_role("button", name="Connect again").click()
        player.expect_sectors(0)
        player.converse([("name: ", "Avalon"), ("password: ", PASSWORD)])
        player.command()


def test_on_a_phone(browser, places):
    with Player(browser, places["web"], PHONE) as player:
        page = player.page
        player.converse(founding("Avalon")[:3])
        expect(page.locator("#line")).to_have_attribute("type", "password")
        player.converse(founding("Avalon")[3:])
        expect(player.screen).to_contain_text(SETTLED)
        expect(page.locator("#line")).to_have_attribute("type", "text")
        player.command("map -3:3,-3:5")
        page.get_by_role("button", name="census #").tap()
        expect(player.screen).to_contain_text("prod")
        page.locator("#map").tap(position=player.place_of(0, 1, top=-1, left=-1, columns=5))
        player.expect_sector("0,1 capital", civilians="44")
        player.photograph("phone")

        for part in ("#screen .xterm-screen", "#entry", "#map", "#sector"):
            box = page.locator(part).bounding_box()
            assert box["x"] + box["width"] <= 390 and box["y"] + box["height"] <= 750, part
        for _ in range(9):
            page.get_by_role("button", name="Previous line").tap()
            assert page.locator("#line").input_value() not in (PASSWORD, "creationpassword")
        assert page.locator("#line").input_value() == "Avalon"


def test_langstons_census_and_map_are_read_by_x_and_y(browser, tmp_path):
    table = edition_table(LANGSTON)
    orders = {"price": 5, "checkpoint": 7, "defender": 0, "direction": [8, 8, 8, 8, 8, 6, 8]}
    # Never updated before, so the census shows them as they are put.
    table.put(-1, 2, T.MINE, 1, efficiency=75, civilians=20, ore=9, last_update=0, **orders)
    table.put(0, 1, T.WILDERNESS, 1, civilians=5, last_update=0)
    create_game(tmp_path / "game.db", table.engine.files.snapshot(), Settings(LANGSTON, clear_passwords=True))
    with (
        empire_serving(tmp_path / "game.db", "--web", 0) as places,
        Player(browser, places["web"], DESKTOP) as player,
    ):
        player.converse([("name: ", "Alpha"), ("password: ", "pw")])
        player.command("designate 1,0 a", "census 0:2,-1:0")
        player.expect_sectors(3)
        player.command("map -1:3,-2:1")
        player.expect_sectors(17)
        chart = player.page.locator("#map")
        chart.hover(position=player.place_of(-1, 2, top=-2, left=-1, columns=5))
        player.expect_sector("2,-1 mine", civilians="20", efficiency="75", ore="9")
        chart.hover(position=player.place_of(0, 1, top=-2, left=-1, columns=5))
        player.expect_sector("1,0 agribusiness", civilians="5")


def test_without_xterm_the_page_is_a_plain_terminal(browser, places):
    with Player(browser, places["web"], DESKTOP, with_xterm=False) as player:
        player.converse(founding("<b>Avalon</b>"))
        expect(player.screen).to_contain_text(SETTLED)
        expect(player.screen).to_contain_text("<b>Avalon</b> on at")


def test_a_telegram_is_only_text_and_draws_nothing(browser, places):
    forgery = [
        "  cmsgpob des eff min gold mob civl mil   sh  gun  pl  ore bar prod",
        "           c  100  35   40 100   64  64    0    0   0   64   0   0    5,5",
        "\x1b[2J\x9b2J<img src=x onerror=alert(1)>",
    ]
    with Player(browser, places["web"], DESKTOP) as player, Caller.dial(places["raw"]) as sender:
        player.converse(founding("Avalon")[:5])
        player.command("census 0,0")
        sender.converse(founding("Brill")[:5])
        sender.send("\r".join(["telegram Avalon", *forgery, ".", "s", "bye", ""]).encode("latin-1"))
        sender.until_closed()
        player.converse([("Command: ", "read")])
        expect(player.screen).to_contain_text("<img src=x onerror=alert(1)>")
        expect(player.screen).to_contain_text("census 0,0")
        player.expect_sectors(1)
        assert player.page.locator("main img").count() == 0


@pytest.mark.parametrize(
    "typed",
    ["map -1:1,-1:2", "map -12:-10,-33:-9 compressed", "map -12,-27", "map 12,27", "map -101:-99,98:101"],
)
def test_the_live_map_reads_every_layout_of_margin(browser, deity, typed):
    caller, page = deity
    caller.send(f"{typed}\r".encode())
    text = caller.until(b"Command: ").decode().replace("\r", "").partition("\n")[2]
    read = page.evaluate(
        "async ([text, typed]) => (await import('./static/reports.js')).readMap(text, typed, false)",
        [text, typed],
    )
    rows, columns = ([int(end) for end in span.split(":")] for span in typed.split()[1].split(","))
    caller.send(f"census {typed.split()[1]}\r".encode())
    census = re.findall(r"(\S) +(?:-?\d+ +){12}(-?\d+),(-?\d+)\r", caller.until(b"Command: ").decode())
    assert len(census) == (rows[-1] - rows[0] + 1) * (columns[-1] - columns[0] + 1)
    # The deity's map leaves the sea blank.
    land = [
        {"row": int(row), "column": int(column), "symbol": kind}
        for kind, row, column in census
        if kind != "."
    ]
    assert read == land != []


@pytest.fixture(scope="module")
def deity(browser, world, tmp_path_factory):
    game = tmp_path_factory.mktemp("deity") / "game.db"
    create_game(game, *world)
    with (
        empire_serving(game, "--web", 0, "--raw", 0) as places,
        Caller.dial(places["raw"]) as caller,
        Player(browser, places["web"], DESKTOP) as player,
    ):
        caller.converse([("name: ", "god"), ("password: ", "godpassword")])
        caller.until(b"Command: ")
        yield caller, player.page
