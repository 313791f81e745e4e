"""Seats and jobs at a game that a server owns, through its control socket."""

from contextlib import closing, suppress
from typing import Any

from empire_bridge.seats import wire
from empire_bridge.seats.connection import OwnerConnection
from empire_bridge.seats.jobs import Job, job_name
from empire_bridge.seats.seat import Answer, Seat, SeatInput
from empire_bridge.store import NotSaved
from empire_bridge.store.database import StrPath
from empire_formats.errors import EmpireError
from empire_port.events import HangUp, Interrupt, event_to_json


class RemoteSeat(Seat):
    def __init__(self, path: StrPath, country: int | None, local: bool) -> None:
        self._connection = OwnerConnection(path, visit={"country": country, "local": local})
        self._notices: list[str] = []
        self.answer = Answer([], None)
        self._await_answer()

    def take(self, event: SeatInput) -> Answer:
        self._connection.write(event=event_to_json(self._check(event)), window=self.window)
        before, answer = self.answer, self._await_answer()
        if isinstance(event, Interrupt) and answer.prompt and not answer.output:
            self.answer = before
        return answer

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
        answer = wire.decode_answer(message)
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
        with closing(OwnerConnection(self._path, job=job_name(job), arguments=arguments)) as connection:
            return connection.read()["result"]

    def close(self) -> None:
        for seat in self._seats:
            with suppress(EmpireError):
                seat.close()
