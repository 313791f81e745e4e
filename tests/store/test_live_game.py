"""Steps, transactions, the clock and the journal."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import (
    LiveGame,
    NoteKind,
    NotSaved,
    Settings,
    back_up,
    check_journal,
    create_game,
    history,
    provenance,
    read_game,
    read_game_at,
)
from empire_bridge.store.database import reading
from empire_bridge.store.live import local_time
from empire_bridge.store.notes import read_notes
from empire_formats import names
from empire_formats.errors import EmpireError
from empire_port.events import HOST, HostWrite, Line
from support.still_world import PASSWORD, country_of, ore_of, still_files, still_game


class Clock:
    def __init__(self):
        self.start = self.time = local_time() + 10

    def __call__(self):
        return self.time


@pytest.fixture
def path(tmp_path):
    return still_game(tmp_path / "game.db")


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def type_lines(seat, *lines):
    return [seat.send(Line(line)) for line in lines][-1]


def test_goods_in_transit_are_set_down_in_a_copy_and_at_the_next_opening(path, tmp_path):
    with LiveGame.open(path) as game:
        seat = LocalSeat(game, 1)
        type_lines(seat, "move o 0,0 7", "r")
        assert ore_of(game.engine.files.snapshot(), 1) == [43, 0]
        copy = read_game(path).files
        assert (ore_of(copy, 1), country_of(copy, 1).logged_on) == ([43, 7], False)
        back_up(path, tmp_path / "backup.db")
        type_lines(seat, "le")
    assert ore_of(read_game(path).files, 1) == [50, 0]
    with LiveGame.open(tmp_path / "backup.db") as game:
        assert ore_of(game.engine.files.snapshot(), 1) == [43, 7]
        assert LocalSeat(game, 1).answer.prompt.at_command
    assert check_journal(tmp_path / "backup.db").problems == []


MAIL = NoteKind("mail", dict[str, bool])


def test_notes_are_typed_found_by_prefix_and_copied(path, tmp_path):
    places = NoteKind("places", dict[int, tuple[int, str]]).of(3)
    with LiveGame.open(path) as game:
        game.notes.update(places, {key: {7: (1, key)} for key in ("a", "ab", "a\xff", "b", "A")})
        assert [key for key, _ in game.notes.items(places, "a")] == ["a", "ab", "a\xff"]
        game.notes.clear(places, "a")
    with reading(path) as database:
        notes = read_notes(database)
    assert notes == {"places/3": {"A": {"7": [1, "A"]}, "b": {"7": [1, "b"]}}}
    create_game(tmp_path / "copy.db", *read_game(path), notes)
    with LiveGame.open(tmp_path / "copy.db") as copy:
        assert copy.notes.values(places) == [{7: (1, "A")}, {7: (1, "b")}]


def test_steps_and_notes_commit_together_or_not_at_all(path):
    with LiveGame.open(path) as game:
        before = game.engine.files.snapshot()
        with pytest.raises(KeyError), game.transaction():
            game.notes.put(MAIL, "first", {"seen": True})
            type_lines(LocalSeat(game, 1), "move o 0,0 7 re", "bye")
            raise KeyError
        assert game.engine.files.snapshot() == read_game(path).files == before
        with game.transaction():
            game.notes.put(MAIL, "second", {"seen": True})
            type_lines(LocalSeat(game, 1), "move o 0,0 5 re", "bye")
    with LiveGame.open(path) as game:
        assert game.notes.items(MAIL) == [("second", {"seen": True})]
        assert ore_of(game.engine.files.snapshot(), 1) == [45, 5]
        game.notes.delete(MAIL, "second")
        assert game.notes.get(MAIL, "second", "gone") == "gone"
    assert check_journal(path).problems == []


def test_a_line_that_cannot_be_stored_is_undone_in_mid_command(path):
    with LiveGame.open(path) as game:
        seat = LocalSeat(game, 1)
        type_lines(seat, "move o 0,0 7")
        game._database.execute("PRAGMA query_only = ON")
        with pytest.raises(NotSaved):
            type_lines(seat, "re")
        game._database.execute("PRAGMA query_only = OFF")
        assert type_lines(seat, "e").prompt.at_command
        assert ore_of(game.engine.files.snapshot(), 1) == [50, 0]
    assert check_journal(path).problems == []


def test_a_commit_that_runs_out_of_room_leaves_memory_and_file_alike(path):
    with LiveGame.open(path) as game:
        seat = LocalSeat(game, 1)
        game._database.execute("PRAGMA max_page_count = 1")  # no more than it has
        with pytest.raises(NotSaved, match="full"), game.transaction():
            type_lines(seat, "move o 0,0 7 re")
            game.step(HOST, HostWrite(names.BULLETIN, bytes(100_000)))
        assert ore_of(game.engine.files.snapshot(), 1) == ore_of(read_game(path).files, 1) == [50, 0]
        assert names.BULLETIN not in game.engine.files.snapshot()
    assert check_journal(path).problems == []


def play_three_visits(path, clock, before_each=lambda visit: None):
    """Move one unit of ore in each, every 100 seconds. It is taken up 10 s in, and carried over 20 s in."""
    for visit in range(3):
        before_each(visit)
        clock.time = clock.start + visit * 100
        with LiveGame.open(path, clock=clock, sync=False) as game:
            seat = LocalSeat(game, 1)
            for line in ("move o 0,0 1", "r", "e"):
                clock.time += 10
                type_lines(seat, line)


def test_the_game_can_be_had_as_at_any_past_moment(path):
    with pytest.raises(EmpireError, match="no history yet"):
        read_game_at(path, local_time())
    play_three_visits(path, clock := Clock())
    for seconds, moved in ((0, 0), (19, 0), (20, 1), (115, 1), (120, 2), (219, 2), (9999, 3)):
        files = read_game_at(path, clock.start + seconds).files
        assert (ore_of(files, 1), country_of(files, 1).logged_on) == ([50 - moved, moved], False)
    with pytest.raises(EmpireError, match="begins at"):
        read_game_at(path, clock.start - 1)
    check = check_journal(path)
    assert (check.entries, check.problems, check.unchecked) == (18, [], None)
    assert sql(path, "SELECT count(*) FROM snapshots") == [(1,)]


@pytest.mark.parametrize(
    ("tampering", "finding"),
    [
        ("SET event = replace(event, '0,0 1', '0,0 2') WHERE entry = 3", "empire.sector"),
        ("SET seed = seed + 1 WHERE entry = 4", "entry 4 "),
        ("SET client = 9 WHERE entry = 5", "entry 5 "),
    ],
)
def test_the_check_finds_a_journal_that_does_not_match(path, tampering, finding):
    play_three_visits(path, Clock())
    sql(path, f"UPDATE journal {tampering}")
    assert finding in check_journal(path).problems[0]


def test_a_new_release_replays_from_its_own_snapshot(path, monkeypatch):
    def upgrade(visit):
        for module in (provenance, history):
            monkeypatch.setattr(module, "release", lambda: "old" if visit < 2 else "new")

    play_three_visits(path, clock := Clock(), upgrade)
    assert ore_of(read_game_at(path, clock.start + 50).files, 1) == [49, 1]
    # As if a rule had been corrected: the old entries no longer lead to the new release's snapshot.
    sql(path, "UPDATE journal SET event = replace(event, '0,0 1', '0,0 2') WHERE entry = 3")
    check = check_journal(path)
    assert (check.entries, check.problems) == (6, [])
    assert check.unchecked == "12 entries were not replayed: another release wrote them"
    with pytest.raises(EmpireError, match="does not replay"):
        read_game_at(path, clock.start + 50)


def test_the_journal_notes_the_wording_and_the_game_outlives_the_copy(tmp_path, shared):
    copy, path = tmp_path / "text.dat", tmp_path / "game.db"
    shutil.copy(shared / "original" / "text.dat", copy)
    create_game(path, still_files(), Settings(clear_passwords=True, original=str(copy)))

    def visit():
        with LiveGame.open(path) as game:
            return type_lines(LocalSeat(game), "Newcomer").text.splitlines()[-1], game.remarks

    theirs, _ = visit()
    assert theirs.encode() in copy.read_bytes()
    assert (check_journal(path).entries, check_journal(path).problems) == (4, [])
    copy.unlink()
    ours, remarks = visit()
    assert ours != theirs
    assert "our own wording" in remarks[0]
    assert check_journal(path).unchecked.startswith("4 entries were not replayed")


def test_a_clear_game_keeps_passwords_out_of_its_log(tmp_path):
    create_game(path := tmp_path / "game.db", still_files(), Settings(clear_passwords=True))
    with LiveGame.open(path) as game:
        assert type_lines(LocalSeat(game), "C1", "a-wrong-one", PASSWORD).prompt.at_command
    files = read_game(path).files
    assert country_of(files, 1).password == PASSWORD
    assert b"C1 logged on" in files[names.LOG]
    assert PASSWORD.encode() not in files[names.LOG]
    assert b"a-wrong-one" not in files[names.LOG]
