"""What one step of a journey costs. Mobility and fuel are in tenths."""

from empire_formats.records import Sector
from empire_port.dialogue.parse import Position
from empire_port.rules.geography import absolute
from empire_port.rules.transport import terrain_cost
from empire_port.rules.weather import HURRICANE, MONSOON, STORM, pressure_at
from empire_port.state.player import Player


def weather_at(player: Player, position: Position) -> int:
    return pressure_at(player, *absolute(player, *position))


def cost_in_weather(cost: int, weather: int) -> int:
    if weather <= HURRICANE:
        return cost * 3
    if weather <= MONSOON:
        return cost * 2
    return cost * 3 // 2 if weather <= STORM else cost


def overland_cost(player: Player, target: Sector, weather: int, hundredths: int) -> int:
    return tenths_rounded_up(
        player.rules.pick(cost_in_weather)(terrain_cost(player.world, target, hundredths), weather)
    )


def tenths_rounded_up(hundredths: int) -> int:
    return (hundredths + 9) // 10
