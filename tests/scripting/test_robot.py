"""The robot opponent, in usual worlds."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from empire_bridge.games.wiring import WIRING
from empire_bridge.scripting import sources
from empire_bridge.scripting.robots import found_robots_up_to, robots_of
from empire_bridge.store import check_journal
from empire_formats import names
from empire_formats.clock import SECONDS_PER_DAY
from empire_formats.enums import SECTOR_LETTERS, SectorType, ShipType
from empire_formats.errors import EmpireError
from empire_formats.records import Sector, Ship
from empire_formats.world import World
from empire_port.creation.population import empty_sector
from empire_port.events import HOST, HostWrite


@pytest.mark.parametrize("seed", range(1, 6))
def test_in_thirty_days_it_grows_stays_solvent_and_builds_a_ship(new_world, seed):
    world = new_world(seed)
    robot = world.add_robot()
    for _ in range(30):
        world.pass_days(1)
        assert world.countries()[robot].money > 0
    assert len(world.sectors_of(robot)) >= 30
    assert world.ships_of(robot)
    assert "failed" not in world.log()


def test_the_tournament_plays_a_game_to_its_end():
    tool = Path(__file__).parents[2] / "tools/robot_tournament.py"
    played = subprocess.run(
        [sys.executable, tool, "hard,released", "--seeds", "1"], capture_output=True, text=True
    )
    if "needs a full git clone" in played.stderr:
        pytest.skip("the released robot is not in this copy's history")
    assert (played.returncode, played.stdout.splitlines()[1:2]) == (0, ["hard,released: 1 of 1 won by hard"])


def lay_out(world, rows, soldiers):
    """Replace the world by a drawing whose corner is the robot's 0,0. Capital letters are country 2's."""
    capital = world.countries()[1]
    sectors = [empty_sector(SectorType.SEA) for _ in range(32 * 32)]
    places = {}
    for row, line in enumerate(rows):
        for column, letter in enumerate(line):
            index = places[row, column] = (capital.capital_row + row) % 32 * 32 + (
                capital.capital_column + column
            ) % 32
            if letter != ".":
                sector = sectors[index] = empty_sector(SectorType(SECTOR_LETTERS.index(letter.lower())))
                sector.owner, sector.last_update = 1 + letter.isupper(), world.now
                sector.efficiency, sector.mobility, sector.iron = 100, 127, 50
                sector.bundles[:2] = 100, soldiers.get((row, column), 0)
    world.game.step(HOST, HostWrite(names.SECTORS, b"".join(map(Sector.codec.encode, sectors))))
    return lambda *place: world.records(names.SECTORS, Sector)[places[place]]


@pytest.mark.parametrize("original", [False, True])
def test_it_takes_a_weak_neighbour_and_leaves_a_strong_one(new_world, request, original):
    world = new_world(
        original=request.getfixturevalue("shared") / "original" / "text.dat" if original else None
    )
    world.add_country("Robot")
    world.add_country("Victim")
    at = lay_out(world, ["cmM", ".mF"], {(0, 1): 90, (0, 2): 12, (1, 1): 60, (1, 2): 127})
    assert "Took" not in world.run("robot", war="no")
    assert "Took 0,2." in world.run("robot")
    assert (at(0, 2).owner, at(1, 2).owner, at(1, 2).bundles[1]) == (1, 2, 127)


def test_it_finds_a_coast_across_the_sea_and_lands_there(new_world):
    world = new_world()
    world.add_country("Robot")
    world.add_country("Victim")
    at = lay_out(world, ["cm...MM", "mm...MM", ".....MM"], {})
    capital, record = world.countries()[1], world.record()
    row, column = capital.capital_row, (capital.capital_column + 3) % 32
    ship = Ship(world.now, 0, 0, ShipType.DESTROYER, "*", 1, 100, row, column, 80, 0, 0, 0, 0, 0, 127)
    record.next_ship = 1
    world.game.step(HOST, HostWrite(names.SHIPS, Ship.codec.encode(ship)))
    world.game.step(HOST, HostWrite(names.WORLD, World.codec.encode(record)))
    assert "Landed at" in world.run("robot")
    assert 1 in [at(row, 5).owner for row in range(3)]


def test_it_names_a_new_capital_when_it_has_lost_its_own(new_world):
    world = new_world()
    world.add_country("Robot")
    world.add_country("Victim")
    at = lay_out(world, ["Cm"], {(0, 0): 127})
    world.run("robot")
    assert at(0, 1).type == SectorType.CAPITAL


def test_it_plays_at_once_and_then_every_twelve_etus_and_the_game_replays(new_world):
    world = new_world()
    world.add_robot("Tin Man")
    visits = []
    for seconds in (0, 12 * 1800 - 1, 1, 100 * 1800):
        world.now += seconds
        WIRING.catch_up(world.game)
        WIRING.catch_up(world.game)
        visits.append(world.log().count("Country Tin Man logged on.") - 1)
    assert visits == [1, 1, 2, 3]
    assert not check_journal(world.path).problems


def test_a_robot_that_fails_is_logged_and_tried_again_only_when_due(new_world, monkeypatch):
    world = new_world()
    world.add_robot()
    monkeypatch.setattr(sources, "shipped", lambda name: sources.Source("robot.lua", "\nerror('rust')"))
    WIRING.catch_up(world.game)
    WIRING.catch_up(world.game)
    assert world.log().count("The robot of country 1 failed: robot.lua, line 2: rust") == 1
    assert not world.game.playing()


def test_robots_rest_while_the_people_are_away_and_leave_tickle_its_idle_time(world):
    world.add_robot("Tin Man")
    world.pass_days(10)
    assert world.log().count("Country Tin Man logged on.") == 1 + 2  # founded, and then for two days
    before = world.sectors_of(1)[0].last_update
    world.run("empire.command('tickle')", who=0)
    assert world.sectors_of(1)[0].last_update == before + 10 * SECONDS_PER_DAY
    assert world.log().count("Country Tin Man logged on.") == 3
    world.run("empire.nation()")
    assert world.log().count("Country Tin Man logged on.") == 4


def test_a_robot_plays_at_its_strength_and_a_released_games_at_normal(new_world):
    world = new_world()
    easy, hard = (world.add_robot(strength=each) for each in ("easy", "hard"))
    WIRING.catch_up(world.game)
    assert len(world.sectors_of(easy)) < 5 < len(world.sectors_of(hard))
    with pytest.raises(EmpireError, match="easy, normal or hard"):
        world.add_robot(strength="cruel")
    assert len(world.countries()) == 3
    world.game.save_settings(
        replace(world.game.settings, extras={"robots": {"version": 1, "countries": [2]}})
    )
    assert robots_of(world.game) == {2: "normal"}


def test_robots_leave_a_place_for_the_newcomer(new_world):
    world = new_world()
    with pytest.raises(EmpireError, match="room for 5 robots"):
        world.access.call(found_robots_up_to, count=6)
    assert world.access.call(found_robots_up_to, count=2) == ["Robot", "Robot2"]
    assert world.access.call(found_robots_up_to, count=2) == []


@pytest.mark.parametrize("name", ["avalon", "7", "x" * 32, " padded", "a\x1bb"])
def test_a_bad_name_founds_nothing(world, name):
    with pytest.raises(EmpireError):
        world.add_robot(name)
    assert len(world.countries()) == 2
