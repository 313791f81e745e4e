"""Going on from an earlier check, and pruning."""

import sqlite3
from contextlib import closing

import pytest

from empire_bridge.admin.commands import run_command
from empire_bridge.games.wiring import game_file
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, bookmark, check_journal, journal, read_game, read_game_at
from empire_bridge.store.host_time import local_time
from empire_formats.errors import EmpireError
from empire_port.events import Line
from support.served import Server, empire
from support.still_world import ore_of, still_game

START = local_time() + 1000


def play(path, visits):
    """In one sitting, a visit every 100 s takes up a unit of ore, and 10 s later carries it over."""
    now = START + 100 * visits[0]
    with LiveGame.open(path, sync=False, clock=lambda: now) as game:
        for visit in visits:
            now = START + 100 * visit
            (seat := LocalSeat(game, 1)).send(Line("move o 0,0 1"))
            now += 10
            seat.send(Line("re"))
            seat.close()


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(bookmark, "WORTH_KEEPING", 1)
    play(path := still_game(tmp_path / "game.db"), range(5))
    return path


def replayed_by_check(path, stop_at=None):
    seen = []

    def watch(entries, count):
        for entry in entries:
            if entry.number == stop_at:
                raise KeyboardInterrupt
            seen.append(entry.number)
            yield entry

    check = check_journal(path, watch)
    assert (check.problems, check.entries - check.earlier) == ([], len(seen))
    return seen


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def test_a_check_goes_on_from_where_the_last_ended_or_was_stopped(path):
    with pytest.raises(KeyboardInterrupt):
        replayed_by_check(path, stop_at=12)
    assert replayed_by_check(path) == list(range(10, 22))
    play(path, [5])
    assert replayed_by_check(path) == list(range(22, 27))
    assert replayed_by_check(path) == []


def test_an_earlier_check_hides_no_later_damage(path):
    replayed_by_check(path)
    sql(path, "UPDATE journal SET event = replace(event, '0,0 1', '0,0 2') WHERE entry = 3")
    for _ in range(2):
        assert "empire.sector" in check_journal(path).problems[0]


def test_a_bookmark_that_cannot_be_read_is_passed_over(path):
    path.with_name("game.db-checked").write_bytes(b"nonsense")
    assert len(replayed_by_check(path)) == 21


def test_prune_cuts_where_nobody_was_on_and_the_rest_replays(path, monkeypatch):
    monkeypatch.setattr(journal, "_MOST_DROPPED_AT_ONCE", 4)
    replayed_by_check(path)
    later = read_game_at(path, START + 305).files
    assert run_command(game_file(path), ["prune", str(START + 205)]).startswith("Dropped 9 journal entries.")
    assert replayed_by_check(path)[0] == 10
    assert read_game_at(path, START + 305).files == later
    assert ore_of(read_game_at(path, START + 110).files, 1) == [48, 2]
    with pytest.raises(EmpireError, match="begins at"):
        read_game_at(path, START + 109)
    assert sql(path, "SELECT count(*) FROM snapshots") == [(1,)]


def test_a_served_game_is_pruned_to_the_present_under_its_players(path):
    with Server(path) as server, server.call() as caller:
        caller.log_in("C1").ask("move o 0,0 7", "> ")
        assert "Dropped 22 " in empire("host", path, "prune", "2100-01-01").stdout
        caller.ask("re")
    assert (ore_of(read_game(path).files, 1), check_journal(path).problems) == ([38, 12], [])


def test_a_journal_that_does_not_replay_is_not_pruned(path):
    sql(path, "DELETE FROM journal WHERE entry = 19")
    with pytest.raises(EmpireError, match="entry 19 is missing"):
        run_command(game_file(path), ["prune", str(START + 205)])
    assert sql(path, "SELECT min(entry) FROM journal") == [(1,)]
