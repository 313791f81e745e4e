"""A script as one serial line sees it: what it can carry, the keys to type, and the port's side of it."""

from dataclasses import dataclass, replace

from empire_emu.file_changes import Files
from empire_emu.port_run import Outcome, PortRun
from empire_emu.recording import Action, Recording, Step
from empire_port.discipline import OriginalDiscipline
from empire_port.events import Line
from empire_port.text import Wording

_LONGEST_LINE = 498
_END_OF_FILE = b"\x04"


@dataclass(frozen=True)
class Exchange:
    """One step: every byte that came down the line, echo included, and what that amounts to."""

    data: bytes
    outcome: Outcome


class NotCarried(Exception):
    """One serial line cannot carry this script. The message says why."""

    def __init__(self, step: Step, reason: str) -> None:
        super().__init__(f"step {step.number} {reason}")


def two_clients(step: Step) -> NotCarried:
    return NotCarried(step, "needs two clients at once")


def check_carried(recording: Recording) -> None:
    """Raise NotCarried for whatever shows without playing the script."""
    last: Step | None = None
    for step in recording.steps:
        if step.action is Action.WAIT:
            continue
        if last and (
            last.results.ended is False if step.action is Action.CONNECT else step.client != last.client
        ):
            raise two_clients(step)
        if step.action is Action.HANGUP:
            raise NotCarried(step, "is a hang-up")
        if step.action is Action.INTERRUPT:
            raise NotCarried(step, "is a ^C at a prompt, which on a serial line only clears the line")
        if not (step.text.isascii() and step.text.isprintable()):
            raise NotCarried(step, "has characters that the serial client would drop or change")
        if len(step.text) > _LONGEST_LINE:
            raise NotCarried(step, "is longer than one line of the serial client's")
        last = step


def keys_for(step: Step) -> bytes:
    if step.action is Action.SEND:
        return step.text.encode("ascii") + b"\r"
    return _END_OF_FILE if step.action is Action.EOF else b""


class SerialPortRun:
    """The port, behind the original's line discipline."""

    def __init__(self, recording: Recording, world: Files, wording: Wording) -> None:
        self.port = PortRun(replace(recording, serial=True), world, wording)
        self._discipline = OriginalDiscipline(keep_controls=True)
        self._hidden = False

    def play(self, step: Step) -> Exchange:
        echo = b""
        if step.action is Action.CONNECT:
            self._discipline = OriginalDiscipline(keep_controls=True)
        elif step.action is not Action.WAIT:
            self._discipline.type(keys_for(step))
            echo, event = self._discipline.read(hidden=self._hidden)
            if isinstance(event, Line):
                step = replace(step, text=event.text)
        outcome = self.port.play(step)
        if step.action is not Action.WAIT:
            self._hidden = outcome.hidden
        return Exchange(echo + self._discipline.render(outcome.text), outcome)
