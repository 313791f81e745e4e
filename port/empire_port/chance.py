"""The original's 16-bit random generator."""

from collections.abc import Callable
from functools import cache

# The generator's states fall into 13 cycles. Here is one state from each but the two longest.
_ON_SHORT_CYCLES = (2, 4, 58, 260, 285, 409, 628, 1325, 3554, 8990, 17185)


class Generator:
    __slots__ = ("seed",)

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def below(self, limit: int) -> int:
        """A number from 0 to `limit` - 1. A limit of 0 gives 0 and draws nothing."""
        limit &= 0xFFFF
        if limit == 0:
            return 0
        mixed = (self.seed * 17137 + 4287) & 0xFFFF
        self.seed = seed = mixed >> 8 | (mixed & 0xFF) << 8
        return seed % limit


def live_seed(random_below: Callable[[int], int]) -> int:
    """A seed on one of the two longest cycles, chosen with a source of chance such as `secrets.randbelow`."""
    while True:
        seed = random_below(0x10000)
        if seed not in _short_cycles():
            return seed


@cache
def _short_cycles() -> set[int]:
    states: set[int] = set()
    for start in _ON_SHORT_CYCLES:
        generator = Generator(start)
        while generator.seed not in states:
            states.add(generator.seed)
            generator.below(1)
    return states
