"""The original's 16-bit random generator."""

from collections.abc import Callable

# The generator's states fall into cycles. Two have over 25,000 states each; the next has this many.
_THIRD_LONGEST_CYCLE = 11_501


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
        if _is_on_long_cycle(seed):
            return seed


def _is_on_long_cycle(seed: int) -> bool:
    generator = Generator(seed)
    for _ in range(_THIRD_LONGEST_CYCLE):
        generator.below(1)
        if generator.seed == seed:
            return False
    return True
