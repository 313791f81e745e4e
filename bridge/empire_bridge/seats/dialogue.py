"""Sending a command and answering its questions, when no person is there to do it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from empire_bridge.seats.pacing import Paced, finish
from empire_bridge.seats.seat import Answer, LineTooLong, Seat, StoredPassword
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line, prompt_words
from empire_port.events import Continue, EndOfFile, Line, Prompt

# A command may go on to other questions when one gets no answer: `read` has one for every telegram.
_MOST_REFUSALS = 2000


class CommandResult(NamedTuple):
    text: str  # what the game said, with each answer after its prompt, and without the next Command prompt
    unanswered: str | None  # the words of the first prompt that got no answer
    unused: int  # answers that nothing asked for


class Dialogue:
    """One command, under way for as long as it has a `question`."""

    def __init__(self, seat: Seat, hear: Callable[[Line | EndOfFile, Answer], None] | None = None) -> None:
        """`hear` is told of all that is sent, and of each reply."""
        self._seat, self._hear = seat, hear
        self._shown: list[str] = []
        self.unanswered: str | None = None
        self.latest = seat.answer

    @property
    def question(self) -> Prompt | None:
        return None if self.latest.at_command else self.latest.prompt

    @property
    def text(self) -> str:
        return "".join(self._shown) + self.latest.before_prompt

    def begin(self, command: str) -> Paced[None]:
        return self._send(Line(command))

    def answer(self, line: Line | EndOfFile) -> Paced[None]:
        shown = self.latest.text + (plain_line(line.text) if type(line) is Line else "")
        yield from self._send(line)
        self._shown.append(f"{shown}\n")

    def give_up(self) -> Paced[None]:
        """Meet this question, and any that follow, with an end of file."""
        if self._seat.answer.is_busy:  # the caller was stopped between slices
            self._seat.interrupt()
            self.latest = yield from self._seat.send_paced(Continue())
        if self.question:
            self.unanswered = prompt_words(self.latest.output).strip()
        for _ in range(_MOST_REFUSALS):
            if not self.question:
                return
            yield from self.answer(EndOfFile())
        self._shown.append(f"{self.latest.text}\n")
        self.latest = self._seat.close()

    def _send(self, line: Line | EndOfFile) -> Paced[None]:
        self.latest = yield from self._seat.send_paced(line)
        if self._hear:
            self._hear(line, self.latest)


def run_command(
    seat: Seat, command: str, answers: Sequence[str | None] = (), passwords: Sequence[str] = ()
) -> CommandResult:
    """Type a command and answer its prompts in turn. Afterwards the seat is at Command, or has left.

    Secret prompts take the `passwords`, which are in stored form. An answer of None is an end of file, and so
    is every answer once one prompt has found none.
    """
    return finish(run_command_paced(seat, command, answers, passwords))


def run_command_paced(
    seat: Seat, command: str, answers: Sequence[str | None] = (), passwords: Sequence[str] = ()
) -> Paced[CommandResult]:
    if any(len(line or "") > LONGEST_LINE for line in (command, *answers)):
        raise LineTooLong
    lines = [EndOfFile() if each is None else Line(each) for each in answers]
    secrets: list[Line | EndOfFile] = [StoredPassword(each) for each in passwords]
    dialogue = Dialogue(seat)
    yield from dialogue.begin(command)
    while dialogue.question and (left := secrets if dialogue.question.secret else lines):
        yield from dialogue.answer(left.pop(0))
    yield from dialogue.give_up()
    return CommandResult(dialogue.text, dialogue.unanswered, len(lines))
