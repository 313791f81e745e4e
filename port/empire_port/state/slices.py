"""Going through many sectors or ships, in slices if the caller has asked for that.

A command may do so only where it has nothing in transit, then or at any later prompt: what it owes must be
in the player's BTUs and accounts, since a crash or a hang-up ends it on the spot.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Generic, Self, TypeVar

from empire_port.state.places import Box
from empire_port.state.player import CutOff, Player

T = TypeVar("T")

SECTORS_IN_A_SLICE = 1536


def bands(player: Player, box: Box, lightness: int = 1) -> Iterator[Box]:
    """A box in bands of whole rows, each about a slice's work, which is counted as it is taken.

    `lightness` sectors count as one.
    """
    width = max(1, box.right - box.left + 1)
    rows = max(1, SECTORS_IN_A_SLICE * lightness // width)
    for top in range(box.top, box.bottom + 1, rows):
        bottom = min(box.bottom, top + rows - 1)
        player.work_done += (bottom - top + 1) * width // lightness
        yield Box(top, bottom, box.left, box.right)


def pieces(player: Player, box: Box) -> Iterator[Box]:
    """As `bands`, but a row that is too long for one slice is cut up."""
    if box.right - box.left < SECTORS_IN_A_SLICE:
        yield from bands(player, box)
        return
    for row, left in product(
        range(box.top, box.bottom + 1), range(box.left, box.right + 1, SECTORS_IN_A_SLICE)
    ):
        yield from bands(player, Box(row, row, left, min(box.right, left + SECTORS_IN_A_SLICE - 1)))


class Sliced(Generic[T]):
    """`async for` lets others have a turn between items, and a plain `for` does not.

    Each item counts as `work` sectors. One that is None is counted and passed over. A loop that never polls
    for ^C may still be `stoppable` by it between slices.
    """

    def __init__(
        self, player: Player, items: Iterable[T | None], work: int = 1, *, stoppable: bool = False
    ) -> None:
        self._player = player
        self._items = iter(items)
        self._work = work
        self._stoppable = stoppable

    def __iter__(self) -> Iterator[T]:
        return (item for item in self._items if item is not None)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        player = self._player
        while True:
            # Before the next item is read, so that no copy of a record is held while others act.
            if player.work_done >= SECTORS_IN_A_SLICE:
                await player.end_slice()
                if self._stoppable and player.is_sliced and player.interrupt_pending:
                    raise CutOff
            player.work_done += self._work
            try:
                item = next(self._items)
            except StopIteration:
                raise StopAsyncIteration from None
            if item is not None:
                return item
