"""Takes one call after another on a serial line: waits for carrier and Enter, plays, then drops DTR."""

import asyncio
import contextlib
import logging
from dataclasses import replace
from typing import Protocol

from empire_bridge.server.visitors import Gate, Origin
from empire_bridge.transports import framing
from empire_bridge.transports.links import Call, Link
from empire_bridge.transports.settings import LineSettings

log = logging.getLogger("empire")

_REOPEN_SECONDS = 1.0
_ENTER_SECONDS = 30  # from carrier to Enter, as in the original
_MODEM_PAUSE_SECONDS = 0.5
_LONGEST_BURST = 4096


class CarrierLost(ConnectionError):
    """The caller has gone, and the port is still there."""


class Port(Link, Protocol):
    """`read` raises CarrierLost for as long as there is no caller, and another OSError if the port fails."""

    kind: str
    name: str
    has_speed: bool
    has_carrier: bool

    async def open(self) -> None: ...

    async def close(self) -> None: ...

    async def set_speed(self, baud: int) -> None: ...

    async def hang_up(self, seconds: float) -> None:
        """End the call, and be ready for the next."""


class DialInLine:
    def __init__(self, port: Port, gate: Gate, settings: LineSettings) -> None:
        self.in_call = False
        self._port = port
        self._gate = gate
        self._settings = settings
        self._baud = settings.baud[0]
        self._is_open = False
        self._trouble = ""

    async def open(self) -> str:
        """Try once to open the port. Returns what is wrong with it, if anything."""
        try:
            await self._port.open()
        except OSError as error:
            self._trouble = str(error)
        else:
            self._is_open, self._trouble = True, ""
        return self._trouble

    async def serve(self) -> None:
        """Take calls until cancelled."""
        try:
            while True:
                await self._reopen()
                try:
                    await self._take_call()
                except Exception as error:
                    unforeseen = not isinstance(error, OSError)
                    log.warning(
                        "%s failed, and will be reopened: %s", self._port.name, error, exc_info=unforeseen
                    )
                    self._is_open = False
                    await self._port.close()
        finally:
            await self._port.close()

    async def _reopen(self) -> None:
        while not self._is_open:
            await asyncio.sleep(_REOPEN_SECONDS)
            if not await self.open():
                log.info("%s is open", self._port.name)

    async def _take_call(self) -> None:
        await self._set_speed(self._settings.baud[0])
        await self._initialise_modem()
        # Only a failure of the port itself, which the hang-up would meet again, gets past here.
        with contextlib.suppress(CarrierLost, TimeoutError):
            first_bytes = await self._await_carrier()
            is_modem = self._port.has_speed and self._port.has_carrier
            async with asyncio.timeout(_ENTER_SECONDS if is_modem else None):
                parity, typed_ahead = await self._await_enter(first_bytes)
            await self._play(parity, typed_ahead)
        await self._port.hang_up(self._settings.rest)

    async def _initialise_modem(self) -> None:
        """Send the host's string, in which `|` is Enter and `~` a pause, and ignore the answers."""
        if not self._settings.init:
            return
        for part in (self._settings.init.rstrip("|") + "|~").replace("|", "\r").split("~")[:-1]:
            await self._port.write(part.encode("ascii"))
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_MODEM_PAUSE_SECONDS):
                    while True:
                        with contextlib.suppress(CarrierLost):
                            await self._port.read()

    async def _await_carrier(self) -> bytes:
        while True:
            with contextlib.suppress(CarrierLost):
                return await self._port.read()

    async def _await_enter(self, heard: bytes) -> tuple[str, bytes]:
        """Find the caller's speed and parity. Returns the parity, and what was typed after the Enter."""
        settings, speeds = self._settings, self._settings.baud
        while settings.wait:
            burst, heard = framing.parse_burst(await self._read_burst(heard)), b""
            if burst.connect_speed and burst.connect_speed in speeds:
                await self._set_speed(burst.connect_speed)
            if burst.garbled and len(speeds) > 1:
                await self._set_speed(speeds[(speeds.index(self._baud) + 1) % len(speeds)])
            elif burst.parity:
                return burst.parity if settings.parity == "auto" else settings.parity, burst.typed_ahead
        return settings.parity, heard

    async def _read_burst(self, heard: bytes) -> bytes:
        loop = asyncio.get_running_loop()
        quiet_at = loop.time() + framing.QUIET_SECONDS
        while len(heard) < _LONGEST_BURST and not (heard and loop.time() >= quiet_at):
            if more := await self._port.read():
                heard, quiet_at = heard + more, loop.time() + framing.QUIET_SECONDS
        return heard

    async def _set_speed(self, baud: int) -> None:
        self._baud = baud
        await self._port.set_speed(baud)

    async def _play(self, parity: str, typed_ahead: bytes) -> None:
        pace = self._settings.pace
        if self._port.has_speed:
            # Output kept out of the driver's buffer can still be stopped by XOFF or ^C.
            pace = min(pace or self._baud, self._baud)
        # The original's discipline has no modem messages, but the original had a carrier line.
        watch_modem = self._settings.watch_modem or not self._port.has_carrier
        settings = replace(self._settings, parity=parity, pace=pace, watch_modem=watch_modem)
        call = Call(self._port, self._gate, settings)
        call.terminal.open(Origin(self._port.kind, self._port.name, serial=True))
        call.terminal.receive(typed_ahead)
        self.in_call = True
        try:
            await call.run()
        finally:
            self.in_call = False
