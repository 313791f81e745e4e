"""Sending a command and answering its questions, when no person is there to do it."""

from collections.abc import Sequence
from typing import NamedTuple

from empire_bridge.seats.seat import LineTooLong, Seat, StoredPassword
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line, prompt_words
from empire_port.events import EndOfFile, Line

# A command may go on to other questions when one gets no answer: `read` has one for every telegram.
_MOST_REFUSALS = 2000


class Outcome(NamedTuple):
    text: str  # what the game said, with each answer after its prompt, and without the next Command prompt
    unanswered: str | None  # the words of the first prompt that got no answer
    unused: int  # answers that nothing asked for


def run_command(
    seat: Seat, command: str, answers: Sequence[str | None] = (), passwords: Sequence[str] = ()
) -> Outcome:
    """Type a command and answer its prompts in turn. Afterwards the seat is at Command, or has left.

    Secret prompts take the `passwords`, which are in stored form. An answer of None is an end of file, and so
    is every answer once one prompt has found none.
    """
    if any(len(line or "") > LONGEST_LINE for line in (command, *answers)):
        raise LineTooLong
    lines = [EndOfFile() if each is None else Line(each) for each in answers]
    secrets: list[Line | EndOfFile] = [StoredPassword(each) for each in passwords]
    answer = seat.send(Line(command))
    shown, unanswered, refusals = [], None, 0
    while answer.prompt and not answer.prompt.at_command:
        shown.append(answer.text)
        if unanswered is None and (left := secrets if answer.prompt.secret else lines):
            line = left.pop(0)
            shown.append(plain_line(line.text) + "\n" if type(line) is Line else "\n")
            answer = seat.send(line)
            continue
        if unanswered is None:
            unanswered = prompt_words(answer.output).strip()
        shown.append("\n")
        refusals += 1
        answer = seat.send(EndOfFile()) if refusals <= _MOST_REFUSALS else seat.close()
    return Outcome("".join(shown) + answer.before_prompt, unanswered, len(lines))
