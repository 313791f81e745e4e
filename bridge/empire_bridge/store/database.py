"""The game file's tables, and how it is opened."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from empire_bridge.store.settings import Settings
from empire_formats.errors import EmpireError

StrPath = str | os.PathLike[str]

APPLICATION_ID = int.from_bytes(b"Empr")
VERSION = 1

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};

CREATE TABLE settings (json TEXT NOT NULL);

-- The files of an original game folder, in pages.
CREATE TABLE files (name TEXT PRIMARY KEY, size INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE pages (
    name TEXT, number INTEGER, data BLOB NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (name, number)
) WITHOUT ROWID;

-- What each connected client holds, so that its command can be finished after a crash.
CREATE TABLE recovery (client INTEGER, part INTEGER, data BLOB NOT NULL, PRIMARY KEY (client, part));

-- Every step, with the client's random generator as it stood afterwards.
CREATE TABLE journal (
    entry INTEGER PRIMARY KEY, time INTEGER NOT NULL, client INTEGER NOT NULL,
    event TEXT NOT NULL, seed INTEGER NOT NULL
);

-- The whole game, each time that its code, rules or wording changed. The journal replays from these.
CREATE TABLE snapshots (first_entry INTEGER PRIMARY KEY, time INTEGER NOT NULL, edition TEXT NOT NULL);
CREATE TABLE snapshot_files (
    first_entry INTEGER, name TEXT, zlib BLOB NOT NULL, PRIMARY KEY (first_entry, name)
);

-- Whatever else must be stored together with a step.
CREATE TABLE notes (kind TEXT, key TEXT, json TEXT NOT NULL, PRIMARY KEY (kind, key));
"""


class NotSaved(EmpireError):
    """The disk refused a write. The game is as it was before, in memory and on disk."""

    FOR_PLAYERS = "The host's disk is full or failing, so that was not done. Nothing earlier is lost."


class Damage(Exception):
    """Something in the file is not as it was written."""


@contextmanager
def naming_damage(path: StrPath) -> Iterator[None]:
    """Turn whatever a damaged file raises while it is read into one clear message."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
            raise EmpireError(f"{path}: cannot open the game ({error}); check its permissions") from error
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY):
            raise EmpireError(f"{path}: the disk is full, busy or failing ({error})") from error
        if code == sqlite3.SQLITE_NOTADB:
            raise _not_a_game(path) from error
        raise _damaged(path, error) from error
    except (Damage, zlib.error, json.JSONDecodeError, UnicodeDecodeError) as error:
        raise _damaged(path, error) from error


def _damaged(path: StrPath, cause: Exception) -> EmpireError:
    return EmpireError(f"{path} is damaged: {cause}. Restore it from a backup.")


def _not_a_game(path: StrPath) -> EmpireError:
    return EmpireError(f"{path} is not a game file. `empire convert` makes one from a saved game.")


def require_file(path: StrPath) -> None:
    if not os.path.exists(path):
        raise EmpireError(f"{path}: no such game. `empire new` creates one.")
    if not os.path.isfile(path):
        raise _not_a_game(path)


def _connect(path: StrPath, options: str) -> sqlite3.Connection:
    quoted = "".join(f"%{byte:02X}" for byte in os.fsencode(os.path.realpath(path)))
    return sqlite3.connect(f"file:{quoted}?{options}", uri=True, isolation_level=None)


def _connect_to_read(path: StrPath) -> sqlite3.Connection:
    real = os.path.realpath(path)
    if os.access(real, os.W_OK) and os.access(os.path.dirname(real), os.W_OK):
        return _connect(path, "mode=rw")  # only a writer clears away SQLite's side files as it leaves
    return _connect(path, "mode=ro" if os.path.exists(f"{real}-wal") else "immutable=1")


def _check_header(database: sqlite3.Connection, path: StrPath) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise _not_a_game(path)
    version = database.execute("PRAGMA user_version").fetchone()[0]
    if version != VERSION:
        raise EmpireError(f"{path} is in game format {version}, and this release reads only {VERSION}.")


def is_game(path: StrPath) -> bool:
    """Whether this is a live game file, sound or not."""
    if not os.path.isfile(path):
        return False
    try:
        # Through SQLite, since closing the file any other way would drop this process's locks on it.
        with closing(_connect(path, "immutable=1")) as database:
            database.execute("PRAGMA writable_schema = ON")  # read the header even if the file is cut short
            return bool(database.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    except sqlite3.Error:
        return False


@contextmanager
def reading(path: StrPath) -> Iterator[sqlite3.Connection]:
    """The game as it stands at one commit, whoever owns it."""
    require_file(path)
    with naming_damage(path), closing(_connect_to_read(path)) as database:
        database.execute("BEGIN")
        _check_header(database, path)
        yield database


def connect_to_write(path: StrPath, *, sync: bool) -> sqlite3.Connection:
    database = _connect(path, "mode=rw")
    try:
        _check_header(database, path)
        database.execute("PRAGMA journal_mode = WAL")
        # NORMAL still survives a crash of the program, and leaves the file sound after a power cut.
        database.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
        database.execute("PRAGMA fullfsync = ON")
        database.execute("PRAGMA journal_size_limit = 8000000")
    except BaseException:
        database.close()
        raise
    return database


def read_settings(database: sqlite3.Connection) -> Settings:
    try:
        return Settings.from_json(json.loads(database.execute("SELECT json FROM settings").fetchone()[0]))
    except (TypeError, AttributeError) as error:
        raise Damage("its settings cannot be read") from error


def write_settings(database: sqlite3.Connection, settings: Settings) -> None:
    database.execute("DELETE FROM settings")
    database.execute("INSERT INTO settings VALUES (?)", (json.dumps(settings.to_json()),))


def read_recoveries(database: sqlite3.Connection) -> dict[int, tuple[bytes, ...]]:
    recoveries: dict[int, tuple[bytes, ...]] = {}
    for client, data in database.execute("SELECT client, data FROM recovery ORDER BY client, part"):
        recoveries[client] = (*recoveries.get(client, ()), data)
    return recoveries


def write_recovery(
    database: sqlite3.Connection, client: int, stored: tuple[bytes, ...], wanted: tuple[bytes, ...]
) -> None:
    if len(wanted) < len(stored):
        database.execute("DELETE FROM recovery WHERE client = ? AND part >= ?", (client, len(wanted)))
    for part, data in enumerate(wanted):
        if part >= len(stored) or stored[part] != data:
            database.execute(
                "INSERT INTO recovery VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data",
                (client, part, data),
            )
