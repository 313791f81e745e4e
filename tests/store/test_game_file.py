"""Creating, reading and copying game files, and what is said about bad ones."""

import os
import random
import sqlite3
from contextlib import closing

import pytest

from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import GameInUse, LiveGame, Settings, back_up, create_game, is_game, read_game
from empire_bridge.store.pages import PAGE_SIZE, read_files, write_changes
from empire_bridge.store.passwords import digest
from empire_formats import names
from empire_formats.errors import EmpireError
from empire_formats.world import World
from empire_port.events import DELETED, HOST, Change, HostWrite, Line
from support.served import empire
from support.still_world import CREATION_PASSWORD, PASSWORD, country_of, ore_of, still_files, still_game


def test_a_clear_game_reads_back_byte_for_byte(tmp_path):
    files = still_files() | {"news.7": bytes(range(256)) * 9}
    settings = Settings(clear_passwords=True, time_shift=-5, utc_offset=3600, extras={"kept": [1, "two"]})
    create_game(tmp_path / "odd ?#%name.db", files, settings)
    assert read_game(tmp_path / "odd ?#%name.db") == (files, settings)
    assert os.listdir(tmp_path) == ["odd ?#%name.db"]
    assert (tmp_path / "odd ?#%name.db").stat().st_mode & 0o077 == 0


def test_passwords_are_hashed_once_with_the_games_own_salt(tmp_path):
    create_game(tmp_path / "a.db", still_files(1))
    create_game(tmp_path / "b.db", still_files(1))
    (files, settings), (other_files, _) = read_game(tmp_path / "a.db"), read_game(tmp_path / "b.db")
    assert (
        country_of(files, 1).password
        == digest(PASSWORD, settings.salt)
        != country_of(other_files, 1).password
    )
    assert len(country_of(files, 1).password) == 31
    assert country_of(files, 2).password == ""
    assert World.codec.decode(files[names.WORLD]).password == digest(CREATION_PASSWORD, settings.salt)
    create_game(tmp_path / "copy.db", files, settings)
    assert read_game(tmp_path / "copy.db") == (files, settings)


def test_nothing_is_ever_overwritten(tmp_path):
    game = still_game(tmp_path / "game.db")
    (tmp_path / "taken").write_text("precious")
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    before = game.read_bytes()
    for name in ("game.db", "taken", "link"):
        with pytest.raises(EmpireError, match="already exists"):
            still_game(tmp_path / name)
        with pytest.raises(EmpireError, match="already exists"):
            back_up(game, tmp_path / name)
    assert (game.read_bytes(), (tmp_path / "taken").read_text()) == (before, "precious")
    assert sorted(os.listdir(tmp_path)) == ["game.db", "link", "taken"]


def test_a_creation_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(TypeError):
        create_game(tmp_path / "game.db", still_files() | {"zz": None}, Settings(clear_passwords=True))
    with pytest.raises(EmpireError, match="no folder"):
        still_game(tmp_path / "missing" / "game.db")
    assert os.listdir(tmp_path) == []


def test_the_log_of_a_deleted_game_does_not_leak_into_a_new_one(tmp_path):
    path = still_game(tmp_path / "game.db")
    with LiveGame.open(path) as game:
        LocalSeat(game, 1).send(Line("move o 0,0 7 re"))
        stale = (tmp_path / "game.db-wal").read_bytes()
    path.unlink()
    (tmp_path / "game.db-wal").write_bytes(stale)
    assert ore_of(read_game(still_game(path)).files, 1) == [50, 0]


def test_a_game_has_one_owner_by_whatever_name(tmp_path):
    path = still_game(tmp_path / "game.db")
    (tmp_path / "alias.db").symlink_to(path)
    with LiveGame.open(path), pytest.raises(GameInUse, match=f"in use by process {os.getpid()}"):
        LiveGame.open(tmp_path / "alias.db")
    LiveGame.open(tmp_path / "alias.db").close()


def test_any_run_of_writes_is_stored_as_the_engine_holds_it(tmp_path):
    chance = random.Random(1)
    sizes = [0, 1, PAGE_SIZE - 1, PAGE_SIZE, PAGE_SIZE + 1, 2 * PAGE_SIZE, 3000]
    with LiveGame.open(still_game(tmp_path / "game.db"), sync=False) as game:
        for _ in range(150):
            with game.transaction():
                for _ in range(chance.randint(1, 4)):
                    data, offset = chance.randbytes(chance.choice(sizes)), chance.choice([None, None, *sizes])
                    game.step(HOST, HostWrite(f"news.{chance.randrange(3)}", data, offset))
            assert read_game(game.path).files == game.engine.files.snapshot()


def test_a_file_that_a_step_deletes_is_gone_until_it_is_written_again(tmp_path):
    with closing(sqlite3.connect(still_game(tmp_path / "game.db"))) as database:
        sizes = {}
        for content in (b"x" * 2000, None, b"", None, b"y"):
            change = Change("note", 0, len(content or b""), DELETED if content is None else len(content))
            sizes |= write_changes(
                database, [change], sizes, lambda _, at, size, data=content: data[at:][:size]
            )
            assert read_files(database).get("note") == content


def _run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def _flip_a_sector_byte(path):
    page = read_game(path).files[names.SECTORS][3 * PAGE_SIZE : 4 * PAGE_SIZE]
    path.write_bytes(path.read_bytes().replace(page, page[:-1] + bytes([page[-1] ^ 1])))


HARMS = {
    "empty": (lambda path: path.write_bytes(b""), "not a game file"),
    "text": (lambda path: path.write_text("Dear diary,\n" * 50), "not a game file"),
    "another database": (lambda path: _run_sql(path, "PRAGMA application_id = 7"), "not a game file"),
    "cut short": (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
    "one bit": (_flip_a_sector_byte, "is damaged: 'empire.sector' has been altered"),
    "a lost page": (lambda path: _run_sql(path, "DELETE FROM pages WHERE number = 5"), "is damaged"),
    "a lost table": (lambda path: _run_sql(path, "DROP TABLE files"), "is damaged"),
    "bad settings": (lambda path: _run_sql(path, "UPDATE settings SET json = '[]'"), "is damaged"),
    "from the future": (lambda path: _run_sql(path, "PRAGMA user_version = 9"), "format 9"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_bad_file_is_named_and_left_alone(tmp_path, harm):
    path = still_game(tmp_path / "game.db")
    spoil, message = HARMS[harm]
    spoil(path)
    before = path.read_bytes()
    for use in (read_game, LiveGame.open, lambda path: back_up(path, tmp_path / "copy.db")):
        with pytest.raises(EmpireError, match=f"game.db .*{message}"):
            use(path)
    assert is_game(path) == (message != "not a game file")
    assert (path.read_bytes(), os.listdir(tmp_path)) == (before, ["game.db"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("play cut.db", "cut.db is damaged"),
        ("serve cut.db", "cut.db is damaged"),
        ("host cut.db check", "cut.db is damaged"),
        ("play .", ". is not a game file"),
        ("serve none.db", "none.db: no such game"),
        ("host none.db who", "none.db: no such game"),
    ],
)
def test_each_command_gives_one_message_and_status_2(tmp_path, words, message):
    os.truncate(still_game(tmp_path / "cut.db"), 20000)
    done = empire(*words.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert os.listdir(tmp_path) == ["cut.db"]
