"""The calendar, effects and hooks."""

import re
from contextlib import closing
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from empire_bridge.admin.script_commands import describe_house_rules, set_house_rules
from empire_bridge.games.wiring import WIRING, timed_tasks
from empire_bridge.scripting.calendar import next_year
from empire_bridge.scripting.house_files import Rules
from empire_bridge.scripting.house_rules import current_date, hooks_of
from empire_bridge.store import check_journal, read_game_at
from empire_bridge.turns.victory import victory_notice
from empire_formats import names
from empire_formats.errors import EmpireError
from empire_formats.world import World
from empire_port.events import HOST, HostWrite, Line

SIX_SLOWDOWNS = """
    for _, year in ipairs {-1000, 0, 1000, 1500, 1750, 1900} do
      effect {name = "Slow_Down_Timeline", value = 1, reqs = {MinYear(year)}}
    end
"""


def set_rules(world, text):
    rules = world.declare(text) if text else Rules()
    world.access.call(set_house_rules, rules=asdict(rules))


def years(world, turns):
    seen = []
    for _ in range(turns):
        world.pass_days(1)
        seen.append(current_date(world.game).year)
    return seen


def write_to_system(world, text, country=1):
    with world.game.transaction():
        return hooks_of(world.game).on_message(country, text)


@pytest.mark.parametrize(
    ("slowdown", "pace"), [(-1, 50), (0, 50), (1, 25), (2, 20), (3, 10), (4, 5), (5, 2), (6, 1), (7, 1)]
)
def test_the_table_of_years_to_a_turn(slowdown, pace):
    assert next_year(-3000, slowdown) == -3000 + pace
    assert next_year(1000, slowdown) == 1000 + pace


@pytest.mark.parametrize(
    ("slowdown", "second", "pace"),
    [(0, 1, 5), (3, 1, 5), (0, 2, 2), (4, 2, 2), (0, 3, 1), (0, 9, 1), (1, -1, 25), (6, 1, 1)],
)
def test_the_second_slowdown_overrides_a_faster_first(slowdown, second, pace):
    assert next_year(1000, slowdown, second) == 1000 + pace


@pytest.mark.parametrize(
    ("year", "slowdown", "following"),
    [
        (1901, 0, 1960), (1901, 1, 1930), (1901, 2, 1925), (1901, 3, 1915), (1901, 4, 1906),
        (-1999, 0, -1940), (-1999, 1, -1970), (-57, 0, 1),
        (-25, 1, 1), (-1, 6, 1), (-2, 5, 1), (1, 2, 20), (1, 4, 5), (1, 5, 2), (1, 6, 2),
    ],
)  # fmt: skip
def test_years_round_upward_and_skip_0(year, slowdown, following):
    assert next_year(year, slowdown) == following


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(-120, 120).filter(bool), st.integers(-1, 7), st.integers(-1, 4))
def test_the_year_only_rises(year, slowdown, second):
    assert year < next_year(year, slowdown, second) != 0


def test_freecivs_own_calendar_from_4000_bc(world):
    set_rules(world, "calendar {}" + SIX_SLOWDOWNS)
    expected = [
        *range(-3950, -1000, 50), *range(-1000, 0, 25), 1, *range(20, 1000, 20), *range(1000, 1500, 10),
        *range(1500, 1750, 5), *range(1750, 1900, 2), *range(1900, 1904),
    ]  # fmt: skip
    assert years(world, len(expected)) == expected


def test_an_effect_holds_over_a_range_of_years_and_the_game_replays(world):
    set_rules(
        world,
        """
        calendar {start_year = -1100}
        effect {name = "utilityRate", value = 1, reqs = {MinYear(-1000)}, nreqs = {MinYear(-500)}}
        effect {name = "utility_rate", value = 3,
                reqs = {MinYear(-1100), MinYear(-700)}, nreqs = {MinYear(-699)}}
        """,
    )
    rates, times = {}, {}
    for _ in range(13):
        year = years(world, 1)[0]
        with closing(world.access.sit(1)) as seat:
            seat.send(Line("update #"))
            rate = re.search(r"utilityRate .*: (\d+)", seat.send(Line("info costs")).text)[1]
        rates[year], times[year] = int(rate), world.now
    assert rates == {-1050: 1} | dict.fromkeys(range(-1000, -500, 50), 2) | {-700: 5, -500: 1, -450: 1}

    check = check_journal(world.path)
    assert check.entries > 13 and not check.problems and not check.unchecked
    past = read_game_at(world.path, times[-700]).files
    assert World.codec.decode(past[names.WORLD]).utility_rate == 5
    assert b'"year": -700' in past["house.state"]


def test_a_player_who_is_on_sees_the_new_factor(world):
    set_rules(world, "effect {name = 'shipCostMult', value = 5, reqs = {MinYear(2)}}")
    seat = world.access.sit(1)
    assert years(world, 4) == [1, 1, 1, 2]  # with no calendar, four turns make a year
    seat.send(Line("nation"))
    assert "shipCostMult (0 - 100): 14\n" in seat.send(Line("info costs")).text


def test_effects_keep_to_the_deitys_limits_and_edits_and_come_off_with_the_rules(world):
    before = world.record()
    set_rules(
        world,
        """
        effect {name = "secondsPerETU", value = -9999}
        effect {name = "techDecreaser", value = 5}
        effect {name = "bridge cost", value = 500}
        """,
    )
    record = world.record()
    assert (record.seconds_per_etu, record.technology_decay, record.bridge_cost) == (1, 15, 2500)
    record.bridge_cost += 100
    world.game.step(HOST, HostWrite(names.WORLD, World.codec.encode(record)))
    set_rules(world, "")
    before.bridge_cost += 100
    assert world.record() == before
    assert world.access.call(describe_house_rules) == "This game has no house rules."


def test_new_rules_never_turn_the_year_back(world):
    set_rules(world, "calendar {start_year = 1500}" + SIX_SLOWDOWNS)
    assert years(world, 1) == [1505]
    set_rules(world, "")
    set_rules(world, "calendar {start_year = -4000}")
    assert "Turn 2 is 1505 AD, and the next is 1560 AD." in world.access.call(describe_house_rules)


@pytest.mark.parametrize(
    ("space_race", "expected"), [("true", [1050, 1052, 1054]), ("false", [1050, 1100, 1150])]
)
def test_a_hook_may_set_the_second_slowdown_even_when_turns_are_late(world, space_race, expected):
    set_rules(
        world,
        f"""
        calendar {{start_year = 1000, space_race = {space_race}}}
        function on_turn(game)
          house.set_effect("Slow_Down_Timeline_2", 2)
          print(game.turn, game.year)
        end
        """,
    )
    world.now += 2 * 86400
    world.pass_days(1)
    assert [line.partition("House rules: ")[2] for line in world.log().splitlines() if "House" in line] == [
        f"{turn} {year}" for turn, year in enumerate(expected, 2)
    ]


def test_a_message_is_answered_by_telegram_exactly_once_though_the_call_is_cut_short(world):
    set_rules(
        world,
        """
        function on_message(game, country, text)
          if house.memory[country.number] then return "Once is enough." end
          house.memory[country.number] = text
          house.pay(country, 250)
          house.announce(country.name .. " asked for " .. text)
          return "Granted."
        end
        """,
    )
    assert "by telegram" in write_to_system(world, "alms")
    chores = timed_tasks(world.game)
    next(chores)
    chores.close()
    write_to_system(world, "more")
    WIRING.catch_up(world.game)
    assert world.countries()[1].money == 5250
    for text in ("Granted.", "Avalon asked for alms", "Once is enough."):
        assert world.telegrams(1).count(text) == 1
    assert not check_journal(world.path).problems


def test_the_house_chooses_the_winner(world):
    world.add_country("Rival")
    set_rules(
        world,
        """
        function check_victory(game) return game.turn >= 3 and game.countries[2] end
        function on_victory(game, winner) house.telegram(1, "Bow to " .. winner.name) end
        """,
    )
    world.pass_days(1)
    assert not victory_notice(world.game)
    world.pass_days(2)
    assert victory_notice(world.game) == "Rival has won the game in year 1, quarter 3, by the house rules."
    assert world.telegrams(1).count("Bow to Rival") == 1


@pytest.mark.parametrize(
    ("fault", "logged"),
    [
        ("error('oops')", "house.lua, line 5: oops"),
        ("while true do end", "house.lua, line 5: stopped after 20,000,000 instructions"),
        ("house.pay(9, 1)", "house.lua, line 5: no country has the number 9"),
        ("while true do pcall(print, 1) end", "house.lua, line 5: a hook may do at most 100 things"),
        ("effect {}", "house.lua, line 5: effect belongs at the top"),
    ],
)
def test_a_failing_hook_does_nothing_and_the_calendar_goes_on(world, fault, logged):
    set_rules(
        world,
        f"""calendar {{}}
        function on_turn()
          house.pay(1, 100)
          house.set_effect("utilityRate", 9)
          {fault}
        end""",
    )
    assert years(world, 1) == [-3950]
    assert f"House rules, in on_turn: {logged}" in world.log()
    assert (world.countries()[1].money, world.record().utility_rate) == (5000, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ncalendar {start_year = 0}", "line 2: there is no year 0"),
        ("calendar {start = 5}", "line 1: calendar takes a table with no keys but start_year, space_race"),
        ("effect {name = 'utilityRat', value = 1}", "Did you mean utilityRate?"),
        ("effect {name = 'gunMax', value = 0.5}", "an effect's value must be a whole number"),
        ("effect {name = 'gunMax', value = 1, reqs = MinYear(5)}", "such as reqs = { MinYear(-1000) }"),
        ("house.pay(1, 1)", "house.pay works only in a hook"),
        ("function onturn() end", "it would do nothing"),
    ],
)
def test_bad_rules_are_refused_with_their_line(world, text, message):
    with pytest.raises(EmpireError) as failure:
        world.declare(text)
    assert message in str(failure.value)
