"""Damage is found, told and survived. EMPIRE_FLIPS=5000 runs the long form."""

import os
import random
import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from typing import NamedTuple

import pytest

from empire_bridge.saves import convert
from empire_bridge.seats.dialogue import run_command
from empire_bridge.seats.founding import found_country
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, NoteKind, Settings, check_journal, create_game, read_game
from empire_bridge.store.database import read_settings, reading
from empire_bridge.store.game_file import read_settled
from empire_bridge.store.host_time import local_time
from empire_bridge.store.notes import read_notes
from empire_bridge.store.salvage import salvage_game
from empire_formats import names
from empire_formats.errors import EmpireError
from empire_port.editions import ruleset
from empire_port.editions.interface import WorldOrder
from empire_port.events import Line
from support.served import empire

FLIPS = int(os.environ.get("EMPIRE_FLIPS", "200"))
REMINDERS = NoteKind("reminders", str)


class Crashed(NamedTuple):
    file: bytes
    log: bytes
    contents: tuple  # as `contents_of` gives them

    def write(self, folder, suffix="", damage=lambda data: None):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for its_suffix, data in (("", bytearray(self.file)), ("-wal", bytearray(self.log))):
            if its_suffix == suffix:
                damage(data)
            (folder / f"game.db{its_suffix}").write_bytes(data)
        return folder / "game.db"


def contents_of(path):
    with reading(path) as database:
        return read_settled(database).files, read_settings(database), read_notes(database)


@pytest.fixture(scope="module")
def crashed(tmp_path_factory):
    """Two countries have played in two sittings. The second ends in a crash, in the middle of a move."""
    path, now = tmp_path_factory.mktemp("played") / "game.db", local_time()
    world = ruleset().make_world(WorldOrder(now, [23, 24, 25], size=(16, 16), countries=3, quick=True))
    create_game(path, world.files, Settings(clear_passwords=True))
    with LiveGame.open(path, sync=False, clock=lambda: now) as game, game.transaction():
        for name in ("Alpha", "Beta"):
            found_country(game, name, "secret").close()
    for rounds in (8, 1):
        with LiveGame.open(path, sync=False, clock=lambda: now) as game:  # noqa: B023
            seats = [LocalSeat(game, 1), LocalSeat(game, 2)]
            for number in range(rounds):
                now += 60
                for seat in seats:
                    run_command(seat, f"move c 0,0 3 {'udlr'[number % 4]}e")
                    run_command(seat, "census #")
                    run_command(seat, f"telegram {3 - seat.country}", [f"Round {number}", ".", ""])
                game.notes.put(REMINDERS, f"{rounds} {number}", "Mind the harbor. " * 10)
            run_command(seats[1], "realm 1 0:2,0:2")
            seats[0].send(Line("move c 0,0 2"))
            contents = contents_of(path)
            crash = Crashed(path.read_bytes(), path.with_name("game.db-wal").read_bytes(), contents)
    return crash


def flip(bit):
    def damage(data):
        data[bit // 8] ^= 1 << bit % 8

    return damage


def flip_in(words):
    def damage(data):
        at = -1
        while (at := data.find(words, at + 1)) >= 0:
            data[at] ^= 1

    return damage


def is_playable(path):
    with LiveGame.open(path, sync=False) as game:
        seat = LocalSeat(game)
        seat.send(Line("Alpha"))
        return seat.send(Line("secret")).at_command and "0,0" in seat.send(Line("census #")).text


def outcome_of_opening(path, contents, caplog):
    caplog.clear()
    try:
        is_unchanged = contents_of(path) == contents
        LiveGame.open(path, sync=False).close()
    except EmpireError:
        return "told"
    return "told" if caplog.text else "harmless" if is_unchanged else "silent"


def outcome_of_salvage(path, contents):
    try:
        files, settings, notes, dropped, _ = salvage_game(path)
        if (files, settings, notes) == contents:
            return "whole"
        create_game(new := path.with_name("new.db"), files, settings, notes)
        return "silent" if not dropped else "playable" if is_playable(new) else "lost"
    except EmpireError:
        return "lost"


def test_no_flipped_bit_changes_play_in_silence_and_salvage_recovers_nearly_all(crashed, tmp_path, caplog):
    chance, opened, salvaged = random.Random(1990), defaultdict(list), defaultdict(list)
    for number in range(FLIPS):
        suffix, data = (("", crashed.file), ("-wal", crashed.log))[number % 2]
        place = suffix, (bit := chance.randrange(len(data) * 8))
        path = crashed.write(tmp_path / str(number), suffix, flip(bit))
        opened[outcome_of_opening(path, crashed.contents, caplog)].append(place)
        path = crashed.write(path.parent, suffix, flip(bit))
        salvaged[outcome_of_salvage(path, crashed.contents)].append(place)
        shutil.rmtree(path.parent)
    print(*({name: len(places) for name, places in each.items()} for each in (opened, salvaged)))
    assert opened["silent"] == salvaged["silent"] == []
    assert len(opened["told"]) > FLIPS / 2  # the rest fell on unused bytes, or on old history
    assert len(salvaged["lost"]) <= FLIPS * 0.05


def test_a_bit_in_the_games_log_is_refused_by_name_and_rebuilt_from_the_journal(crashed, tmp_path):
    path = crashed.write(tmp_path / "crash")
    LiveGame.open(path, sync=False).close()
    files = read_game(path).files
    flip_in(b"Country Beta created")(data := bytearray(path.read_bytes()))
    path.write_bytes(data)
    refusal = empire("convert", path, tmp_path / "new.db", "--to", "game")
    assert refusal.returncode == 2
    assert "'empire.log' has been altered" in refusal.stderr
    assert "--salvage" in refusal.stderr
    done = empire("convert", path, tmp_path / "new.db", "--to", "game", "--salvage", "--time", "keep")
    assert "empire.log is damaged between bytes 0 and 959; rebuilt from the journal" in done.stdout
    assert read_game(tmp_path / "new.db").files == files
    assert path.read_bytes() == data


def test_a_bit_in_the_middle_of_the_wal_is_refused_and_nothing_is_touched(crashed, tmp_path):
    path = crashed.write(tmp_path / "crash", "-wal", flip(len(crashed.log) * 4))
    log = path.with_name("game.db-wal").read_bytes()
    for use in (LiveGame.open, read_game):
        with pytest.raises(
            EmpireError, match=r"-wal file has been altered, so the last \d+ commands would be lost"
        ):
            use(path)
    assert (path.read_bytes(), path.with_name("game.db-wal").read_bytes()) == (crashed.file, log)
    salvaged = salvage_game(path)
    assert salvaged.files == crashed.contents[0]
    assert "of the -wal file is damaged" in salvaged.dropped[0]


def test_a_last_commit_that_is_not_whole_is_told_and_the_game_opens(crashed, tmp_path):
    path = crashed.write(tmp_path / "crash", "-wal", flip(len(crashed.log) * 8 - 100))
    done = empire("host", path, "countries")
    assert done.returncode == 0
    assert "the last command before the crash is not whole" in done.stderr
    assert empire("host", path, "check").stderr == ""


def test_any_one_sector_of_the_disk_can_be_lost(crashed, tmp_path):
    """But the first, which has SQLite's list of the tables."""
    path = crashed.write(tmp_path / "crash")
    LiveGame.open(path, sync=False).close()
    data, files = path.read_bytes(), read_game(path).files
    for start in range(4096, len(data), 4096):
        path.write_bytes(data[:start] + bytes(4096) + data[start + 4096 :])
        assert salvage_game(path).files == files, start


def test_with_its_history_gone_too_a_game_is_salvaged_from_an_older_state_and_says_so(crashed, tmp_path):
    path = crashed.write(tmp_path / "crash")
    LiveGame.open(path, sync=False).close()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM journal WHERE entry = 40")
        database.execute("DELETE FROM pages WHERE name = ? AND number = 0", (names.COUNTRIES,))
    dropped = convert(path, tmp_path / "new.db", to="game", salvage=True).dropped
    assert any(
        "empire.country is damaged between bytes 0 and 959; those parts are as on" in each for each in dropped
    )
    assert is_playable(tmp_path / "new.db")


def test_an_altered_entry_of_the_journal_is_found_by_check(crashed, tmp_path):
    path = crashed.write(tmp_path / "crash")
    LiveGame.open(path, sync=False).close()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE journal SET event = replace(event, 'census #', 'census  #')")
    assert check_journal(path).problems[0].endswith("has been altered")
