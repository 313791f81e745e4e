"""What the `dump` command prints: a line with the date, then one line of hexadecimal for each sector."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from construct import Adapter, Bytes, Struct

from empire_formats import clock, names
from empire_formats.editions import Files, SaveLayout
from empire_formats.enums import Item, Status
from empire_formats.records_2_2w import SECTOR_LETTERS
from empire_formats.times import last_activity


class Hex(Adapter):  # type: ignore[misc]
    """A number in upper-case hexadecimal digits."""

    def __init__(self, digits: int) -> None:
        super().__init__(Bytes(digits))
        self.digits = digits

    def _decode(self, text: bytes, context: Any, path: Any) -> int:
        return int(text, 16)

    def _encode(self, number: int, context: Any, path: Any) -> bytes:
        return b"%0*X" % (self.digits, number)


class _Designation(Adapter):  # type: ignore[misc]
    def _decode(self, letter: bytes, context: Any, path: Any) -> int:
        return SECTOR_LETTERS.index(letter.decode())

    def _encode(self, code: int, context: Any, path: Any) -> bytes:
        return SECTOR_LETTERS[code].encode()


_ITEMS = [item.name.lower() for item in Item]
_COUNTS = "civilians military production mobility efficiency shells guns planes ore bars defender iron gold"
_DELIVERY = (("direction", 1), ("threshold", 2))

PLAYER_LINE = Struct(
    "row" / Hex(2),
    "column" / Hex(2),
    "type" / _Designation(Bytes(1)),
    *(name / Hex(2) for name in _COUNTS.split()),
    *(f"{item}_{part}" / Hex(digits) for item in _ITEMS for part, digits in _DELIVERY),
    "contracted" / Hex(1),
    "checkpointed" / Hex(1),
)
DEITY_LINE = PLAYER_LINE + Struct(
    "owner" / Hex(2), "plague_stage" / Hex(2), "plague_time" / Hex(2), "last_update" / Hex(8)
)
_LAYOUT_BY_SIZE = {layout.sizeof(): layout for layout in (PLAYER_LINE, DEITY_LINE)}

# The fields of one line, by name and in its order.
DumpSector = dict[str, int]


@dataclass
class Dump:
    """The output of one `dump`. Its time is 0 if the line with the date was lost."""

    time: int
    sectors: list[DumpSector] = field(default_factory=list)


def parse_line(line: bytes) -> DumpSector:
    layout = _LAYOUT_BY_SIZE[len(line)]
    parsed = layout.parse(line)
    return {member.name: parsed[member.name] for member in layout.subcons}


def format_dumps(dumps: Iterable[Dump]) -> bytes:
    lines = []
    for dump in dumps:
        lines += [clock.format_time(dump.time).encode()] if dump.time else []
        lines += [(DEITY_LINE if "owner" in sector else PLAYER_LINE).build(sector) for sector in dump.sectors]
    return b"".join(line + b"\n" for line in lines)


def dump_game(files: Files, edition: SaveLayout, country: int = 0) -> Dump:
    """A country's own sectors, or the whole world for a deity, counted from its capital as the game does."""
    world, viewer = edition.read_world(files), edition.read(files, names.COUNTRIES)[country]
    sectors, is_deity = edition.read(files, names.SECTORS), viewer.status == Status.DEITY
    dump = Dump(last_activity(files, edition))
    for row in range(world.rows):
        start = (row + viewer.capital_row) % world.rows * world.columns
        for column in range(world.columns):
            sector = sectors[start + (column + viewer.capital_column) % world.columns]
            if is_deity or sector.owner == country:
                dump.sectors.append(_fields(sector, row, column, DEITY_LINE if is_deity else PLAYER_LINE))
    return dump


def _fields(sector: Any, row: int, column: int, layout: Any) -> DumpSector:
    derived = {
        "row": row,
        "column": column,
        "contracted": sector.price != 0,
        "checkpointed": sector.checkpoint != 0,
    }
    for index, item in enumerate(_ITEMS):
        derived[item] = sector.bundles[index]
        derived[f"{item}_direction"] = sector.direction[index] % 16  # only one digit is printed
        derived[f"{item}_threshold"] = sector.threshold[index]
    wanted = (member.name for member in layout.subcons)
    return {name: int(derived[name] if name in derived else getattr(sector, name)) for name in wanted}
