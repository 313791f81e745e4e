"""A seat is one client's place at a game. Every way of playing sends its lines through one."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Protocol, Self

from empire_bridge.seats.atlas import file_sightings
from empire_bridge.seats.bans import why_barred
from empire_bridge.seats.pacing import Paced, finish
from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line, printable_output, prompt_words
from empire_formats.errors import EmpireError
from empire_port.events import (
    Connect,
    Continue,
    EndOfFile,
    Event,
    HangUp,
    Interrupt,
    Line,
    Output,
    Prompt,
    ShowMessages,
)
from empire_port.sightings import Sighting

BUSY = Prompt(busy=True)

SeatInput = Line | EndOfFile | Interrupt | Continue


class Window(NamedTuple):
    """A terminal's size, where 0 is unknown."""

    columns: int = 0
    rows: int = 0


class Art(str):
    """Plain text, with a version in ANSI codes for terminals that take them. No player's text goes there."""

    ansi: str

    def __new__(cls, plain: str, ansi: str) -> Self:
        art = super().__new__(cls, plain)
        art.ansi = ansi
        return art


class Answer(NamedTuple):
    """What the game said. It is safe to show on any terminal."""

    output: list[Output]
    prompt: Prompt | None  # None once the client has left
    sightings: Sequence[Sighting] = ()  # at their true places, so never for a player's eyes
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

    @property
    def is_busy(self) -> bool:
        return self.prompt is not None and self.prompt.busy


class StoredPassword(Line):
    """The answer to a secret prompt, already in the form in which the game keeps it."""


class LineTooLong(EmpireError):
    def __init__(self) -> None:
        super().__init__(f"That line is longer than {LONGEST_LINE} characters, so it was not sent.")


class Seat(Protocol):
    """In this process or in the server's. A country that is logged on, or out of time, leaves at once."""

    answer: Answer  # the latest
    window: Window = Window()

    def take(self, event: SeatInput) -> Answer:
        """Run to the next prompt, which may be a busy one: then `Continue` gets the next part.

        After LineTooLong or NotSaved, the same prompt still waits. An `Interrupt` may have no output at all.
        """

    def close(self) -> Answer:
        """Hang up, unless the client has left already."""

    def notices(self) -> list[str]:
        """What has been said out of turn since the last call. If that ended the visit, `answer` shows it."""
        return []

    def send(self, event: SeatInput) -> Answer:
        """Answer the prompt, and wait for the whole reply."""
        return finish(self.send_paced(event))

    def send_paced(self, event: SeatInput) -> Paced[Answer]:
        parts = [self.take(event)]
        while parts[-1].is_busy:
            yield
            parts.append(self.take(Continue()))
        if len(parts) > 1:
            output = [each for part in parts for each in part.output]
            self.answer = Answer(
                output, parts[-1].prompt, [each for part in parts for each in part.sightings]
            )
        return self.answer

    def interrupt(self) -> None:
        """Press ^C."""
        if self.answer.prompt:
            self.take(Interrupt())

    def _check(self, event: SeatInput) -> SeatInput:
        if self.answer.prompt is None:
            raise EmpireError("That country has left the game.")
        if type(event) is Line and len(event.text) > LONGEST_LINE:
            raise LineTooLong
        return Line(plain_line(event.text)) if type(event) is Line else event


class LocalSeat(Seat):
    """A seat at a game that this process owns. If a transaction is undone, the seat goes back with it."""

    def __init__(
        self,
        game: LiveGame,
        country: int | None = None,
        *,
        local: bool = False,
        sliced: bool = False,
        client: int = 0,
    ) -> None:
        """Connect at the login prompt, or as `country` with no password.

        A `local` player may use the host's files. A `sliced` one lets long commands stop at busy prompts.
        """
        self.game = game
        self.client = client or game.new_client()
        self.country: int | None = None  # once logged in
        self.answer = Answer([], None)
        self._step(Connect(game.new_seed(), country, local, sliced=sliced))

    def take(self, event: SeatInput) -> Answer:
        event = self._check(event)
        if self.answer.at_command and (refusal := self._turn_out_if_barred()):
            return refusal
        if isinstance(event, StoredPassword):
            event = Line(event.text)
        elif isinstance(event, Line) and self.answer.prompt and self.answer.prompt.secret:
            event = Line(self.game.digest(event.text))
        return self._step(event)

    def close(self, event: HangUp | None = None) -> Answer:
        return self._step(event or HangUp()) if self.answer.prompt else Answer([], None)

    def take_messages(self) -> list[str]:
        """The lines from other players that would otherwise wait for this one's next line."""
        return self._step(ShowMessages()).text.strip("\n").splitlines()

    def _step(self, event: Event) -> Answer:
        game = self.game
        with game.transaction():
            reply = game.step(self.client, event)
            game.if_undone(partial(self._go_back, self.answer, self.country))
            answer = Answer(
                printable_output(reply.output), reply.prompt, reply.sightings, reply.login_failures
            )
            if (seer := self.country if reply.country is None else reply.country) is not None:
                file_sightings(game, seer, reply.sightings)
            for country, sighting in reply.filed:
                file_sightings(game, country, [sighting])
            is_silent = isinstance(event, Interrupt) and not reply.output and reply.prompt
            if not (is_silent or isinstance(event, ShowMessages)):
                self.answer = answer
            has_logged_in, self.country = self.country is None and reply.prompt, reply.country
            answer = (has_logged_in and self._turn_out_if_barred()) or answer
        if reply.error is not None:
            import logging  # slow to import, and not needed before the first prompt

            logging.getLogger("empire").error(
                "client %d met an internal error", self.client, exc_info=reply.error
            )
        return answer

    def _turn_out_if_barred(self) -> Answer | None:
        if self.country is None or not (reason := why_barred(self.game, self.country)):
            return None
        self._step(HangUp())
        self.answer = Answer(printable_output([f"{reason}\n"]), None)
        return self.answer

    def _go_back(self, answer: Answer, country: int | None) -> None:
        self.answer, self.country = answer, country
