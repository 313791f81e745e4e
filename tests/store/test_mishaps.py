"""What a host may do to a game's files, by mistake or in a hurry."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import GameInUse, LiveGame, back_up, check_journal, read_game
from empire_bridge.store.backups import Rotation
from empire_bridge.store.errors import GameBusy, GameMoved
from empire_formats.errors import EmpireError
from empire_port.events import Line
from support.served import EMPIRE, PATIENCE, Server, empire, eventually
from support.still_world import ore_of, still_game

unix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody move an open file")


@pytest.fixture
def game(tmp_path):
    return still_game(tmp_path / "game.db")


def moved(path):
    return ore_of(read_game(path).files, 1)[1]


def play(path, count):
    with LiveGame.open(path) as game:
        LocalSeat(game, 1).send(Line(f"move o 0,0 {count} re"))


def crash_after_moving(path, count):
    with Server(path) as server, server.call() as caller:
        caller.log_in("C1").ask(f"move o 0,0 {count} re")
        server.kill()


@pytest.mark.parametrize("take_copy", [back_up, shutil.copy])
@pytest.mark.parametrize("put_back", [os.replace, shutil.copy])
def test_a_backup_put_over_a_crashed_game_is_unharmed_by_its_wal(game, tmp_path, take_copy, put_back):
    play(game, 1)
    take_copy(game, backup := tmp_path / "b.db")
    play(game, 2)
    crash_after_moving(game, 4)
    put_back(backup, game)
    opened = empire("host", game, "countries")
    assert "was left by another game of that name, and is set aside" in opened.stderr
    assert (opened.returncode, moved(game), check_journal(game).problems) == (0, 1, [])
    assert (tmp_path / "game.db-wal-set-aside-1").stat().st_size


@unix_only
def test_a_served_game_that_is_renamed_keeps_one_owner_and_every_command(game, tmp_path):
    new = tmp_path / "new.db"
    with Server(game) as server, server.call() as caller:
        caller.log_in("C1").ask("move o 0,0 1 re")
        game.rename(new)
        for use in (LiveGame.open, read_game):
            with pytest.raises(GameInUse, match="under another name"):
                use(new)
        assert GameMoved.FOR_PLAYERS in caller.ask("move o 0,0 2 re")
        new.rename(game)
        caller.ask("move o 0,0 4 re")
        game.rename(new)
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
    assert "has been renamed" in server.printed
    assert (moved(new), empire("host", new, "check").stderr) == (5, "")


def test_a_crashed_game_that_is_renamed_fetches_its_wal(game, tmp_path):
    crash_after_moving(game, 3)
    game.rename(tmp_path / "new.db")
    assert moved(tmp_path / "new.db") == 3


def test_a_game_that_has_been_parted_from_its_wal_says_so(game, tmp_path):
    crash_after_moving(game, 3)
    shutil.copy(game, tmp_path / "copy.db")
    assert "are missing from it" in empire("host", tmp_path / "copy.db", "countries").stderr
    assert (moved(game), empire("host", game, "countries").stderr) == (3, "")


@unix_only
def test_deleting_the_lock_or_linking_the_file_lets_no_second_owner_in(game, tmp_path):
    with Server(game) as server, server.call() as caller:
        for side_file in ("game.db-lock", "game.db-socket"):
            (tmp_path / side_file).unlink()
        os.link(game, tmp_path / "link.db")
        for name in (game, tmp_path / "link.db"):
            with pytest.raises(GameInUse):
                LiveGame.open(name)
        caller.log_in("C1").ask("move o 0,0 2 re")
        assert moved(game) == 2


def test_another_programs_write_lock_refuses_the_line_without_waiting(game):
    with Server(game) as server, server.call() as caller:
        caller.log_in("C1")
        with closing(sqlite3.connect(game, isolation_level=None)) as browser:
            browser.execute("BEGIN IMMEDIATE")
            assert GameBusy.FOR_PLAYERS in caller.ask("move o 0,0 2 re")
            assert "C1" in empire("host", game, "who").stdout
        caller.ask("move o 0,0 1 re")
    assert moved(game) == 1
    with LiveGame.open(game) as live:
        assert live._database.execute("PRAGMA busy_timeout").fetchone() == (0,)


def test_restore_replaces_a_crashed_or_missing_game_and_keeps_what_it_replaced(game, tmp_path):
    play(game, 1)
    back_up(game, backup := tmp_path / "b.db")
    with Server(game) as server, server.call() as caller:
        caller.log_in("C1").ask("move o 0,0 2 re")
        assert "Stop its server first" in empire("host", game, "restore", backup).stderr
        server.kill()
    said = empire("host", game, "restore", backup).stdout
    assert (moved(game), moved(backup), moved(said.split()[-1].rstrip("."))) == (1, 1, 3)
    game.unlink()
    assert empire("host", game, "restore", backup).returncode == 0
    assert (moved(game), check_journal(game).problems) == (1, [])


def test_restore_refuses_what_is_no_sound_backup_and_changes_nothing(game, tmp_path):
    back_up(game, cut := tmp_path / "cut.db")
    os.truncate(cut, 20000)
    before = game.read_bytes()
    for source, message in (
        (cut, "is damaged"),
        (game, "the game itself"),
        (tmp_path / "no", "no such game"),
    ):
        assert message in empire("host", game, "restore", source).stderr
    assert (game.read_bytes(), sorted(os.listdir(tmp_path))) == (before, ["cut.db", "game.db"])


def test_a_server_backs_up_unless_told_not_to(game, tmp_path):
    empire("host", game, "backups", "off")
    crash_after_moving(game, 2)
    assert not Rotation().existing(game)
    assert "every 6 hours" in empire("host", game, "backups", "6h", "2", tmp_path / "safe").stdout
    with Server(game) as server:
        assert moved(server.await_text(r"backed up to (.*)\n")[1]) == 2
        assert "UTC" in empire("host", game, "status").stdout
    with Server(other := still_game(tmp_path / "other.db")):
        eventually(lambda: Rotation().existing(other))


def test_rotation_drops_only_its_own_oldest_and_none_for_a_damaged_game(game):
    rotation, start = Rotation(seconds=3600, keep=2), datetime(2027, 1, 1, tzinfo=UTC)
    (mine := rotation.make_place(game) / "game-mine.db").write_text("precious")
    for minutes in range(0, 200, 20):
        if rotation.is_due(game, now := start + timedelta(minutes=minutes)):
            rotation.run(game, now)
    kept = rotation.existing(game)
    assert ([time.hour for time in kept], mine.exists()) == ([2, 3], True)
    os.truncate(game, 20000)
    with pytest.raises(EmpireError, match="is damaged"):
        rotation.run(game, start + timedelta(days=1))
    assert rotation.existing(game) == kept


@pytest.mark.parametrize("has_crashed", [False, True])
def test_a_backup_to_another_disk_works_when_the_games_own_is_full(game, tmp_path, has_crashed):
    (disk := tmp_path / "disk").mkdir()
    small_disk = ["unshare", "-rm", "sh", "-ec", 'mount -t tmpfs -o size=2m small "$0"; eval "$1"', disk]
    if (
        not shutil.which("unshare")
        or subprocess.run([*small_disk, "true"], capture_output=True, check=False).returncode
    ):
        pytest.skip("a small disk can't be mounted here")
    crash_after_moving(game, 3) if has_crashed else play(game, 3)
    fill = "cp game.db disk; cp game.db-wal disk || true; cat /dev/zero >disk/filler || true"
    script = f"{fill}; {' '.join(EMPIRE)} host disk/game.db backup safe.db"
    done = subprocess.run([*small_disk, script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "No space left" in done.stderr
    assert (done.returncode, moved(tmp_path / "safe.db")) == (0, 3)
