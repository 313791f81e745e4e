"""One process owns a game. It locks the name, which SQLite's side files go by, and the file itself."""

import os
from contextlib import ExitStack, closing, suppress

from empire_bridge.store.errors import StrPath
from empire_bridge.system.locks import DatabaseLock, Locked, LockFile, is_same_file
from empire_formats.errors import EmpireError


class GameInUse(EmpireError):
    """Another process owns the game."""


class Ownership:
    def __init__(self, game: StrPath) -> None:
        self.path = os.path.realpath(game)
        self._file: DatabaseLock | None = None
        try:
            with ExitStack() as undo:
                self._name = undo.enter_context(closing(LockFile(f"{self.path}-lock")))
                with suppress(FileNotFoundError, PermissionError):  # new, or for SQLite to refuse
                    self._file = DatabaseLock(self.path)
                undo.pop_all()
        except Locked as locked:
            unnamed = "another process, under another name or with its lock file deleted"
            who = f"process {locked.process}" if locked.process else unnamed
            raise GameInUse(
                f"{game} is in use by {who}. Several can play at once if one `empire serve` owns it."
            ) from None
        except OSError as error:
            raise EmpireError(f"{game}: cannot lock {self.path}-lock: {error.strerror}") from error

    def is_in_place(self) -> bool:
        """False once the file has been renamed, replaced or deleted."""
        return self._file is None or (is_same_file(self.path, self._file.file) and self._file.renew())

    def release_file(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def close(self) -> None:
        self.release_file()
        self._name.close()
