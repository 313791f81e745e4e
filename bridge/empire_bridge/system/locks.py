"""Locks that the system drops however their process ends."""

import os
import sys
from contextlib import suppress

# Past any data, and just past the bytes that SQLite locks in a database.
_LOCKED_BYTE = 0x4000_0200

_locked_files: set[tuple[int, int]] = set()  # by this process


class Locked(Exception):
    """Another holds the lock."""

    def __init__(self, process: int | None = None) -> None:
        self.process = process


if sys.platform == "win32":
    import msvcrt

    _NO_LINKS = 0

    def _lock_descriptor(descriptor: int) -> None:
        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:  # Windows gives EACCES, and Wine no reason at all
            raise BlockingIOError from None
        finally:
            os.lseek(descriptor, 0, os.SEEK_SET)

    def _lock_beside_sqlite(descriptor: int) -> None:
        """Windows lets nobody rename or delete an open file, so a lock file is enough."""

else:
    import fcntl

    _NO_LINKS = os.O_NOFOLLOW

    def _lock_descriptor(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _lock_beside_sqlite(descriptor: int) -> None:
        # On macOS and the BSDs, `flock` would shut SQLite out.
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, _LOCKED_BYTE)


def is_same_file(path: str, known: os.stat_result) -> bool:
    try:
        return os.path.samestat(known, os.stat(path))
    except OSError:
        return False


class LockFile:
    """A file that exists to be locked, and names the process that has it. Raises Locked or OSError."""

    def __init__(self, path: str) -> None:
        self._path = path
        while not self._try_to_lock():
            os.close(self._descriptor)
        with suppress(OSError):  # the number is only for a message, and the disk may be full
            os.ftruncate(self._descriptor, 0)
            os.write(self._descriptor, b"%d\n" % os.getpid())

    def _try_to_lock(self) -> bool:
        self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT | _NO_LINKS, 0o600)
        try:
            _lock_descriptor(self._descriptor)
        except OSError as error:
            holder = os.read(self._descriptor, 20).strip()
            os.close(self._descriptor)
            if isinstance(error, BlockingIOError):
                raise Locked(int(holder) if holder.isdigit() else None) from None
            raise
        # The last holder may have removed this file between our opening it and locking it.
        return self._is_in_place()

    def _is_in_place(self) -> bool:
        return is_same_file(self._path, os.fstat(self._descriptor))

    def close(self) -> None:
        if sys.platform == "win32":  # which removes no file that anyone has open
            os.close(self._descriptor)
            with suppress(OSError):
                os.unlink(self._path)
        else:
            if self._is_in_place():
                with suppress(OSError):
                    os.unlink(self._path)
            os.close(self._descriptor)


class DatabaseLock:
    """A lock on an SQLite file itself, which follows it to any other name. Raises Locked or OSError.

    Closing any descriptor of a file drops all of its process's locks on it, SQLite's too. So take this before
    SQLite opens the file, and close it after SQLite has closed it.
    """

    def __init__(self, path: str) -> None:
        self.file = os.stat(path)
        self._identity = self.file.st_dev, self.file.st_ino
        if self._identity in _locked_files:
            raise Locked(os.getpid())
        self._descriptor = os.open(path, os.O_RDWR)
        _locked_files.add(self._identity)
        if not self.renew():
            self.close()
            raise Locked

    def renew(self) -> bool:
        """Take it again, in case other code in this process has closed the file. False if another has it."""
        try:
            _lock_beside_sqlite(self._descriptor)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def close(self) -> None:
        _locked_files.discard(self._identity)
        os.close(self._descriptor)
