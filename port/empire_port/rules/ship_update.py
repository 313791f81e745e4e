"""Bringing a ship up to the present."""

from empire_formats.enums import NewsType, ShipType
from empire_formats.records import UNASSIGNED, Ship
from empire_formats.world import World
from empire_port.arithmetic import min_s16, s8, u8, u16, u32
from empire_port.rules.fleet_membership import remove_from_fleet
from empire_port.rules.geography import absolute_index
from empire_port.rules.sector_update import LONGEST_ABSENCE
from empire_port.rules.stock import round_to_etu
from empire_port.rules.weather import HURRICANE, MONSOON, STORM, pressure
from empire_port.state import post, seen
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import ship_name

_SHORTEST_SHIFT = 3
_WEAKEST_AFLOAT = 20


def access_ship(player: Player, number: int) -> Ship:
    """`update_ship`, and then send the player whatever it had to say."""
    ship = update_ship(player, number)
    player.screen.release()
    return ship


@replaceable(lambda rules: rules.update_ship)
def update_ship(player: Player, number: int) -> Ship:
    """Update and store a ship, and give it as it now is."""
    world, now = player.world, player.now
    ship = player.game.ships[number]
    if not 0 < ship.last_update <= now or ship.last_update < u32(now - LONGEST_ABSENCE):
        ship.last_update = round_to_etu(world, now)
    etus = (now - ship.last_update) // world.seconds_per_etu
    if etus >= _SHORTEST_SHIFT:
        ship.last_update += etus * world.seconds_per_etu
        weather = 0 if ship.type == ShipType.SUBMARINE else pressure(world, ship.row, ship.column)
        if weather <= HURRICANE:
            return storm_damage(player, number, ship)
        if weather <= STORM and ship.owner == player.number and ship.efficiency != 100:
            _remark_on_weather(player, number, ship, halted=weather <= MONSOON)
        if weather > MONSOON:
            refit(world, ship, etus // 2 if weather <= STORM else etus)
    player.game.ships[number] = ship
    return ship


def refit(world: World, ship: Ship, etus: int) -> None:
    """A ship gains mobility and efficiency, crew or no crew, and its technology ages."""
    work = u32(etus * world.ship_work_scale) // 100
    ship.mobility = s8(min_s16(127, ship.mobility + work))
    ship.efficiency = u8(min_s16(100, ship.efficiency + work))
    aged = u32(ship.technology * work * world.ship_technology_decay) // 480_000
    ship.technology = u16(ship.technology - aged)


def storm_damage(player: Player, number: int, ship: Ship) -> Ship:
    """A hurricane strikes. The ship is stored, with no owner if it has sunk."""
    game, world, screen = player.game, player.world, player.screen
    game.report(NewsType.STORM_HIT_SHIP, ship.owner)
    force = world.hurricane_sea_base + player.random(world.hurricane_sea_spread)
    percent_left = 100 - min(100, world.ship_damage[ship.type] * force)
    if ship.mobility > 0:
        ship.mobility = ship.mobility * percent_left // 100
    ship.efficiency = ship.efficiency * percent_left // 100
    sinks = ship.efficiency < _WEAKEST_AFLOAT

    notice = f"Hurricane damage to {ship_name(ship.type)} #{number}!"
    was_held, screen.held = screen.held, True
    post.notify(player, ship.owner, notice + " It sinks!" if sinks else notice)
    screen.held = was_held
    seen.ship(player, number, ship.type, sunk=sinks, told=ship.owner)
    if sinks:
        if not _wreck_stays_in_fleet(player, ship):
            remove_from_fleet(player, ship.owner, number, ship)
        with game.sectors.edit(absolute_index(world, ship.row, ship.column)) as sector:
            sector.ship_count -= 1
        ship.owner = 0
    game.ships[number] = ship
    return ship


def _wreck_stays_in_fleet(player: Player, ship: Ship) -> bool:
    """The original takes a foreign ship's fleet letter from the time on the telegram that it has just sent.

    For one second in 256 that says "no fleet". At any other, its client is thrown out.
    """
    return ship.owner != player.number and u8(player.now) == ord(UNASSIGNED)


def _remark_on_weather(player: Player, number: int, ship: Ship, *, halted: bool) -> None:
    screen = player.screen
    was_held, screen.held = screen.held, True
    message = "update.monsoon_at_sea" if halted else "update.storm_at_sea"
    player.say(message, ship=ship_name(ship.type), number=number)
    screen.held = was_held
