"""A world for tests of storing and hosting: no updates, no weather, and travel costs nothing.

So whatever changes in it was done by a command. Every country has the same row of sectors, from 0,0 eastward.
"""

import functools
from dataclasses import fields

from empire_bridge.store import Settings, create_game
from empire_bridge.store.live import local_time
from empire_bridge.store.passwords import digest
from empire_formats import names
from empire_formats.enums import Item, SectorType, ShipType, Status
from empire_formats.records import COUNTRY_MAX, NO_DEFENDER, NO_DELIVERY, NO_FLEET, Country, Sector, Ship
from empire_formats.world import World
from empire_port.editions import ruleset

SIZE = 64
PASSWORD = "open-sesame"
DEITY_PASSWORD = "let-there-be"
CREATION_PASSWORD = "in-the-beginning"
ORE, PLANES, SOLDIERS = 50, 5, 20  # each country's: the ore at 0,0 and the rest at 0,2
HOME = (
    SectorType.CAPITAL,
    SectorType.MINE,
    SectorType.AIRPORT,
    SectorType.AIRPORT,
)  # then the sea, and a ship

_SALT = "0123456789abcdef"
_digest = functools.cache(lambda password: digest(password, _SALT))


def still_files(founded=3):
    """The game's files, with clear passwords. The countries are C1, C2 and so on."""
    now = local_time()
    sea = _sector(now, SectorType.SEA, 0)
    sectors = [sea] * (SIZE * SIZE)
    countries, ships = [], []
    for number in range(COUNTRY_MAX):
        countries.append(_country(now, number, founded))
        if number:
            home = [_sector(now, kind, number) for kind in HOME] + [_sector(now, SectorType.SEA, 0)]
            home[0].bundles[Item.ORE] = ORE
            home[2].bundles[Item.PLANES], home[2].bundles[Item.MILITARY] = PLANES, SOLDIERS
            home[4].ship_count = 1
            sectors[number * SIZE : number * SIZE + len(home)] = home
            ships.append(_ship(now, number))
    files = dict.fromkeys(names.REQUIRED, b"") | {names.telegrams(n): b"" for n in range(COUNTRY_MAX)}
    return files | {
        names.WORLD: World.codec.encode(_world(now, founded, len(ships))),
        names.COUNTRIES: b"".join(map(Country.codec.encode, countries)),
        names.SECTORS: b"".join(map(Sector.codec.encode, sectors)),
        names.SHIPS: b"".join(map(Ship.codec.encode, ships)),
    }


def still_game(path, founded=3, files=None):
    """A game file with hashed passwords. The digests are worked out once, for speed."""
    create_game(path, ruleset().map_passwords(files or still_files(founded), _digest), Settings(salt=_SALT))
    return path


def country_of(files, number):
    return Country.codec.decode(files[names.COUNTRIES], number * Country.codec.size)


def sector_of(files, number, column):
    return Sector.codec.decode(files[names.SECTORS], (number * SIZE + column) * Sector.codec.size)


def ship_of(files, number):
    return Ship.codec.decode(files[names.SHIPS], (number - 1) * Ship.codec.size)


def ore_of(files, number):
    return [sector_of(files, number, column).bundles[Item.ORE] for column in (0, 1)]


def _world(now, founded, ship_count):
    world = World.blank()
    for field in fields(world):
        if type(getattr(world, field.name)) is int:
            free = field.name.endswith("_mobility") or field.name.startswith("next_")
            setattr(world, field.name, 0 if free else 100)
    world.last_run = world.created = world.weather.last_update = now
    world.seconds_per_etu = 2**23  # about three months
    world.rows = world.columns = SIZE
    world.max_countries, world.country_count = COUNTRY_MAX, founded + 1
    world.max_minutes, world.max_btus = 1440, 30000
    world.next_ship = ship_count
    world.fuel_tank_size = 50
    world.attack_mobility = [[100] * 4] * 4
    world.password = CREATION_PASSWORD
    return world


def _country(now, number, founded):
    country = Country.blank()
    country.last_on, country.minutes_left, country.money, country.btus = now, 1440, 5000, 30000
    country.capital_row, country.sector_count = number, len(HOME)
    country.fleets = [NO_FLEET] * len(country.fleets)
    if number == 0:
        country.status, country.name, country.password = Status.DEITY, "god", DEITY_PASSWORD
    elif number <= founded:
        country.status, country.name, country.password = Status.ACTIVE, f"C{number}", PASSWORD
    else:
        country.status = Status.IDLE
    return country


def _sector(now, kind, owner):
    sector = Sector.blank()
    sector.last_update, sector.type, sector.owner, sector.defender = now, kind, owner, NO_DEFENDER
    sector.direction = [NO_DELIVERY] * len(Item)
    if owner:
        sector.efficiency, sector.mobility, sector.bundles[Item.CIVILIANS] = 100, 127, 50
    return sector


def _ship(now, owner):
    ship = Ship.blank()
    ship.last_update, ship.type, ship.fleet, ship.owner = now, ShipType.DESTROYER, "*", owner
    ship.row, ship.column, ship.efficiency, ship.mobility, ship.crew = owner, len(HOME), 100, 100, 10
    return ship
