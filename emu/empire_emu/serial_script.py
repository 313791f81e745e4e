"""A script as serial lines see it: what they can carry, the keys to type, and the port's side of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from empire_emu.file_changes import Files
from empire_emu.port_run import Outcome, PortRun
from empire_emu.recording import Action, Recording, Step
from empire_port.discipline import OriginalDiscipline
from empire_port.text import Wording

_LONGEST_LINE = 498
_UNTYPABLE = re.compile(r"[^ -~]")
_LAST_KEYS = {Action.SEND: b"\r", Action.EOF: b"\x04"}


@dataclass(frozen=True)
class Exchange:
    """One step: every byte that came down the line, echo included, and what that amounts to."""

    data: bytes
    outcome: Outcome


def obstacles(script: Recording, *, can_mend_lines: bool) -> Iterator[str]:
    """Why the serial client cannot be given this script."""
    for step in script.steps:
        if len(step.text) > _LONGEST_LINE:
            yield f"step {step.number} is longer than one line of the serial client's"
        elif typable(step.text) != step.text and not (can_mend_lines and step.action is Action.SEND):
            yield f"step {step.number} has characters that the serial client would drop or change"


def typable(text: str) -> str:
    return _UNTYPABLE.sub(" ", text)


def keys_for(step: Step) -> bytes:
    return typable(step.text).encode() + _LAST_KEYS.get(step.action, b"")


class SerialPortRun:
    """The port, with each client behind the original's line discipline."""

    def __init__(self, recording: Recording, world: Files, wording: Wording) -> None:
        self.port = PortRun(replace(recording, serial=True), world, wording)
        self._disciplines: dict[int, OriginalDiscipline] = {}
        self._hidden: dict[int, bool] = {}

    def play(self, step: Step) -> Exchange:
        outcome = self.port.play(step)
        if step.action is Action.WAIT:
            return Exchange(b"", outcome)
        discipline = self._disciplines.setdefault(step.client, OriginalDiscipline(keep_controls=True))
        discipline.type(keys_for(step))
        echo, _ = discipline.read(hidden=self._hidden.get(step.client, False))
        self._hidden[step.client] = outcome.hidden
        return Exchange(echo + discipline.render(outcome.text), outcome)
