"""The figures for each kind of goods, sector and ship."""

from typing import NamedTuple

from empire_formats.langston_1980.enums import DESIGNATION_LETTERS
from empire_formats.langston_1980.records import SectorRecord, ShipRecord
from empire_port.arithmetic import s8

MOST = 127  # of anything, in one sector

_LOOSE, _WAREHOUSED, _HOUSED, _BANKED = range(4)


class Goods(NamedTuple):
    number: int  # among a sector's deliveries
    field: str
    name: str
    value: int
    weight: int
    bundles: tuple[int, int, int, int] = (1, 1, 1, 1)  # for each kind of packing

    @property
    def letter(self) -> str:
        return self.field[0]

    @property
    def ship_field(self) -> str:
        return "crew" if self in (CIVILIANS, MILITARY) else self.field

    def bundle(self, sector: SectorRecord) -> int:
        return self.bundles[kind_of(sector).packing]

    def stock(self, sector: SectorRecord) -> int:
        """In bundles."""
        count: int = getattr(sector, self.field)
        return count

    def total(self, sector: SectorRecord) -> int:
        return self.stock(sector) * self.bundle(sector)

    def add(self, sector: SectorRecord, bundles: int) -> None:
        setattr(sector, self.field, s8(self.stock(sector) + bundles))


GOODS = (
    Goods(0, "civilians", "civilians", 1, 1, (1, 1, 10, 1)),
    Goods(1, "military", "military", 1, 1),
    Goods(2, "shells", "shells", 2, 2, (1, 10, 1, 1)),
    Goods(3, "guns", "guns", 10, 10, (1, 10, 1, 1)),
    Goods(4, "planes", "planes", 25, 20),
    Goods(5, "ore", "ore", 1, 1, (1, 10, 1, 1)),
    Goods(6, "bars", "bars of gold", 100, 50, (1, 1, 1, 4)),
)
CIVILIANS, MILITARY = GOODS[:2]
WARES = SHELLS, GUNS, PLANES, ORE, BARS = GOODS[2:]  # what an exchange can sell
GOODS_BY_LETTER = {goods.letter: goods for goods in GOODS}


class Product(NamedTuple):
    name: str
    goods: Goods | None
    cost: int  # in units of production
    bid: int  # what a contract pays for a unit, on average


class SectorKind(NamedTuple):
    name: str
    value: int = 10  # to whoever collects on a loan
    product: Product | None = None
    packing: int = _LOOSE
    terrain: int = 2  # how hard it is to enter; 0 is impassable
    offense: int = 2
    defense: int = 2


_KINDS = (
    SectorKind("sea", 0, terrain=0, offense=0, defense=0),
    SectorKind("mountain", terrain=255, defense=16),
    SectorKind("sanctuary", 127, offense=0, defense=99),
    SectorKind("wilderness", 5, terrain=3),
    SectorKind("capital", 127, defense=4),
    SectorKind("urban area", packing=_HOUSED),
    SectorKind("defense plant", 10, Product("guns", GUNS, 10, 3)),
    SectorKind("shell industry", 10, Product("shells", SHELLS, 2, 3)),
    SectorKind("mine", 20, Product("ore", ORE, 0, 2)),
    SectorKind("gold mine", 20, Product("bars of gold", BARS, 5, 33)),
    SectorKind("harbor", 20),
    SectorKind("warehouse", packing=_WAREHOUSED),
    SectorKind("airfield", 10, Product("planes", PLANES, 25, 3)),
    SectorKind("agribusiness"),
    SectorKind("technical center", 0, Product("technological breakthroughs", None, 25, 3)),
    SectorKind("fortress", 20, offense=4, defense=8),
    SectorKind("research lab", 10, Product("medical discoveries", None, 25, 3)),
    SectorKind("highway", terrain=1),
    SectorKind("radar installation", 20),
    SectorKind("weather station"),
    SectorKind("bridge head", 15),
    SectorKind("bridge span", 15, terrain=1, offense=1, defense=1),
    SectorKind("bank", packing=_BANKED),
    SectorKind("exchange"),
)
_NO_KIND = SectorKind("?", 0, terrain=0, offense=0, defense=0)


def kind_numbered(designation: int) -> SectorKind:
    return _KINDS[designation] if 0 <= designation < len(_KINDS) else _NO_KIND


def kind_of(sector: SectorRecord) -> SectorKind:
    return kind_numbered(sector.designation)


def letter_of(sector: SectorRecord) -> str:
    return DESIGNATION_LETTERS[sector.designation] if kind_of(sector) is not _NO_KIND else "?"


class ShipClass(NamedTuple):
    name: str
    tons: int  # and the production that builds it
    speed: int = 0
    visibility: int = 0
    sight: int = 0
    gun_range: int = 0
    # What it has room for.
    civilians: int = 0
    military: int = 0
    shells: int = 0
    guns: int = 0
    planes: int = 0
    ore: int = 0
    bars: int = 0


SHIP_CLASSES = (
    ShipClass("pt boat", 30, 50, 10, 4, 1, military=10, shells=10, guns=1),
    ShipClass("minesweep", 50, 20, 20, 3, 1, military=25, shells=10, guns=1),
    ShipClass("destroyer", 60, 35, 15, 4, 3, military=80, shells=40, guns=2),
    ShipClass("submarine", 70, 25, 2, 3, 2, military=25, shells=25, guns=2),
    ShipClass("freighter", 80, 20, 20, 3, 0, civilians=127, shells=127, guns=127, ore=127, bars=127),
    ShipClass("tender", 100, 30, 20, 3, 1, military=100, shells=127, guns=30),
    ShipClass("battleship", 127, 25, 25, 6, 8, military=127, shells=127, guns=4),
    ShipClass("carrier", 127, 25, 25, 4, 2, military=60, shells=40, guns=2, planes=127),
)
HULL_BY_LETTER = {each.name[0]: hull for hull, each in enumerate(SHIP_CLASSES)}
_NO_CLASS = ShipClass("?", 0)


def class_of(ship: ShipRecord) -> ShipClass:
    return SHIP_CLASSES[ship.hull] if 0 <= ship.hull < len(SHIP_CLASSES) else _NO_CLASS
