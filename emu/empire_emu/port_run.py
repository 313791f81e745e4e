"""Plays a script's steps on the port."""

import traceback
from dataclasses import dataclass
from pathlib import Path

from empire_emu.file_changes import Files
from empire_emu.recording import Action, Recording, Step
from empire_formats.errors import EmpireError
from empire_formats.langston_1980.names import SECTORS, size_files
from empire_port import events
from empire_port.editions import ruleset
from empire_port.engine import Engine
from empire_port.text import Wording


@dataclass(frozen=True)
class Outcome:
    """What one step did, on the port or on an Amiga."""

    text: str = ""
    rng: int | None = None
    hidden: bool = False
    ended: bool = False
    files: Files | None = None  # the whole folder, if every client is at the Command prompt or gone


class PortFailure(Exception):
    """The port met an error of its own. The message is the cause, with the innermost calls."""

    def __init__(self, cause: BaseException) -> None:
        calls = traceback.extract_tb(cause.__traceback__)[-4:]
        places = [f"in {call.name}, {Path(call.filename).name}:{call.lineno}" for call in reversed(calls)]
        super().__init__("\n".join([f"{type(cause).__name__}: {cause}", *places]))


class PortRun:
    def __init__(self, recording: Recording, world: Files, wording: Wording) -> None:
        self._recording = recording
        self._our_files = size_files(recording.size, len(world.get(SECTORS, b""))) if recording.size else {}
        self._engine = Engine({**world, **self._our_files}, ruleset(recording.edition), wording)
        self._connected: set[int] = set()
        self._in_dialogue: set[int] = set()
        self._snapshot: Files | None = None
        self.now = recording.clock
        self._step(events.HOST, events.Start())

    def play(self, step: Step) -> Outcome:
        if step.action is Action.WAIT:
            self.now += step.amount
            return Outcome(files=self._settled_files())
        if step.action is Action.CONNECT:
            self._connected.add(step.client)
        elif step.client not in self._connected:
            raise EmpireError(f"{self._recording.path}:{step.line}: client {step.client} has already left")
        # The engine keeps client 0 for the server itself.
        reply = self._step(step.client + 1, self._event(step))
        prompt = reply.prompt
        if prompt is None:
            self._connected.remove(step.client)
        if prompt is None or prompt.at_command:
            self._in_dialogue.discard(step.client)
        else:
            self._in_dialogue.add(step.client)
        hidden = prompt is not None and prompt.hidden
        text = "" if step.action is Action.DROP else reply.text  # nothing crosses a dead line
        return Outcome(text, reply.seed, hidden, prompt is None, self._settled_files())

    def files(self) -> Files:
        """The folder as it stands. It is the same object for as long as nothing changes."""
        if self._snapshot is None:
            files = self._engine.files.snapshot()
            self._snapshot = {name: data for name, data in files.items() if name not in self._our_files}
        return self._snapshot

    def adopt(self, files: Files) -> None:
        """Go on from these files in place of the port's own."""
        for name in [name for name, content in files.items() if content != self.files().get(name)]:
            self._step(events.HOST, events.HostWrite(name, files[name]))

    def _settled_files(self) -> Files | None:
        return None if self._in_dialogue and not self._recording.is_unix else self.files()

    def _event(self, step: Step) -> events.Event:
        match step.action:
            case Action.CONNECT if self._recording.is_unix:
                return events.Connect(0, user=step.amount, terminal=step.terminal, arguments=step.arguments)
            case Action.CONNECT:
                serial = self._recording.serial
                return events.Connect(step.amount, local=not serial, serial=serial)
            case Action.SEND:
                return events.Line(step.text)
            case Action.EOF:
                return events.EndOfFile()
            case Action.HANGUP:
                return events.HangUp()
            case Action.DROP:
                return events.CarrierLoss(step.text)
            case _:
                return events.Interrupt()

    def _step(self, client: int, event: events.Event) -> events.Reply:
        reply = self._engine.step(client, event, self.now - self._engine.rules.clock_offset)
        if reply.error is not None:
            raise PortFailure(reply.error)
        if reply.changes:
            self._snapshot = None
        return reply
