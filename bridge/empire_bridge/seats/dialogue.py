"""Running one command at a seat, with nobody there to answer it."""

from collections.abc import Sequence
from typing import NamedTuple

from empire_bridge.seats.access import Answer, LineTooLong, Seat
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line, prompt_words
from empire_port.events import EndOfFile, Line

# A command may go on to other questions when one gets no answer: `read` has one for every telegram.
_MOST_REFUSALS = 2000


class Outcome(NamedTuple):
    text: str  # what the game said, with each answer after its prompt, and without the next Command prompt
    unanswered: str | None  # the words of the first prompt that got no answer
    unused: int  # answers that nothing asked for


def run_command(seat: Seat, command: str, answers: Sequence[str] = ()) -> Outcome:
    """Type a command and answer its prompts in turn. Afterwards the seat is at Command, or has left.

    Once the answers run out, or a password is asked for, every prompt meets an end of file.
    """
    if any(len(line) > LONGEST_LINE for line in (command, *answers)):
        raise LineTooLong
    answer = seat.send(Line(command))
    shown, used, unanswered, refusals = [], 0, None, 0
    while answer.prompt and not answer.prompt.at_command:
        shown.append(answer.text)
        if unanswered is None and used < len(answers) and not answer.prompt.secret:
            shown.append(plain_line(answers[used]) + "\n")
            answer = seat.send(Line(answers[used]))
            used += 1
            continue
        if unanswered is None:
            unanswered = prompt_words(answer.output).strip()
        shown.append("\n")
        refusals += 1
        answer = seat.send(EndOfFile()) if refusals <= _MOST_REFUSALS else seat.close()
    return Outcome("".join(shown) + before_prompt(answer), unanswered, len(answers) - used)


def before_prompt(answer: Answer) -> str:
    return answer.text.removesuffix(prompt_words(answer.output)) if answer.prompt else answer.text
