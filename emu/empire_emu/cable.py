"""Compares the port with a real Amiga on a cable, whose clock, seed and files are out of reach."""

import re
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime

from pexpect import EOF

from empire_emu.compare import DATE, Comparison, Verdict, line_mismatch, without_clock
from empire_emu.file_changes import Files
from empire_emu.mismatch import Mismatch, text_finding
from empire_emu.port_run import PortFailure
from empire_emu.recording import Action, Recording, Step
from empire_emu.serial_line import SerialLine
from empire_emu.serial_script import SerialPortRun, keys_for, obstacles
from empire_formats.clock import from_datetime
from empire_formats.errors import EmpireError
from empire_port.text import Wording

NOT_CHECKED = (
    "the game's files, and whether they began as the script's world",
    "the random generator, and any text that depends on it",
    "dates, and the minutes of connect time in the prompt",
    "the script's clock and waits: the port follows the Amiga's own clock instead",
)

_ECHO_PATIENCE = 0.05  # a password has no echo, and this long between its keys loses none
_PROMPT_QUIET = 0.25
_BANNER_PATIENCE = 1.0
_OTHER_SEEDS = (3, 1009, 7919, 17137, 30011, 40009, 50021, 60013)

_LOGIN_TIME = re.compile(rb" on at (%s)" % DATE)


@dataclass(frozen=True)
class _Heard:
    step: Step
    at: float  # on this computer's clock
    data: bytes


def compare_on_cable(
    recording: Recording, world: Files, wording: Wording, url: str, baud: int, timeout: float
) -> Comparison:
    if obstacle := next(cable_obstacles(recording), None):
        return Comparison(recording, Verdict.SKIPPED, obstacle)
    try:
        line = SerialLine(url, baud)
    except (OSError, ValueError) as error:
        raise EmpireError(f"cannot open the serial port {url}: {error}") from None
    with closing(line):
        heard, failure = _Caller(line, timeout).play(recording)
    result = _judge(recording, world, wording, heard)
    if failure and result.verdict is Verdict.SAME:
        result.verdict, result.reason = Verdict.FAILED, failure
    return result


def cable_obstacles(script: Recording) -> Iterator[str]:
    """Why one serial line cannot carry this script."""
    last: Step | None = None
    for step in script.steps:
        if step.action is Action.WAIT:
            continue
        if last and (
            last.results.ended is False if step.action is Action.CONNECT else step.client != last.client
        ):
            yield f"step {step.number} needs two clients at once"
        if step.action in (Action.HANGUP, Action.DROP):
            yield f"step {step.number} is a hang-up"
        if step.action is Action.INTERRUPT:
            yield f"step {step.number} is a ^C at a prompt, which on a serial line only clears the line"
        last = step
    yield from obstacles(script, can_mend_lines=False)


class _Caller:
    def __init__(self, line: SerialLine, timeout: float) -> None:
        self._line = line
        self._timeout = timeout
        self._banner = b""
        self._banner_waiting = False

    def play(self, recording: Recording) -> tuple[list[_Heard], str | None]:
        heard: list[_Heard] = []
        for step in recording.steps:
            if step.action is Action.WAIT:
                continue
            if self._banner_waiting and step.action is not Action.CONNECT:
                return heard, f"step {step.number}: the client had already left"
            try:
                heard.append(self._call(step) if step.action is Action.CONNECT else self._type(step))
            except EOF:
                return heard, f"step {step.number}: the line closed"
            if not heard[-1].data:
                return heard[:-1], f"step {step.number}: no answer in {self._timeout:g} seconds"
        return heard, None

    def _call(self, step: Step) -> _Heard:
        if not self._banner_waiting:
            # If the banner went out before we listened, an empty name ends that visit and starts another.
            if not (start := self._line.take_all(_BANNER_PATIENCE)):
                self._line.send(b"\r")
            self._banner = self._listen(start).lstrip(b"\r\n")
        self._banner_waiting = False
        return _Heard(step, time.monotonic(), self._banner)

    def _type(self, step: Step) -> _Heard:
        keys, echo = keys_for(step), b""
        for key in keys[:-1]:
            self._line.send(bytes([key]))
            echo += self._line.take(1, _ECHO_PATIENCE)
        self._line.send(keys[-1:])
        at, data = time.monotonic(), self._listen(echo)
        self._banner_waiting = data.endswith(self._banner)
        return _Heard(step, at, data.removesuffix(self._banner))

    def _listen(self, data: bytes) -> bytes:
        """Until a prompt, which ends in a space, is followed by a short silence; or else until a long one."""
        deadline = time.monotonic() + 60 * self._timeout  # a noisy line may never fall silent
        data += self._line.take_all(_PROMPT_QUIET if data else self._timeout)
        while data and time.monotonic() < deadline:
            if not (more := self._line.take_all(_PROMPT_QUIET if data.endswith(b" ") else self._timeout)):
                break
            data += more
        return data


def _judge(recording: Recording, world: Files, wording: Wording, heard: list[_Heard]) -> Comparison:
    result = Comparison(recording)
    port = _Follower(recording, world, wording, heard)
    for count, theirs in enumerate(heard, 1):
        earlier = [each.data for each in heard[: count - 1]]
        try:
            ours = port.play(theirs)
            if without_clock(theirs.data) != without_clock(ours):
                findings = [text_finding(without_clock(theirs.data), without_clock(ours))]
                by_chance = _depends_on_chance(recording, world, wording, heard, count)
                verdict = Verdict.INCONCLUSIVE if by_chance else Verdict.DIFFERENT
                findings += ["the port's answer here depends on its random seed"] * by_chance
                return result.part(verdict, line_mismatch(theirs.step, findings, theirs.data, ours), earlier)
        except PortFailure as failure:
            return result.part(
                Verdict.DIFFERENT, Mismatch(theirs.step, (f"the port failed: {failure}",)), earlier
            )
        result.steps += 1
        result.line_bytes += len(theirs.data)
    return result


class _Follower:
    """The port, on the Amiga's clock, which the first login shows."""

    def __init__(
        self, recording: Recording, world: Files, wording: Wording, heard: list[_Heard], seed: int = 0
    ) -> None:
        self._run = SerialPortRun(recording, world, wording)
        self._seed = seed
        self._offset = _clock_offset(heard)

    def play(self, heard: _Heard) -> bytes:
        step = heard.step
        if self._offset is not None:
            self._run.port.now = int(heard.at + self._offset)
        if step.action is Action.CONNECT:
            step = replace(step, amount=step.amount ^ self._seed)
        return self._run.play(step).data


def _clock_offset(heard: list[_Heard]) -> float | None:
    for each in heard:
        if found := _LOGIN_TIME.search(each.data):
            try:
                moment = datetime.strptime(found[1].decode(), "%a %b %d %H:%M:%S %Y")
            except ValueError:
                continue
            return from_datetime(moment) + 0.5 - each.at
    return None


def _depends_on_chance(
    recording: Recording, world: Files, wording: Wording, heard: list[_Heard], count: int
) -> bool:
    answers = set()
    for seed in (0, *_OTHER_SEEDS):
        port = _Follower(recording, world, wording, heard, seed)
        try:
            answers.add([port.play(each) for each in heard[:count]][-1])
        except EmpireError:
            return True  # with this seed, the visit ends sooner
    return len(answers) > 1
