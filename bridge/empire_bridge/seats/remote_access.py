"""Seats and jobs at a game that a server owns, through its control socket."""

import json
import select
import socket
from contextlib import closing, suppress
from typing import Any

from empire_bridge.seats import wire
from empire_bridge.seats.access import Answer, Seat, checked
from empire_bridge.seats.jobs import Job, job_name
from empire_bridge.store import NotSaved
from empire_bridge.store.database import StrPath
from empire_formats.errors import EmpireError
from empire_port.events import EndOfFile, HangUp, Interrupt, Line, event_to_json


class ServerGone(EmpireError):
    def __init__(self, path: StrPath) -> None:
        super().__init__(f"The server of {path} has stopped. Every command that it answered is saved.")


def connect(path: StrPath) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    try:
        with wire.socket_address(path) as address:
            connection.connect(address)
    except OSError as error:
        connection.close()
        if isinstance(error, PermissionError):
            raise EmpireError(f"{path}: only the user who runs its server may join it this way.") from error
        raise ServerGone(path) from error
    return connection


def answers(path: StrPath) -> bool:
    """Whether a server listens. One that was killed leaves its socket behind."""
    try:
        connect(path).close()
    except ServerGone:
        return False
    return True


class _Connection:
    def __init__(self, path: StrPath, **request: Any) -> None:
        self._path = path
        self._socket = connect(path)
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
        self._socket.close()


class RemoteSeat:
    def __init__(self, path: StrPath, country: int | None, local: bool) -> None:
        self._connection = _Connection(path, visit={"country": country, "local": local})
        self._notices: list[str] = []
        self.answer = Answer([], None)
        self._await_answer()

    def send(self, event: Line | EndOfFile) -> Answer:
        if self.answer.prompt is None:
            raise EmpireError("That country has left the game.")
        self._connection.write(event=event_to_json(checked(event)))
        return self._await_answer()

    def interrupt(self) -> None:
        self._connection.write(event=event_to_json(Interrupt()))

    def notices(self) -> list[str]:
        while self.answer.prompt is not None and self._connection.has_news():
            self._take_message()
        notices, self._notices = self._notices, []
        return notices

    def close(self) -> Answer:
        if self.answer.prompt is None:
            return Answer([], None)
        self._connection.write(event=event_to_json(HangUp()))
        while self._await_answer().prompt is not None:
            pass
        return self.answer

    def _await_answer(self) -> Answer:
        while not self._take_message():
            pass
        return self.answer

    def _take_message(self) -> bool:
        """Read one message, and say whether it was an answer."""
        try:
            message = self._connection.read()
        except EmpireError:
            self.answer = Answer([], None)
            self._connection.close()
            raise
        if "notice" in message:
            self._notices.append(message["notice"])
            return False
        answer = Answer(*wire.decode_reply(message))
        if answer.prompt is None:
            self.answer = answer
            self._connection.close()
        if message["refused"]:
            raise NotSaved(NotSaved.FOR_PLAYERS)
        self.answer = answer
        return True


class RemoteAccess:
    def __init__(self, path: StrPath) -> None:
        self.remarks: list[str] = []
        self._path = path
        self._seats: list[RemoteSeat] = []

    def sit(self, country: int | None = None, *, local: bool = False) -> Seat:
        self._seats = [seat for seat in self._seats if seat.answer.prompt]
        self._seats.append(RemoteSeat(self._path, country, local))
        return self._seats[-1]

    def call(self, job: Job, /, **arguments: Any) -> Any:
        with closing(_Connection(self._path, job=job_name(job), arguments=arguments)) as connection:
            return connection.read()["result"]

    def close(self) -> None:
        for seat in self._seats:
            with suppress(EmpireError):
                seat.close()
