"""The frame of numbers around a map, a radar scan or a weather chart."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import starmap

from empire_port.arithmetic import divide, remainder, s16, u8
from empire_port.state import seen
from empire_port.state.places import Box, places_in
from empire_port.state.player import Player
from empire_port.state.slices import Sliced, bands


class ChartFrame:
    """`gap` comes before each column's digit, and `margin` after it."""

    def __init__(self, player: Player, box: Box, *, gap: str = " ", margin: str = "") -> None:
        self._player = player
        self._box = box
        self._gap = gap
        self._tall = _needs_three_digits(box.top, box.bottom)
        self.rows = range(box.top, box.bottom + 1)
        self.columns = range(box.left, box.right + 1)
        self.ruler = _ruler(box.left, box.right, "  " + margin + " " * self._tall, gap, margin)

    def row_start(self, row: int) -> str:
        return _label(row, self._tall)

    def row_end(self, row: int) -> str:
        return f"{self._gap}{self.row_start(row)}\n"

    async def draw(self, cells: Callable[[int], str], *, interruptible: bool = True) -> None:
        """`cells` gives the inside of one row."""
        await self._draw(lambda band: map(cells, range(band.top, band.bottom + 1)), interruptible, 1)

    async def draw_sectors(
        self,
        letters: Callable[[Box], str],
        *,
        interruptible: bool = True,
        mountain: str = " ^",
        empty: str = "",
        lightness: int = 1,
    ) -> None:
        """`letters` gives one for each sector of some rows, and `empty` stands for a row of none."""

        def cells(band: Box) -> list[str]:
            if not self.columns:
                return [empty] * (band.bottom - band.top + 1)
            drawn = letters(band)
            seen.chart(self._player, band, drawn)
            spaced = bytearray(self._gap.encode() + b" ") * len(drawn)
            spaced[len(self._gap) :: len(self._gap) + 1] = drawn.encode()
            text, width = spaced.decode().replace(" ^", mountain), (len(self._gap) + 1) * len(self.columns)
            return [text[start : start + width] for start in range(0, len(text), width)]

        await self._draw(cells, interruptible, lightness)

    async def _draw(self, cells: Callable[[Box], Iterable[str]], interruptible: bool, lightness: int) -> None:
        """^C is noticed after each row, so one that is waiting already leaves only the first."""
        player, gap, tall = self._player, self._gap, self._tall
        player.write(self.ruler + "\n")
        async for band in Sliced(player, bands(player, self._box, lightness), work=0):
            if interruptible and player.interrupt_pending:
                band = band._replace(bottom=band.top)
            labels = [_label(row, tall) for row in range(band.top, band.bottom + 1)]
            rows = zip(labels, cells(band), strict=True)
            player.write("".join([f"{label}{inside}{gap}{label}\n" for label, inside in rows]))
            if interruptible and player.interrupted():
                return
        player.write("\n" + self.ruler)


def letter_by_letter(letter: Callable[[int, int], str]) -> Callable[[Box], str]:
    """For `draw_sectors`, from a function of row and column."""
    return lambda box: "".join(starmap(letter, places_in(box)))


def square_around(row: int, column: int, reach: int) -> Box:
    return Box(s16(row - reach), s16(row + reach), s16(column - reach), s16(column + reach))


def character(first: str, offset: int) -> str:
    """Counting on from "0" or "A" runs into whatever characters follow."""
    code = u8(ord(first) + offset)
    return chr(code) if code else ""


@lru_cache(maxsize=64)
def _ruler(left: int, right: int, indent: str, gap: str, margin: str) -> str:
    wide = _needs_three_digits(left, right)
    labels = [_digits(column, wide) for column in range(left, right + 1)]
    return "".join(
        indent + "".join([gap + label[line] + margin for label in labels]) + "\n" for line in range(2 + wide)
    )


def _needs_three_digits(first: int, last: int) -> bool:
    return s16(abs(first)) >= 100 or s16(abs(last)) >= 100


@lru_cache(maxsize=1024)
def _label(number: int, three: bool) -> str:
    return "".join(_digits(number, three))


def _digits(number: int, three: bool) -> tuple[str, ...]:
    """The minus sign shows only where there is a place to spare for it."""
    if 0 <= number < 100 and not three:
        return tuple(f"{number:02}")
    size, place = s16(abs(number)), 100 if three else 10
    lead = "-" if -place < number < 0 else character("0", divide(size, place))
    units = character("0", remainder(size, 10))
    return (lead, character("0", remainder(divide(size, 10), 10)), units) if three else (lead, units)
