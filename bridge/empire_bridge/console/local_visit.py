"""One visit to the game from this terminal."""

import os
import sys
from contextlib import suppress

from empire_bridge.console.host_requests import HostRequests
from empire_bridge.console.keyboards import Keys, PipedKeyboard
from empire_bridge.console.player_log import PlayerLog
from empire_bridge.console.signals import Disconnected, InterruptKey, Signals
from empire_bridge.seats.seat import BUSY, Answer, Art, LineTooLong, Seat, Window
from empire_bridge.store import NotSaved
from empire_bridge.store.plain_text import plain_line, prompt_words
from empire_bridge.system.keyboard import enable_ansi, is_terminal, wait_for_key
from empire_formats.errors import EmpireError
from empire_port.events import Continue, EndOfFile, Interrupt, Line, LogTo, Pause, Prompt, Request


class LocalVisit:
    def __init__(self, seat: Seat, keyboard: Keys, game: str, first_steps: str = "") -> None:
        """`first_steps` is shown once, just above the first command prompt."""
        self._seat = seat
        self._first_steps = first_steps
        self._interrupted: Answer | None = None  # what the game said to a ^C, which has yet to be shown
        self._signals = Signals()
        self._log = PlayerLog(game)
        self._requests = HostRequests(game)
        self._keyboard = keyboard

    def play(self) -> None:
        with self._signals:
            try:
                answer = self._seat.answer
                while answer.prompt is not None:
                    words = self._show(answer)
                    answer = self._go_on() if answer.is_busy else self._converse(words, answer.prompt)
            except Disconnected:
                answer = self._seat.close() if self._seat.answer.prompt else self._seat.answer
                answer = Answer(["\n", *answer.output], None)
            with suppress(Disconnected, OSError):  # there may be no terminal left to say goodbye on
                self._show(answer)
            self._log.switch_to(None)

    def _go_on(self) -> Answer:
        """The next part of a long reply."""
        try:
            with self._signals.waiting():
                pass
        except InterruptKey:
            self._interrupt(BUSY)
        interrupted, self._interrupted = self._interrupted, None
        return interrupted or self._seat.take(Continue())

    def _converse(self, words: str, prompt: Prompt) -> Answer:
        """Ask until the game has taken an answer."""
        while not self._interrupted:
            try:
                with self._signals.waiting(self._pass_on_notices):
                    event = self._read(words, prompt)
                self._seat.window = Window(*os.get_terminal_size()) if is_terminal(1) else Window()
                answer = self._seat.take(event)
            except InterruptKey:
                print("^C", end="")
                self._interrupt(prompt)
            except (LineTooLong, NotSaved) as error:
                self._requests.drop_commands()
                if isinstance(self._keyboard, PipedKeyboard):  # the next line would answer the wrong question
                    print()
                    raise EmpireError(
                        f"standard input, line {self._keyboard.line_number}: {error}"
                    ) from error
                self._keyboard.drop_typed_ahead()
                print(error)
            else:
                self._log.write(
                    plain_line(event.text) if isinstance(event, Line) and not prompt.secret else ""
                )
                self._log.write("\n")
                return answer
        answer, self._interrupted = self._interrupted, None
        return answer

    def _read(self, words: str, prompt: Prompt) -> Line | EndOfFile:
        queued = self._requests.next_queued()
        if queued is None:
            return self._keyboard.read(words, prompt)
        if queued.is_echoed and isinstance(queued.event, Line):
            print(words + ("" if prompt.secret else plain_line(queued.event.text)))
        return queued.event

    def _interrupt(self, prompt: Prompt | None) -> None:
        self._requests.drop_commands()
        if isinstance(self._keyboard, PipedKeyboard):
            raise Disconnected
        print()
        if prompt and prompt.cancellable:
            self._requests.cancel_command()
            return
        # As in 2.0, ^C ends nothing by itself: the game sees it when it next looks.
        with suppress(NotSaved):
            if (answer := self._seat.take(Interrupt())).output or answer.prompt is None:
                self._interrupted = answer

    def _pass_on_notices(self) -> None:
        for notice in self._seat.notices():
            self._keyboard.interject(f"*** {notice}")
        if self._seat.answer.prompt is None:
            raise Disconnected

    def _show(self, answer: Answer) -> str:
        """Show an answer up to the words of its prompt, and return those for the keyboard to show."""
        words = prompt_words(answer.output) if answer.prompt and not answer.is_busy else ""
        for part in answer.output:
            if isinstance(part, LogTo):
                self._log.switch_to(part.name)
            elif isinstance(part, str):
                self._log.write(part)
        try:
            self._print(answer, len(answer.text) - len(words))
        except InterruptKey:
            self._interrupt(answer.prompt)
        if answer.prompt is None or answer.prompt.at_command:
            self._requests.end_diversion()
        if self._first_steps and answer.prompt and answer.prompt.at_command:
            print(self._first_steps)
            self._first_steps = ""
        if answer.prompt is None:
            for notice in self._seat.notices():
                print(f"*** {notice}")
        return words

    def _takes_colour(self) -> bool:
        return not (os.environ.get("NO_COLOR") or self._requests.is_diverting) and enable_ansi()

    def _print(self, answer: Answer, length: int) -> None:
        for part in answer.output:
            if isinstance(part, str):
                in_colour = isinstance(part, Art) and len(part) <= length and self._takes_colour()
                self._requests.write(
                    part.ansi if isinstance(part, Art) and in_colour else part[: max(length, 0)]
                )
                length -= len(part)
            elif isinstance(part, Request):
                self._requests.carry_out(part)
            elif isinstance(part, Pause) and is_terminal(1) and not self._requests.is_diverting:
                sys.stdout.flush()
                with self._signals.waiting():
                    wait_for_key(part.tenths / 10)
        sys.stdout.flush()
