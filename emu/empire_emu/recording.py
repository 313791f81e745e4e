"""Scripts and recordings: what players typed, and what a game did in reply (docs/comparing.md)."""

import json
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from empire_emu import langston
from empire_emu.file_changes import FileChanges

FORMAT = 1
USUAL_EDITION = "amiga-2.0"


class Action(StrEnum):
    CONNECT = "connect"
    SEND = "send"
    EOF = "eof"
    HANGUP = "hangup"
    DROP = "drop"
    INTERRUPT = "interrupt"
    WAIT = "wait"


@dataclass(frozen=True)
class Results:
    """What is known of a step's effects. None means that nothing is known."""

    out: dict[int, str] | None = None
    rng: int | None = None
    hidden: bool | None = None
    ended: bool | None = None
    files: FileChanges | None = None
    digests: dict[str, str] = field(default_factory=dict)
    stopped: str | None = None  # how the original crashed or hung in this step, which it never finished
    folder_hash: str | None = None


@dataclass(frozen=True)
class Step:
    number: int
    line: int
    action: Action
    client: int = 0
    text: str = ""
    amount: int = 0  # the seed of a connect (under Unix, its user), or the seconds of a wait
    results: Results = Results()
    terminal: str | None = None  # these two for a connect under Unix
    arguments: tuple[str, ...] | None = None

    @property
    def argument(self) -> str | int | bool:
        if self.action in (Action.SEND, Action.DROP):
            return self.text
        return self.amount if self.action in (Action.CONNECT, Action.WAIT) else True

    def describe(self) -> str:
        if self.action is Action.WAIT:
            return f"wait {self.amount} seconds"
        deed = {
            Action.CONNECT: f"connects {'as user' if self.terminal else 'with seed'} {self.amount}",
            Action.SEND: f"types {json.dumps(self.text)}",
            Action.EOF: "sends end of file",
            Action.HANGUP: "hangs up",
            Action.DROP: f"loses carrier after typing {json.dumps(self.text)}",
            Action.INTERRUPT: "presses ^C",
        }
        return f"client {self.client} {deed[self.action]}"


@dataclass(frozen=True)
class Recording:
    """A script, with whatever results it has."""

    path: Path
    world: str
    clock: int
    steps: tuple[Step, ...]
    about: str | None = None
    serial: bool = False  # the players came through the serial client, not the local one
    own_wording: bool = False  # the results are in the port's words, not the original's
    provenance: dict[str, Any] | None = None
    edition: str = USUAL_EDITION
    size: tuple[int, int] | None = None  # the width and height, where the world's files don't hold them

    @property
    def is_unix(self) -> bool:
        """Its clock counts from 1970, and its files are written at once, so they are known at every step."""
        return self.edition == langston.EDITION

    def with_results(self, results: list[Results], **header: Any) -> "Recording":
        steps = tuple(replace(step, results=each) for step, each in zip(self.steps, results, strict=True))
        return replace(self, steps=steps, **header)

    def to_text(self) -> str:
        lines, now = [_header_json(self)], self.clock
        for step in self.steps:
            now += step.amount * (step.action is Action.WAIT)
            lines.append(_step_json(step, now if step.results.folder_hash else None))
        return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


def _header_json(recording: Recording) -> dict[str, Any]:
    header = {
        "format": FORMAT,
        "edition": None if recording.edition == USUAL_EDITION else recording.edition,
        "world": recording.world,
        "size": recording.size,
        "clock": recording.clock,
        "about": recording.about,
        "client": "serial" if recording.serial else None,
        "wording": "ours" if recording.own_wording else None,
        "provenance": recording.provenance,
    }
    return {key: value for key, value in header.items() if value is not None}


def _step_json(step: Step, clock: int | None) -> dict[str, Any]:
    results = step.results
    line = {
        "c": None if step.action is Action.WAIT else step.client,
        step.action.value: step.argument,
        "tty": step.terminal,
        "args": step.arguments,
        "clock": clock,
        "out": results.out,
        "rng": results.rng,
        "hidden": results.hidden or None,
        "ended": results.ended or None,
        "files": None if results.files is None else _changes_json(results.files),
        "hash": results.folder_hash,
        "digests": results.digests or None,
        "stopped": results.stopped,
    }
    return {key: value for key, value in line.items() if value is not None}


def _changes_json(changes: FileChanges) -> dict[str, Any]:
    runs = {name: [[offset, data.hex()] for offset, data in each] for name, each in changes.runs.items()}
    lists = {"deleted": list(changes.deleted), "sizes": dict(changes.sizes)}
    return {**{key: each for key, each in lists.items() if each}, **runs}
