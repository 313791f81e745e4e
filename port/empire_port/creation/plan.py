"""What the maker of a world decides, and the questions that ask for it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isqrt
from typing import NamedTuple

from empire_formats.records import COUNTRY_MAX

SMALLEST_POWER, LARGEST_POWER = 4, 8
QUICK_ETU = 30

_MOST_WITH_EVEN_ORE = 16
_EASED_FAIRNESS = 20


@dataclass
class Plan:
    """The defaults are the original's. Ore shares are in tenths of a percent."""

    power: int = 5
    mountain: int = 5
    wilderness: int = 38
    rich_iron: int = 20
    rich_gold: int = 20
    countries: int = 7
    spacing: int = 10
    neighbours: int = 4
    reachable: int = 40
    reach: int = 15
    iron_fairness: int = 4
    gold_fairness: int = 4
    rich_iron_base: int = 32
    rich_iron_spread: int = 96
    poor_iron_base: int = 0
    poor_iron_spread: int = 96
    rich_gold_base: int = 32
    rich_gold_spread: int = 96
    poor_gold_base: int = 0
    poor_gold_spread: int = 96
    minutes: int = 60
    seconds_per_etu: int = 1800
    money: int = 5000

    @property
    def size(self) -> int:
        return 1 << self.power


def usual_countries(power: int) -> int:
    return {4: 3, 5: 7, 6: 16}.get(power, COUNTRY_MAX)


def eased(plan: Plan) -> Plan:
    """The plan itself or, where the usual demands on each country's start are seldom met, one that asks less.

    That is when the world is crowded, and when it has so many countries that their ore is never even.
    """
    if plan.countries <= min(usual_countries(plan.power), _MOST_WITH_EVEN_ORE):
        return plan
    share = plan.size**2 * plan.wilderness // 100 // (plan.countries - 1)
    return replace(
        plan,
        spacing=max(3, min(plan.spacing, isqrt(share))),
        reachable=max(plan.neighbours, min(plan.reachable, share // 3)),
        iron_fairness=_EASED_FAIRNESS,
        gold_fairness=_EASED_FAIRNESS,
    )


class Question(NamedTuple):
    field: str
    message: str
    limits: Callable[[Plan], tuple[int, int]]


def _between(least: int, most: int) -> Callable[[Plan], tuple[int, int]]:
    return lambda plan: (least, most)


QUESTIONS = (
    Question("power", "creation.ask_power", _between(SMALLEST_POWER, LARGEST_POWER)),
    Question("mountain", "creation.ask_mountain", _between(0, 75)),
    Question("wilderness", "creation.ask_wilderness", lambda plan: (5, 99 - plan.mountain)),
    Question("rich_iron", "creation.ask_rich_iron", _between(0, 100)),
    Question("rich_gold", "creation.ask_rich_gold", _between(0, 100)),
    Question("countries", "creation.ask_countries", _between(2, COUNTRY_MAX)),
    Question("spacing", "creation.ask_spacing", _between(3, 100)),
    Question("neighbours", "creation.ask_neighbours", _between(0, 10)),
    Question("reachable", "creation.ask_reachable", lambda plan: (plan.neighbours, 200)),
    Question("reach", "creation.ask_reach", _between(4, 100)),
    Question("iron_fairness", "creation.ask_iron_fairness", _between(0, 1000)),
    Question("gold_fairness", "creation.ask_gold_fairness", _between(0, 1000)),
    Question("rich_iron_base", "creation.ask_rich_iron_base", _between(0, 127)),
    Question("rich_iron_spread", "creation.ask_rich_iron_spread", _between(1, 128)),
    Question("poor_iron_base", "creation.ask_poor_iron_base", _between(0, 127)),
    Question("poor_iron_spread", "creation.ask_poor_iron_spread", _between(1, 128)),
    Question("rich_gold_base", "creation.ask_rich_gold_base", _between(0, 127)),
    Question("rich_gold_spread", "creation.ask_rich_gold_spread", _between(1, 128)),
    Question("poor_gold_base", "creation.ask_poor_gold_base", _between(0, 127)),
    Question("poor_gold_spread", "creation.ask_poor_gold_spread", _between(1, 128)),
    Question("minutes", "creation.ask_minutes", _between(1, 24 * 60)),
    Question("seconds_per_etu", "creation.ask_seconds_per_etu", _between(1, 0xFFFF)),
    Question("money", "creation.ask_money", _between(0, 50000)),
)
