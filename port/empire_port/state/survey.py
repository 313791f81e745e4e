"""Many sectors at once, a field at a time. Lists and maps use it, as it is far quicker than a record each."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, compress, repeat
from operator import mul
from struct import Struct
from typing import NamedTuple, Self, TypeVar

from empire_formats import names
from empire_formats.enums import Item, SectorType
from empire_formats.records import NO_DEFENDER, Sector
from empire_port.arithmetic import u32
from empire_port.sightings import NO_ROUTE, SeenSector
from empire_port.state.game import Game
from empire_port.state.goods import bundle_size
from empire_port.state.places import Box
from empire_port.state.player import Player
from empire_port.state.terms import ALL_SECTOR_LETTERS

T = TypeVar("T")

_SIZE = Sector.codec.size
_OFFSETS = {field.name: field.offset for field in Sector.codec.fields()}

# These are indexed by a field's byte.
_LETTERS = ALL_SECTOR_LETTERS.ljust(256, "?").encode()
_ROUTES = bytes(min(direction, NO_ROUTE) for direction in range(256))
_BUNDLE_SIZES = [bytes(bundle_size(kind, item) for kind in SectorType).ljust(256, b"\1") for item in Item]
_IS_SET = [byte != 0 for byte in range(256)]
_IS_DEFENDED = [byte != NO_DEFENDER for byte in range(256)]

_NOT_GIVEN = [repeat(None)] * len(Item)
_new_sighting = partial(tuple.__new__, SeenSector)


def records_in(player: Player, box: Box) -> bytes:
    """Row by row, and round the world as often as the box goes."""
    world, width = player.world, max(0, box.right - box.left + 1)
    top, left = player.absolute(box.top, box.left)
    row_size, start, size = world.columns * _SIZE, left * _SIZE, width * _SIZE
    starts = [row % world.rows * row_size for row in range(top, top + box.bottom - box.top + 1)]
    if start + size <= row_size:
        return player.game.files.read_parts(names.SECTORS, [each + start for each in starts], size)
    rows, laps = player.game.files.read_parts(names.SECTORS, starts, row_size), (start + size) // row_size + 1
    return b"".join(
        [
            (rows[each : each + row_size] * laps)[start : start + size]
            for each in range(0, len(rows), row_size)
        ]
    )


def field_of(records: bytes, name: str) -> bytes:
    """One that is a single byte."""
    return records[_OFFSETS[name] :: _SIZE]


def postpone_sectors(game: Game, count: int, seconds: int) -> None:
    """Add to the time of each one's last update."""
    records, time = bytearray(game.files.read_part(names.SECTORS, 0, count * _SIZE)), Struct(">L")
    for offset in range(_OFFSETS["last_update"], len(records), _SIZE):
        time.pack_into(records, offset, u32(time.unpack_from(records, offset)[0] + seconds))
    game.files.write(names.SECTORS, 0, bytes(records))


class Survey(NamedTuple):
    rows: Sequence[int]  # of each sector, in the player's coordinates
    columns: Sequence[int]
    records: bytes

    @classmethod
    def of(cls, player: Player, box: Box) -> Self:
        rows, columns = range(box.top, box.bottom + 1), list(range(box.left, box.right + 1))
        each_row = list(chain.from_iterable([[row] * len(columns) for row in rows]))
        return cls(each_row, columns * len(rows), records_in(player, box))

    def only(self, wanted: Sequence[object]) -> "Survey":
        if all(wanted):
            return self
        starts = compress(range(0, len(self.records), _SIZE), wanted)
        records = b"".join([self.records[start : start + _SIZE] for start in starts])
        return Survey(list(compress(self.rows, wanted)), list(compress(self.columns, wanted)), records)

    def sectors(self) -> list[Sector]:
        return [Sector.codec.decode(self.records, start) for start in range(0, len(self.records), _SIZE)]

    def field(self, name: str) -> bytes:
        return field_of(self.records, name)

    def for_each_item(self, name: str) -> list[bytes]:
        first = _OFFSETS[f"{name}[0]"]
        return [self.records[offset::_SIZE] for offset in range(first, first + len(Item))]

    def letters(self) -> str:
        return self.field("type").translate(_LETTERS).decode()

    def singly(self, name: str) -> list[Sequence[int]]:
        """The "bundles" or the "threshold" of each item, counted singly."""
        types = self.field("type")
        counted: list[Sequence[int]] = []
        for bundles, sizes in zip(self.for_each_item(name), map(types.translate, _BUNDLE_SIZES), strict=True):
            counted.append(list(map(mul, bundles, sizes)) if sizes.strip(b"\1") and any(bundles) else bundles)
        return counted

    def sightings(
        self, player: Player, *, owners: bool = True, thresholds: bool = False
    ) -> Iterable[SeenSector]:
        """All that a census says of each, or with thresholds a dump. An exchange makes no deliveries."""
        world, country, types = player.world, player.country, self.field("type")
        routes: list[Sequence[int]] = [each.translate(_ROUTES) for each in self.for_each_item("direction")]
        kept: Sequence[Iterable[int | None]] = self.singly("threshold") if thresholds else _NOT_GIVEN
        if SectorType.EXCHANGE in types:
            routes = [_unless_exchange(types, each, NO_ROUTE) for each in routes]
            kept = [_unless_exchange(types, each, None) for each in kept]
        top, left, height, width = country.capital_row, country.capital_column, world.rows, world.columns
        own = player.number or None
        fields = zip(
            [(row + top) % height for row in self.rows],
            [(column + left) % width for column in self.columns],
            [owner == own for owner in self.field("owner")] if owners else repeat(None),
            self.field("owner") if owners else repeat(None),
            self.letters(),
            repeat(False),
            *map(self.field, ("efficiency", "iron", "gold", "mobility", "production")),
            *self.singly("bundles"),
            *(map(_IS_SET.__getitem__, self.field(name)) for name in ("price", "checkpoint")),
            map(_IS_DEFENDED.__getitem__, self.field("defender")),
            *routes,
            *kept,
            strict=False,
        )
        return map(_new_sighting, fields)


def _unless_exchange(types: bytes, values: Iterable[T], instead: T) -> list[T]:
    return [
        instead if kind == SectorType.EXCHANGE else each for kind, each in zip(types, values, strict=False)
    ]
