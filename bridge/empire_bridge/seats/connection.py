"""The client's end of the control socket. Its calls block."""

import json
import select
import socket
from contextlib import suppress
from typing import Any

from empire_bridge.seats import wire
from empire_bridge.store import NotSaved
from empire_bridge.store.database import StrPath
from empire_bridge.system import control_channel
from empire_formats.errors import EmpireError


class ServerGone(EmpireError):
    FOR_PLAYERS = "The game's server has stopped. Every command that it answered is saved."

    def __init__(self, path: StrPath) -> None:
        super().__init__(f"The server of {path} has stopped. Every command that it answered is saved.")


def is_listening(path: StrPath) -> bool:
    """A server that was killed leaves its socket behind."""
    try:
        _connect(path).close()
    except ServerGone:
        return False
    return True


def _connect(path: StrPath) -> socket.socket:
    try:
        return control_channel.connect(path)
    except PermissionError as error:
        raise EmpireError(f"{path}: only the user who runs its server may join it this way.") from error
    except OSError as error:
        raise ServerGone(path) from error


class OwnerConnection:
    def __init__(self, path: StrPath, **request: Any) -> None:
        self._path = path
        self._socket = _connect(path)
        self._received = bytearray()
        self.write(version=wire.VERSION, **request)

    def write(self, **message: Any) -> None:
        with suppress(OSError):  # the server's last words may still be there to read
            self._socket.sendall(wire.encode(**message))

    def has_news(self) -> bool:
        return bool(self._received or select.select([self._socket], [], [], 0)[0])

    def read(self) -> dict[str, Any]:
        searched = 0
        while (end := self._received.find(b"\n", searched)) < 0:
            searched = len(self._received)
            with suppress(OSError):
                self._received += self._socket.recv(1 << 16)
            if len(self._received) == searched:
                raise ServerGone(self._path)
        message: dict[str, Any] = json.loads(self._received[:end])
        del self._received[: end + 1]
        if "error" in message:
            raise (NotSaved if message.get("refused") else EmpireError)(message["error"])
        return message

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # which ends another thread's read
        self._socket.close()
