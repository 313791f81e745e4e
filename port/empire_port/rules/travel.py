"""What one step of a journey costs. Mobility and fuel are in tenths."""

from empire_formats.records import Sector
from empire_port.rules.geography import absolute
from empire_port.rules.transport import terrain_cost
from empire_port.rules.weather import HURRICANE, MONSOON, STORM, pressure_at
from empire_port.state.places import Position
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable


def weather_at(player: Player, position: Position) -> int:
    return pressure_at(player, *absolute(player, *position))


@replaceable(lambda rules: rules.cost_in_weather)
def cost_in_weather(player: Player, cost: int, weather: int) -> int:
    if weather <= HURRICANE:
        return cost * 3
    if weather <= MONSOON:
        return cost * 2
    return cost * 3 // 2 if weather <= STORM else cost


def overland_cost(player: Player, target: Sector, weather: int, hundredths: int) -> int:
    return tenths_rounded_up(cost_in_weather(player, terrain_cost(player.world, target, hundredths), weather))


def tenths_rounded_up(hundredths: int) -> int:
    return (hundredths + 9) // 10
