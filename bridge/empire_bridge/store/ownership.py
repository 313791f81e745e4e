"""One process owns a game, by a lock that the system drops however that process ends."""

import fcntl
import os
from contextlib import suppress

from empire_bridge.store.database import StrPath
from empire_formats.errors import EmpireError


class GameInUse(EmpireError):
    """Another process owns the game."""


class Ownership:
    """The lock is on a file of its own: closing the game file to release it would drop SQLite's locks."""

    def __init__(self, game: StrPath) -> None:
        self._path = f"{os.path.realpath(game)}-lock"
        while not self._try_to_lock(game):
            os.close(self._descriptor)
        with suppress(OSError):  # the number is only for a message, and the disk may be full
            os.ftruncate(self._descriptor, 0)
            os.write(self._descriptor, b"%d\n" % os.getpid())

    def _try_to_lock(self, game: StrPath) -> bool:
        try:
            self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        except OSError as error:
            raise EmpireError(f"{game}: cannot create or open {self._path}: {error.strerror}") from error
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The last owner may have removed this file between our opening it and locking it.
            return os.path.samestat(os.fstat(self._descriptor), os.stat(self._path))
        except FileNotFoundError:
            return False
        except BlockingIOError:
            owner = os.read(self._descriptor, 20).strip()
            os.close(self._descriptor)
            who = f"process {int(owner)}" if owner.isdigit() else "another process"
            raise GameInUse(
                f"{game} is in use by {who}. Several can play at once if one `empire serve` owns it."
            ) from None
        except OSError as error:
            os.close(self._descriptor)
            raise EmpireError(f"{game}: cannot lock {self._path}: {error.strerror}") from error

    def close(self) -> None:
        with suppress(OSError):
            os.unlink(self._path)
        os.close(self._descriptor)
