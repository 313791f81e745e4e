"""`weather` and `forecast`."""

from empire_formats.langston_1980.enums import Designation
from empire_port.arithmetic import divide, remainder
from empire_port.editions.langston_1980.commands.maps import scale
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.rules.constants import constants
from empire_port.editions.langston_1980.rules.geography import squared
from empire_port.editions.langston_1980.rules.weather import centres, pressure
from empire_port.editions.langston_1980.state.player import Representative, plural


async def weather(player: Representative) -> None:
    box = await ask.chart_box(player, player.words[1])
    player.write(scale(box.columns))
    for y in box.rows:
        await player.teletype.count_work(len(box.columns))
        player.write("".join(_reading(pressure(player, x, y)) for x in box.columns) + f"{y:3}\n")
    low, high = centres(player)
    depth, height = _strengths(player, 0)
    player.write("{} low pressure center at {},{}; ".format(depth, *player.wrapped(*low)))
    player.write("{} high at {},{}\n".format(height, *player.wrapped(*high)))


async def forecast(player: Representative) -> None:
    box = await ask.chart_box(player, player.words[1])
    found = await ask.sector(player, player.words[2], "weather station at ")
    if not (found and player.sectors.is_own):
        raise player.refuse("not yours")
    station_x, station_y, station = found
    if station.designation != Designation.WEATHER_STATION:
        raise player.refuse(player.text("weather.no_station"))
    reach = station.efficiency / constants(player).forecast_divisor
    player.write(f"efficiency {station.efficiency}% range {reach:.1f}\n")
    hours = await ask.number(player, player.words[3], player.text("weather.ask_hours"))
    if hours > station.civilians:
        raise player.fail(player.text("weather.too_far_ahead"))
    _foretell_centres(player, hours)
    player.write("".join(f" {divide(x, 10)}" for x in box.columns) + "\n")
    player.write("".join(f" {remainder(x, 10)}" for x in box.columns) + "\n")
    reach_squared = reach * reach
    for y in box.rows:
        await player.teletype.count_work(len(box.columns))
        for x in box.columns:
            is_in_reach = squared(x - station_x, y - station_y) <= reach_squared
            player.write(_reading(pressure(player, x, y, hours)) if is_in_reach else "  ")
        player.write(f"{y:3}\n")


def _foretell_centres(player: Representative, hours: int) -> None:
    low, high = ("{},{}".format(*centre) for centre in centres(player, hours))
    depth, height = _strengths(player, hours)
    player.say("weather.forecast", hours=hours, s=plural(hours))
    player.write({"extreme": "n extreme", "mild": " mild"}.get(depth, ""))
    player.say("weather.low_at", place=low)
    player.write({"extreme": "an extreme", "mild": "a mild"}.get(height, "") + f" high at {high}\n")
    low, high = ("{},{}".format(*centre) for centre in centres(player, hours + 1))
    player.say("weather.moving_on", low=low, high=high)


def _strengths(player: Representative, hours: int) -> tuple[str, str]:
    low, high = (pressure(player, x, y, hours) for x, y in centres(player, hours))
    return (
        "extreme" if low < 600 else "" if low < 660 else "mild",
        "extreme" if high > 900 else "" if high > 840 else "mild",
    )


def _reading(barometer: int) -> str:
    return f"{max(-9, min(divide(barometer - 741, 12), 9)):2}"
