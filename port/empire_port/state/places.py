"""Places on a world that wraps both ways."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from empire_formats.records import Country
from empire_formats.world import World


class Position(NamedTuple):
    row: int
    column: int


class Box(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


def places_in(box: Box) -> Iterator[tuple[int, int]]:
    return product(range(box.top, box.bottom + 1), range(box.left, box.right + 1))


def relative(world: World, country: Country, row: int, column: int) -> Position:
    """An absolute position as a country sees it."""
    return Position(
        _nearest(row % world.rows - country.capital_row, world.rows),
        _nearest(column % world.columns - country.capital_column, world.columns),
    )


def _nearest(offset: int, size: int) -> int:
    if offset >= size // 2:
        return offset - size
    return offset + size if offset < -(size // 2) else offset
