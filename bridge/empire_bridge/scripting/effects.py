"""Effects: amounts that are added to a world's factor, or to a slowdown, while their requirements hold."""

from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from empire_bridge.scripting.calendar import FURTHEST_YEAR, SECOND_SLOWDOWN, SLOWDOWN
from empire_bridge.store import LiveGame
from empire_formats.errors import EmpireError

LARGEST_VALUE = 0xFFFF


class Effect(NamedTuple):
    name: str
    value: int
    reqs: list[int]  # years that must all have been reached
    nreqs: list[int]  # and years that must not

    def holds_in(self, year: int) -> bool:
        return all(year >= least for least in self.reqs) and not any(year >= least for least in self.nreqs)


def totals(effects: Iterable[Effect], year: int, granted: Mapping[str, int]) -> Counter[str]:
    """`granted` are the amounts that hooks have set, which need no requirement."""
    total = Counter(granted)
    for effect in effects:
        if effect.holds_in(year):
            total[effect.name] += effect.value
    return total


def effect_labels(game: LiveGame) -> dict[str, str]:
    """The name of each effect, and its label. A factor has those of the game's JSON and of `info`."""
    factors = {factor.name: factor.label for factor in game.records.factors()}
    return {SLOWDOWN: SLOWDOWN, SECOND_SLOWDOWN: SECOND_SLOWDOWN} | factors


def apply_to_world(game: LiveGame, wanted: Mapping[str, int], applied: Mapping[str, int]) -> dict[str, int]:
    """Change the factors by journalled writes, and return how much each now has added to it.

    Only the difference is written, so whatever the deity has changed meanwhile is kept.
    """
    added = {}
    for factor in game.records.factors():
        if wanted.get(factor.name) or applied.get(factor.name):
            own = factor.value - applied.get(factor.name, 0)
            # A new world has a few factors outside the range that the deity is held to.
            least = factor.least if own < 1 else min(own, factor.least)
            value = max(least, min(own + wanted.get(factor.name, 0), factor.most))
            if value != factor.value:
                game.apply(game.records.set_factor(factor.name, value))
            if wanted.get(factor.name):
                added[factor.name] = value - own
    return added


def read_effect(declared: Any, labels: Mapping[str, str]) -> Effect:
    """From the table that a script gives to `effect`."""
    table = read_table(declared, "effect", ("name", "value", "reqs", "nreqs"))
    return Effect(
        effect_name(table.get("name"), labels),
        whole_number(table.get("value"), "an effect's value", LARGEST_VALUE),
        _years(table.get("reqs", [])),
        _years(table.get("nreqs", [])),
    )


def effect_name(spelling: Any, labels: Mapping[str, str]) -> str:
    """From its name or its label, in any case."""
    names = {each.lower(): name for name, label in labels.items() for each in (name, label)}
    typed = str(spelling).strip().lower()
    if typed not in names:
        hints = [f"Did you mean {labels[names[each]]}?" for each in get_close_matches(typed[:40], names, 1)]
        hint = hints[0] if hints else "Name a factor that `info` lists, such as utilityRate."
        raise EmpireError(f"there is no effect called {str(spelling)[:40]!r}. {hint}")
    return names[typed]


def read_table(declared: Any, what: str, keys: tuple[str, ...]) -> dict[str, Any]:
    table = {} if declared == [] else declared
    if not isinstance(table, dict) or table.keys() - keys:
        raise EmpireError(f"{what} takes a table with no keys but {', '.join(keys)}")
    return table


def whole_number(value: Any, what: str, most: int) -> int:
    if type(value) not in (int, float) or value != int(value) or abs(value) > most:
        raise EmpireError(f"{what} must be a whole number from -{most} to {most}")
    return int(value)


def _years(requirements: Any) -> list[int]:
    years = []
    for requirement in requirements if isinstance(requirements, list) else [None]:
        match requirement:
            case ["MinYear", year, "World"]:
                years.append(whole_number(year, "MinYear", FURTHEST_YEAR))
            case _:
                raise EmpireError("write requirements as a list, such as reqs = { MinYear(-1000) }")
    return years
