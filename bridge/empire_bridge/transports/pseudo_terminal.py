"""A pseudo-terminal as a serial port. It has carrier for as long as a program holds its far end open."""

import asyncio
import os
import select
import termios
import tty
from collections.abc import Callable
from pathlib import Path

from empire_bridge.transports.serial_line import CarrierLost
from empire_formats.errors import EmpireError

_POLL_SECONDS = 0.05


class PseudoTerminal:
    kind = "pty"
    largest_write = 1024
    has_speed, has_carrier = False, True

    def __init__(self, link: str) -> None:
        self.name = link
        self._link = Path(link).expanduser().absolute()
        self._master = -1
        self._device = ""
        self._has_caller = False

    async def open(self) -> None:
        # A link to a device is taken to be left over from a server that was killed.
        if self._link.is_symlink() and os.readlink(self._link).startswith(("/dev/pts/", "/dev/ttys")):
            self._link.unlink()
        master, far_end = os.openpty()
        try:
            tty.setraw(far_end)
            self._device = os.ttyname(far_end)
            self._link.symlink_to(self._device)
        except OSError as error:
            os.close(master)
            raise EmpireError(f"--pty {self.name}: cannot make the link: {error.strerror}") from None
        finally:
            os.close(far_end)
        os.set_blocking(master, False)
        self._master = master

    async def close(self) -> None:
        if self._master >= 0:
            os.close(self._master)
            self._master = -1
            if self._link.is_symlink() and os.readlink(self._link) == self._device:
                self._link.unlink()

    async def read(self) -> bytes:
        if not self._has_caller:
            await asyncio.sleep(_POLL_SECONDS)  # nothing signals the opening of the far end
        self._has_caller = True
        try:
            async with asyncio.timeout(_POLL_SECONDS):
                loop = asyncio.get_running_loop()
                await self._until_ready(loop.add_reader, loop.remove_reader)
            if data := os.read(self._master, 2048):
                return data
            raise EOFError
        except (TimeoutError, BlockingIOError):
            return b""
        except (OSError, EOFError):
            self._has_caller = False
            raise CarrierLost from None

    async def write(self, data: bytes) -> None:
        loop = asyncio.get_running_loop()
        while data:
            try:
                data = data[os.write(self._master, data) :]
            except BlockingIOError:
                await self._until_ready(loop.add_writer, loop.remove_writer)

    async def set_speed(self, baud: int) -> None:
        """A pseudo-terminal runs at any speed."""

    async def hang_up(self, seconds: float) -> None:
        for _ in range(round(seconds / _POLL_SECONDS)):
            self._has_caller = self._has_caller and self._is_held()
            if self._has_caller:
                await asyncio.sleep(_POLL_SECONDS)
        if self._has_caller:
            termios.tcflush(self._master, termios.TCIFLUSH)
        else:
            # The next caller must neither see what this one left unread, nor inherit its echo.
            far_end = os.open(self._device, os.O_RDWR | os.O_NOCTTY)
            try:
                tty.setraw(far_end, termios.TCSANOW)
                termios.tcflush(far_end, termios.TCIFLUSH)
            finally:
                os.close(far_end)

    async def _until_ready(
        self, watch: Callable[[int, Callable[[], None]], None], unwatch: Callable[[int], bool]
    ) -> None:
        ready = asyncio.Event()
        watch(self._master, ready.set)
        try:
            await ready.wait()
        finally:
            unwatch(self._master)

    def _is_held(self) -> bool:
        watcher = select.poll()
        watcher.register(self._master, select.POLLHUP)
        return not watcher.poll(0)
