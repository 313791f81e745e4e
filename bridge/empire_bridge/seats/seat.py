"""A seat is one client's place at a game. Every way of playing sends its lines through one."""

from functools import partial
from typing import NamedTuple, Protocol

from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line, printable_output, prompt_words
from empire_formats.errors import EmpireError
from empire_port.events import Connect, EndOfFile, Event, HangUp, Interrupt, Line, Output, Prompt


class Answer(NamedTuple):
    """What the game said. It is safe to show on any terminal."""

    output: list[Output]
    prompt: Prompt | None  # None once the client has left
    login_failures: int = 0

    @property
    def text(self) -> str:
        return "".join(part for part in self.output if isinstance(part, str))

    @property
    def before_prompt(self) -> str:
        return self.text.removesuffix(prompt_words(self.output)) if self.prompt else self.text

    @property
    def at_command(self) -> bool:
        return self.prompt is not None and self.prompt.at_command


class StoredPassword(Line):
    """The answer to a secret prompt, already in the form in which the game keeps it."""


class LineTooLong(EmpireError):
    def __init__(self) -> None:
        super().__init__(f"That line is longer than {LONGEST_LINE} characters, so it was not sent.")


class Seat(Protocol):
    """In this process or in the server's. A country that is logged on, or out of time, leaves at once."""

    answer: Answer  # the latest

    def send(self, event: Line | EndOfFile) -> Answer:
        """Answer the prompt. After LineTooLong or NotSaved, the same prompt still waits."""

    def interrupt(self) -> None:
        """Press ^C."""

    def notices(self) -> list[str]:
        """What the host has said since the last call. If the host has ended the visit, `answer` shows it."""
        return []

    def close(self) -> Answer:
        """Hang up, unless the client has left already."""

    def _check(self, event: Line | EndOfFile) -> Line | EndOfFile:
        if self.answer.prompt is None:
            raise EmpireError("That country has left the game.")
        if type(event) is Line and len(event.text) > LONGEST_LINE:
            raise LineTooLong
        return Line(plain_line(event.text)) if type(event) is Line else event


class LocalSeat(Seat):
    """A seat at a game that this process owns. If a transaction is undone, the seat goes back with it."""

    def __init__(
        self, game: LiveGame, country: int | None = None, *, local: bool = False, client: int = 0
    ) -> None:
        """Connect at the login prompt, or as `country` with no password. `local` may use the host's files."""
        self.game = game
        self.client = client or game.new_client()
        self.country: int | None = None  # once logged in
        self.answer = Answer([], None)
        self._step(Connect(game.new_seed(), country, local))

    def send(self, event: Line | EndOfFile) -> Answer:
        event = self._check(event)
        if isinstance(event, StoredPassword):
            event = Line(event.text)
        elif isinstance(event, Line) and self.answer.prompt and self.answer.prompt.secret:
            event = Line(self.game.digest(event.text))
        return self._step(event)

    def interrupt(self) -> None:
        if (answer := self.answer).prompt:
            self._step(Interrupt())
            self.answer = answer

    def close(self) -> Answer:
        return self._step(HangUp()) if self.answer.prompt else Answer([], None)

    def _step(self, event: Event) -> Answer:
        with self.game.transaction():
            reply = self.game.step(self.client, event)
            self.game.if_undone(partial(self._go_back, self.answer, self.country))
            self.answer = Answer(printable_output(reply.output), reply.prompt, reply.login_failures)
            self.country = reply.country
        if reply.error is not None:
            import logging  # slow to import, and not needed before the first prompt

            logging.getLogger("empire").error(
                "client %d met an internal error", self.client, exc_info=reply.error
            )
        return self.answer

    def _go_back(self, answer: Answer, country: int | None) -> None:
        self.answer, self.country = answer, country
