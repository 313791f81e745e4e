"""The one network client that every server is measured with."""

import re
import socket
import time
from collections.abc import Callable

from empire_formats.errors import EmpireError

Address = tuple[str, int]

_PATIENCE_SECONDS = 60
_LONGEST_PROMPT = 64
_QUICK_ACK = getattr(socket, "TCP_QUICKACK", None)  # Linux alone has it

CAN_ACKNOWLEDGE_AT_ONCE = _QUICK_ACK is not None


class LineClient:
    """Sends a line, and reads up to the next prompt. An ordinary one sets no option on its socket."""

    def __init__(self, address: Address, prompt: bytes) -> None:
        self.acknowledges_at_once = False
        self.prompt = re.compile(prompt)
        self._name = "{}:{}".format(*address)
        try:
            self._socket = socket.create_connection(address, _PATIENCE_SECONDS)
        except OSError as error:
            raise EmpireError(f"cannot reach {self._name}: {error.strerror or error}") from error

    def close(self) -> None:
        self._socket.close()

    def send(self, line: str) -> None:
        self._socket.sendall(line.encode() + b"\r\n")

    def read(self) -> bytes:
        reply = bytearray()
        while not self.prompt.search(reply, max(0, len(reply) - _LONGEST_PROMPT)):
            if self.acknowledges_at_once and _QUICK_ACK is not None:
                self._socket.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, 1)
            if not (data := self._socket.recv(1 << 16)):
                raise EmpireError(f"{self._name} hung up after {bytes(reply[-200:])!r}")
            reply += data
        return bytes(reply)

    def ask(self, line: str) -> bytes:
        self.send(line)
        return self.read()

    def time(self, line: str, least: int = 0) -> float:
        """The seconds to the end of the reply. One of under `least` bytes is a refusal, not the work."""
        began = time.perf_counter()
        reply = self.ask(line)
        seconds = time.perf_counter() - began
        if len(reply) < least:
            raise EmpireError(f"{self._name} answered {line!r} with only {reply[-200:]!r}")
        return seconds

    def timer(self, line: str, least: int = 0) -> Callable[[], float]:
        return lambda: self.time(line, least)
