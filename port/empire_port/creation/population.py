"""The first records of the countries and the sectors."""

from empire_formats.enums import Item, Notify, SectorType, Status
from empire_formats.records import (
    COUNTRY_MAX,
    FLEET_LETTERS,
    NO_DEFENDER,
    NO_DELIVERY,
    NO_FLEET,
    REALM_MAX,
    Country,
    Realm,
    Sector,
)
from empire_formats.world import World
from empire_port.creation.land import Land

DEITY_NAME = "god"
_TYPES = (SectorType.SEA, SectorType.WILDERNESS, SectorType.MOUNTAIN, SectorType.SANCTUARY)


def new_countries(world: World, money: int, sanctuaries: list[int], deity_password: str) -> list[Country]:
    countries = [_idle_country(world, money) for _ in range(COUNTRY_MAX)]
    deity = countries[0]
    deity.name, deity.password, deity.status, deity.minutes_left = (
        DEITY_NAME,
        deity_password,
        Status.DEITY,
        999,
    )
    for country, cell in zip(countries[1:], sanctuaries, strict=False):
        country.capital_row, country.capital_column = divmod(cell, world.columns)
    return countries


def new_sectors(land: Land, sanctuaries: list[int]) -> list[Sector]:
    plan, below = land.plan, land.chance.below
    sectors = []
    for cell, terrain in enumerate(land.terrain):
        sector = empty_sector(_TYPES[terrain])
        if cell in land.rich_iron:
            sector.iron = below(plan.rich_iron_spread) + plan.rich_iron_base
        else:
            sector.iron = below(plan.poor_iron_spread) + plan.poor_iron_base
        if cell in land.rich_gold:
            sector.gold = below(plan.rich_gold_spread) + plan.rich_gold_base
        else:
            sector.gold = below(plan.poor_gold_spread) + plan.poor_gold_base
        sectors.append(sector)
    for owner, west in enumerate(sanctuaries, 1):
        for cell in (west, land.cell(west // land.size, west + 1)):
            _settle(sectors[cell], owner)
    return sectors


def empty_sector(sector_type: SectorType) -> Sector:
    sector = Sector.blank()
    sector.type = sector_type
    sector.defender = NO_DEFENDER
    sector.direction = [NO_DELIVERY] * len(Item)
    return sector


def _settle(sector: Sector, owner: int) -> None:
    sector.owner = owner
    sector.efficiency = sector.mobility = 100
    for item in (Item.CIVILIANS, Item.MILITARY, Item.ORE):
        sector.bundles[item] = 64


def _idle_country(world: World, money: int) -> Country:
    country = Country.blank()
    country.status = Status.IDLE
    country.sector_count = 2
    country.money = money
    country.btus = world.max_btus
    country.minutes_left = world.max_minutes
    country.realms = [Realm(0, 0, 0, 1) for _ in range(REALM_MAX)]
    country.fleets = [NO_FLEET] * len(FLEET_LETTERS)
    country.notify = Notify.MESSAGE
    return country
