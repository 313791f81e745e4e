"""One sector's spell of work."""

from dataclasses import dataclass
from enum import Flag, auto

from empire_formats.langston_1980.records import NationRecord, SectorRecord
from empire_port.editions.langston_1980.pdp11 import Real
from empire_port.editions.langston_1980.state.player import Representative


class Updating(Flag):
    """How a read brings a sector up to date."""

    USUAL = auto()  # another's sector only if it has much to do, and then at half the rate
    ANYONES = auto()  # another's sector too, at the full rate
    TO_THE_MINUTE = auto()  # however little there is to do, and however much
    FOR_DEITY = auto()  # even though country 0 is reading
    VERBOSE = auto()
    QUIET = auto()


@dataclass(slots=True)
class Spell:
    player: Representative
    x: int
    y: int
    mode: Updating
    half_hours: int
    work: int
    owner: int  # as it began: deliveries can empty a sector, or drop a span
    designation: int
    nation: NationRecord
    cost: int = 0
    earnings: Real | None = None

    @property
    def sector(self) -> SectorRecord:
        return self.player.overlay.sector

    @property
    def is_own(self) -> bool:
        return self.player.overlay.sector_is_own

    @property
    def is_remarked(self) -> bool:
        return self.is_own and Updating.QUIET not in self.mode
