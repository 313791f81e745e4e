"""The game's own clock."""

import json
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest

from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, Settings, back_up, check_journal, create_game, read_game
from empire_bridge.store.database import write_settings
from empire_bridge.store.host_time import local_time
from empire_formats import names
from empire_formats.clock import SECONDS_PER_DAY
from empire_port.events import Line
from support.served import empire
from support.still_world import country_of, ore_of, still_files, still_game

HOUR = 3600


class Wall:
    """A host's clock, at one in the morning so that no test crosses midnight."""

    def __init__(self):
        self.start = self.time = (local_time() // SECONDS_PER_DAY + 1) * SECONDS_PER_DAY + HOUR

    def __call__(self):
        return self.time


@pytest.fixture
def path(tmp_path):
    return still_game(tmp_path / "game.db")


@pytest.fixture
def zone(monkeypatch):
    def move_to(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield move_to
    monkeypatch.undo()
    time.tzset()


def test_when_the_hosts_clock_steps_back_time_goes_on_from_where_it_stands(path):
    wall = Wall()
    with LiveGame.open(path, clock=wall) as game:
        seat = LocalSeat(game, 1)
        wall.time -= HOUR
        assert seat.send(Line("move o 0,0 7 re")).text.endswith(":1440] Command: ")
        wall.time += 5
        assert game.now() == wall.start + 5
    wall.time -= 400 * SECONDS_PER_DAY
    with LiveGame.open(path, clock=wall) as game:
        assert "behind" in game.remarks[0]
        assert LocalSeat(game, 1).send(Line("move o 0,0 1 re")).text.endswith(":1440] Command: ")
    wall.time += 20
    with LiveGame.open(path, clock=wall) as game:
        assert (game.now(), game.remarks) == (wall.start + 25, [])
    assert ore_of(read_game(path).files, 1) == [42, 8]
    assert check_journal(path).problems == []


def test_a_new_game_starts_at_local_time_and_no_change_of_zone_moves_it(tmp_path, zone):
    zone("XXX+5")
    path = still_game(tmp_path / "game.db")
    for name in ("XXX-9", "UTC"):
        zone(name)
        with LiveGame.open(path) as game:
            zone("XXX+5")
            assert abs(game.now() - local_time()) < 60
            assert game.remarks == []


def test_a_game_without_its_own_clock_takes_one_with_no_jump(tmp_path, zone):
    zone("XXX-9")
    create_game(path := tmp_path / "game.db", still_files(), Settings(clear_passwords=True, time_shift=500))
    settings = replace(read_game(path).settings, utc_offset=None)
    with closing(sqlite3.connect(path)) as database, database:
        write_settings(database, settings)
    with LiveGame.open(path) as game:
        assert abs(game.now() - local_time() - 500) < 60
    assert read_game(path).settings == replace(settings, utc_offset=9 * HOUR)


def test_a_pause_outlasts_a_restart_and_the_clock_resumes_where_it_stood(path):
    wall = Wall()
    with LiveGame.open(path, clock=wall) as game:
        game.run_clock(0)
    wall.time += 14 * SECONDS_PER_DAY
    with LiveGame.open(path, clock=wall) as game:
        assert (game.now(), game.is_paused) == (wall.start, True)
        game.run_clock(None)
        wall.time += 7
        assert (game.now(), game.is_paused) == (wall.start + 7, False)


def test_a_change_of_the_clock_is_undone_with_its_transaction(path):
    wall = Wall()
    with LiveGame.open(path, clock=wall) as game:
        with pytest.raises(KeyError), game.transaction():
            game.skip(HOUR)
            assert game.now() == wall.start + HOUR
            raise KeyError
        assert game.now() == wall.start


def test_a_player_cut_off_by_a_crash_pays_nothing_for_the_time_that_the_server_was_down(path, tmp_path):
    wall = Wall()
    with LiveGame.open(path, clock=wall) as game:
        seat = LocalSeat(game, 1)
        wall.time += 120
        seat.send(Line("move o 0,0 9"))
        back_up(path, crashed := tmp_path / "crashed.db")
    wall.time += 3 * HOUR
    with LiveGame.open(crashed, clock=wall) as game:
        assert game.now() == wall.time
        assert LocalSeat(game, 1).answer.text.endswith(":1438] Command: ")
    files = read_game(crashed).files
    assert (ore_of(files, 1), country_of(files, 1).minutes_left) == ([50, 0], 1438)
    assert (
        files[names.LOG].count(
            b"01:02:00 %d - Country C1 logged off" % time.gmtime(wall.time + 252460800).tm_year
        )
        == 1
    )
    assert check_journal(crashed).problems == []


def test_the_host_pauses_and_resumes(path):
    def clock():
        return json.loads(empire("host", path, "status", "--json").stdout)["clock"]

    assert "paused at" in empire("host", path, "pause").stdout
    assert clock()["paused"]
    assert "goes on from" in empire("host", path, "resume").stdout
    assert not clock()["paused"]
    assert b"has paused the game" in read_game(path).files[names.telegrams(1)]
