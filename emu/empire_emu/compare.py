"""Sets what an Amiga did with a script beside what the port does with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from empire_emu.amiga_run import AmigaRun
from empire_emu.file_changes import Files
from empire_emu.mismatch import Mismatch, file_findings, text_finding
from empire_emu.port_run import PortFailure
from empire_emu.recording import Recording, Step
from empire_emu.replay import state_findings
from empire_emu.serial_script import Exchange, SerialPortRun
from empire_formats import names
from empire_formats.folder import canonical
from empire_port.text import Wording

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
    DIFFERENT = "different"
    FAILED = "failed"  # the Amiga hung or crashed, with no difference before that
    INCONCLUSIVE = "inconclusive"  # on a real Amiga, a difference that chance can explain
    SKIPPED = "skipped"


@dataclass(frozen=True)
class UnsetBytes:
    file: str
    count: int
    kind: str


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
    first_attempt: str | None = None  # if this is a second, how the first failed

    def part(self, verdict: Verdict, mismatch: Mismatch, earlier: list[bytes]) -> "Comparison":
        self.verdict, self.mismatch = verdict, mismatch
        self.reason = f"step {mismatch.step.number}: {mismatch.findings[0].splitlines()[0]}"
        self.lead_up = b"".join(earlier[: self.steps][-_EARLIER_STEPS:]).decode("latin-1")
        return self


def compare(recording: Recording, world: Files, amiga: AmigaRun, wording: Wording) -> Comparison:
    """Compare as far as the first difference, since all that follows it is its consequence."""
    result = Comparison(
        recording, unset=list(_unset_bytes(amiga.raw_files)), first_attempt=amiga.first_attempt
    )
    earlier = [exchange.data for exchange in amiga.exchanges]
    port = SerialPortRun(recording, world, wording)
    for step, theirs in zip(recording.steps, [*amiga.exchanges, None], strict=False):
        try:
            ours = port.play(step)
        except PortFailure as failure:
            return result.part(Verdict.DIFFERENT, Mismatch(step, (f"the port failed: {failure}",)), earlier)
        if theirs is None:
            assert amiga.failure is not None
            stop = line_mismatch(step, [str(amiga.failure)], amiga.failure.data, ours.data)
            return result.part(Verdict.FAILED, stop, earlier)
        findings = list(_findings(theirs, ours))
        at_end = step is recording.steps[-1]
        if at_end and theirs.outcome.files is None:
            findings += file_findings(canonical(amiga.raw_files), port.port.files())
        if findings:
            return result.part(
                Verdict.DIFFERENT, line_mismatch(step, findings, theirs.data, ours.data), earlier
            )
        result.steps += 1
        result.line_bytes += len(theirs.data)
        result.folders += at_end or theirs.outcome.files is not None
    if amiga.failure is not None:
        result.verdict, result.reason = Verdict.FAILED, str(amiga.failure)
    return result


def line_mismatch(step: Step, findings: list[str], theirs: bytes, ours: bytes) -> Mismatch:
    return Mismatch(step, tuple(findings), theirs.decode("latin-1"), ours.decode("latin-1"))


def _findings(theirs: Exchange, ours: Exchange) -> Iterator[str]:
    if theirs.data != ours.data:
        yield text_finding(theirs.data.decode("latin-1"), ours.data.decode("latin-1"))
    yield from state_findings(theirs.outcome, ours.outcome)
    if theirs.outcome.files is not None and ours.outcome.files is not None:
        yield from file_findings(theirs.outcome.files, ours.outcome.files)
    elif theirs.outcome.files is not ours.outcome.files:
        yield "prompt: only one side is in the middle of a command"


def _unset_bytes(raw: Files) -> Iterator[UnsetBytes]:
    """The meaningless bytes in which the Amiga left something, and which are not counted as differences."""
    for name, clean in sorted(canonical(raw).items()):
        if clean != raw[name]:
            count = len(raw[name]) - sum(a == b for a, b in zip(raw[name], clean, strict=False))
            kind = _NEVER_SET.get(name) or _NEVER_SET.get(name.partition(".")[0], "padding")
            yield UnsetBytes(name, count, kind)
