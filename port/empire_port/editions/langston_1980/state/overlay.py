"""All that the running program remembers.

The game is six programs, or overlays. A command that belongs to another one starts that afresh, and so
forgets all of this. Only the country's number, the command line, an `execute` file and the game's files last.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Self

from empire_formats.codec import Record
from empire_formats.langston_1980.records import (
    LoanRecord,
    NationRecord,
    RealmRecord,
    SectorRecord,
    ShipRecord,
    TreatyRecord,
)
from empire_port.editions.langston_1980.pdp11 import Real

ANSWER_SIZE = 128


class Program(IntEnum):
    LOG_ON = 0
    HOME = 1
    DIPLOMACY = 2
    WAR = 3
    NAVY = 4
    FINANCE = 5
    AIR = 7


@dataclass(slots=True)
class Overlay:
    program: int = Program.LOG_ON
    seed: int = 1

    # Read at its start, and not again however long the player waits.
    half_hour: int = 0  # the time to which sectors and ships are brought
    capital_x: int = 0
    capital_y: int = 0
    other_capitals: list[list[int]] = field(default_factory=list)  # x and y from ours, by country
    realms: list[RealmRecord] = field(default_factory=list)
    is_broke: bool = False

    # The account, as of the last Command prompt.
    rank: int = 0
    command_rank: int = 0  # one less, once the day's minutes are used
    btus: int = 0
    btus_spent: int = 0
    minutes: int = 0
    minutes_counted: int = 0  # up to this time
    cost: Real = field(default_factory=lambda: Real(0))

    # The last record read of each kind. A read that fails leaves it, and a write must be to the same place.
    nation: NationRecord = field(default_factory=NationRecord.blank)
    nation_number: int = 0
    sector: SectorRecord = field(default_factory=SectorRecord.blank)
    sector_index: int = 0
    sector_is_own: bool = False  # when it was read. The deity owns everything.
    ship: ShipRecord = field(default_factory=ShipRecord.blank)
    loan: LoanRecord = field(default_factory=LoanRecord.blank)
    treaty: TreatyRecord = field(default_factory=TreatyRecord.blank)
    neighbour: list[int] = field(default_factory=lambda: [0, 0])  # the last one found
    news_position: int = 0

    # What was typed, with whatever longer text has left after it.
    words: bytearray = field(default_factory=lambda: bytearray(256))
    answer: bytearray = field(default_factory=lambda: bytearray(ANSWER_SIZE + 2))
    scratch: bytearray = field(default_factory=lambda: bytearray(96))

    def to_json(self) -> dict[str, Any]:
        return {name: _to_json(getattr(self, name)) for name in self.__slots__}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """A field that is left out is as at a start."""
        overlay = cls()
        for name, value in stored.items():
            blank = [RealmRecord.blank()] if name == "realms" else getattr(overlay, name)
            setattr(overlay, name, _from_json(value, blank))
        return overlay


def _to_json(value: Any) -> Any:
    match value:
        case Record():
            return value.codec.encode(value).hex()
        case bytearray():
            return value.rstrip(b"\0").hex()
        case Real():
            return value.bits
        case list():
            return [_to_json(each) for each in value]
    return value


def _from_json(stored: Any, like: Any) -> Any:
    match like:
        case Record():
            return like.codec.decode(bytes.fromhex(stored))
        case bytearray():
            return bytearray.fromhex(stored).ljust(len(like), b"\0")
        case Real():
            return Real.from_bits(stored)
        case [Record() as each]:
            return [_from_json(value, each) for value in stored]
    return stored
