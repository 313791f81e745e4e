"""A whole run of `empire compare`: what is compared, on how many emulators, and what is said meanwhile."""

import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from empire_emu import built_in, cable, orders
from empire_emu.amiga_run import follow
from empire_emu.boot_checks import Holds, check_holds
from empire_emu.collection import prepare_record_folder
from empire_emu.compare import Comparison, Verdict, compare
from empire_emu.creations import CREATIONS, Creation, compare_creation
from empire_emu.emulator import Emulator
from empire_emu.evidence import as_recording
from empire_emu.file_changes import Files
from empire_emu.guest import Guest
from empire_emu.probes import PROBES, Probe
from empire_emu.programs import CREATOR, find_programs
from empire_emu.recording import Recording
from empire_emu.report import Report, describe_port
from empire_emu.serial_script import obstacles
from empire_emu.transcript import Transcript, read_transcript
from empire_formats.destination import replace_file
from empire_formats.errors import EmpireError
from empire_formats.releases import PORTED
from empire_port.text import Wording

USUAL_REPORT = Path("empire-report.html")
_NOT_CHECKED = (
    "bytes of the files that the original never sets (padding, and whatever follows the end of a text)",
    "timing, such as the pauses of a fight",
    "the local client, Empire: every player comes through SEREmp, on a serial.device of ours",
    "whatever the scripts, which models wrote, do not reach",
)
_QUICK_STEPS = 4000
_QUICK_CREATIONS = 3
_CREATION_PATIENCE = 20  # times that for a step
_STEPS_FOR_A_BOOT = 80  # about what each costs, for the progress bar
_STEPS_FOR_A_CREATION = 400
_BAR = "{percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} to go"


@dataclass(frozen=True)
class RunOptions:
    whole: bool = False  # add the probes, the creations and the loss of carrier
    quick: bool = False
    jobs: int | None = None
    timeout: int = 60
    kickstart: Path | None = None
    report: Path | None = None
    record: Path | None = None
    digests: bool = False
    note: str | None = None

    def __post_init__(self) -> None:
        if self.digests and not self.record:
            raise EmpireError("--digests needs --record")
        if self.report and (self.report.is_dir() or not self.report.parent.is_dir()):
            raise EmpireError(f"{self.report}: the report must be a file in a folder that exists")


class _Trial(NamedTuple):
    script: Recording
    weight: int
    on_amiga: Callable[[], bytes]  # runs in a thread of its own
    judge: Callable[[Transcript], Comparison]


def compare_by_cable(
    scripts: Sequence[Recording],
    worlds: dict[str, Files],
    wording: Wording,
    url: str,
    baud: int,
    options: RunOptions,
) -> Report:
    if options.record or options.kickstart:
        raise EmpireError("--record and --kickstart need the emulator (--amiga), not --serial")
    if not wording.found:
        raise EmpireError("--serial needs --original, so that the port can use the Amiga's words")
    if len(scripts) > 1:
        raise EmpireError("--serial takes one script at a time: each needs its world put on the Amiga")
    provenance = describe_port(options.note) | {"serial_port": url, "baud": baud}
    report = Report(f"whatever answers on {url}", provenance, cable.NOT_CHECKED, worlds)
    script = scripts[0]
    print(f"Comparing the port with {report.subject}.", flush=True)
    result = cable.compare_on_cable(script, worlds[script.world], wording, url, baud, options.timeout)
    _collect(report, [(script, 1)], iter([result]), options.report)
    return report


class Campaign:
    """The port against a copy of the programs, in emulators."""

    def __init__(
        self,
        copy: Path,
        release: str | None,
        load_wording: Callable[[Path | None], Wording],
        options: RunOptions,
    ) -> None:
        """`load_wording` is given the path of the chosen release, unless that holds only stand-ins."""
        if sys.platform == "win32":
            raise EmpireError("--amiga needs a POSIX system; on Windows, run it under WSL")
        self._options = options
        self._programs = programs = find_programs(chosen := copy / (release or ""))
        emulator = Emulator.find(options.kickstart)
        self._wording = load_wording(None if programs.are_stand_ins else chosen)
        self._kept_in = options.report and options.report.with_name(f"{options.report.name}.unfinished")
        self._guest = Guest(emulator, programs, self._kept_in)
        self._holds = Holds()
        which = f"of release {programs.release} " if programs.release else ""
        subject = f"the programs {which}in {copy.resolve().name}, in an emulator"
        provenance = (
            describe_port(options.note) | self._guest.describe() | {"programs_sha256": programs.hashes()}
        )
        if programs.are_stand_ins:
            subject, provenance["stand_in"] = "a stand-in that tests the harness, not with the original", True
        self._report = Report(subject, provenance, _NOT_CHECKED)

    def run(self, scripts: Sequence[Recording], worlds: dict[str, Files]) -> Report:
        options, report = self._options, self._report
        if options.record:
            prepare_record_folder(options.record, scripts)
        print(f"Comparing the port with {report.subject}.", flush=True)
        if self._programs.release not in (None, PORTED):
            self._warn(
                f"The port is of release {PORTED}, not {self._programs.release}: differences are expected."
            )
        if self._kept_in and self._kept_in.exists():
            print(f"Resuming from {self._kept_in}.", flush=True)
        with _signals_unwinding(), ThreadPoolExecutor(options.jobs or os.cpu_count()) as pool:
            try:
                self._check_holds()
                trials = list(self._trials(scripts, worlds))
                notes = pool.map(lambda trial: trial.on_amiga(), trials)
                results = (
                    trial.judge(read_transcript(each)) for trial, each in zip(trials, notes, strict=True)
                )
                _collect(report, [trial[:2] for trial in trials], results, options.report)
            finally:
                self._guest.cancel()
                pool.shutdown(cancel_futures=True)
        if self._kept_in:
            shutil.rmtree(self._kept_in, ignore_errors=True)
        return report

    def _warn(self, warning: str) -> None:
        self._report.warnings.append(warning)
        print(warning, flush=True)

    def _check_holds(self) -> None:
        transcript = read_transcript(self._play(built_in.BOOT_CHECK, built_in.world()))
        self._holds = check_holds(transcript)
        if transcript.breakdown:
            self._warn(f"The boot check did not finish: {transcript.breakdown.reason}.")
        for failure in self._holds.failures():
            self._warn(f"Boot check failed: {failure}.")
        if self._options.record and self._holds.failures():
            self._warn("Nothing is recorded, since such a recording would not be true.")
        self._report.provenance["boot_checks"] = ", ".join(
            f"{name} {'passed' if passed else 'failed'}" for name, passed in vars(self._holds).items()
        )

    def _trials(self, scripts: Sequence[Recording], worlds: dict[str, Files]) -> Iterator[_Trial]:
        quick = self._options.quick
        if self._options.whole:
            yield from (self._trial(probe.script, built_in.world(), probe) for probe in PROBES)
            yield from map(self._creation_trial, CREATIONS[-_QUICK_CREATIONS:] if quick else CREATIONS)
            yield self._trial(built_in.CARRIER, built_in.world())
        if quick:
            every, scripts = scripts, scripts[:: sum(len(each.steps) for each in scripts) // _QUICK_STEPS + 1]
            self._warn(f"This is a quick run, of {len(scripts)} of the {len(every)} scripts.")
        yield from (self._trial(script, worlds[script.world], recorded=True) for script in scripts)

    def _play(self, script: Recording, world: Files) -> bytes:
        to_play = orders.to_play(script, world, self._programs, set_seeds=self._holds.seed)
        return self._guest.run(to_play, self._options.timeout)

    def _trial(
        self, script: Recording, world: Files, probe: Probe | None = None, *, recorded: bool = False
    ) -> _Trial:
        self._report.worlds[script.world] = world
        if obstacle := next(obstacles(script, can_mend_lines=self._holds.echo), None):
            return _skipped(script, obstacle)

        def judge(transcript: Transcript) -> Comparison:
            run, options = follow(script, transcript), self._options
            if probe:
                self._report.answers.append(probe.answer(transcript))
            if recorded and options.record and not self._holds.failures():
                recording = as_recording(
                    script, world, run, self._report.provenance, as_digests=options.digests
                )
                replace_file(options.record / script.path.name, recording.to_text().encode())
            return compare(script, world, run, self._wording, self._holds)

        return _Trial(
            script, _STEPS_FOR_A_BOOT + len(script.steps), partial(self._play, script, world), judge
        )

    def _creation_trial(self, creation: Creation) -> _Trial:
        if CREATOR not in self._programs.executables:
            return _skipped(creation.script, f"the copy has no {CREATOR}")
        answers = "".join(f"{line}\n" for line in creation.lines).encode()
        to_create = orders.to_create(
            answers, built_in.CLOCK, creation.seed, self._programs, typed=creation.typed
        )
        on_amiga = partial(self._guest.run, to_create, self._options.timeout * _CREATION_PATIENCE)
        judge = partial(compare_creation, creation, wording=self._wording, has_clock=self._holds.clock)
        return _Trial(creation.script, _STEPS_FOR_A_CREATION, on_amiga, judge)


def _skipped(script: Recording, reason: str) -> _Trial:
    return _Trial(script, 0, bytes, lambda _: Comparison(script, Verdict.SKIPPED, reason))


def _collect(
    report: Report, planned: Sequence[tuple[Recording, int]], results: Iterator[Comparison], path: Path | None
) -> None:
    """Announce each result as it comes. However that ends, the report has those so far."""
    total = sum(weight for _, weight in planned)
    try:
        with tqdm(total=total, bar_format=_BAR, smoothing=0, leave=False, disable=None) as bar:
            for number, ((_, weight), result) in enumerate(zip(planned, results, strict=True), 1):
                report.comparisons.append(result)
                with bar.external_write_mode():
                    _announce(f"[{number}/{len(planned)}]", result)
                bar.update(weight)
    finally:
        if reached := len(report.comparisons):
            unreached = (
                Comparison(each, Verdict.SKIPPED, "the run was cut short") for each, _ in planned[reached:]
            )
            report.comparisons += unreached
            if path:
                report.write(path)


def _announce(place: str, result: Comparison) -> None:
    detail = result.reason or f"{result.steps} step{'s' * (result.steps != 1)}, {result.line_bytes:,} bytes"
    print(f"{place} {result.recording.path}: {result.verdict} ({detail})", flush=True)
    if result.mismatch:
        print(result.mismatch.describe(result.recording.path, expected_from="Amiga"), flush=True)


@contextmanager
def _signals_unwinding() -> Iterator[None]:
    """Lets `kill` and a closed terminal end the emulators and remove their drives, as ^C does."""
    numbers = (signal.SIGTERM, signal.SIGHUP)
    before = {number: signal.signal(number, lambda caught, _: sys.exit(128 + caught)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
