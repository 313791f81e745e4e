"""The games that are measured: all land, all owned, and all at work."""

from dataclasses import replace

from empire_formats import names
from empire_formats.enums import SECTOR_LETTERS, Item, SectorType, Status
from empire_formats.records import UNASSIGNED, Ship
from empire_port.creation.create import lay_out
from empire_port.creation.factors import new_world
from empire_port.creation.plan import Plan
from empire_port.creation.population import DEITY_NAME, empty_sector, new_countries

PASSWORD = "benchmark"
ETU = Plan.seconds_per_etu

# Wolfpack has these designations too, under the same letters. Each row of the world has one of them.
DESIGNATIONS = "mgidbf+w"
GOODS = {Item.CIVILIANS: 100, Item.MILITARY: 20, Item.ORE: 50}
MINERALS = 60
MONEY = 100_000_000

_BTUS = 60_000
_MINUTES = 24 * 60


def country_name(number: int) -> str:
    return f"Country{number}" if number else DEITY_NAME


def whole_world(size: int) -> str:
    return f"0:{size - 1},0:{size - 1}"


def settled_world(size: int, now: int, *, countries: int = 1, ships: int = 0) -> dict[str, bytes]:
    """The countries hold equal runs of sectors, each starting at its 0,0. The ships are the first's."""
    world = new_world(size, countries + 1, _MINUTES, ETU, now)
    world.country_count, world.max_btus, world.next_ship = countries + 1, _BTUS, ships
    share = -(-size * size // countries)
    records = new_countries(world, MONEY, [number * share for number in range(countries)], PASSWORD)
    for number in range(1, countries + 1):
        country = records[number]
        country.name, country.password, country.status = country_name(number), PASSWORD, Status.ACTIVE
        country.sector_count = min(share, size * size - (number - 1) * share, 0xFFFF)
        country.last_on, country.btus = now, _BTUS

    models = [empty_sector(SectorType(SECTOR_LETTERS.index(letter))) for letter in DESIGNATIONS]
    for model in models:
        model.last_update, model.efficiency, model.iron, model.gold = now, 100, MINERALS, MINERALS
        model.bundles = [GOODS.get(item, 0) for item in Item]
    owned = [[replace(model, owner=number + 1) for model in models] for number in range(countries)]
    sectors = [owned[index // share][index // size % len(models)] for index in range(size * size)]
    sectors[0] = replace(sectors[0], type=SectorType.HARBOR, ship_count=ships)

    ship = replace(Ship.blank(), owner=1, fleet=UNASSIGNED, efficiency=100, crew=10, last_update=now)
    return lay_out(world, records, sectors) | {names.SHIPS: Ship.codec.encode(ship) * ships}
