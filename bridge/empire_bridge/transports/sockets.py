"""Terminals that come over TCP: raw, telnet and rlogin. asyncio sets TCP_NODELAY on each connection."""

import asyncio
import re
import socket
import struct
from contextlib import suppress
from dataclasses import replace
from typing import Protocol, cast

from empire_bridge.server.limits import USUAL_CONNECTIONS_PER_ADDRESS
from empire_bridge.server.visitors import Gate, Origin
from empire_bridge.transports import framing, telnet
from empire_bridge.transports.settings import LineSettings
from empire_bridge.transports.terminal import Terminal

_LARGEST_READ = 2048  # small, so that a flood from one client is taken in turns with everyone else
_HANDSHAKE_SECONDS = 10
_LONGEST_HANDSHAKE = 1024


class Connection(Protocol):
    address: str

    @property
    def is_waiting(self) -> bool:
        """Whether it has no visit."""

    def abort(self) -> None: ...


class Callers:
    """The open connections of one listener, including those that have not yet begun a visit."""

    def __init__(self, gate: Gate, settings: LineSettings) -> None:
        self.gate = gate
        self.settings = settings
        self.connections: set[Connection] = set()
        self.buffer = memoryview(bytearray(_LARGEST_READ))

    def are_too_many(self, address: str) -> bool:
        """The hub counts only visits, so the limits are applied here to those still shaking hands."""
        limits = self.gate.limits
        waiting = sum(caller.address == address and caller.is_waiting for caller in self.connections)
        most = limits.connections_per_address or USUAL_CONNECTIONS_PER_ADDRESS
        return waiting > most or len(self.connections) > limits.connections


class RawConnection(asyncio.BufferedProtocol):
    """Every byte is data, as on an emulator's serial port."""

    kind = "raw"
    largest_write = 64 * 1024

    def __init__(self, callers: Callers) -> None:
        self.address = ""
        self._callers = callers
        self._terminal: Terminal | None = None
        self._handshake = b""
        self._timer: asyncio.TimerHandle | None = None

    @property
    def is_waiting(self) -> bool:
        return self._terminal is None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.address = (transport.get_extra_info("peername") or [""])[0]
        # Telnet's Synch sends one byte as urgent, which would otherwise be taken out of the stream.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_OOBINLINE, 1)
        self._callers.connections.add(self)
        self._begin()
        if self.is_waiting and self._callers.are_too_many(self.address):
            self.abort()

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._callers.buffer

    def buffer_updated(self, nbytes: int) -> None:
        data = bytes(self._callers.buffer[:nbytes])
        if self._terminal:
            self._receive(self._terminal, data)
        else:
            self._handshake += data
            self._shake_hands()

    def eof_received(self) -> bool:
        if self._terminal:
            self._terminal.end_input()
        return self._terminal is not None

    def connection_lost(self, exc: Exception | None) -> None:
        self._callers.connections.discard(self)
        if self._timer:
            self._timer.cancel()
        if self._terminal:
            self._terminal.hang_up()
            self._terminal = None

    def pause_writing(self) -> None:
        if self._terminal:
            self._terminal.set_wire_full(True)

    def resume_writing(self) -> None:
        if self._terminal:
            self._terminal.set_wire_full(False)

    def write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    def close(self) -> None:
        self._transport.close()

    def abort(self) -> None:
        self._transport.abort()

    def set_reading(self, reading: bool) -> None:
        if reading:
            self._transport.resume_reading()
        else:
            self._transport.pause_reading()

    def _begin(self) -> None:
        if self._callers.settings.wait:
            self._allow(self._callers.gate.limits.idle_seconds)
        else:
            self._open(self._callers.settings)

    def _shake_hands(self) -> None:
        # A modem's message begins like an Enter, so what has come is judged once the line is quiet.
        self._handshake = self._handshake[-_LONGEST_HANDSHAKE:]
        if len(self._handshake) == _LONGEST_HANDSHAKE:
            self._look_for_enter()
        else:
            asyncio.get_running_loop().call_later(framing.QUIET_SECONDS, self._if_quiet, self._handshake)

    def _if_quiet(self, heard: bytes) -> None:
        if heard == self._handshake and not self._terminal and not self._transport.is_closing():
            self._look_for_enter()

    def _look_for_enter(self) -> None:
        burst, self._handshake = framing.parse_burst(self._handshake), b""
        settings = self._callers.settings
        if burst.parity:
            parity = burst.parity if settings.parity == "auto" else settings.parity
            self._open(replace(settings, parity=parity)).receive(burst.typed_ahead)

    def _allow(self, seconds: float) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, self.abort)

    def _open(self, settings: LineSettings, user: str = "") -> Terminal:
        if self._timer:
            self._timer.cancel()
        terminal = self._terminal = Terminal(self, self._callers.gate, settings)
        self._greet(terminal)
        terminal.open(
            Origin(self.kind, self.address, user=user if self.address in settings.trust else ""), user
        )
        return terminal

    def _greet(self, terminal: Terminal) -> None:
        """Send what the protocol puts before the banner."""

    def _receive(self, terminal: Terminal, data: bytes) -> None:
        terminal.receive(data)


class TelnetConnection(RawConnection):
    kind = "telnet"

    def write(self, data: bytes) -> None:
        super().write(telnet.escape(data))

    def _greet(self, terminal: Terminal) -> None:
        settings = self._callers.settings
        self._telnet = telnet.Telnet(terminal, self._send_commands)
        self._telnet.offer(echo=settings.echo, ask_about_terminal=settings.discipline != "original")

    def _send_commands(self, commands: bytes) -> None:
        # Answers to a client that asks and never reads must not pile up.
        if commands and self._transport.get_write_buffer_size() < 4 * self.largest_write:
            super().write(commands)

    def _receive(self, terminal: Terminal, data: bytes) -> None:
        self._telnet.receive(data)


class RloginConnection(RawConnection):
    """RFC 1282. The handshake is never logged, since some BBSes put a password in it."""

    kind = "rlogin"
    _HANDSHAKE = re.compile(rb"\0[^\0]*\0(?P<user>[^\0]*)\0(?P<type>[^\0/]*)[^\0]*\0")
    _ASK_FOR_WINDOW = b"\x80"
    _WINDOW = re.compile(rb"\xff\xffss(.{8})|(\xff(?:\xff(?:s(?:s.{0,7})?)?)?)\Z", re.DOTALL)
    _unfinished = b""

    def _begin(self) -> None:
        self._allow(_HANDSHAKE_SECONDS)

    def _shake_hands(self) -> None:
        if match := self._HANDSHAKE.match(self._handshake):
            terminal = self._open(self._callers.settings, match["user"].decode("latin-1"))
            terminal.set_type(match["type"].decode("latin-1"))
            self._receive(terminal, self._handshake[match.end() :])
            self._handshake = b""
        elif self._handshake[0] != 0 or len(self._handshake) > _LONGEST_HANDSHAKE:
            self.write(b"\1This port expects an rlogin client.\r\n")
            self.close()

    def _greet(self, terminal: Terminal) -> None:
        self.write(b"\0")
        if self._callers.settings.discipline != "original":
            with suppress(OSError), self._transport.get_extra_info("socket").dup() as connection:
                connection.send(self._ASK_FOR_WINDOW, socket.MSG_OOB)

    def _receive(self, terminal: Terminal, data: bytes) -> None:
        def take_out(report: re.Match[bytes]) -> bytes:
            if report[1]:
                rows, columns = struct.unpack(">HH4x", report[1])
                terminal.resize(columns, rows)
            self._unfinished = report[2] or b""
            return b""

        if self._callers.settings.discipline != "original":
            data, self._unfinished = self._unfinished + data, b""
            data = self._WINDOW.sub(take_out, data)
        terminal.receive(data)
