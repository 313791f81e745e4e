"""The figures of gunfire, and the fortress that covers a sector."""

from empire_formats.enums import Item, NewsType, SectorType, ShipType
from empire_formats.records import NO_DEFENDER, Sector, Ship
from empire_formats.world import World
from empire_port.arithmetic import divide, u16
from empire_port.rules.aircraft import CREW_PER_GUN
from empire_port.rules.geography import defender_of, squared_distance
from empire_port.rules.sector_update import update_sector
from empire_port.rules.stock import WORKING_EFFICIENCY, set_stock
from empire_port.rules.transport import country_technology_factor, technology_factor
from empire_port.state import seen
from empire_port.state.goods import stock
from empire_port.state.places import Position
from empire_port.state.player import Player

_CALIBRES = {ShipType.BATTLESHIP: 4, ShipType.CARRIER: 2, ShipType.DESTROYER: 2}


def guns_in_use(world: World, fortress: Sector) -> int:
    return min(world.gun_max, stock(fortress, Item.GUNS))


def can_fire(world: World, sector: Sector) -> bool:
    return (
        sector.type == SectorType.FORTRESS
        and sector.efficiency >= WORKING_EFFICIENCY
        and stock(sector, Item.MILITARY) >= CREW_PER_GUN
        and stock(sector, Item.SHELLS) > 0
        and guns_in_use(world, sector) > 0
    )


def fortress_reach(world: World, fortress: Sector, technology_factor: int) -> int:
    """The square of its range."""
    return _squared_range(world, guns_in_use(world, fortress) * technology_factor)


def ship_reach(world: World, ship: Ship) -> int:
    """The square of its range."""
    power = u16(world.ship_gun_range[ship.type] * technology_factor(ship.technology)) // 2
    return _squared_range(world, power)


def _squared_range(world: World, power: int) -> int:
    return divide(power * power, world.range_divisor) // 100


def fortress_damage(world: World, guns: int, efficiency: int, vulnerability: int = 1) -> int:
    return u16((guns * efficiency // 100 + 10) * vulnerability * world.gun_damage_scale) // 100


def ship_gun_damage(world: World, kind: ShipType, guns: int, efficiency: int) -> int:
    weight = u16(guns * _CALIBRES.get(kind, 1) * efficiency) // 100 + 5
    return u16(weight * world.gun_damage_scale) // 100


def spend_shell(player: Player, position: Position) -> Sector:
    """A fortress uses one shell, however many guns it fires."""
    with player.game.sectors.edit(player.index(*position)) as fortress:
        if shells := stock(fortress, Item.SHELLS):
            set_stock(fortress, Item.SHELLS, shells - 1)
    return fortress


def defensive_shot(player: Player, position: Position, vulnerability: int = 1) -> int:
    """A fortress that is able to fires on the player. Give the damage."""
    world, fortress = player.world, spend_shell(player, position)
    damage = min(
        100, fortress_damage(world, guns_in_use(world, fortress), fortress.efficiency, vulnerability)
    )
    player.say("war.defensive_fire", place=player.place(*position), damage=damage)
    seen.sector(player, position, fortress.type)
    return damage


def covering_fire(player: Player, attacked: Position, attacker: Position, vulnerability: int = 1) -> int:
    """The damage from the fortress that was told to defend a sector: 0 if none can reach the attacker."""
    world, sector = player.world, player.game.sectors[player.index(*attacked)]
    if sector.defender == NO_DEFENDER:
        return 0
    position = defender_of(sector, *attacked)
    factor = country_technology_factor(player, sector.owner)
    fortress = update_sector(player, *position)
    if fortress.owner != sector.owner or not can_fire(world, fortress):
        return 0
    if squared_distance(world, *attacker, *position) > fortress_reach(world, fortress, factor):
        return 0
    damage = defensive_shot(player, position, vulnerability)
    player.game.report(NewsType.FIRED_BACK, sector.owner, player.number)
    return damage
