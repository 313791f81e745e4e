"""Creating, reading and copying a whole game. None of these needs to own it."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

from empire_bridge.store import journal, pages, tables
from empire_bridge.store.database import (
    StrPath,
    read_recoveries,
    read_settings,
    reading,
    set_log_aside,
    verify,
    write_settings,
)
from empire_bridge.store.notes import AllNotes, write_notes
from empire_bridge.store.ownership import Ownership
from empire_bridge.store.passwords import digest
from empire_bridge.store.provenance import Provenance
from empire_bridge.store.seal import Seal, read_seal, write_seal
from empire_bridge.store.settings import Settings
from empire_bridge.store.write_ahead_log import PAGE_SIZE
from empire_formats.errors import EmpireError
from empire_port.editions import ruleset
from empire_port.engine import Engine
from empire_port.events import Recover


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
    with new_file(path) as database:
        if not settings.clear_passwords and not settings.salt:
            salt = os.urandom(16).hex()
            settings = replace(settings, salt=salt)
            files = edition.map_passwords(files, lambda password: digest(password, salt))
        database.execute("BEGIN")
        tables.create(database)
        write_seal(database, Seal().following())
        write_settings(database, settings.with_own_clock())
        pages.write_files(database, files)
        write_notes(database, notes or {})
        database.execute("COMMIT")


def read_game(path: StrPath) -> StoredGame:
    """The game as it stands. In the copy, anyone still connected has hung up, so nothing is in transit."""
    with reading(path) as database:
        return read_settled(database)


def read_settled(database: sqlite3.Connection) -> StoredGame:
    files, settings = verify(database), read_settings(database)
    if recoveries := read_recoveries(database):
        provenance = journal.latest_provenance(database) or settings
        files = hang_up_everyone(files, provenance, recoveries, read_seal(database).time)
    return StoredGame(files, settings)


def hang_up_everyone(
    files: Mapping[str, bytes],
    rules: Provenance | Settings,
    recoveries: Mapping[int, tuple[bytes, ...]],
    now: int,
) -> dict[str, bytes]:
    engine = Engine(files, ruleset(rules.rules, rules.fixes))
    for client, recovery in recoveries.items():
        engine.step(client, Recover(recovery), now)
    return engine.files.snapshot()


def back_up(path: StrPath, destination: StrPath) -> None:
    """Copy a game with its history, as it stands at one commit. A damaged one is refused."""
    with reading(path) as source:
        verify(source)
        with new_file(destination) as copy:
            copy_game(source, copy)


def copy_game(source: sqlite3.Connection, copy: sqlite3.Connection) -> None:
    """The copy gets a seal of its own, so that the source's log is never taken for its own."""
    source.backup(copy)
    copy.execute("BEGIN")
    tables.migrate(copy)
    write_seal(copy, read_seal(copy).following()._replace(previous="", open_as=b""))
    copy.execute("COMMIT")


def refuse_to_overwrite(path: StrPath) -> None:
    if os.path.lexists(path):
        raise EmpireError(f"{path} already exists, and a game is never overwritten. Choose another name.")
    if not os.path.isdir(folder := os.path.dirname(os.path.abspath(path))):
        raise EmpireError(f"{path}: there is no folder {folder}")


@contextmanager
def new_file(path: StrPath) -> Iterator[sqlite3.Connection]:
    """A database that appears at `path` only once it is complete and on the disk."""
    refuse_to_overwrite(path)
    with closing(Ownership(path)), drafted_database(path) as database:
        yield database
        if os.path.exists(f"{path}-wal"):  # SQLite would replay it into the new game
            set_log_aside(path)


@contextmanager
def drafted_database(
    path: StrPath, make_room: Callable[[], None] | None = None
) -> Iterator[sqlite3.Connection]:
    """`make_room` moves what is at `path` away, once the new file is written."""
    from pathlib import Path  # neither is needed to play

    from empire_formats.destination import drafted

    with drafted(Path(path), overwrite=make_room is not None) as draft:
        draft.touch(0o600)
        try:
            with closing(sqlite3.connect(draft, isolation_level=None)) as database:
                database.execute(f"PRAGMA page_size = {PAGE_SIZE}")
                database.execute("PRAGMA journal_mode = MEMORY")
                yield database
                database.execute("PRAGMA journal_mode = WAL")
        except sqlite3.Error as error:
            raise EmpireError(f"{path}: cannot write the game: {error}") from error
        if make_room:
            make_room()
