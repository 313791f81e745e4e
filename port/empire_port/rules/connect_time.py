"""Each country's minutes for the day."""

from empire_formats.clock import SECONDS_PER_DAY, format_time
from empire_port.arithmetic import u32
from empire_port.rules.sector_update import access_sector
from empire_port.rules.weather import update_weather
from empire_port.state.player import Player

_DEITY_MINUTES = 9999


def start_clock(player: Player) -> bool:
    """At login: bring in the capital's BTUs, and a new day's minutes. False if none are left."""
    update_weather(player)
    is_deity = player.is_deity
    if not is_deity:
        access_sector(player, 0, 0)
    with player.game.countries.edit(player.number) as country:
        if is_deity:
            country.minutes_left = _DEITY_MINUTES
        elif _is_another_day(country.last_on, player.now):
            country.minutes_left = player.world.max_minutes
        country.last_on = player.now
    player.country = country
    return country.minutes_left != 0


def mark_logged_on(player: Player, last_on: int) -> None:
    game = player.game
    with game.countries.edit(player.number) as country:
        country.logged_on = True
    player.country = country
    player.write(f"{country.name} on at {format_time(player.now)} last on at {format_time(last_on)}\n")
    game.log(f"Country {country.name} logged on.")


def charge_minutes(player: Player) -> bool:
    """After each command: take off the whole minutes that have passed. False if they have run out."""
    update_weather(player)
    player.leftover_time = player.game.read_weather().last_update
    own, now = player.country, player.now
    new_day = _is_another_day(own.last_on, now)
    minutes = u32(now - own.last_on) // 60
    if player.is_deity or not (new_day or minutes):
        return True
    run_out = not new_day and own.minutes_left < minutes
    with player.game.countries.edit(player.number) as country:
        if new_day:
            country.last_on, country.minutes_left = now, player.world.max_minutes
        elif run_out:
            country.minutes_left = 0
        else:
            country.minutes_left = u32(country.minutes_left - minutes)
            country.last_on = u32(country.last_on + minutes * 60)
    player.country, player.leftover_time = country, country.last_on
    return not run_out


def _is_another_day(then: int, now: int) -> bool:
    return then // SECONDS_PER_DAY != now // SECONDS_PER_DAY
