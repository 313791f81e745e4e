"""The weather, and what it does to sectors and ships."""

import random
from dataclasses import replace

import pytest

from empire_formats import names
from empire_formats.enums import Item, NewsType, SectorType, ShipType, Status
from empire_formats.records import NOBODY, UNASSIGNED
from empire_port.creation.factors import new_world
from empire_port.rules.weather import advance_weather, pressure, step_weather
from support.table import ETU, START, Table


def settle_low(table, strength, row=0, column=1):
    """A low that stays as it is, with no high."""
    weather = table.game.read_weather()
    weather.low_pressure, weather.low_row, weather.low_column = strength, row * 4, column * 4
    weather.last_update = START + 1000 * ETU
    table.game.write_weather(weather)


@pytest.mark.parametrize("seed", random.Random(1).sample(range(65536), 3))
def test_skipping_laps_gives_the_same_weather_as_every_step(seed):
    world = new_world(50, 6, 1440, ETU, START)
    stepped, skipped = (replace(world.weather, seed=seed) for _ in range(2))
    for _ in range(40_000):
        step_weather(world, stepped)
    advance_weather(world, skipped, 40_000)
    assert skipped == stepped


def test_a_game_left_for_decades_at_one_second_an_etu_catches_up():
    table = Table(seconds_per_etu=1)
    table.sit().hang_up()
    table.wait(seconds=36 * 365 * 86400)
    table.sit()
    assert table.game.read_weather().last_update == table.now


def test_pressure_halves_with_distance_and_reaches_across_the_edge():
    world = new_world(32, 6, 1440, ETU, START)
    world.weather = replace(world.weather, high_pressure=0, low_pressure=-10, low_row=0, low_column=0)
    assert [pressure(world, *place) for place in ((0, 0), (4, 4), (28, 28), (16, 16))] == [-10, -5, -5, 0]


def test_a_deep_low_wraps_into_a_high_in_the_largest_world():
    world = new_world(256, 6, 1440, ETU, START)
    world.weather = replace(world.weather, high_pressure=0, low_pressure=-20, low_row=0, low_column=0)
    assert pressure(world, 0, 0) == (65536 - 20 * 256 * 10) // 256 // 10


@pytest.mark.parametrize(
    ("strength", "efficiency", "mobility", "remark"),
    [
        (-6, 70, 60, "1 sectors updated"),
        (-7, 60, 50, "A storm slows the builders at 0,1."),
        (-8, 50, 40, "A monsoon stops all building at 0,1!"),
        (-9, 40, 32, "Hurricane damage in 0,1!"),
    ],
)
def test_weather_on_land(strength, efficiency, mobility, remark):
    table = Table(hurricane_land_base=80, hurricane_land_spread=1)
    table.put(0, 1, SectorType.HIGHWAY, 1, civilians=100, efficiency=50, mobility=40)
    settle_low(table, strength)
    alpha = table.sit()
    table.wait(etus=20)
    assert alpha.type("update 0,1").startswith(remark)
    assert (table.sector(0, 1).efficiency, table.sector(0, 1).mobility) == (efficiency, mobility)


@pytest.mark.parametrize(
    ("kind", "strength", "efficiency", "remark"),
    [
        (ShipType.DESTROYER, -7, 60, "A storm slows the work aboard destroyer #0"),
        (ShipType.DESTROYER, -8, 50, "A monsoon stops all work aboard destroyer #0"),
        (ShipType.DESTROYER, -9, 40, "Hurricane damage to destroyer #0!"),
        (ShipType.SUBMARINE, -9, 70, "submarine #0 at 0,1"),
    ],
)
def test_weather_at_sea(kind, strength, efficiency, remark):
    table = Table(hurricane_sea_base=10, hurricane_sea_spread=1)
    table.launch(0, 1, kind, 1, efficiency=50)
    settle_low(table, strength)
    alpha = table.sit()
    table.wait(etus=20)
    assert alpha.type("radar 0").startswith(remark)
    assert table.ship(0).efficiency == efficiency


def test_a_ship_that_a_hurricane_sinks_leaves_its_fleet():
    table = Table()
    table.launch(0, 1, ShipType.DESTROYER, 1, efficiency=21)
    settle_low(table, -9)
    alpha = table.sit()
    alpha.type("fleet a 0")
    assert table.game.fleets[0].members == [0]
    table.wait(etus=3)
    assert "It sinks!" in alpha.type("radar 0")
    assert (table.ship(0).owner, table.ship(0).fleet) == (0, UNASSIGNED)
    assert table.game.fleets[0].members == []
    assert table.sector(0, 1).ship_count == 0


def test_a_hurricane_that_takes_the_last_span_ends_the_country():
    table = Table()
    table.put(0, 0, SectorType.WILDERNESS)
    table.put(0, 1, SectorType.BRIDGE_SPAN, 1, civilians=100, efficiency=20)
    settle_low(table, -9)
    alpha = table.sit()
    table.wait(etus=4)
    assert "The hurricane has taken your last sector" in alpha.type("update 0,1")
    assert table.country(1).status == Status.DEAD
    assert (NewsType.DESTROYED_BY_HURRICANE, 1, NOBODY) in table.news()
    assert (table.sector(0, 1).type, table.sector(0, 1).bundles[Item.CIVILIANS]) == (SectorType.SEA, 99)


def test_the_owner_is_told_the_right_row_of_a_sector_far_above_their_capital():
    table = Table()
    table.put(0, 1, SectorType.HIGHWAY, 3, civilians=100)
    settle_low(table, -9)
    alpha = table.sit()
    table.wait(etus=100)
    alpha.type("update 0,1")
    assert b"Hurricane damage in 12,13!\n" in table.file(names.telegrams(3))


def test_logging_in_under_a_hurricane_makes_no_remark():
    table = Table()
    settle_low(table, -9, column=0)
    table.wait(etus=4)
    assert "Hurricane" not in table.sit().greeting
    assert table.sector(0, 0).efficiency < 100


def test_a_forecast_comes_true():
    table = Table()
    table.put(0, 1, SectorType.WEATHER_STATION, 1, civilians=50)
    table.game.write_weather(replace(new_world(32, 6, 1440, ETU, START).weather, last_update=START))
    alpha = table.sit()
    today = alpha.type("weather 0,0").splitlines()[-2]
    foretold = alpha.type("forecast 0,1 20").splitlines()[-2]
    table.wait(etus=20)
    assert alpha.type("", "weather 0,0").splitlines()[-2] == foretold != today


def test_weather_that_never_repeats_is_not_followed_for_ever():
    table = Table(seconds_per_etu=1)
    weather = table.game.read_weather()
    weather.high_row_speed, weather.low_row_speed, weather.last_update = 5000, -5000, 1
    table.game.write_weather(weather)
    table.sit()
    assert table.game.read_weather().last_update == table.now
