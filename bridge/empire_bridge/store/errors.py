"""What can go wrong with a game file, and what is said about it."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from empire_formats.errors import EmpireError

StrPath = str | os.PathLike[str]


class NotSaved(EmpireError):
    """A write was refused. The game is as it was before, in memory and on disk."""

    FOR_PLAYERS = "The host's disk is full or failing, so that was not done. Nothing earlier is lost."


class GameBusy(NotSaved):
    FOR_PLAYERS = "The game's file is busy, so that was not done. Nothing earlier is lost. Try again soon."


class GameMoved(NotSaved):
    FOR_PLAYERS = "The host has moved the game's file, so that was not done. Nothing earlier is lost."


class GameDamaged(EmpireError):
    def __init__(self, path: StrPath, cause: object) -> None:
        super().__init__(
            f"{path} is damaged: {cause}. `empire convert {path} NEW.db --salvage` recovers what is left, "
            f"and `empire host {path} restore FILE` puts a backup in its place."
        )


class DamageFound(Exception):
    """Something in the file is not as it was written. `naming_damage` adds the file's name."""


def not_a_game(path: StrPath) -> EmpireError:
    return EmpireError(f"{path} is not a game file. `empire convert` makes one from a saved game.")


def error_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def not_saved(path: StrPath, error: sqlite3.Error) -> NotSaved:
    if error_code(error) == sqlite3.SQLITE_BUSY:
        return GameBusy(f"{path} is busy: another program has its write lock. Nothing earlier is lost.")
    return NotSaved(f"{path}: cannot save ({error}). Nothing earlier is lost.")


@contextmanager
def naming_damage(path: StrPath) -> Iterator[None]:
    """Turn whatever a damaged file raises while it is read into one clear message."""
    try:
        yield
    except sqlite3.Error as error:
        code = error_code(error)
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
            raise EmpireError(f"{path}: cannot open the game ({error}); check its permissions") from error
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise EmpireError(f"{path}: the disk is full or failing ({error})") from error
        if code == sqlite3.SQLITE_BUSY:
            raise not_saved(path, error) from error
        if code == sqlite3.SQLITE_NOTADB:
            raise not_a_game(path) from error
        # The driver quotes the whole of a text that it can't decode.
        raise GameDamaged(path, str(error).partition(" with text ")[0]) from error
    except (DamageFound, zlib.error, json.JSONDecodeError, UnicodeDecodeError) as error:
        raise GameDamaged(path, error) from error
