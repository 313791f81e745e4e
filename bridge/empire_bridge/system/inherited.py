"""A connection that the parent process has lent: a socket, a serial port, or standard input and output.

It is given back as it was, so nothing here changes its blocking mode or ties it to an event loop.
"""

import os
import select
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from empire_bridge.system.keyboard import raw_mode
from empire_formats.errors import EmpireError

_LARGEST_READ = 2048


class InheritedFile:
    def __init__(self, reading: int, writing: int) -> None:
        self._reading, self._writing = reading, writing

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        with raw_mode(self._reading):
            yield

    def read(self) -> bytes:
        if sys.platform != "win32":
            select.select([self._reading], [], [])
        return os.read(self._reading, _LARGEST_READ)

    def write(self, data: bytes) -> int:
        if sys.platform != "win32":
            select.select([], [self._writing], [])
        return os.write(self._writing, data)


class InheritedSocket:
    def __init__(self, handle: int) -> None:
        # Wine does not know an inherited handle for a socket until it has been duplicated.
        self._socket = socket.socket(fileno=socket.dup(handle) if sys.platform == "win32" else handle)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        with suppress(OSError):
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        urgent_inline = self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_OOBINLINE)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_OOBINLINE, 1)
        try:
            yield
        finally:
            with suppress(OSError):
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_OOBINLINE, urgent_inline)
            self._socket.detach()

    def read(self) -> bytes:
        select.select([self._socket], [], [])
        return self._socket.recv(_LARGEST_READ)

    def write(self, data: bytes) -> int:
        select.select([], [self._socket], [])
        return self._socket.send(data)


Inherited = InheritedFile | InheritedSocket
STANDARD_STREAMS = InheritedFile(0, 1)


def inherited(handle: int | None, *, is_serial: bool) -> Inherited:
    """The handle if it is open, or else the standard streams.

    Call this before opening any file, which could take the number of a handle that was not inherited.
    """
    if handle is None or handle >= 2**31:
        return STANDARD_STREAMS
    with suppress(OSError):
        return InheritedSocket(handle)
    if is_serial and handle and sys.platform == "win32":
        raise EmpireError(
            "A door cannot use a serial handle on Windows. "
            "Have the BBS pass a socket, use standard input and output, or call `empire serve --rlogin`."
        )
    # Many a BBS writes 0 for no handle.
    return InheritedFile(handle, handle) if is_serial and handle and os.isatty(handle) else STANDARD_STREAMS
