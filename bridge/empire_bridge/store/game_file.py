"""Creating, reading and copying a whole game. None of these needs to own it."""

import errno
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from empire_bridge.store import journal, pages
from empire_bridge.store.database import (
    SCHEMA,
    StrPath,
    read_recoveries,
    read_settings,
    reading,
    write_settings,
)
from empire_bridge.store.notes import AllNotes, write_notes
from empire_bridge.store.ownership import Ownership
from empire_bridge.store.passwords import digest
from empire_bridge.store.settings import Settings
from empire_formats.errors import EmpireError
from empire_port.editions import ruleset
from empire_port.events import Recover
from empire_port.text import Wording


class StoredGame(NamedTuple):
    files: dict[str, bytes]
    settings: Settings


def create_game(
    path: StrPath, files: Mapping[str, bytes], settings: Settings | None = None, notes: AllNotes | None = None
) -> None:
    """Write a new game, whole or not at all, and never over another.

    Unless the settings keep passwords clear, or have a salt and so are digests already, they are hashed.
    """
    settings = settings or Settings()
    edition = ruleset(settings.rules)
    for name in edition.required_files:
        if name not in files:
            raise EmpireError(f"{path}: a game needs {name}")
    with _new_file(path) as database:
        if not settings.clear_passwords and not settings.salt:
            salt = os.urandom(16).hex()
            settings = replace(settings, salt=salt)
            files = edition.map_passwords(files, lambda password: digest(password, salt))
        database.executescript(f"BEGIN; {SCHEMA}")
        write_settings(database, settings)
        pages.write_files(database, files)
        write_notes(database, notes or {})
        database.execute("COMMIT")


def read_game(path: StrPath) -> StoredGame:
    """The game as it stands. In the copy, anyone still connected has hung up, so nothing is in transit."""
    with reading(path) as database:
        return read_settled(database)


def read_settled(database: sqlite3.Connection) -> StoredGame:
    files, recoveries = pages.read_files(database), read_recoveries(database)
    if recoveries and (provenance := journal.latest_provenance(database)):
        engine = provenance.engine(files, Wording())
        _, now = journal.end(database)
        for client, recovery in recoveries.items():
            engine.step(client, Recover(recovery), now)
        files = engine.files.snapshot()
    return StoredGame(files, read_settings(database))


def back_up(path: StrPath, destination: StrPath) -> None:
    """Copy a game with its history, as it stands at one commit, while it is played."""
    with reading(path) as source:
        # A damaged game must not pass for a good backup.
        pages.read_files(source)
        read_settings(source)
        with _new_file(destination) as copy:
            source.backup(copy)


def _refuse_to_overwrite(path: StrPath) -> EmpireError:
    return EmpireError(f"{path} already exists, and a game is never overwritten. Choose another name.")


@contextmanager
def _new_file(path: StrPath) -> Iterator[sqlite3.Connection]:
    """A database that appears at `path` only once it is complete and on the disk."""
    if os.path.lexists(path):
        raise _refuse_to_overwrite(path)
    folder = os.path.dirname(os.path.abspath(path))
    if not os.path.isdir(folder):
        raise EmpireError(f"{path}: there is no folder {folder}")
    draft = f"{os.path.abspath(path)}-draft"
    with closing(Ownership(path)):
        if os.path.lexists(path):
            raise _refuse_to_overwrite(path)
        try:
            # SQLite would replay the log of a deleted game into a new one of the same name.
            _remove(draft, f"{draft}-wal", f"{path}-wal", f"{path}-shm", f"{path}-journal")
            os.close(os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
            with closing(sqlite3.connect(draft, isolation_level=None)) as database:
                database.execute("PRAGMA journal_mode = MEMORY")
                yield database
                database.execute("PRAGMA journal_mode = WAL")
            _sync(draft)
            _publish(draft, path)
            _sync(folder)
        except FileExistsError:
            raise _refuse_to_overwrite(path) from None
        except (OSError, sqlite3.Error) as error:
            raise EmpireError(f"{path}: cannot write the game: {error}") from error
        finally:
            _remove(draft, f"{draft}-wal", f"{draft}-shm")


def _publish(draft: str, path: StrPath) -> None:
    try:
        os.link(draft, path)  # unlike a rename, this fails if the name has been taken
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS) or os.path.lexists(path):
            raise
        os.rename(draft, path)  # FAT and some network disks have no links


def _sync(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove(*paths: str) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            os.unlink(path)
