"""What the guide knows of a country, and the advice that it gives."""

import heapq
import math
import textwrap
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from empire_bridge.scripting.library import scripts_are_allowed
from empire_bridge.seats.atlas import Facts, atlas_of
from empire_bridge.seats.attended import AttendedSeat

Place = tuple[int, int]

CAPITAL = (0, 0)
SIDES = {(-1, 0): "u", (0, -1): "l", (0, 1): "r", (1, 0): "d"}  # in the order in which `attack` asks
DIRECTIONS = SIDES | {(-1, -1): "7", (-1, 1): "9", (1, -1): "1", (1, 1): "3"}
FRESH_ETUS = 12  # for so long, what has been done need not be done again

_WIDTH = 78
_NOT_LAND = (".", "^", "=", "s")


class Advice(NamedTuple):
    title: str
    command: str  # empty if there is nothing to type
    why: str
    btus: int = 0
    answers: tuple[str, ...] = ()  # to the command's questions, which `why` gives too
    warnings: tuple[str, ...] = ()

    def as_data(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "command": self.command,
            "why": self.why,
            "warnings": list(self.warnings),
        }

    def as_text(self, *, explained: bool = True) -> str:
        lines = [line for warning in self.warnings for line in _wrapped(warning, "Guide: ")]
        lines += _wrapped(f"{self.title}. Type:  {self.command}" if self.command else self.title, "Guide: ")
        if explained or self.answers:
            lines += _wrapped(self.why, "  ")
        return "".join(f"{line}\n" for line in lines)


def _wrapped(text: str, first: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=first, subsequent_indent="  ", break_on_hyphens=False)


class Route(NamedTuple):
    cost: float
    steps: str
    end: Place


def place_of(facts: Facts) -> Place:
    return facts["row"], facts["column"]


def written(place: Place) -> str:
    return f"{place[0]},{place[1]}"


class Situation:
    def __init__(self, seat: AttendedSeat, country: int) -> None:
        game, atlas = seat.game, atlas_of(seat.game, country)
        world, figures = game.records.world(), atlas.report("figures")
        self.known = {place_of(facts): facts for facts in atlas.sectors()}
        self.own = {place: facts for place, facts in self.known.items() if facts.get("ours")}
        self.ships = [each for each in atlas.ships() if each.get("ours")]
        self.btus: int = figures.get("btus", 0)
        self.money: int | None = figures.get("money")
        self.sightings = seat.sightings
        self.is_solo = game.settings.solo_country == country
        self.has_scripts = scripts_are_allowed(game)
        self.etu_seconds = world.seconds_per_etu
        self._size = world.rows, world.columns
        since = game.now() - FRESH_ETUS * world.seconds_per_etu
        self._lately = [" ".join(line.split()) for time, line in seat.history if time > since]

    # What the player has done in the last few ETUs.

    def has_done(self, word: str, *, since: tuple[str, ...] = ()) -> bool:
        """Whether that command has been given, and none of `since` after it. Each may be cut short."""
        for line in reversed(self._lately):
            typed = line.partition(" ")[0].lower()
            if len(typed) > 2 and word.startswith(typed):
                return True
            if len(typed) > 2 and any(other.startswith(typed) for other in since):
                return False
        return False

    def has_typed(self, line: str) -> bool:
        return line in self._lately

    def is_new(self, command: str) -> bool:
        """An order that has just been given did not do what was hoped, and would not the second time."""
        return command.startswith(("census", "map", "nation", "ships", "radar")) or not self.has_typed(
            command
        )

    # The land.

    def can_spare(self, dollars: int) -> bool:
        return self.money is not None and self.money >= dollars

    def sectors(self, letters: str = "") -> list[Facts]:
        """Those of the country's that a census has shown; with `letters`, only of those designations."""
        counted = (each for each in self.own.values() if "civilians" in each and "mobility" in each)
        return [each for each in counted if not letters or each["designation"] in letters]

    def letter(self, place: Place) -> str:
        """Empty for a place that has not been seen."""
        facts = self.known.get(place, {})
        return str(facts.get("designation") or "?" * bool(facts))

    def is_foreign(self, place: Place) -> bool:
        return bool(self.known.get(place, {}).get("foreign")) and self.letter(place) not in _NOT_LAND

    def is_vacant(self, place: Place) -> bool:
        is_land = self.letter(place) not in ("", "?", *_NOT_LAND)
        return is_land and place not in self.own and not self.is_foreign(place)

    def around(self, place: Place, directions: dict[Place, str] = DIRECTIONS) -> list[Place]:
        rows, columns = self._size
        return [
            (
                (place[0] + down + rows // 2) % rows - rows // 2,
                (place[1] + across + columns // 2) % columns - columns // 2,
            )
            for down, across in directions
        ]

    def touching(self, place: Place, letter: str) -> int:
        return sum(self.letter(each) == letter for each in self.around(place))

    @cached_property
    def edges(self) -> tuple[int, int, int, int]:
        rows, columns = zip(CAPITAL, (0, 1), *self.own, strict=True)
        return min(rows), max(rows), min(columns), max(columns)

    def box(self, margin: int = 0) -> str:
        top, bottom, left, right = self.edges
        return f"{top - margin}:{bottom + margin},{left - margin}:{right + margin}"

    def routes(self, start: Place, toll: Callable[[Place], float], most: float) -> Iterator[Route]:
        """To every other place that costs no more than `most` to reach, the cheapest first."""
        queue, reached = [Route(0, "", start)], set()
        while queue:
            here = heapq.heappop(queue)
            if here.end in reached:
                continue
            reached.add(here.end)
            if here.steps:
                yield here
            for (step, letter), place in zip(DIRECTIONS.items(), self.around(here.end), strict=True):
                cost = here.cost + toll(place) * (1 if step in SIDES else 1.42)
                if cost <= most and place not in reached:
                    heapq.heappush(queue, Route(cost, here.steps + letter, place))

    def marches(self, source: Facts, count: int) -> Iterator[Route]:
        """Where so many people, or so much ore, can be moved with the mobility that the source has."""
        return self.routes(place_of(source), self._overland, (source["mobility"] - 1) / math.ceil(count / 5))

    def _overland(self, place: Place) -> float:
        if self.letter(place) == "^" or not (place in self.own or self.is_vacant(place)):
            return math.inf
        return 2 if self.letter(place) == "-" else 1


def move(goods: str, source: Facts, count: int, route: Route) -> str:
    return f"move {goods} {written(place_of(source))} {count} {route.steps}e"
