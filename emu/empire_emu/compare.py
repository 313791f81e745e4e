"""Sets what an Amiga did with a script beside what the port does with it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from empire_emu.amiga_run import COMMAND_PROMPT, AmigaRun
from empire_emu.boot_checks import Holds
from empire_emu.file_changes import Files
from empire_emu.known import Circumstances, Side, known_causes
from empire_emu.mismatch import Mismatch, file_findings, text_finding
from empire_emu.port_run import Outcome, PortFailure
from empire_emu.recording import Action, Recording, Results, Step
from empire_emu.replay import state_findings
from empire_emu.serial_script import Exchange, SerialPortRun
from empire_emu.transcript import Breakdown
from empire_formats import names
from empire_formats.folder import canonical
from empire_port.text import Wording

DATE = rb"[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \d{4}"
_CLOCK_READING = re.compile(rb"%s|(?<=:)\d+(?=\] Command: )" % DATE)
_EARLIER_STEPS = 3
_NEVER_SET = {
    names.WORLD: "after the end of the creation password",
    names.COUNTRIES: "padding, and after the end of each name and password",
    names.FLEETS: "places beyond each fleet's last ship",
    names.POWER: "the deity's power",
    "telegrams": "left over from deleted telegrams",
    "prop": "the recipient of propaganda",
}


class Verdict(StrEnum):
    SAME = "same"
    KNOWN = "known"  # it differs only in ways that the docs know
    DIFFERENT = "different"
    CRASHED = "crashed"  # the original did, with no difference before that
    FAILED = "failed"  # the original hung, or the Amiga would not run it
    INCONCLUSIVE = "inconclusive"  # a difference that a seed or clock out of our reach can explain
    SKIPPED = "skipped"


@dataclass(frozen=True)
class UnsetBytes:
    file: str
    count: int
    kind: str


class KnownDifference(NamedTuple):
    cause: str
    step: int  # the first that showed it
    findings: tuple[str, ...]


@dataclass
class Comparison:
    recording: Recording
    verdict: Verdict = Verdict.SAME
    reason: str = ""
    steps: int = 0  # these three count what was found equal
    line_bytes: int = 0
    folders: int = 0
    mismatch: Mismatch | None = None
    lead_up: str = ""  # what the line carried just before the mismatch
    unset: list[UnsetBytes] = field(default_factory=list)
    known: dict[str, KnownDifference] = field(default_factory=dict)

    def part(self, verdict: Verdict, mismatch: Mismatch, earlier: list[bytes]) -> "Comparison":
        self.verdict, self.mismatch = verdict, mismatch
        self.reason = f"step {mismatch.step.number}: {mismatch.findings[0].splitlines()[0]}"
        self.lead_up = b"".join(earlier[-_EARLIER_STEPS:]).decode("latin-1")
        return self

    def break_down(self, step: Step, how: Breakdown, ours: bytes, earlier: list[bytes]) -> "Comparison":
        verdict = Verdict.CRASHED if how.is_crash else Verdict.FAILED
        return self.part(verdict, line_mismatch(step, [how.reason], how.data, ours), earlier)

    def know(self, causes: list[str], step: Step, findings: list[str]) -> None:
        for cause in causes:
            self.known.setdefault(cause, KnownDifference(cause, step.number, tuple(findings)))
        self.verdict = Verdict.KNOWN
        self.reason = "; ".join(f"step {each.step}: {each.cause}" for each in self.known.values())


def compare(script: Recording, world: Files, amiga: AmigaRun, wording: Wording, holds: Holds) -> Comparison:
    """Compare as far as the first difference that is not known, since all that follows is its consequence."""
    result = Comparison(script, unset=list(unset_bytes(amiga.raw_files)))
    port, history = SerialPortRun(script, world, wording), _Backstory(world)
    for step, exchange in zip(script.steps, [*amiga.exchanges, None], strict=False):
        try:
            played = port.play(step)
        except PortFailure as failure:
            return result.part(
                Verdict.DIFFERENT, Mismatch(step, (f"the port failed: {failure}",)), history.lines
            )
        if exchange is None:
            assert amiga.breakdown is not None
            return result.break_down(step, amiga.breakdown, played.data, history.lines)
        theirs, ours = _side(exchange, holds), _side(played, holds)
        if step is script.steps[-1] and holds.clock and amiga.raw_files and not amiga.holds_record:
            theirs = theirs._replace(files=canonical(amiga.raw_files))
            ours = ours._replace(files=port.port.files())
        elif theirs.files is None or ours.files is None:  # if only one is in a dialogue, their lines differ
            theirs, ours = theirs._replace(files=None), ours._replace(files=None)
        around = history.before(step, played.outcome)
        if theirs == ours:
            result.steps += 1
            result.line_bytes += len(exchange.data)
            result.folders += theirs.files is not None
        elif causes := known_causes(theirs, ours, around):
            result.know(causes, step, list(_findings(theirs, ours)))
            if theirs.rng != ours.rng:
                result.reason += (
                    f"; the random states part at step {step.number}, so the rest is not compared"
                )
                break
            port.port.adopt(theirs.files or {})
        else:
            is_sure = holds.clock and (holds.seed or not history.has_drawn)
            mismatch = line_mismatch(step, list(_findings(theirs, ours)), exchange.data, played.data)
            return result.part(
                Verdict.DIFFERENT if is_sure else Verdict.INCONCLUSIVE, mismatch, history.lines
            )
        history.after(step, exchange, theirs.files)
    return result


class _Backstory:
    """What led up to a step."""

    def __init__(self, world: Files) -> None:
        self.lines: list[bytes] = []
        self.has_drawn = False  # the port has used a random number
        self._files = world
        self._seeds: dict[int, int] = {}
        self._at_command: set[int] = set()
        self._commands: dict[int, str] = {}
        self._recent: list[str] = []

    def before(self, step: Step, ours: Outcome) -> Circumstances:
        if ours.rng is not None:
            self.has_drawn |= self._seeds.setdefault(step.client, step.amount) != ours.rng
        if step.client in self._at_command and step.action in (Action.SEND, Action.DROP):
            self._commands[step.client] = step.text or " "
            self._recent.append(step.text)
        return Circumstances(self._commands.get(step.client, ""), tuple(self._recent), self._files)

    def after(self, step: Step, theirs: Exchange, files: Files | None) -> None:
        self.lines.append(theirs.data)
        if COMMAND_PROMPT.search(theirs.outcome.text[-40:]):
            self._at_command.add(step.client)
        elif theirs.data:
            self._at_command.discard(step.client)
        if files is not None:
            self._files, self._recent = files, []


def line_mismatch(step: Step, findings: list[str], theirs: bytes, ours: bytes) -> Mismatch:
    return Mismatch(step, tuple(findings), theirs.decode("latin-1"), ours.decode("latin-1"))


def without_clock(data: bytes) -> str:
    masked = _CLOCK_READING.sub(lambda found: b"?" * 24 if len(found[0]) == 24 else b"??", data)
    return masked.decode("latin-1")


def _side(exchange: Exchange, holds: Holds) -> Side:
    outcome = exchange.outcome
    return Side(
        exchange.data.decode("latin-1") if holds.clock else without_clock(exchange.data),
        outcome.rng if holds.seed else None,
        outcome.hidden if holds.echo else None,
        outcome.ended,
        outcome.files if holds.clock else None,
    )


def _findings(theirs: Side, ours: Side) -> Iterator[str]:
    if theirs.line != ours.line:
        yield text_finding(theirs.line, ours.line)
    expected = Results(rng=theirs.rng, hidden=theirs.hidden, ended=theirs.ended)
    yield from state_findings(expected, Outcome(rng=ours.rng, hidden=bool(ours.hidden), ended=ours.ended))
    yield from file_findings(theirs.files or {}, ours.files or {})


def unset_bytes(raw: Files) -> Iterator[UnsetBytes]:
    """The meaningless bytes in which the Amiga left something, and which are not counted as differences."""
    for name, clean in sorted(canonical(raw).items()):
        if clean != raw[name]:
            count = len(raw[name]) - sum(a == b for a, b in zip(raw[name], clean, strict=False))
            kind = _NEVER_SET.get(name) or _NEVER_SET.get(name.partition(".")[0], "padding")
            yield UnsetBytes(name, count, kind)
