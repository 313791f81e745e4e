"""A port by pyserial: a device, `rfc2217://` or `socket://`. Its calls block, so threads make them."""

import asyncio
import contextlib
import logging
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from urllib.parse import urlsplit

import serial

from empire_bridge.transports.serial_line import CarrierLost
from empire_bridge.transports.settings import LineSettings
from empire_formats.errors import EmpireError

log = logging.getLogger("empire")

_Result = TypeVar("_Result")

_POLL_SECONDS = 0.05  # how often the carrier is looked at
_LARGEST_READ = 2048


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_good = parts.scheme in ("rfc2217", "socket") and parts.hostname and parts.port
    except ValueError:
        is_good = False
    if "://" in url and not is_good:
        raise EmpireError(f"--serial {url}: expected a device, rfc2217://HOST:PORT or socket://HOST:PORT")


class SerialPort:
    kind = "serial"
    largest_write = 1024

    def __init__(self, url: str, settings: LineSettings) -> None:
        _check_url(url)
        self.name = url
        self.has_speed = self.has_modem_lines = False
        self._settings = settings
        self._port: Any = serial.serial_for_url(
            url,
            settings.baud[0],
            timeout=_POLL_SECONDS,
            rtscts=settings.rtscts,
            exclusive=True,
            do_not_open=True,
        )
        self._reader = ThreadPoolExecutor(1, thread_name_prefix="serial-reader")
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="serial-writer")

    async def open(self) -> None:
        await self._in(self._reader, self._open)

    async def close(self) -> None:
        self._abandon_write()
        with contextlib.suppress(OSError):
            await self._in(self._reader, self._port.close)

    async def read(self) -> bytes:
        return await self._in(self._reader, self._read)

    async def write(self, data: bytes) -> None:
        await self._in(self._writer, lambda: self._port.write(data))

    async def set_speed(self, baud: int) -> None:
        if baud != self._port.baudrate:
            await self._set("baudrate", baud)

    async def hang_up(self, seconds: float) -> None:
        if self.has_speed:
            await asyncio.sleep(0.25)  # for the last words to leave the modem
            await self._set("dtr", False)
        await asyncio.sleep(seconds)
        await self._in(self._reader, self._port.reset_input_buffer)
        if self.has_speed:
            await self._set("dtr", True)

    def _open(self) -> None:
        self._port.dtr = True
        self._port.open()
        is_socket = self.name.lower().startswith("socket://")
        if is_socket:
            self._port._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        carrier = None if is_socket else self._first_sight_of_carrier()
        self.has_speed = carrier is not None or self.name.lower().startswith("rfc2217://")
        self.has_modem_lines = carrier is not None and self._settings.carrier
        if self.has_modem_lines and not carrier:
            log.info("%s is waiting for carrier; for a cable that has none, add ,carrier=no", self.name)

    def _first_sight_of_carrier(self) -> bool | None:
        """None if the port has no such line, like a pseudo-terminal."""
        # An RFC 2217 server reports its lines when it chooses to, which may be just after the opening.
        for _ in range(10):
            with contextlib.suppress(OSError):
                return bool(self._port.cd)
            time.sleep(_POLL_SECONDS)
        return None

    def _read(self) -> bytes:
        data = bytes(self._port.read(1))
        while data and len(data) < _LARGEST_READ and (waiting := self._port.in_waiting):
            data += self._port.read(min(waiting, _LARGEST_READ))
        if self.has_modem_lines and not self._port.cd:
            raise CarrierLost
        return data

    def _abandon_write(self) -> None:
        if self._port.is_open and hasattr(self._port, "cancel_write"):
            self._port.cancel_write()

    async def _set(self, name: str, value: int) -> None:
        await self._in(self._reader, lambda: setattr(self._port, name, value))

    @staticmethod
    async def _in(thread: ThreadPoolExecutor, action: Callable[[], _Result]) -> _Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(thread, action)
        except OSError:
            raise
        except Exception as error:
            # pyserial lets termios errors and ValueError through when a port vanishes or refuses a setting.
            raise OSError(str(error)) from error
