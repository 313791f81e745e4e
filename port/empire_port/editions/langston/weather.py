"""Weather, which depends on the clock alone. The manual has no formula, so this is version 1.2's."""

from functools import lru_cache
from math import isqrt, sin, tau
from typing import NamedTuple

from empire_formats.enums import Item, SectorType
from empire_formats.records import Ship
from empire_formats.world import World
from empire_port.commands.chart import ChartFrame
from empire_port.dialogue import ask, scan
from empire_port.rules.damage import count_ships, ship_index
from empire_port.rules.geography import absolute, squared_distance
from empire_port.rules.sector_update import update_sector
from empire_port.rules.stock import WORKING_EFFICIENCY
from empire_port.rules.weather import HURRICANE, MONSOON, STORM
from empire_port.state.places import Box, Position, relative
from empire_port.state.player import Player

BAD_WEATHER = 700
HURRICANE_WEATHER = 630
_GALE = 650
_MEAN_PRESSURE = 728
_MINUTES_FROM_1970 = 2922 * 24 * 60
_EFFICIENCY_PER_SECTOR = 13.5  # of a station's range


class Centre(NamedTuple):
    row: int
    column: int
    strength: float


class Sky(NamedTuple):
    high: Centre
    low: Centre


def sky_at(world: World, now: int, hours_ahead: int = 0) -> Sky:
    """In a game with short time units, the weather keeps pace."""
    minute = now * 30 // world.seconds_per_etu + 60 * hours_ahead + _MINUTES_FROM_1970
    return _sky(minute, world.rows, world.columns)


@lru_cache(maxsize=8)
def _sky(minute: int, rows: int, columns: int) -> Sky:
    def swing(*speeds: int) -> float:
        # Five places, so that every machine's sine gives the same weather.
        return sum(round(sin((minute * speed + 32) // 64 % 1024 * tau / 1024), 5) for speed in speeds)

    return Sky(
        Centre(
            int(swing(28, 9) * (rows // 4)), int(swing(29, 14) * (columns // 4)), swing(19, 17) * 85 + 180
        ),
        Centre(
            int(swing(26, 11) * (rows // 4)), int(swing(23, 13) * (columns // 4)), swing(24, 15) * 85 - 180
        ),
    )


def barometer(world: World, sky: Sky, row: int, column: int) -> int:
    """At an absolute position. Distances are rounded down, which fits the manual's map."""
    effects = (
        centre.strength / (1 + isqrt(squared_distance(world, row, column, centre.row, centre.column)))
        for centre in sky
    )
    return int(_MEAN_PRESSURE + sum(effects))


def barometer_at(player: Player, row: int, column: int) -> int:
    return barometer(player.world, sky_at(player.world, player.now), row, column)


def map_figure(pressure: int) -> int:
    return max(-9, min(9, int((pressure - 741) / 12)))


def pressure_at(player: Player, row: int, column: int) -> int:
    """On 2.0's scale, for the dialogue that is shared with it."""
    pressure = barometer_at(player, row, column)
    if pressure < HURRICANE_WEATHER:
        return HURRICANE
    return MONSOON if pressure <= _GALE else STORM if pressure < BAD_WEATHER else 0


def after_hurricane(player: Player, ship: Ship, mobility: int, behind: Position) -> int:
    """Give its mobility, and make up for how 2.0 miscounts a ship that the storm has sunk or disabled."""
    if ship.efficiency < WORKING_EFFICIENCY:
        count_ships(player, ship_index(player.world, ship), 1)
        if ship.owner:
            count_ships(player, player.index(*behind), -1)
    return min(mobility, ship.mobility * 10)


async def weather(player: Player) -> None:
    box = (await scan.ask_sectors(player, "Enter region to map: ")).box
    sky = sky_at(player.world, player.now)
    await _draw(player, box, sky, Position(0, 0), float("inf"))
    _name_centres(player, "Now", sky)


async def forecast(player: Player) -> None:
    box = (await scan.ask_sectors(player, "Enter region to map: ")).box
    player.line.skip_blanks()
    station = await ask.sector(player, "Sector of weather station? ")
    player.line.skip_blanks()
    hours = await ask.quantity(player, "How many hours ahead? ", 127)
    sector = update_sector(player, *station)
    if sector.owner != player.number or sector.type != SectorType.WEATHER_STATION:
        raise player.refuse(player.text("langston.no_station"))
    if hours > sector.bundles[Item.CIVILIANS]:
        raise player.refuse(player.text("langston.small_staff"))
    for ahead in (hours, hours + 1):
        _name_centres(player, f"In {ahead} hour(s)", sky_at(player.world, player.now, ahead))
    await _draw(
        player,
        box,
        sky_at(player.world, player.now, hours),
        station,
        sector.efficiency / _EFFICIENCY_PER_SECTOR,
    )


async def _draw(player: Player, box: Box, sky: Sky, station: Position, reach: float) -> None:
    def cell(row: int, column: int) -> str:
        if squared_distance(player.world, row, column, *station) > reach**2:
            return "  "
        return f"{map_figure(barometer(player.world, sky, *absolute(player, row, column))):2}"

    chart = ChartFrame(player, box)
    await chart.draw(lambda row: "".join([cell(row, column) for column in chart.columns]))


def _name_centres(player: Player, when: str, sky: Sky) -> None:
    world = player.world
    high, low = (barometer(world, sky, centre.row, centre.column) for centre in sky)
    high_at, low_at = (player.place(*relative(world, player.country, each.row, each.column)) for each in sky)
    low_force = "an extreme" if low < 600 else "a" if low < 660 else "a mild"
    high_force = "an extreme" if high > 900 else "a" if high > 840 else "a mild"
    player.write(f"{when}: {low_force} low at {low_at}; {high_force} high at {high_at}\n")
