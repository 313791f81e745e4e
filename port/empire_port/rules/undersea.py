"""The odds and force of torpedoes and depth charges."""

from empire_formats.enums import ShipType
from empire_formats.records import Ship
from empire_formats.world import World
from empire_port.arithmetic import u16
from empire_port.rules.stock import WORKING_EFFICIENCY
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable


def torpedo_accuracy(world: World, squared_distance: int) -> int:
    """The percent chance of a hit."""
    chances = (
        world.torpedo_accuracy_0,
        world.torpedo_accuracy_1,
        world.torpedo_accuracy_2,
        world.torpedo_accuracy_3,
    )
    return chances[min(squared_distance, len(chances) - 1)]


@replaceable(lambda rules: rules.torpedo_damage)
def torpedo_damage(player: Player, target: ShipType) -> int:
    world = player.world
    return u16((player.random(world.torpedo_spread) + world.torpedo_base) * world.ship_damage[target])


def depth_charge_force(player: Player) -> int:
    return player.random(player.world.depth_charge_spread) + player.world.depth_charge_base


def can_torpedo(world: World, ship: Ship) -> bool:
    return ship.efficiency >= WORKING_EFFICIENCY and ship.guns > 0 and ship.shells >= world.torpedo_shells


def can_escort(world: World, ship: Ship) -> bool:
    """An escort's depth charges need no gun."""
    return (
        ship.type == ShipType.DESTROYER
        and ship.efficiency >= WORKING_EFFICIENCY
        and ship.shells >= world.depth_charge_shells
    )
