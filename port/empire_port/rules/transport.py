"""What it costs in mobility to move things, and how technology helps."""

from empire_formats.enums import Item, SectorType
from empire_formats.records import Sector, Ship
from empire_formats.world import World
from empire_port.arithmetic import u16, u32
from empire_port.state.goods import bundle_size
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable


def load_cost(world: World, source: SectorType, item: Item, quantity: int) -> int:
    """The cost of a load out of this kind of sector, before terrain. Light goods go by five bundles."""
    bundle = bundle_size(source, item)
    match item:
        case Item.GUNS:
            return u16(quantity // bundle * world.gun_mobility)
        case Item.PLANES:
            return u16(quantity // bundle * world.plane_mobility)
        case Item.BARS:
            return u16(quantity * world.bar_mobility) // (2 if source == SectorType.BANK else 1)
        case Item.CIVILIANS:
            rate = world.civilian_mobility
        case Item.MILITARY:
            rate = world.military_mobility
        case Item.SHELLS:
            rate = world.shell_mobility
        case _:
            rate = world.ore_mobility
    return u16(u16(quantity + 4 * bundle) // (5 * bundle) * rate)


def terrain_cost(world: World, target: Sector, cost: int) -> int:
    """A load's cost, scaled for the sector that it enters."""
    match target.type:
        case SectorType.HIGHWAY | SectorType.BRIDGE_SPAN:
            return u32(cost * (100 - target.efficiency)) // 100
        case SectorType.MOUNTAIN:
            return u32(cost * world.mountain_mobility)
        case SectorType.WILDERNESS:
            return u32(cost * world.wilderness_mobility)
    return u32(cost * world.ordinary_mobility)


def technology_factor(level: int) -> int:
    """A percentage, from 25 with no technology toward 101."""
    return (250000 + 6175 * level) // (10000 + 61 * level)


@replaceable(lambda rules: rules.country_technology_factor)
def country_technology_factor(player: Player, number: int) -> int:
    country = player.country if number == player.number else player.game.countries[number]
    return technology_factor(country.technology)


@replaceable(lambda rules: rules.sailing_cost)
def sailing_cost(player: Player, ship: Ship) -> int:
    """In tenths of mobility, for one sector up, down or across."""
    world = player.world
    handicap = 10000 // technology_factor(ship.technology)
    return u16(world.ship_speed[ship.type] * handicap * 2 // (handicap + 100) // 10)
