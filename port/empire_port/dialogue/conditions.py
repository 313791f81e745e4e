"""The `?civ>10&des=m` that may follow a box or a list of ships."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from empire_formats.enums import SHIP_LETTERS, Item
from empire_formats.records import NO_DEFENDER, Sector, Ship
from empire_port.arithmetic import s16
from empire_port.dialogue.parse import abandon_line, completions
from empire_port.state.choices import Condition, Conditions
from empire_port.state.goods import stock
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable

R = TypeVar("R")

_MOST_CONDITIONS = 8
_NAME = re.compile(r"[a-z]*")
_COMPARISONS = {"<": operator.lt, ">": operator.gt, "=": operator.eq, "#": operator.ne}

# In the original's order, which matters: a number that wraps to -1, -2... names the first, second... of them.
_SECTOR_UNITS: dict[str, Callable[[Sector], int]] = {
    "efficiency": lambda sector: sector.efficiency,
    "mobility": lambda sector: sector.mobility,
    "defended": lambda sector: sector.defender != NO_DEFENDER,
    "military": lambda sector: stock(sector, Item.MILITARY),
    "planes": lambda sector: stock(sector, Item.PLANES),
    "minerals": lambda sector: sector.iron,
    "production": lambda sector: sector.production,
    "contracted": lambda sector: sector.price != 0,
    "shells": lambda sector: stock(sector, Item.SHELLS),
    "ore": lambda sector: stock(sector, Item.ORE),
    "gold": lambda sector: sector.gold,
    "checkpoint": lambda sector: sector.checkpoint,
    "civilians": lambda sector: stock(sector, Item.CIVILIANS),
    "guns": lambda sector: stock(sector, Item.GUNS),
    "bars": lambda sector: stock(sector, Item.BARS),
    "designation": lambda sector: sector.type,
    "owner": lambda sector: sector.owner,
}
_SHIP_UNITS: dict[str, Callable[[Ship], int]] = {
    "civilians": operator.attrgetter("crew"),
    "military": operator.attrgetter("crew"),
    "designation": operator.attrgetter("type"),
} | {
    unit: operator.attrgetter(unit)
    for unit in ("efficiency", "mobility", "shells", "guns", "planes", "ore", "bars", "owner")
}


@replaceable(lambda rules: rules.read_conditions)
def read_conditions(player: Player, *, for_ships: bool) -> Conditions:
    """`/m` is short for `?des=m`."""
    line = player.line
    if line.take_if("/"):
        wanted = _operand(player, for_ships)
        if isinstance(wanted, str):
            raise player.refuse(player.text("scan.slash_needs_letter"))
        return (Condition("designation", operator.eq, wanted),)
    conditions: list[Condition] = []
    if line.take_if("?"):
        while not line.at_word_end:
            if len(conditions) == _MOST_CONDITIONS:
                raise player.refuse("too many conditions")
            conditions.append(_condition(player, for_ships))
            if not line.take_if("&") and not line.at_word_end:
                raise player.refuse("syntax error in conditions")
    return tuple(conditions)


def sector_matches(player: Player, conditions: Conditions, sector: Sector) -> bool:
    return _matches(player, conditions, sector, _SECTOR_UNITS, "unknown sector unit")


def suit_sectors(conditions: Conditions) -> bool:
    """False if they would draw a complaint for each sector."""
    sides = [side for left, _, right in conditions for side in (left, right)]
    return all(isinstance(side, int) or side in _SECTOR_UNITS for side in sides)


def ship_matches(player: Player, conditions: Conditions, ship: Ship) -> bool:
    return _matches(player, conditions, ship, _SHIP_UNITS, "unknown ship unit")


def _matches(
    player: Player, conditions: Conditions, record: R, units: Mapping[str, Callable[[R], int]], problem: str
) -> bool:
    def value(operand: int | str) -> int:
        if isinstance(operand, int):
            return operand
        if operand not in units:
            player.complain(problem)
            return 0
        return units[operand](record)

    return all(compare(value(left), value(right)) for left, compare, right in conditions)


def _condition(player: Player, for_ships: bool) -> Condition:
    left = _operand(player, for_ships)
    if player.line.peek() not in _COMPARISONS:
        raise player.refuse("invalid operator in condition")
    compare = _COMPARISONS[player.line.take()]
    right = _operand(player, for_ships)
    if isinstance(left, str) and isinstance(right, str) and "designation" in (left, right):
        raise player.refuse(player.text("scan.designation_against_unit"))
    if isinstance(left, int) and isinstance(right, int):
        raise player.refuse("invalid condition - no field")
    return Condition(left, compare, right)


def _operand(player: Player, for_ships: bool) -> int | str:
    line = player.line
    if line.at_digit:
        number = s16(int(line.take_digits()))
        return number if number >= 0 else dict(enumerate(_SECTOR_UNITS, 1)).get(-number, "")
    if not "a" <= line.peek(1) <= "z":
        letters = SHIP_LETTERS if for_ships else player.rules.sector_letters
        # The end of the line passes for one more letter, after the last.
        if (letter := line.take()) not in letters:
            raise player.refuse(
                player.text("scan.bad_ship_letter" if for_ships else "scan.bad_sector_letter")
            )
        return letters.index(letter) if letter else len(letters)
    units = completions(_SECTOR_UNITS, line.take_match(_NAME))
    if len(units) != 1:
        raise abandon_line(player, f"{'ambiguous' if units else 'invalid'} unit in condition")
    return units[0]
