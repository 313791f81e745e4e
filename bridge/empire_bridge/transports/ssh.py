"""Terminals that come by SSH. Anyone is let through to the game's own login, and to nothing else."""

import asyncio
from pathlib import Path
from typing import Any

import asyncssh

from empire_bridge.server.visitors import Origin
from empire_bridge.transports.sockets import Callers
from empire_bridge.transports.terminal import Terminal
from empire_formats.destination import drafted
from empire_formats.errors import EmpireError, reporting_os_errors

_KEY_TYPES = ("ssh-ed25519", "ssh-rsa")  # RSA is for clients on old machines
_WINDOW = 4096  # small, so that a flood from one client is taken in turns with everyone else
_PARTING_SECONDS = 2


def host_keys(path: Path) -> list[asyncssh.SSHKey]:
    """Read the host's keys, making them if there is no such file."""
    if not path.exists():
        with drafted(path) as draft:
            draft.touch(0o600)
            made = map(asyncssh.generate_private_key, _KEY_TYPES)
            draft.write_bytes(b"".join(key.export_private_key() for key in made))
    try:
        with reporting_os_errors("read", path):
            keys = list(asyncssh.read_private_key_list(path))
    except ValueError:
        keys = []
    if not keys:
        raise EmpireError(
            f"{path}: expected an SSH private key with no passphrase. Move it away to get a new one."
        )
    return keys


def server_options(callers: Callers, keys: list[asyncssh.SSHKey]) -> dict[str, Any]:
    """For `asyncssh.listen`. It refuses commands, subsystems and forwarded ports unless told otherwise."""
    return {
        "server_factory": lambda: _SshConnection(callers),
        "server_host_keys": keys,
        "encoding": None,
        "line_editor": False,
        "agent_forwarding": False,
        "gss_host": None,
        "compression_algs": None,
        "window": _WINDOW,
    }


class _SshConnection(asyncssh.SSHServer):
    """One connection, which may carry one visit."""

    def __init__(self, callers: Callers) -> None:
        self.address = ""
        self._callers = callers
        self._session: _SshSession | None = None

    @property
    def is_waiting(self) -> bool:
        return not (self._session and self._session.is_open)

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self.address = (conn.get_extra_info("peername") or [""])[0]
        self._callers.connections.add(self)
        self._timer = asyncio.get_running_loop().call_later(
            self._callers.gate.limits.login_seconds, self._abort_if_waiting
        )
        if self._callers.are_too_many(self.address):
            self.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._callers.connections.discard(self)
        self._timer.cancel()

    def begin_auth(self, username: str) -> bool:
        return False

    def session_requested(self) -> "_SshSession | bool":
        if self._session:
            return False
        self._session = _SshSession(self._connection, self._callers, Origin("ssh", self.address))
        return self._session

    def abort(self) -> None:
        self._connection.abort()

    def _abort_if_waiting(self) -> None:
        if self.is_waiting:
            self.abort()


class _SshSession(asyncssh.SSHServerSession[bytes]):
    """The session channel, as the `Wire` of a terminal."""

    largest_write = 64 * 1024

    def __init__(self, connection: asyncssh.SSHServerConnection, callers: Callers, origin: Origin) -> None:
        self.is_open = self._is_paused = False
        self._connection = connection
        self._origin = origin
        self._terminal = Terminal(self, callers.gate, callers.settings)
        self._terminal.set_echo(False)  # until a pty is asked for, the client's own terminal echoes

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def pty_requested(self, term_type: str, term_size: tuple[int, int, int, int], term_modes: object) -> bool:
        self._terminal.set_echo(True)
        self._terminal.set_type(term_type)
        self._terminal.resize(*term_size[:2])
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._terminal.resize(width, height)

    def shell_requested(self) -> bool:
        return not self.is_open

    def session_started(self) -> None:
        self.is_open = True
        self._terminal.open(self._origin, self._connection.get_extra_info("username"))

    def data_received(self, data: bytes, datatype: object) -> None:
        self._terminal.receive(data)

    def break_received(self, msec: int) -> bool:
        self._terminal.receive(b"\x03")
        return True

    def eof_received(self) -> bool:
        self._terminal.end_input()
        return True

    def pause_writing(self) -> None:
        self._terminal.set_wire_full(True)

    def resume_writing(self) -> None:
        self._terminal.set_wire_full(False)

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_open = False
        self._terminal.hang_up()
        # A client that is left to close the connection itself reports no error.
        asyncio.get_running_loop().call_later(_PARTING_SECONDS, self.abort)

    def write(self, data: bytes) -> None:
        if not self._channel.is_closing():
            self._channel.write(data)

    def close(self) -> None:
        self._channel.exit(0)

    def abort(self) -> None:
        self._connection.abort()

    def set_reading(self, reading: bool) -> None:
        if not reading:
            self._channel.pause_reading()
        elif self._is_paused:
            # Resuming delivers the waiting keys at once, and the terminal is in the middle of a read.
            asyncio.get_running_loop().call_soon(self._channel.resume_reading)
        self._is_paused = not reading
