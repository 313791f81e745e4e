"""Opening a game's file, and making sure that it is whole."""

import functools
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from itertools import count

from empire_bridge.store import pages, tables
from empire_bridge.store.errors import DamageFound, GameDamaged, error_code, naming_damage, not_a_game
from empire_bridge.store.errors import StrPath as StrPath
from empire_bridge.store.ownership import GameInUse, Ownership
from empire_bridge.store.seal import Seal, read_seal
from empire_bridge.store.settings import Settings
from empire_bridge.store.write_ahead_log import WriteAheadLog
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError


def require_file(path: StrPath) -> None:
    if not os.path.exists(path):
        raise EmpireError(f"{path}: no such game. `empire new` creates one.")
    if not os.path.isfile(path):
        raise not_a_game(path)


def _connect(path: StrPath, options: str) -> sqlite3.Connection:
    quoted = "".join(f"%{byte:02X}" for byte in os.fsencode(os.path.realpath(path)))
    return sqlite3.connect(f"file:{quoted}?{options}", uri=True, isolation_level=None)


def _connect_to_read(path: StrPath) -> sqlite3.Connection:
    real = os.path.realpath(path)
    if os.path.exists(f"{real}-wal"):
        options = "mode=ro"  # which leaves the log for the next owner
    elif os.access(real, os.W_OK) and os.access(os.path.dirname(real), os.W_OK):
        options = "mode=rw"  # only a writer clears away SQLite's side files as it leaves
    else:
        options = "immutable=1"
    database = _connect(path, options)
    try:
        tables.version(database)
    except sqlite3.Error as error:
        database.close()
        if error_code(error) not in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL):
            raise
        # The disk has no room for the `-shm`, so nobody else has the file open. Alone, we need none.
        database = _connect(path, "mode=rw")
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


def _accept(database: sqlite3.Connection, path: StrPath) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != tables.APPLICATION_ID:
        raise not_a_game(path)
    if not 1 <= (version := tables.version(database)) <= tables.VERSION:
        raise EmpireError(
            f"{path} is in game format {version}, and this release reads 1 to {tables.VERSION}."
        )
    database.execute("PRAGMA temp_store = MEMORY")
    tables.view_as_current(database)


def is_game(path: StrPath) -> bool:
    """Whether this is a live game file, sound or not."""
    if not os.path.isfile(path):
        return False
    try:
        # Through SQLite, since closing the file any other way would drop this process's locks on it.
        with closing(_connect(path, "immutable=1")) as database:
            database.execute("PRAGMA writable_schema = ON")  # read the header even if the file is cut short
            return bool(database.execute("PRAGMA application_id").fetchone()[0] == tables.APPLICATION_ID)
    except sqlite3.Error:
        return False


def verify(database: sqlite3.Connection) -> dict[str, bytes]:
    """Raise Damage unless all that play depends on is as it was written. Returns the game's files.

    The rows of the journal and the snapshots are many, and are checked when they are replayed.
    """
    tables.check_structure(database)
    read_settings(database)
    read_seal(database)
    for table in (tables.RECOVERY, tables.SNAPSHOTS, tables.NOTES):
        for _ in table.rows(database):
            pass
    return pages.read_files(database)


@contextmanager
def reading(path: StrPath) -> Iterator[sqlite3.Connection]:
    """The game as it stands at one commit, whoever owns it."""
    require_file(path)
    real = os.path.realpath(path)
    if os.path.exists(f"{real}-wal") or _seal_without_log(real).open_as:
        may_lock = os.access(os.path.dirname(real), os.W_OK)
        try:
            with closing(Ownership(path)) if may_lock else nullcontext():
                _examine_log(path)
        except GameInUse:
            if not os.path.exists(f"{real}-wal") and _seal_without_log(real).open_as:
                raise  # its owner knows it by another name, and has the latest commands under that
    with _reading_as_it_is(path) as database:
        yield database


@contextmanager
def _reading_as_it_is(path: StrPath) -> Iterator[sqlite3.Connection]:
    with naming_damage(path), closing(_connect_to_read(path)) as database:
        _accept(database, path)
        database.execute("BEGIN")
        tables.version(database)  # the first read fixes the commit
        yield database


def connect_to_write(path: StrPath, *, sync: bool) -> sqlite3.Connection:
    """For the game's owner."""
    if _examine_log(path):
        with _reading_as_it_is(path) as database:
            verify(database)  # first, since a writer moves the log into the file even as it gives up
    database = _connect(path, "mode=rw")
    try:
        _accept(database, path)
        database.execute("PRAGMA journal_mode = WAL")
        # NORMAL still survives a crash of the program, and leaves the file sound after a power cut.
        database.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
        database.execute("PRAGMA fullfsync = ON")
        database.execute("PRAGMA journal_size_limit = 8000000")
    except BaseException:
        database.close()
        raise
    return database


def _seal_without_log(path: str) -> Seal:
    """Blank if it can't be read, as after a crash in the middle of a checkpoint."""
    unreadable = suppress(sqlite3.Error, DamageFound, EmpireError, UnicodeError)
    with unreadable, closing(_connect(path, "immutable=1")) as database:
        _accept(database, path)
        return read_seal(database)
    return Seal()


def _examine_log(path: StrPath) -> bool:
    """Before SQLite opens a game that nobody owns, see that the log is its own, and whole. True if any."""
    real = os.path.realpath(path)
    seal, log = _seal_without_log(real), WriteAheadLog(real)
    if seal.token and log.is_foreign(seal.token):
        set_log_aside(path)
    if not os.path.exists(f"{real}-wal"):
        if not (earlier := os.fsdecode(seal.open_as)):
            return False
        if os.path.lexists(earlier) or not (log := WriteAheadLog(earlier)).follows(seal.token):
            _warn(
                f"{path} was copied or moved while it was open, or has lost its -wal file. "
                f"Any commands after {format_time(seal.time)} are missing from it."
            )
            return False
        _move_log(path, f"{earlier}-wal", f"{real}-wal")  # the game was renamed without it
    if (lost := log.lost_commits()) > 1:
        raise GameDamaged(path, f"its -wal file has been altered, so the last {lost} commands would be lost")
    if lost:
        _warn(
            f"{path}: the last command before the crash is not whole in the -wal file, and is lost. "
            "Either the crash cut it short, before its reply was sent, or the disk has damaged it."
        )
    return bool(log.frames)


def set_log_aside(path: StrPath) -> None:
    log = f"{os.path.realpath(path)}-wal"
    aside = next(name for n in count(1) if not os.path.lexists(name := f"{log}-set-aside-{n}"))
    _move_log(path, log, aside)
    _warn(f"{path}-wal was left by another game of that name, and is set aside as {aside}.")


def _move_log(game: StrPath, source: str, destination: str) -> None:
    try:
        os.rename(source, destination)
    except OSError as error:
        raise EmpireError(f"{game}: {source} must be moved to {destination}: {error.strerror}") from error


@functools.cache  # once is enough
def _warn(message: str) -> None:
    import logging

    logging.getLogger("empire").warning("%s", message)


def parse_settings(text: str) -> Settings:
    try:
        return Settings.from_json(json.loads(text))
    except (TypeError, AttributeError, ValueError) as error:
        raise DamageFound("its settings cannot be read") from error


def read_settings(database: sqlite3.Connection) -> Settings:
    return parse_settings(*tables.SETTINGS.only_row(database))


def read_settings_of(path: StrPath) -> Settings:
    with reading(path) as database:
        return read_settings(database)


def write_settings(database: sqlite3.Connection, settings: Settings) -> None:
    tables.SETTINGS.put(database, [(1, json.dumps(settings.to_json()))])


def read_recoveries(database: sqlite3.Connection) -> dict[int, tuple[bytes, ...]]:
    recoveries: dict[int, tuple[bytes, ...]] = {}
    for client, _, data in tables.RECOVERY.rows(database):
        recoveries[client] = (*recoveries.get(client, ()), data)
    return recoveries


def write_recovery(
    database: sqlite3.Connection, client: int, stored: tuple[bytes, ...], wanted: tuple[bytes, ...]
) -> None:
    if len(wanted) < len(stored):
        database.execute("DELETE FROM recovery WHERE client = ? AND part >= ?", (client, len(wanted)))
    if wanted is not stored:
        changed = (part for part, data in enumerate(wanted) if stored[part : part + 1] != (data,))
        tables.RECOVERY.put(database, ((client, part, wanted[part]) for part in changed))
