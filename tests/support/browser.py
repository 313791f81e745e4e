"""A player in Chromium, and an island to play on. Set EMPIRE_SCREENSHOTS to a folder to keep pictures."""

import os
import re
from datetime import datetime
from pathlib import Path
from unittest import mock

import pytest
from playwright.sync_api import expect

from empire_bridge.store import Settings, create_game
from empire_formats.clock import from_datetime
from empire_formats.enums import SECTOR_LETTERS, SectorType, ShipType
from empire_port.editions import ruleset
from support import table as tables
from support.terminals import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

DESKTOP = {"viewport": {"width": 1360, "height": 800}}
PHONE = {
    "viewport": {"width": 390, "height": 750},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}
AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"

# Alpha's capital, at 0,0, is the c of the middle row. Beside each letter is its owner.
ISLAND = """
. . . . . . . . . . . . . .
. . . - - ^ ^ - - . . . . .
. . - - -1m1^ g1f1f3m3- . .
. . - u1+1+1^ w1)1-3g3. . .
. . h1+1+1c1^ t1d1. . . . .
. . . b1m1-1- i1. . . - . .
. . . . f2u2- - . . - - ^ .
. . . . . -2m2. . . . - . .
"""
_TOP, _LEFT = -4, -5
_PAGE = "const { atlas, inspector } = await import(new URL('static/page.js', location.href));"


def island_table(rules="amiga-2.0"):
    with mock.patch.object(tables, "START", from_datetime(datetime.now())):
        edition = ruleset(rules)
        table = tables.Table(edition, **getattr(edition.maker(), "factors", {}))
    for row, line in enumerate(ISLAND.strip().splitlines(), _TOP):
        for column, (letter, owner) in enumerate(re.findall("(.)(.)", f"{line} "), _LEFT):
            varied = (row * 37 + column * 59) % 90
            figures = {"iron": 20 + varied, "gold": 100 - varied}
            if owner != " ":
                figures |= {"civilians": 30 + varied, "military": 5 + varied // 9, "mobility": 37 + varied}
                figures["efficiency"] = 100 if letter in "c+)h" else 10 + varied
            table.put(
                row, column, SectorType(SECTOR_LETTERS.index(letter)), int(owner.strip() or 0), **figures
            )
    table.launch(0, -4, ShipType.DESTROYER, 1, crew=20)
    table.launch(0, 4, ShipType.BATTLESHIP, 3, crew=40)
    for number in (1, 2, 3):
        table.set_country(number, btus=90, notify=0)
    return table


def island_game(path, rules="amiga-2.0"):
    create_game(path, island_table(rules).engine.files.snapshot(), Settings(rules, clear_passwords=True))
    return path


class Visitor:
    """One browser's one tab. It fails the test if the page throws, or asks another site for anything."""

    def __init__(self, browser, site, device=DESKTOP, *, prepare=None, path=""):
        self.site, self.is_phone = site, "is_mobile" in device
        self.page = page = browser.new_context(**device).new_page()
        self.faults, self.news = [], []
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("request", lambda asked: asked.url.startswith(site) or self.faults.append(asked.url))
        page.on("websocket", lambda socket: socket.on("framereceived", self._note_frame))
        if prepare:
            prepare(page)
        page.goto(site + path)
        self.screen, self.line = page.locator("#screen .xterm-rows, #screen pre"), page.locator("#line")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.context.close()
        assert not self.faults

    def _note_frame(self, frame):
        if isinstance(frame, str):
            self.news.append(frame)

    def expect_prompt(self, prompt="Command: "):
        expect(self.screen).to_have_text(re.compile(re.escape(prompt.strip()) + r"\s*$"))
        expect(self.screen).to_be_visible()

    def send(self, text=None):
        """With no text, what is in the line already."""
        before = self.screen.text_content()
        if text is not None:
            self.line.fill(text)
        self.line.press("Enter")
        expect(self.screen).not_to_have_text(before)

    def converse(self, dialogue):
        for prompt, answer in dialogue:
            self.expect_prompt(prompt)
            self.send(answer)

    def command(self, *lines):
        self.converse([("Command: ", line) for line in lines])
        self.expect_prompt()

    def log_in(self, name="Alpha", password=tables.PASSWORD):
        self.converse([("name: ", name), ("password: ", password)])
        self.expect_prompt()
        expect(self.page.locator("#gauges")).to_be_visible()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).tap() if self.is_phone else self.button(name).click()

    def ask(self, expression, argument=None):
        """Evaluate it beside the page's own `atlas` and `inspector`."""
        return self.page.evaluate(f"async (argument) => {{ {_PAGE} return {expression}; }}", argument)

    def point_of(self, *place):
        return dict(zip("xy", self.ask("inspector.chart.pointOf(argument)", list(place)), strict=True))

    def choose(self, *place, **options):
        self.ask("inspector.chart.reveal(argument)", list(place))
        chart = self.page.locator("#map")
        (chart.tap if self.is_phone else chart.click)(position=self.point_of(*place), **options)

    def land(self):
        """The letter of each known sector, by its place."""
        known = self.ask("[...atlas.sectors.values()].map(({ place, letter }) => [place, letter])")
        return {tuple(place): letter for place, letter in known}

    def expect_sector(self, name, **figures):
        expect(self.page.locator("#sector-name")).to_have_text(name)
        texts = (self.page.locator(f"#figures {tag}").all_text_contents() for tag in ("dt", "dd"))
        shown = dict(zip(*texts, strict=True))
        assert shown.items() >= figures.items() and bool(shown) == bool(figures)

    def photograph(self, name):
        if folder := os.environ.get("EMPIRE_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}-{'phone' if self.is_phone else 'desktop'}.png"))

    def look_over(self, name):
        """What every state of every page must satisfy."""
        self.photograph(name)
        assert self.page.evaluate(_SMALL_OR_SIDEWAYS) == []
        if not (AXE.is_file() or os.environ.get("CI")):
            pytest.skip("axe is not installed: run `npm ci`")
        self.page.evaluate(f"window.axe || (() => {{ {AXE.read_text(encoding='utf-8')} }})(); 0")
        found = self.page.evaluate("axe.run({ resultTypes: ['violations'] }).then((each) => each.violations)")
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious] == []


_SMALL_OR_SIDEWAYS = """() => [...document.querySelectorAll("html, body, body *")].flatMap((each) => {
  if (!each.checkVisibility() || each.closest(".xterm-helpers, .xterm-accessibility")) return [];
  const { fontSize, overflowX } = getComputedStyle(each);
  const hasText = [...each.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const scrolls = each.scrollWidth > each.clientWidth + 1 && /auto|scroll/.test(overflowX);
  const sticksOut = each.getBoundingClientRect().right > document.documentElement.clientWidth + 1;
  const isSideways = (scrolls || sticksOut) && !each.closest("#screen");
  return isSideways || (hasText && parseFloat(fontSize) < 12) ? [each.cloneNode().outerHTML] : [];
})"""
