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
from serial import rfc2217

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


class _Rfc2217Port(rfc2217.Serial):
    """Remembers a loss of carrier, which the server's next report would hide from one who only polls."""

    carrier_fell = False

    def _telnet_process_subnegotiation(self, suboption: bytes) -> None:
        port: Any = self
        before = port._modemstate
        rfc2217.Serial._telnet_process_subnegotiation(port, suboption)  # type: ignore[attr-defined]
        was_down, is_down = (
            state is not None and not state & rfc2217.MODEMSTATE_MASK_CD
            for state in (before, port._modemstate)
        )
        self.carrier_fell |= is_down and not was_down


class SerialPort:
    kind = "serial"
    largest_write = 1024

    def __init__(self, url: str, settings: LineSettings) -> None:
        _check_url(url)
        self.name = url
        self.has_speed = self.has_carrier = False
        self._settings = settings
        self._scheme = urlsplit(url).scheme
        self._port: Any = serial.serial_for_url(url, do_not_open=True)
        if self._scheme == "rfc2217":
            self._port = _Rfc2217Port()
            self._port.port = url
        self._port.baudrate, self._port.timeout = settings.baud[0], _POLL_SECONDS
        self._port.rtscts, self._port.exclusive = settings.rtscts, True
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
        self._take_carrier_fall()

    def _open(self) -> None:
        self._port.dtr = True
        self._port.open()
        if self._scheme == "socket":
            self._port._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.has_carrier = False
        self.has_speed = self._scheme == "rfc2217" or self._carrier() is not None
        # An RFC 2217 server reports its lines when it chooses to, which is usually just after the opening.
        for _ in range(10):
            if self.has_speed and self._carrier() is None:
                time.sleep(_POLL_SECONDS)
        self._take_carrier_fall()
        if self._has_lost_carrier():
            log.info("%s is waiting for carrier; for a cable that has none, add ,carrier=no", self.name)

    def _carrier(self) -> bool | None:
        """None if the port has no such line, like a pseudo-terminal, or has not reported it yet."""
        with contextlib.suppress(OSError):
            return None if self._scheme == "socket" else bool(self._port.cd)
        return None

    def _take_carrier_fall(self) -> bool:
        fell = isinstance(self._port, _Rfc2217Port) and self._port.carrier_fell
        if fell:
            self._port.carrier_fell = False
        return fell

    def _has_lost_carrier(self) -> bool:
        if not (self._settings.carrier and self.has_speed):
            return False
        self.has_carrier = self.has_carrier or self._carrier() is not None
        return self._take_carrier_fall() or (self.has_carrier and not self._port.cd)

    def _read(self) -> bytes:
        data = bytes(self._port.read(1))
        while data and len(data) < _LARGEST_READ and (waiting := self._port.in_waiting):
            data += self._port.read(min(waiting, _LARGEST_READ))
        if self._has_lost_carrier():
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
