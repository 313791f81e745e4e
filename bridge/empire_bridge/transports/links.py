"""Runs a `Terminal` over anything with async `read` and `write`: a serial port, a pipe or a WebSocket."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Protocol

from empire_bridge.server.visitors import Gate
from empire_bridge.transports.settings import LineSettings
from empire_bridge.transports.terminal import Terminal


class Link(Protocol):
    """Either method raises OSError when the caller has gone."""

    largest_write: int

    async def read(self) -> bytes:
        """The next bytes, perhaps none. Raises EOFError if no more will come but output may still go."""

    async def write(self, data: bytes) -> None: ...


class Call:
    """One visit over a link. Open its `terminal`, then await `run`."""

    def __init__(self, link: Link, gate: Gate, settings: LineSettings) -> None:
        self.largest_write = link.largest_write
        self.terminal = Terminal(self, gate, settings)
        self.receive: Callable[[bytes], None] = self.terminal.receive  # a protocol may come between
        self._link = link
        self._outgoing: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._reading = asyncio.Event()
        self._reading.set()
        self._over = asyncio.Event()

    async def run(self) -> None:
        """Carry bytes both ways until the visit ends or the caller goes."""
        tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]
        for task in tasks:
            task.add_done_callback(lambda _: self._over.set())
        try:
            await self._over.wait()
        finally:
            self.terminal.hang_up()
            for task in tasks:
                task.cancel()
            results = await asyncio.gather(*tasks, return_exceptions=True)
        for result in results:
            if isinstance(result, Exception) and not isinstance(result, OSError):
                raise result

    def write(self, data: bytes) -> None:
        self._outgoing.put_nowait(data)
        self.terminal.set_wire_full(True)

    def close(self) -> None:
        self._outgoing.put_nowait(None)

    def abort(self) -> None:
        self._over.set()

    def set_reading(self, reading: bool) -> None:
        if reading:
            self._reading.set()
        else:
            self._reading.clear()

    async def _read(self) -> None:
        with contextlib.suppress(EOFError):
            while await self._reading.wait():
                self.receive(await self._link.read())
                await asyncio.sleep(0)  # a link with data always ready would otherwise keep the loop
        self.terminal.end_input()
        await self._over.wait()

    async def _write(self) -> None:
        while (data := await self._outgoing.get()) is not None:
            await self._link.write(data)
            self.terminal.set_wire_full(False)
