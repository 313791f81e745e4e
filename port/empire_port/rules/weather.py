"""One high and one low, which wander over the world by a generator of their own."""

from functools import lru_cache
from operator import add

from empire_formats.world import Weather, World
from empire_port.arithmetic import divide, s16, u32
from empire_port.chance import Generator
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable

# Pressures at or below which work is slowed, is stopped, and is undone.
STORM = -7
MONSOON = -8
HURRICANE = -9

_TOP_SPEED = 4
_LONGEST_SEARCH = 1 << 17  # ETUs; the weather of a sound save falls into its cycle within some thousands


def update_weather(player: Player) -> None:
    """Only the client that finds the weather out of date gets a new copy; the others keep their old one."""
    weather, now = player.game.read_weather(), player.now
    if weather.last_update >= now:
        return
    world = player.world
    start = weather.last_update or now
    etus = divide(now - start + world.seconds_per_etu - 1, world.seconds_per_etu)
    advance_weather(world, weather, etus)
    weather.last_update = u32(start + etus * world.seconds_per_etu)
    world.weather = weather
    player.game.write_weather(weather)


def advance_weather(world: World, weather: Weather, etus: int) -> None:
    """The same as `etus` steps, but no slower for a century than for a year.

    All but the centres' positions soon runs in a cycle, and each lap of it moves them by the same amount.
    """
    seen: dict[tuple[int, ...], tuple[int, tuple[int, ...]]] = {}
    while etus and (trend := _trend(weather)) not in seen:
        if len(seen) == _LONGEST_SEARCH:
            return  # a speed far out of range can drift for ever, so the rest of the time is let go
        seen[trend] = etus, _centres(weather)
        step_weather(world, weather)
        etus -= 1
    if etus:
        etus_then, centres_then = seen[trend]
        laps, etus = divmod(etus, etus_then - etus)
        distances = (laps * (now - then) for now, then in zip(_centres(weather), centres_then, strict=True))
        _move_centres(world, weather, *distances)
    for _ in range(etus):
        step_weather(world, weather)


def step_weather(world: World, weather: Weather) -> None:
    """One ETU."""
    _move_centres(world, weather, *_speeds(weather))
    chance = Generator(weather.seed)
    weather.high_row_speed = _veer(chance, weather.high_row_speed)
    weather.high_column_speed = _veer(chance, weather.high_column_speed)
    weather.low_row_speed = _veer(chance, weather.low_row_speed)
    weather.low_column_speed = _veer(chance, weather.low_column_speed)
    weather.high_pressure = _swell(chance, weather.high_pressure, weather.high_min, weather.high_max, 1)
    weather.low_pressure = _swell(chance, weather.low_pressure, weather.low_min, weather.low_max, -1)
    weather.seed = chance.seed


@replaceable(lambda rules: rules.pressure_at)
def pressure_at(player: Player, row: int, column: int) -> int:
    """At an absolute position, under the player's rules."""
    return pressure(player.world, row, column)


def pressure(world: World, row: int, column: int) -> int:
    """At an absolute position."""
    now = world.weather
    centres = now.high_pressure, now.high_row, now.high_column, now.low_pressure, now.low_row, now.low_column
    return _pressures_along(row, world.rows, world.columns, centres)[column % world.columns]


@lru_cache(maxsize=256)
def _pressures_along(row: int, rows: int, columns: int, centres: tuple[int, ...]) -> list[int]:
    high, low = (_effects_along(row, rows, columns, *centre) for centre in (centres[:3], centres[3:]))
    return [int(tenths / 10) for tenths in map(add, high, low)]  # toward zero


def _effects_along(
    row: int, rows: int, columns: int, strength: int, quarter_row: int, quarter_column: int
) -> list[int]:
    down = (row - quarter_row // 4) % rows
    effects = _effects_eastward(strength, min(down, rows - down), rows, columns)
    first = -(quarter_column // 4) % columns
    return effects[first:] + effects[:first]


@lru_cache(maxsize=1024)
def _effects_eastward(strength: int, down: int, rows: int, columns: int) -> list[int]:
    """In tenths, from the centre's own column. The effect halves where the squared distance equals `rows`."""
    numerator, least = s16(strength * rows * 10), down**2 + rows
    nearer_half = [divide(numerator, s16(least + across**2)) for across in range(columns // 2 + 1)]
    return nearer_half + nearer_half[(columns - 1) // 2 : 0 : -1]


def _veer(chance: Generator, speed: int) -> int:
    if chance.below(10):
        return speed
    change = -1 if chance.below(2) else 1
    return speed if speed == change * _TOP_SPEED else speed + change


def _swell(chance: Generator, level: int, least: int, most: int, stronger: int) -> int:
    if chance.below(5):
        return level
    change = -stronger if chance.below(2) else stronger
    return level + change if (level < most if change > 0 else level > least) else level


def _move_centres(world: World, weather: Weather, *quarters: int) -> None:
    high_down, high_across, low_down, low_across = quarters
    height, width = world.rows * 4, world.columns * 4
    weather.high_row = (weather.high_row + high_down) % height
    weather.high_column = (weather.high_column + high_across) % width
    weather.low_row = (weather.low_row + low_down) % height
    weather.low_column = (weather.low_column + low_across) % width


def _centres(weather: Weather) -> tuple[int, ...]:
    return weather.high_row, weather.high_column, weather.low_row, weather.low_column


def _speeds(weather: Weather) -> tuple[int, ...]:
    return weather.high_row_speed, weather.high_column_speed, weather.low_row_speed, weather.low_column_speed


def _trend(weather: Weather) -> tuple[int, ...]:
    return weather.seed, weather.high_pressure, weather.low_pressure, *_speeds(weather)
