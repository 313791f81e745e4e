"""Plays a script on the emulated Amiga. Nothing here consults the port."""

import re
from dataclasses import dataclass, field

from empire_emu.emulator import Emulator
from empire_emu.file_changes import Files
from empire_emu.guest import Answer, Guest, GuestFailure, GuestHung, running
from empire_emu.port_run import Outcome
from empire_emu.programs import Programs
from empire_emu.recording import Action, Recording, Step
from empire_emu.serial_script import Exchange, keys_for, two_clients
from empire_formats.folder import canonical

_COMMAND_PROMPT = re.compile(r"\[\d+:\d+\] Command: \Z")


@dataclass
class AmigaRun:
    """One exchange for each step, as far as the Amiga went."""

    exchanges: list[Exchange] = field(default_factory=list)
    raw_files: Files = field(default_factory=dict)  # after the last exchange, just as the server wrote them
    failure: GuestFailure | None = None
    first_attempt: str | None = None  # how an earlier attempt failed


def play_on_amiga(
    recording: Recording, world: Files, emulator: Emulator, programs: Programs, timeout: float
) -> AmigaRun:
    """Raises NotCarried if a client turns out to be still on the line when the next one calls.

    A hang is tried once more on a new Amiga: the game's own would happen again, and the emulator's would not.
    The second attempt counts only if it repeats all that the first did.
    """
    first = _attempt(recording, world, emulator, programs, timeout)
    if not isinstance(first.failure, GuestHung):
        return first
    second = _attempt(recording, world, emulator, programs, timeout)
    if second.exchanges[: len(first.exchanges)] != first.exchanges:
        return first
    second.first_attempt = f"a first attempt hung after {len(first.exchanges)} steps"
    return second


def _attempt(
    recording: Recording, world: Files, emulator: Emulator, programs: Programs, timeout: float
) -> AmigaRun:
    run = AmigaRun()
    try:
        with running(emulator, programs, world, recording.clock, timeout) as guest:
            _play(recording, guest, run)
    except GuestFailure as failure:
        run.failure = failure
    return run


def _play(recording: Recording, guest: Guest, run: AmigaRun) -> None:
    now, last = recording.clock, Outcome(ended=True, files=_files(guest, run))
    for step in recording.steps:
        if step.action is Action.WAIT:
            now += step.amount
            run.exchanges.append(Exchange(b"", Outcome(files=last.files)))
            continue
        if step.action is Action.CONNECT:
            if not last.ended:
                raise two_clients(step)
            answer = guest.connect(step.amount, now)
        elif last.ended:
            raise GuestFailure("the client had already left")
        else:
            answer = guest.type(keys_for(step), now)
        text, files = _game_text(step, answer, hidden=last.hidden), _files(guest, run)
        settled = answer.ended or _COMMAND_PROMPT.search(text)
        last = Outcome(text, answer.rng, answer.hidden, answer.ended, files if settled else None)
        run.exchanges.append(Exchange(answer.data, last))


def _files(guest: Guest, run: AmigaRun) -> Files:
    run.raw_files = guest.files()
    return canonical(run.raw_files)


def _game_text(step: Step, answer: Answer, *, hidden: bool) -> str:
    """What the game wrote: the line's bytes, less the echo and the carriage returns that the client adds."""
    text = answer.data.decode("latin-1").replace("\r\n", "\n")
    if step.action is Action.SEND:
        return text.removeprefix(("" if hidden else step.text) + "\n")
    return text
