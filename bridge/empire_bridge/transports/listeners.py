"""Starts and stops the listeners that `empire serve` is asked for."""

import argparse
import asyncio
import contextlib
import os
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path
from typing import Any

from empire_bridge.server.hub import Hub
from empire_bridge.transports.serial_line import DialInLine, Port
from empire_bridge.transports.settings import LineSettings, read_address, read_listener
from empire_bridge.transports.sockets import Callers, RawConnection, RloginConnection, TelnetConnection
from empire_formats.errors import EmpireError

_Listener = contextlib.AbstractAsyncContextManager[str]  # yields where it listens
WebListener = Callable[[Hub, str, LineSettings], _Listener]

_FLAGS = {
    "telnet": ("[HOST:]PORT", "for telnet clients, SyncTERM and WiFi modems"),
    "raw": ("[HOST:]PORT", "plain TCP, for an emulator's serial port or tcpser"),
    "rlogin": ("[HOST:]PORT", "for a BBS that calls out by rlogin"),
    "ssh": ("[HOST:]PORT", "for SSH clients, which reach the game's own login and nothing else"),
    "web": ("[HOST:]PORT", "a terminal and live map for browsers"),
    "serial": ("URL", "a serial device, rfc2217://HOST:PORT or socket://HOST:PORT"),
    "pty": ("LINK", "make a pseudo-terminal, for minicom, screen or an emulator"),
}
LISTENER_KINDS = tuple(_FLAGS)
_USUAL = [("telnet", "2323"), ("web", "8023")]
_CONNECTIONS = {"telnet": TelnetConnection, "raw": RawConnection, "rlogin": RloginConnection}
_BACKLOG = 1024
_DRAIN_SECONDS = 2


def add_listener_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "listeners",
        "Each may repeat, and may end with settings, as in --raw 2400,encoding=cp437,pace=2400 "
        "(see docs/terminals.md). HOST is 127.0.0.1 unless given. With none: --telnet 2323 --web 8023.",
    )
    for kind, (place, purpose) in _FLAGS.items():
        group.add_argument(f"--{kind}", action="append", default=[], metavar=place, help=purpose)


@contextlib.asynccontextmanager
async def listening(
    hub: Hub, args: argparse.Namespace, web: WebListener | None = None
) -> AsyncIterator[list[str]]:
    """Listen for the length of the block, and yield a line that describes each listener."""
    asked = [(kind, text) for kind in _FLAGS for text in getattr(args, kind)] or _USUAL
    listeners = [(kind, _listener(hub, kind, text, web)) for kind, text in asked]
    async with contextlib.AsyncExitStack() as stack:
        yield [f"{kind} {await stack.enter_async_context(listener)}" for kind, listener in listeners]


def _listener(hub: Hub, kind: str, text: str, web: WebListener | None) -> _Listener:
    place, settings = read_listener(kind, text)
    if web and kind == "web":
        return web(hub, place, settings)
    if kind == "ssh":
        return _ssh_listener(hub, place, settings)
    if kind == "serial":
        from empire_bridge.transports.serial_port import SerialPort

        return _line_listener(hub, SerialPort(place, settings), settings)
    if kind == "pty":
        if os.name != "posix":
            raise EmpireError("--pty needs a system with pseudo-terminals; use --raw instead")
        from empire_bridge.transports.pseudo_terminal import PseudoTerminal

        return _line_listener(hub, PseudoTerminal(place), settings)
    return _socket_listener(hub, kind, place, settings)


@contextlib.asynccontextmanager
async def _socket_listener(hub: Hub, kind: str, place: str, settings: LineSettings) -> AsyncIterator[str]:
    callers = Callers(hub, settings)
    server, address = await bind(kind, place, lambda: _CONNECTIONS[kind](callers))
    try:
        yield address
    finally:
        server.close()
        await _see_off(callers)


@contextlib.asynccontextmanager
async def _ssh_listener(hub: Hub, place: str, settings: LineSettings) -> AsyncIterator[str]:
    import asyncssh

    from empire_bridge.transports import ssh

    callers = Callers(hub, settings)
    host, port = read_address("ssh", place)
    keys = ssh.host_keys(Path(settings.key or f"{hub.game.path}-ssh-key").expanduser())
    with _explaining_failure("ssh", host, port):
        server = await asyncssh.listen(host, port, backlog=_BACKLOG, **ssh.server_options(callers, keys))
    try:
        yield f"{_address_text(server.get_addresses()[0])} (host key {keys[0].get_fingerprint()})"
    finally:
        server.close()
        await _see_off(callers)


async def _see_off(callers: Callers) -> None:
    await let_drain(lambda: bool(callers.connections))
    for connection in list(callers.connections):
        connection.abort()
    await asyncio.sleep(0)  # for the aborted connections to hang up


@contextlib.asynccontextmanager
async def _line_listener(hub: Hub, port: Port, settings: LineSettings) -> AsyncIterator[str]:
    line = DialInLine(port, hub, settings)
    trouble = await line.open()
    serving = asyncio.create_task(line.serve())
    try:
        await asyncio.sleep(0)  # once it has begun, cancelling it closes the port
        yield f"{port.name} (not open yet, and will be tried again: {trouble})" if trouble else port.name
    finally:
        await let_drain(lambda: line.in_call)
        serving.cancel()
        await asyncio.wait([serving])


async def bind(
    kind: str, place: str, connect: Callable[[], asyncio.BaseProtocol]
) -> tuple[asyncio.Server, str]:
    host, port = read_address(kind, place)
    with _explaining_failure(kind, host, port):
        server = await asyncio.get_running_loop().create_server(connect, host, port, backlog=_BACKLOG)
    return server, _address_text(server.sockets[0].getsockname())


@contextlib.contextmanager
def _explaining_failure(kind: str, host: str, port: int) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        reason = "no such host"
        if isinstance(error, OSError) and not isinstance(error, socket.gaierror):
            reason = str(error.strerror or error).rpartition("): ")[2]  # asyncio puts the address first
        raise EmpireError(f"cannot listen for {kind} on {host} port {port}: {reason}") from None


def _address_text(address: tuple[Any, ...]) -> str:
    host, port = address[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


async def let_drain(is_busy: Callable[[], bool]) -> None:
    deadline = asyncio.get_running_loop().time() + _DRAIN_SECONDS
    while is_busy() and asyncio.get_running_loop().time() < deadline:
        await asyncio.sleep(0.01)
