"""Conditions on sectors and ships, such as ?civ>20&des=m."""

import operator
import re
from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from empire_formats.langston_1980.enums import DESIGNATION_LETTERS
from empire_formats.langston_1980.records import SectorRecord, ShipRecord
from empire_port.arithmetic import s8
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.typed import choose, integer, starts_with_digit
from empire_port.editions.langston_1980.tables import GOODS, HULL_BY_LETTER

R = TypeVar("R", SectorRecord, ShipRecord)

_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt, "#": operator.ne}
_CONDITION = re.compile(r"([^<=>#]*)([<=>#])(.*)", re.DOTALL)

# In the order of a sector's bytes.
_FIGURES = [
    "owner", "designation", "efficiency", "minerals", "gold mineral", "mobility", "production",
    "checkpoint", "defended", "contracted", *(goods.name for goods in GOODS), "<filler>",
    *(f"{goods.letter}_delivery" for goods in GOODS), "technological breakthroughs", "medical discoveries",
]  # fmt: skip
_FIRST_GOODS = _FIGURES.index("civilians")
_ALWAYS_ZERO = (_FIGURES.index("<filler>"), *range(len(_FIGURES) - 2, len(_FIGURES) + 1))
_ON_SHIPS = {1: "hull", 2: "efficiency", 5: "mobility"} | {
    _FIRST_GOODS + each.number: each.ship_field for each in GOODS
}


class Test(NamedTuple, Generic[R]):
    first: Callable[[R], int]
    compare: Callable[[int, int], bool]
    second: Callable[[R], int]


def all_hold(tests: list[Test[R]], record: R) -> bool:
    return all(compare(first(record), second(record)) for first, compare, second in reversed(tests))


def on_sectors(player: Representative) -> list[Test[SectorRecord]]:
    tests, is_sound = _parse(player, partial(_sector_operand, player))
    if not is_sound:
        raise Stopped
    return tests


def on_ships(player: Representative) -> list[Test[ShipRecord]]:
    """A bad one is dropped, with all after it, and the command goes on."""
    return _parse(player, partial(_ship_operand, player))[0]


def _parse(
    player: Representative, operand: Callable[[str], Callable[[R], int] | None]
) -> tuple[list[Test[R]], bool]:
    """The second operand is read with all that follows it, so only a number or a letter may come before &."""
    tests: list[Test[R]] = []
    rest = player.conditions
    while rest:
        if not (found := _CONDITION.match(rest)):
            player.write(f"'{rest}'? -- meaningless condition?\n")
            return tests, False
        if (first := operand(found[1])) is None or (second := operand(found[3])) is None:
            return tests, False
        tests.append(Test(first, _COMPARISONS[found[2]], second))
        rest = found[3].partition("&")[2]
    return tests, True


def _is_letter(text: str) -> bool:
    return text[1:2] in ("", "&")


def _number(text: str, figure: Callable[[int, R], int]) -> Callable[[R], int]:
    """It is kept as a byte whose top bit marks a figure, so that 130 means the efficiency."""
    number = integer(text)
    index = (number & 0xFF) - 0x80
    if 0 <= index <= len(_FIGURES):
        return partial(figure, index)
    return lambda _: number & 0xFF if index < 0 else number


def _sector_operand(player: Representative, text: str) -> Callable[[SectorRecord], int] | None:
    if starts_with_digit(text):
        return _number(text, _sector_figure)
    if _is_letter(text):
        if text and text[0] in DESIGNATION_LETTERS:
            return lambda _: DESIGNATION_LETTERS.index(text[0])
        player.write(f"{text} -- not a designation")
        return None
    if len(found := choose(text, _FIGURES)) == 1:
        return partial(_sector_figure, found[0])
    player.write(f"{text} -- {'ambiguous' if found else 'not a'} commodity")
    return None


def _sector_figure(index: int, sector: SectorRecord) -> int:
    if 0 <= index - _FIRST_GOODS < len(GOODS):
        return GOODS[index - _FIRST_GOODS].total(sector)
    return 0 if index in _ALWAYS_ZERO else s8(sector.codec.encode(sector)[index])


def _ship_operand(player: Representative, text: str) -> Callable[[ShipRecord], int] | None:
    if starts_with_digit(text):
        return _number(text, _ship_figure)
    if _is_letter(text):
        if text[:1] in HULL_BY_LETTER:
            return lambda _: HULL_BY_LETTER[text[0]]
        player.write(f"{text} -- not a ship designation")
        return None
    if len(found := choose(text, _FIGURES)) == 1:
        return partial(_ship_figure, found[0])

    def refuse(ship: ShipRecord) -> int:
        """Only when it comes to be tested, where the original reads past its table."""
        raise player.refuse(f"{text} -- not a commodity")

    return refuse


def _ship_figure(index: int, ship: ShipRecord) -> int:
    """For a figure that ships lack, it is the owner."""
    figure: int = getattr(ship, _ON_SHIPS.get(index, "owner"))
    return figure
