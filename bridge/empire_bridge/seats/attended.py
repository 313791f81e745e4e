"""What a seat adds to the game for whoever sits at it: the `/` commands, the pager, and "did you mean"."""

from collections import deque
from collections.abc import Callable, Generator
from functools import partial

from empire_bridge.seats import pager
from empire_bridge.seats.artwork import with_artwork
from empire_bridge.seats.countries import country_meant
from empire_bridge.seats.seat import BUSY, Answer, Art, LocalSeat, Seat, SeatInput, Window
from empire_bridge.seats.wiring import Wiring
from empire_bridge.store import NotSaved
from empire_bridge.store.plain_text import prompt_words
from empire_formats.errors import EmpireError
from empire_port.discipline import printable
from empire_port.events import Continue, EndOfFile, HangUp, Interrupt, Line, Output, Pause, Prompt
from empire_port.sightings import Sighting

_MORE = "-- Enter for more, q to skip the rest -- "
_SOLO_PAUSE = Pause(1)


def _safe(text: str) -> str:
    return text if isinstance(text, Art) else printable(text)


def _shortened(part: Output) -> Output:
    return _SOLO_PAUSE if isinstance(part, Pause) else part


class AttendedSeat(Seat):
    def __init__(self, player: LocalSeat, wiring: Wiring, *, is_person: bool = True) -> None:
        """`player` has just connected. A program is given the commands, but no pager and no remarks."""
        self.player = player  # the way to the game itself, as for a script that `/run` starts
        self.game = player.game
        self.wiring = wiring
        self.window = Window()
        self.is_person = is_person
        self.is_bare = False  # as under the original's line discipline: every line goes to the game
        self.sightings: list[Sighting] = []  # of the latest command
        self.history: deque[tuple[int, str]] = deque(maxlen=200)  # the commands typed, each with its time
        self.answer = player.answer
        self._is_first_line = player.country is None
        self._question: Callable[[Line | EndOfFile], Answer] | None = None  # if the prompt is the seat's own
        self._running: Generator[str, None, None] | None = None
        self._held: tuple[Output, ...] = ()  # for the pager, until the reply is complete

    @property
    def country(self) -> int | None:
        return self.player.country

    def runs_alone(self, event: object) -> bool:
        """Whether this must be taken outside any transaction, since a `/` command makes its own."""
        return bool(self._running or self._question) or self._is_command(event)

    def take(self, event: SeatInput) -> Answer:
        event = self._check(event)
        if self._running:
            answer = self._go_on(self._running, stop=isinstance(event, Interrupt))
        elif self._question:
            if not isinstance(event, Line | EndOfFile):
                return Answer([], self.answer.prompt)
            question, self._question = self._question, None
            try:
                answer = question(event)
            except NotSaved:
                self._question = question
                raise
        elif isinstance(event, Line) and self._is_first_line and (meant := self._name_meant(event.text)):
            answer = self._ask(printable(f"Did you mean {meant}? (y/n) "), partial(self._confirm_name, meant))
        else:
            answer = self._obey(event)
        if answer.output or not (answer.prompt and isinstance(event, Interrupt)):
            self.answer = answer
        return answer

    def close(self, event: HangUp | None = None) -> Answer:
        with self.game.transaction():
            self._remember()
            self._stop_running()
            self.answer = self.player.close(event)
        return self.answer

    def greet(self) -> Answer:
        """The first answer, as it is to be shown."""
        with self.game.transaction():
            self.sightings += self.answer.sightings
            self.answer = self._present(self.answer, with_remarks=True)
        return self.answer

    def repeat_prompt(self) -> list[Output]:
        return [] if self.answer.is_busy else [prompt_words(self.answer.output)]

    def _obey(self, event: SeatInput) -> Answer:
        if isinstance(event, Line) and self.player.answer.at_command:
            self.history.append((self.game.now(), event.text))
        if isinstance(event, Line) and self._is_command(event):
            self.sightings = []
            self._running = self._run(event.text.strip())
            return self._go_on(self._running)
        with self.game.transaction():
            self._remember()
            if self.player.answer.at_command and not isinstance(event, Interrupt):
                self.sightings = []
            answer = self.player.take(event)
            self.sightings += answer.sightings
            self._is_first_line &= isinstance(event, Interrupt)
            if answer.prompt and not answer.output and isinstance(event, Interrupt):
                return answer
            return self._present(answer, with_remarks=True)

    def _remember(self) -> None:
        state = {name: vars(self)[name] for name in ("answer", "_is_first_line", "_question", "_held")}
        self.game.if_undone(partial(vars(self).update, state))

    # The commands.

    def _is_command(self, event: object) -> bool:
        is_slashed = isinstance(event, Line) and event.text.lstrip().startswith("/")
        return is_slashed and self.player.answer.at_command and not self.is_bare

    def _run(self, line: str) -> Generator[str, None, None]:
        word, _, rest = line[1:].partition(" ")
        commands, word = self.wiring.commands, word.lower()
        matches = [word] if word in commands else [name for name in commands if name.startswith(word)]
        if len(matches) != 1:
            raise EmpireError(f"There is no command /{word}. /help lists them.")
        yield from commands[matches[0]].run(self, rest.strip())

    def _go_on(self, running: Generator[str, None, None], *, stop: bool = False) -> Answer:
        last_words = "Stopped.\n" if stop else ""
        try:
            if not stop and (text := next(running, None)) is not None:
                return self._present(Answer([_safe(text)], BUSY))
        except EmpireError as error:
            last_words = printable(f"{error.FOR_PLAYERS if isinstance(error, NotSaved) else error}\n")
        except Exception:
            import logging

            logging.getLogger("empire").exception("a / command of client %d failed", self.player.client)
            last_words = "That failed, with an error that the host's log describes.\n"
        self._stop_running()
        now = self.player.answer
        if now.is_busy:
            now = self.player.send(Continue())
        words = prompt_words(now.output) if now.prompt else now.text
        return self._present(Answer([last_words, words], now.prompt), with_remarks=True)

    def _stop_running(self) -> None:
        running, self._running = self._running, None
        if running:
            running.close()

    # The seat's own questions.

    def _ask(self, words: str, question: Callable[[Line | EndOfFile], Answer]) -> Answer:
        self._question = question
        return Answer([words], Prompt())

    def _name_meant(self, typed: str) -> str | None:
        return country_meant(self.game, typed) if self.is_person and not self.is_bare else None

    def _confirm_name(self, meant: str, event: Line | EndOfFile) -> Answer:
        if isinstance(event, Line) and event.text.strip().lower() in ("y", "yes"):
            return self._obey(Line(meant))
        first = self.player.answer
        words = "A new country's name must differ from that by more than capitals and spaces.\n"
        return Answer([words, prompt_words(first.output)], first.prompt)

    def _present(self, answer: Answer, *, with_remarks: bool = False) -> Answer:
        if self.is_person and not self.is_bare:
            answer = answer._replace(output=with_artwork(self.game, answer.output))
        if not self.is_person or self.is_bare or self.country is None:
            if self._held:
                answer, self._held = answer._replace(output=[*self._held, *answer.output]), ()
            return answer
        if self.country == self.game.settings.solo_country:
            answer = answer._replace(output=[_shortened(part) for part in answer.output])
        for remark in self.wiring.remarks if with_remarks and answer.at_command else ():
            if text := remark(self):
                answer = answer._replace(output=pager.above_last_line(answer.output, _safe(text)))
        lines = pager.page_length(self.game, self.country, self.window.rows)
        if not (lines or self._held):
            return answer
        self._held += tuple(answer.output)
        if answer.is_busy:
            return answer._replace(output=[])
        output, self._held = list(self._held), ()
        return self._page(answer._replace(output=output), lines)

    def _page(self, answer: Answer, lines: int) -> Answer:
        page, rest = pager.split_after(answer.output, lines)
        if not (lines and any(isinstance(part, str) and "\n" in part for part in rest)):
            return answer
        self._question = partial(self._turn_page, answer._replace(output=rest, sightings=()), lines)
        return answer._replace(output=[*page, _MORE], prompt=Prompt())

    def _turn_page(self, rest: Answer, lines: int, event: Line | EndOfFile) -> Answer:
        typed = event.text.strip() if isinstance(event, Line) else "q"
        if not typed:
            return self._page(rest, lines)
        if typed.lower() == "q":
            return Answer([prompt_words(rest.output)], rest.prompt)
        # A line that was typed ahead is meant for the game's own prompt, and must not be lost.
        answer = self._obey(event)
        return answer._replace(
            output=[
                *rest.output,
                "\n" if rest.prompt and rest.prompt.secret else f"{typed}\n",
                *answer.output,
            ]
        )
