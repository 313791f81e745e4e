"""weather and forecast."""

from dataclasses import replace

from empire_formats.enums import Item, SectorType
from empire_formats.records import Sector
from empire_formats.world import World
from empire_port.commands.chart import ChartFrame, character, square_around
from empire_port.dialogue import ask, scan
from empire_port.rules.geography import absolute, squared_distance
from empire_port.rules.sector_update import access_sector
from empire_port.rules.stock import WORKING_EFFICIENCY
from empire_port.rules.transport import technology_factor
from empire_port.rules.weather import advance_weather, pressure
from empire_port.state.goods import stock
from empire_port.state.places import relative
from empire_port.state.player import Player

_FURTHEST_AHEAD = 127
_REACH_PER_POINT = 70  # thousandths of a sector, for each point of efficiency


async def weather(player: Player) -> None:
    box = scan.check_size(player, await ask.box(player, "Enter region to map: "))
    chart, world = ChartFrame(player, box), player.world
    await chart.draw(lambda row: "".join([_reading(player, world, row, column) for column in chart.columns]))
    _name_centres(player, world)


async def forecast(player: Player) -> None:
    station = await ask.sector(player, "Sector of weather station? ")
    player.line.skip_blanks()
    etus = await ask.quantity(player, player.text("maps.how_far_ahead"), _FURTHEST_AHEAD)
    sector = access_sector(player, *station)
    if obstacle := _obstacle(player, sector, etus):
        player.complain(player.text(obstacle))
        return
    future = replace(player.world, weather=player.world.weather.copy())
    advance_weather(future, future.weather, etus)
    reach = sector.efficiency * _REACH_PER_POINT
    chart = ChartFrame(player, square_around(*station, reach // 1000 + 1))

    def cell(row: int, column: int) -> str:
        is_in_range = squared_distance(future, row, column, *station) <= reach * reach // 1_000_000
        return _reading(player, future, row, column) if is_in_range else "  "

    await chart.draw(
        lambda row: "".join([cell(row, column) for column in chart.columns]), interruptible=False
    )
    _name_centres(player, future)


def _obstacle(player: Player, sector: Sector, etus: int) -> str | None:
    if sector.owner != player.number:
        return "sectors.not_yours"
    if sector.type != SectorType.WEATHER_STATION:
        return "maps.no_weather_station"
    if sector.efficiency < WORKING_EFFICIENCY:
        return "maps.station_unfinished"
    if etus > technology_factor(player.country.technology):
        return "maps.beyond_technology"
    return "maps.beyond_staff" if etus > stock(sector, Item.CIVILIANS) else None


def _reading(player: Player, world: World, row: int, column: int) -> str:
    """A sign and one character: A is 10, B is 11, and so on."""
    level = pressure(world, *absolute(player, row, column))
    if level == 0:
        return " 0"
    size = abs(level)
    return ("-" if level < 0 else "+") + (str(size) if size < 10 else character("A", size - 10))


def _name_centres(player: Player, world: World) -> None:
    now = world.weather
    low = relative(world, player.country, now.low_row // 4, now.low_column // 4)
    high = relative(world, player.country, now.high_row // 4, now.high_column // 4)
    player.say("maps.centres", low=player.place(*low), high=player.place(*high))
