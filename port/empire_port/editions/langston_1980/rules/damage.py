"""Guns, their range, and what their shells do."""

from empire_formats.langston_1980.enums import Designation
from empire_formats.langston_1980.records import SectorRecord, ShipRecord
from empire_port.arithmetic import divide, s8, s16
from empire_port.editions.langston_1980.pdp11 import Real, logarithm, real, to_int
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.tables import class_of

_SECTOR_LOSES = (
    "efficiency",
    "civilians",
    "military",
    "shells",
    "guns",
    "planes",
    "ore",
    "production",
    "mobility",
)
_SHIP_LOSES = ("efficiency", "crew", "shells", "guns", "planes", "ore", "mobility")
_MOST_FORT_GUNS = 7


def damage(player: Representative, target: SectorRecord | ShipRecord, percent: int) -> None:
    """Each figure loses that share, and the fraction that is left over is the chance of losing one more."""
    for field in _SECTOR_LOSES if isinstance(target, SectorRecord) else _SHIP_LOSES:
        figure = s8(getattr(target, field))
        hundredths = s16(figure * percent)
        loss = divide(hundredths, 100)
        loss += hundredths - loss * 100 > player.random() % 100
        setattr(target, field, max(0, s8(figure - loss)))


def by_technology(player: Representative, country: int, figure: Real | int) -> Real:
    """A quarter of the figure with no technology, and all of it at about 9,900."""
    return min(logarithm(Real(player.nations[country].technology) + 10) / 9.2, Real(1)) * figure


def fort_guns(fort: SectorRecord) -> int:
    """As many as add to its range."""
    return min(fort.guns, _MOST_FORT_GUNS)


def defending_range(player: Representative, country: int, fort: SectorRecord) -> Real:
    return by_technology(player, country, Real(fort_guns(fort) * fort.efficiency) * 0.01)


def fort_power(player: Representative, fort: SectorRecord) -> Real:
    return Real(player.random() % 10 * fort.efficiency) * 0.01 + 20


def ship_power(ship: ShipRecord, guns: int) -> Real:
    """Each gun's chance to miss goes by the number of guns that the ship has room for."""
    all_miss = one_misses = real(0.9) - Real(class_of(ship).guns * ship.efficiency) * 0.0002
    for _ in range(s16(guns - 1)):
        all_miss *= one_misses
    return 100 - 100 * all_miss


def armor(target: SectorRecord | ShipRecord) -> int:
    if isinstance(target, ShipRecord):
        return class_of(target).tons
    return 320 if target.designation == Designation.BANK else 160


def shell_damage(power: Real, armor: int) -> int:
    """In per cent."""
    return to_int(100 * power / (armor + power + 1))
