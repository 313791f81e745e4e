"""One way for a program to play, whether a server owns the game or not. It blocks, and needs no event loop.

with reach_game(path) as access:
    seat = access.sit(country=3)
    print(seat.send(Line("census #")).text)
    seat.close()
    access.call(some_job, name="value")

For steps and notes that must be stored together or not at all, write a job, and use a `LocalSeat` in it.
"""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple, Protocol

from empire_bridge.games.timed_tasks import do_chores
from empire_bridge.seats.jobs import Job, Owner, job_name, run_job
from empire_bridge.seats.wire import socket_path
from empire_bridge.store import GameInUse, LiveGame
from empire_bridge.store.database import StrPath
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line, printable_output
from empire_formats.errors import EmpireError
from empire_port.events import (
    Connect,
    EndOfFile,
    Event,
    HangUp,
    Interrupt,
    Line,
    Output,
    Prompt,
)

# A server takes its lock a moment before it listens, and a short command soon lets go of it.
_PATIENCE_SECONDS = 2.0


class Answer(NamedTuple):
    output: list[Output]
    prompt: Prompt | None  # None once the client has left

    @property
    def text(self) -> str:
        return "".join(part for part in self.output if isinstance(part, str))


class LineTooLong(EmpireError):
    def __init__(self) -> None:
        super().__init__(f"That line is longer than {LONGEST_LINE} characters, so it was not sent.")


class Seat(Protocol):
    """One client of the game. A country that is already logged on, or out of time, leaves at once."""

    answer: Answer  # the latest

    def send(self, event: Line | EndOfFile) -> Answer:
        """Answer the prompt. After LineTooLong or NotSaved, the same prompt still waits."""

    def interrupt(self) -> None:
        """Press ^C."""

    def notices(self) -> list[str]:
        """What the host has said since the last call. If the host has ended the visit, `answer` shows it."""

    def close(self) -> Answer:
        """Hang up, unless the client has left already."""


class Access(Protocol):
    remarks: list[str]  # what the host should know about the opening

    def sit(self, country: int | None = None, *, local: bool = False) -> Seat:
        """Connect at the login prompt, or as `country` without a password. A `local` seat may keep a log."""

    def call(self, job: Job, /, **arguments: Any) -> Any:
        """Run a job in the game's owner. An EmpireError that it raises is raised here."""


def checked(event: Line | EndOfFile) -> Line | EndOfFile:
    if isinstance(event, EndOfFile):
        return event
    if len(event.text) > LONGEST_LINE:
        raise LineTooLong
    return Line(plain_line(event.text))


class LocalSeat:
    """A seat at a game that this process owns."""

    def __init__(self, game: LiveGame, country: int | None = None, *, local: bool = False) -> None:
        self._game = game
        self._client = game.new_client()
        self.answer = self._step(Connect(game.new_seed(), country, local))

    def send(self, event: Line | EndOfFile) -> Answer:
        if self.answer.prompt is None:
            raise EmpireError("That country has left the game.")
        event = checked(event)
        if isinstance(event, Line) and self.answer.prompt.secret:
            event = Line(self._game.digest(event.text))
        self.answer = self._step(event)
        return self.answer

    def interrupt(self) -> None:
        if self.answer.prompt is not None:
            self._step(Interrupt())

    def notices(self) -> list[str]:
        return []

    def close(self) -> Answer:
        self.answer = self._step(HangUp()) if self.answer.prompt else Answer([], None)
        return self.answer

    def _step(self, event: Event) -> Answer:
        reply = self._game.step(self._client, event)
        if reply.error is not None:
            import logging

            logging.getLogger("empire").error("an internal error", exc_info=reply.error)
        return Answer(printable_output(reply.output), reply.prompt)


class _SeatWithChores(LocalSeat):
    def send(self, event: Line | EndOfFile) -> Answer:
        if self.answer.prompt and self.answer.prompt.at_command:
            do_chores(self._game)
        return super().send(event)


class LocalAccess:
    """With no server to keep time, whatever has fallen due is done before each thing that is asked."""

    def __init__(self, game: LiveGame) -> None:
        self.game = game
        self.remarks = game.remarks

    def sit(self, country: int | None = None, *, local: bool = False) -> Seat:
        do_chores(self.game)
        return _SeatWithChores(self.game, country, local=local)

    def call(self, job: Job, /, **arguments: Any) -> Any:
        do_chores(self.game)
        return run_job(Owner(self.game, None), job_name(job), arguments)

    def close(self) -> None:
        self.game.close()


def is_served(path: StrPath) -> bool:
    if not os.path.exists(socket_path(path)):
        return False
    from empire_bridge.seats.remote_access import answers

    return answers(path)


def own_unless_served(
    path: StrPath, *, original: StrPath | None = None, sync: bool = True
) -> LiveGame | None:
    """Open the game, or return None if a server has it. Raises GameInUse if something else has."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_served(path):
        try:
            return LiveGame.open(path, original=original, sync=sync)
        except GameInUse:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    return None


@contextmanager
def reach_game(path: StrPath, *, original: StrPath | None = None, sync: bool = True) -> Iterator[Access]:
    """Join the game's server, or else own the game for the block. Seats left open are hung up at its end."""
    if game := own_unless_served(path, original=original, sync=sync):
        with closing(LocalAccess(game)) as local:
            yield local
    else:
        from empire_bridge.seats.remote_access import RemoteAccess

        with closing(RemoteAccess(path)) as remote:
            if original:
                remote.remarks.append("A server is running this game, so the wording is the server's.")
            yield remote
