"""Distances, and the steps that deliveries, forts and travellers use."""

from functools import lru_cache

from empire_formats.langston_1980.records import SectorRecord
from empire_port.arithmetic import divide, s8, s16
from empire_port.editions.langston_1980.pdp11 import Real, square_root, to_int
from empire_port.editions.langston_1980.state.typed import Keys

DIAGONAL = 1.414

STRAIGHT_STEPS = {"u": (0, -1), "d": (0, 1), "l": (-1, 0), "r": (1, 0)}
_STEPS = STRAIGHT_STEPS | {
    "/l": (-1, 1), "/d": (-1, 1), "/r": (1, -1), "/u": (1, -1),
    "\\l": (-1, -1), "\\u": (-1, -1), "\\r": (1, 1), "\\d": (1, 1),
}  # fmt: skip
AROUND = [(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)]  # and the middle


def take_order(keys: Keys) -> str:
    """The next key of a route or, for a diagonal, the next two."""
    key = keys.take()
    return key + keys.take() if key in ("/", "\\") else key


def step_of(order: str) -> tuple[int, int] | None:
    return _STEPS.get(order)


def step_length(across: int, down: int) -> float:
    return DIAGONAL if across and down else 1


def squared(across: int, down: int) -> int:
    return s16(across * across + down * down)


@lru_cache(maxsize=20_000)
def distance(across: int, down: int) -> int:
    """To the nearest sector."""
    return to_int(square_root(Real(across * across + down * down)) + 0.5)


def way_to_fort(sector: SectorRecord) -> tuple[int, int]:
    return sector.defender >> 4, s8(sector.defender << 4) >> 4


def delivery_step(delivery: int) -> tuple[int, int]:
    return s8(delivery << 4) >> 6, s8(delivery << 6) >> 6


def delivery_threshold(delivery: int) -> int:
    """In bundles."""
    return delivery >> 1 & 0x78


def pack_delivery(across: int, down: int, threshold: int) -> int:
    return s8(threshold << 1 & 0xF0 | across << 2 & 0x0C | down & 3)


def roughly(figure: int, unit: int = 10) -> int:
    """As seen from outside. A slip in the rounding makes it about half the truth."""
    return divide(figure + unit >> 1, unit) * unit
