"""The frame of numbers around a map, a radar scan or a weather chart."""

from collections.abc import Callable
from functools import lru_cache

from empire_port.arithmetic import divide, remainder, s16, u8
from empire_port.state import seen
from empire_port.state.places import Box
from empire_port.state.player import Player
from empire_port.state.slices import Sliced


class ChartFrame:
    """`gap` comes before each column's digit, and `margin` after it."""

    def __init__(self, player: Player, box: Box, *, gap: str = " ", margin: str = "") -> None:
        self._player = player
        self._gap = gap
        self._tall = _needs_three_digits(box.top, box.bottom)
        self.rows = range(box.top, box.bottom + 1)
        self.columns = range(box.left, box.right + 1)
        self.ruler = _ruler(box.left, box.right, "  " + margin + " " * self._tall, gap, margin)

    def row_start(self, row: int) -> str:
        return "".join(_digits(row, self._tall))

    def row_end(self, row: int) -> str:
        return f"{self._gap}{self.row_start(row)}\n"

    async def draw(self, cells: Callable[[int], str], *, interruptible: bool = True) -> None:
        """`cells` gives the inside of one row."""
        player = self._player
        player.write(self.ruler + "\n")
        async for row in Sliced(player, self.rows, len(self.columns)):
            label = self.row_start(row)
            player.write(f"{label}{cells(row)}{self._gap}{label}\n")
            if interruptible and player.interrupted():
                return
        player.write("\n" + self.ruler)

    async def draw_sectors(
        self,
        letters: Callable[[int], str],
        *,
        interruptible: bool = True,
        mountain: str = " ^",
        empty: str = "",
    ) -> None:
        """`letters` gives one for each sector of a row, and `empty` stands for a row of none."""

        def cells(row: int) -> str:
            seen.row(self._player, (row, self.columns.start), drawn := letters(row))
            return (self._gap + self._gap.join(drawn)).replace(" ^", mountain) if drawn else empty

        await self.draw(cells, interruptible=interruptible)


def square_around(row: int, column: int, reach: int) -> Box:
    return Box(s16(row - reach), s16(row + reach), s16(column - reach), s16(column + reach))


def character(first: str, offset: int) -> str:
    """Counting on from "0" or "A" runs into whatever characters follow."""
    code = u8(ord(first) + offset)
    return chr(code) if code else ""


def _ruler(left: int, right: int, indent: str, gap: str, margin: str) -> str:
    wide = _needs_three_digits(left, right)
    labels = [_digits(column, wide) for column in range(left, right + 1)]
    return "".join(
        indent + "".join([gap + label[line] + margin for label in labels]) + "\n" for line in range(2 + wide)
    )


def _needs_three_digits(first: int, last: int) -> bool:
    return s16(abs(first)) >= 100 or s16(abs(last)) >= 100


@lru_cache(maxsize=1024)
def _digits(number: int, three: bool) -> tuple[str, ...]:
    """The minus sign shows only where there is a place to spare for it."""
    if 0 <= number < 100 and not three:
        return tuple(f"{number:02}")
    size, place = s16(abs(number)), 100 if three else 10
    lead = "-" if -place < number < 0 else character("0", divide(size, place))
    units = character("0", remainder(size, 10))
    return (lead, character("0", remainder(divide(size, 10), 10)), units) if three else (lead, units)
