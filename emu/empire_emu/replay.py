"""Runs a script on the port, and checks whatever results the file holds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from empire_emu import digests, langston
from empire_emu.file_changes import Files, changes_between
from empire_emu.mismatch import Mismatch, file_findings, text_finding
from empire_emu.port_run import Outcome, PortFailure, PortRun
from empire_emu.recording import Recording, Results, Step
from empire_formats.errors import EmpireError
from empire_port.text import Wording

TEXTS = "texts"
RANDOM_STATES = "random states"
WHOLE_FOLDERS = "folders byte for byte"
RECORDS_ALONE = "folders apart from their wording"
UNCHECKED_TEXTS = "texts in another wording"


@dataclass
class Replay:
    recording: Recording
    mismatch: Mismatch | None = None
    stopped_at: Step | None = None  # where the original crashed or hung, and so the replay ended
    compared: Counter[str] = field(default_factory=Counter)
    outcomes: list[Outcome] = field(default_factory=list)  # only if they were asked for


def replay(recording: Recording, world: Files, original: Wording | None, *, keep: bool = False) -> Replay:
    """Play in the `original` wording, or else in ours, as far as the first mismatch.

    With `keep`, play on to the end if the port can, and keep what each step did.
    """
    result = Replay(recording)
    checker = _Checker(
        recording, world, result.compared, same_wording=recording.own_wording == (original is None)
    )
    port = PortRun(recording, world, Wording() if original is None else original)
    for step in recording.steps:
        if step.results.stopped:
            result.stopped_at = step
            break
        try:
            outcome = port.play(step)
        except PortFailure as failure:
            result.mismatch = result.mismatch or Mismatch(step, (f"the port failed: {failure}",))
            break
        except EmpireError:
            if result.mismatch is None:
                raise
            break  # the script no longer fits the game, because of that mismatch
        result.mismatch = result.mismatch or checker.check(step, outcome)
        if keep:
            result.outcomes.append(outcome)
        elif result.mismatch:
            break
    return result


def as_results(steps: Iterable[Step], outcomes: Iterable[Outcome], world: Files) -> list[Results]:
    """The outcomes in the form that a recording holds."""
    results, before = [], world
    for step, outcome in zip(steps, outcomes, strict=True):
        changes = None
        if outcome.files is not None:
            changes, before = changes_between(before, outcome.files), outcome.files
        out = {step.client: outcome.text} if outcome.text else {}
        folder_hash = langston.folder_hash(before) if langston.is_its_folder(world) else None
        results.append(
            Results(out, outcome.rng, outcome.hidden, outcome.ended, changes, folder_hash=folder_hash)
        )
    return results


def state_findings(expected: Results | Outcome, actual: Outcome) -> Iterator[str]:
    if expected.rng is not None and expected.rng != actual.rng:
        yield f"random state: expected {expected.rng}, got {actual.rng}"
    if expected.hidden is not None and expected.hidden != actual.hidden:
        yield f"prompt: expected {'a password' if expected.hidden else 'no password'} to be asked for"
    if expected.ended is not None and expected.ended != actual.ended:
        yield f"visit: expected the client to {'leave' if expected.ended else 'stay'}"


class _Checker:
    def __init__(self, recording: Recording, world: Files, compared: Counter[str], *, same_wording: bool):
        self._recording = recording
        self._compared = compared
        self._same_wording = same_wording
        self._expected = world
        self._last_equal: tuple[Files, Files] | None = None
        self._digests: dict[str, tuple[Files, str]] = {}  # of the last folder, which most steps leave alone
        self._has_files = any(_has_files(step.results) for step in recording.steps)

    def check(self, step: Step, outcome: Outcome) -> Mismatch | None:
        expected = step.results
        self._compared[RANDOM_STATES] += expected.rng is not None
        findings = (
            *self._text(step, outcome.text),
            *state_findings(expected, outcome),
            *self._files(step, outcome.files),
        )
        if not findings:
            return None
        text = None if expected.out is None else expected.out.get(step.client, "")
        return Mismatch(step, findings, text, outcome.text)

    def _text(self, step: Step, text: str) -> Iterator[str]:
        out, hashes = step.results.out, step.results.digests
        if not self._same_wording and (out or digests.SAID in hashes):
            self._compared[UNCHECKED_TEXTS] += 1
        elif out or digests.SAID in hashes or digests.PLAIN in hashes:
            self._compared[TEXTS] += 1
        if out is not None:
            expected = out.get(step.client, "")
            if (expected != text) if self._same_wording else (bool(expected) != bool(text)):
                yield text_finding(expected, text)
            for other in out.keys() - {step.client}:
                yield f"text: expected some for client {other}, who did not run"
        for name in (digests.PLAIN, digests.SAID) if self._same_wording else (digests.PLAIN,):
            if name in hashes and hashes[name] != (actual := digests.text_digest(text)):
                yield f"text: expected the digest {hashes[name]}, got {actual}"

    def _files(self, step: Step, actual: Files | None) -> Iterator[str]:
        results = step.results
        if not _has_files(results):
            if actual is not None and self._has_files and results.rng is not None:
                yield "prompt: expected a command to be under way, but none is"
            return
        if actual is None:
            yield "prompt: expected no command to be under way, but one is"
            return
        if (
            results.folder_hash
            and self._same_wording
            and results.folder_hash != (found := langston.folder_hash(actual))
        ):
            yield f"files: expected the hash {results.folder_hash}, got {found}"
        self._compared[WHOLE_FOLDERS if self._same_wording else RECORDS_ALONE] += 1
        if results.files is not None:
            yield from self._changed_fields(step, actual)
        if digests.STORED in results.digests and self._same_wording:
            yield from self._digest_findings(results, digests.STORED, actual)
        if digests.RECORDS in results.digests:
            yield from self._digest_findings(results, digests.RECORDS, actual)

    def _digest_findings(self, results: Results, name: str, files: Files) -> Iterator[str]:
        if name not in self._digests or self._digests[name][0] is not files:
            hashed = digests.without_wording(files) if name == digests.RECORDS else files
            self._digests[name] = files, digests.files_digest(hashed)
        if results.digests[name] != (actual := self._digests[name][1]):
            yield f'files: expected the "{name}" digest {results.digests[name]}, got {actual}'

    def _changed_fields(self, step: Step, actual: Files) -> list[str]:
        assert step.results.files is not None
        try:
            expected = self._expected = step.results.files.applied_to(self._expected)
        except ValueError as error:
            raise EmpireError(f"{self._recording.path}:{step.line}: {error}") from None
        if self._same_wording:
            return file_findings(expected, actual)
        if (expected, actual) == self._last_equal:
            return []
        findings = file_findings(digests.without_wording(expected), digests.without_wording(actual))
        self._last_equal = None if findings else (expected, actual)
        return findings


def _has_files(results: Results) -> bool:
    return results.files is not None or not results.digests.keys().isdisjoint(
        (digests.STORED, digests.RECORDS)
    )
