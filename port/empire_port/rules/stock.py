"""What sectors and ships hold."""

from empire_formats.enums import Item, SectorType
from empire_formats.records import Sector, Ship
from empire_formats.world import World
from empire_port.arithmetic import divide, min_u16, u8, u16, u32
from empire_port.rules.geography import abandon
from empire_port.state.goods import bundle_size

MOST_BUNDLES = 127
WORKING_EFFICIENCY = 60  # below this a sector or a ship can't do its job
_WEEK = 7 * 24 * 60 * 60

_HOLDS = ("crew", "crew", "shells", "guns", "planes", "ore", "bars")


def set_stock(sector: Sector, item: Item, quantity: int) -> None:
    """Part bundles, and anything that does not fit, are lost."""
    sector.bundles[item] = min(MOST_BUNDLES, u16(quantity) // bundle_size(sector.type, item))


def cargo(ship: Ship, item: Item) -> int:
    """Civilians and military are the same crew."""
    quantity: int = getattr(ship, _HOLDS[item])
    return quantity


def set_cargo(world: World, ship: Ship, item: Item, quantity: int) -> None:
    setattr(ship, _HOLDS[item], u8(min_u16(world.ship_capacity[item][ship.type], quantity)))


def production_cost(world: World, item: Item) -> int:
    costs = {
        Item.SHELLS: world.shell_cost,
        Item.GUNS: world.gun_cost,
        Item.PLANES: world.plane_cost,
        Item.BARS: world.bar_cost,
    }
    return costs.get(item, 1)


def sink_span(sector: Sector) -> None:
    """A bridge span falls into the sea with all that is on it."""
    abandon(sector)
    sector.type = SectorType.SEA
    sector.efficiency = sector.mobility = 0
    sector.bundles = [0] * len(Item)


def round_to_etu(world: World, time: int) -> int:
    return divide(time, world.seconds_per_etu) * world.seconds_per_etu


def allow_for_new_workers(world: World, sector: Sector, item: Item, bundles_before: int, now: int) -> None:
    """Move the last update on, so that newcomers do no back work and the sector loses no mobility."""
    civilians, military = sector.bundles[Item.CIVILIANS], sector.bundles[Item.MILITARY]
    if item == Item.CIVILIANS:
        workers_before = u16(bundles_before + military // 5)
    else:
        workers_before = u16(civilians + u16(bundles_before) // 5)
    last = sector.last_update
    if last == 0 or last > now or (last < u32(now - _WEEK) and workers_before):
        last = round_to_etu(world, now)
    elapsed = divide(now - last, world.seconds_per_etu)
    still_owed = divide(u32(workers_before * elapsed), u8(civilians + military // 5))
    sector.mobility = min_u16(127, sector.mobility + elapsed - still_owed)
    sector.last_update = u32((divide(now, world.seconds_per_etu) - still_owed) * world.seconds_per_etu)
