"""One caller handed over by a BBS, on an inherited socket or else on standard input and output."""

import asyncio
import contextlib
import os
import re
import signal
import socket
import stat
import termios
import tty
from collections.abc import Iterator

from empire_bridge.server.visitors import Gate, Origin
from empire_bridge.transports import telnet
from empire_bridge.transports.drop_file import DropFile
from empire_bridge.transports.links import Call, Descriptors, Link
from empire_bridge.transports.settings import LineSettings


class _TelnetLink:
    """A socket on which the BBS has already negotiated. What it agreed with the caller is left alone."""

    def __init__(self, link: Link) -> None:
        self.largest_write = link.largest_write
        self._link = link
        self._telnet = telnet.Telnet()

    async def read(self) -> bytes:
        return self._telnet.receive(await self._link.read())[0]

    async def write(self, data: bytes) -> None:
        await self._link.write(telnet.escape(data))


def inherited_socket(drop_file: DropFile) -> int | None:
    """Call this before opening any file, which could take the number of a handle that was not inherited."""
    with contextlib.suppress(OSError, OverflowError):
        if drop_file.handle is not None and stat.S_ISSOCK(os.fstat(drop_file.handle).st_mode):
            return drop_file.handle
    return None


async def run_door(gate: Gate, drop_file: DropFile, handle: int | None, settings: LineSettings) -> None:
    ends = (0, 1) if handle is None else (handle, handle)
    link: Link = Descriptors(*ends)
    if handle is not None:
        link = _TelnetLink(link)
        with contextlib.suppress(OSError), socket.socket(fileno=os.dup(handle)) as caller:
            caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    call = Call(link, gate, settings)
    loop = asyncio.get_running_loop()
    for hang_up in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(hang_up, call.abort)
    if drop_file.minutes_left:
        loop.call_later(drop_file.minutes_left * 60, call.terminal.dismiss, "Your time on the BBS is up.")
    with _borrowed(ends[0]), _borrowed(ends[1]):
        call.terminal.open(Origin("door"), re.sub("[^ -~]", "", drop_file.user).encode())
        await call.run()


@contextlib.contextmanager
def _borrowed(descriptor: int) -> Iterator[None]:
    """Make a descriptor raw and non-blocking, and give it back to the BBS as it was."""
    was_blocking = os.get_blocking(descriptor)
    modes = termios.tcgetattr(descriptor) if os.isatty(descriptor) else None
    if modes:
        tty.setraw(descriptor, termios.TCSANOW)
    os.set_blocking(descriptor, False)
    try:
        yield
    finally:
        os.set_blocking(descriptor, was_blocking)
        if modes:
            with contextlib.suppress(termios.error):
                termios.tcsetattr(descriptor, termios.TCSADRAIN, modes)
