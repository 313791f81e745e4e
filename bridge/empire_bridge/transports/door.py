"""Plays one caller that a BBS hands over on a socket, a serial port, or standard input and output."""

import asyncio
import contextlib
import functools
from collections.abc import Callable
from dataclasses import replace

from empire_bridge.seats.access import GameFile
from empire_bridge.server.remote_hub import reach_hub
from empire_bridge.server.visitors import Origin
from empire_bridge.system.inherited import STANDARD_STREAMS, Inherited, InheritedSocket, inherited
from empire_bridge.system.signals import on_stop
from empire_bridge.system.threads import in_daemon_thread
from empire_bridge.transports import telnet
from empire_bridge.transports.drop_file import DropFile
from empire_bridge.transports.links import Call
from empire_bridge.transports.settings import LineSettings


class _InheritedLink:
    largest_write = 1024

    def __init__(self, connection: Inherited, escape: Callable[[bytes], bytes]) -> None:
        self._connection = connection
        self._escape = escape

    async def read(self) -> bytes:
        with contextlib.suppress(BlockingIOError):
            if not (data := await in_daemon_thread(self._connection.read)):
                raise EOFError
            return data
        return b""

    async def write(self, data: bytes) -> None:
        data = self._escape(data)
        while data:
            with contextlib.suppress(BlockingIOError):
                data = data[await in_daemon_thread(functools.partial(self._connection.write, data)) :]


def run_door(game: GameFile, drop_file: DropFile, settings: LineSettings) -> None:
    connection = inherited(drop_file.handle, is_serial=drop_file.is_serial)
    is_telnet = isinstance(connection, InheritedSocket)
    settings = replace(
        settings,
        columns=settings.columns or drop_file.columns,
        rows=settings.rows or drop_file.rows,
        ansi=drop_file.ansi if settings.ansi is None else settings.ansi,
        watch_modem=not is_telnet and connection is not STANDARD_STREAMS,
    )

    async def play() -> None:
        async with reach_hub(game) as gate:
            call = Call(_InheritedLink(connection, telnet.escape if is_telnet else bytes), gate, settings)
            if is_telnet:
                # The BBS has negotiated already, and what it agreed with the caller is left alone.
                call.receive = telnet.Telnet(call.terminal, send=lambda _: None).receive
            on_stop(call.abort)
            if drop_file.minutes_left:
                asyncio.get_running_loop().call_later(
                    drop_file.minutes_left * 60, call.terminal.dismiss, "Your time on the BBS is up."
                )
            with connection.borrowed():
                call.terminal.open(
                    Origin("door", user=drop_file.user if settings.trust else ""), drop_file.user
                )
                await call.run()

    asyncio.run(play())
