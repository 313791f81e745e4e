"""Run scripts on the original, in an emulator or on a cable, and on the port, and report the differences."""

import argparse
import hashlib
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from empire_bridge.cli.replay import add_script_arguments, chosen_scripts
from empire_bridge.cli.wording import add_original_flag, load_wording
from empire_emu import cable
from empire_emu.amiga.build import HARNESS
from empire_emu.amiga_run import play_on_amiga
from empire_emu.collection import prepare_record_folder
from empire_emu.compare import Comparison, Verdict, compare
from empire_emu.emulator import Emulator
from empire_emu.evidence import as_recording
from empire_emu.file_changes import Files
from empire_emu.programs import find_programs
from empire_emu.recording import USUAL_EDITION, Recording
from empire_emu.report import Report
from empire_emu.serial_script import NotCarried, check_carried
from empire_formats.destination import replace_file
from empire_formats.errors import EmpireError


def configure(parser: argparse.ArgumentParser) -> None:
    add_script_arguments(parser)
    add = parser.add_argument
    where = parser.add_mutually_exclusive_group(required=True).add_argument
    where("--amiga", type=Path, metavar="PATH", help="a folder, archive or disk image with the 2.0 programs")
    where("--serial", metavar="URL", help="the serial port of a real Amiga: a device, or a pyserial URL")
    add("--kickstart", type=Path, metavar="ROM", help="boot this (2.04 or later), not the emulator's AROS")
    add("--baud", type=_positive, default=9600, help="the speed of --serial (default: %(default)s)")
    add_original_flag(parser)
    add("--report", type=Path, metavar="FILE", help="write a report: JSON for *.json, else one HTML page")
    add("--record", type=Path, metavar="DIR", help="save what the Amiga did, as recordings for `replay`")
    add("--digests", action="store_true", help="with --record: keep only hashes of its text and files")
    add("--note", metavar="TEXT", help="where the programs came from, for the report and the recordings")
    add(
        "--timeout",
        type=_positive,
        default=60,
        metavar="SECONDS",
        help="how long the Amiga may take over one step (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    _check_flags(args)
    if not (args.scripts or args.worlds):
        args.scripts = [Path(USUAL_EDITION)]
    recordings, worlds = chosen_scripts(args)
    if other := next((each for each in recordings if each.edition != USUAL_EDITION), None):
        raise EmpireError(f"{other.path}: an Amiga can't play {other.edition}; `empire replay` checks it")
    amiga = _RealAmiga(args, recordings) if args.serial else _EmulatedAmiga(args)
    if args.record:
        prepare_record_folder(args.record, recordings)
    print(f"Comparing the port with {amiga.subject}.", flush=True)
    comparisons: list[Comparison] = []
    try:
        with _signals_unwinding():
            for number, recording in enumerate(recordings, 1):
                print(f"[{number}/{len(recordings)}] {recording.path}: ", end="", flush=True)
                comparisons.append(_one(amiga, recording, worlds[recording.world]))
    finally:
        unreached = [
            Comparison(r, Verdict.SKIPPED, "the run was cut short") for r in recordings[len(comparisons) :]
        ]
        report = Report(amiga.subject, amiga.provenance, amiga.not_checked, comparisons + unreached)
        if args.report and comparisons:
            text = report.to_json() if _is_json(args.report) else report.to_html()
            replace_file(args.report, text.encode())
    print(report.summary())
    for omission in amiga.not_checked:
        print(f"Not checked: {omission}.")
    return int(any(each.verdict in (Verdict.DIFFERENT, Verdict.FAILED) for each in comparisons))


class _EmulatedAmiga:
    not_checked: tuple[str, ...] = (
        "bytes of the files that the original never sets (padding, and whatever follows the end of a text)",
        "timing, such as the pauses of a fight",
    )

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._programs = find_programs(args.amiga)
        self._emulator = Emulator.find(args.kickstart)
        self._wording = load_wording(args.original or (None if self._programs.are_stand_ins else args.amiga))
        self.subject = f"the programs in {args.amiga.resolve().name}, in an emulator"
        self.provenance = _provenance(args) | self._emulator.describe()
        self.provenance["harness_sha256"] = hashlib.sha256(HARNESS.read_bytes()).hexdigest()
        self.provenance["programs_sha256"] = self._programs.hashes()
        if self._programs.are_stand_ins:
            self.subject = "a stand-in that tests the harness, not with the original"
            self.provenance["stand_in"] = True

    def compare(self, recording: Recording, world: Files) -> Comparison:
        args = self._args
        played = play_on_amiga(recording, world, self._emulator, self._programs, args.timeout)
        if args.record and played.exchanges:
            recorded = as_recording(recording, world, played, self.provenance, as_digests=args.digests)
            replace_file(args.record / recording.path.name, recorded.to_text().encode())
        return compare(recording, world, played, self._wording)


class _RealAmiga:
    not_checked: tuple[str, ...] = cable.NOT_CHECKED

    def __init__(self, args: argparse.Namespace, recordings: list[Recording]) -> None:
        if len(recordings) > 1:
            raise EmpireError("--serial takes one script at a time: each needs its world put on the Amiga")
        self._args = args
        self._wording = load_wording(args.original)
        if not self._wording.found:
            raise EmpireError("--serial needs --original, so that the port can use the Amiga's words")
        self.subject = f"whatever answers on {args.serial}"
        self.provenance = _provenance(args) | {"serial_port": args.serial, "baud": args.baud}

    def compare(self, recording: Recording, world: Files) -> Comparison:
        args = self._args
        return cable.compare_on_cable(recording, world, self._wording, args.serial, args.baud, args.timeout)


def _one(amiga: _EmulatedAmiga | _RealAmiga, recording: Recording, world: Files) -> Comparison:
    try:
        check_carried(recording)
        result = amiga.compare(recording, world)
    except NotCarried as reason:
        result = Comparison(recording, Verdict.SKIPPED, str(reason))
    except BaseException:
        print(flush=True)  # ends the line of progress
        raise
    detail = result.reason or f"{result.steps} steps, {result.line_bytes:,} bytes"
    if unset := sum(each.count for each in result.unset):
        detail += f"; stored bytes never set, so not counted: {unset:,}"
    if result.first_attempt:
        detail += f"; {result.first_attempt}"
    print(f"{result.verdict} ({detail})", flush=True)
    if result.mismatch:
        print(result.mismatch.describe(recording.path, expected_from="Amiga"), flush=True)
    return result


def _check_flags(args: argparse.Namespace) -> None:
    if args.digests and not args.record:
        raise EmpireError("--digests needs --record")
    if args.serial and (args.record or args.kickstart):
        raise EmpireError("--record and --kickstart need the emulator (--amiga), not --serial")
    if args.amiga and sys.platform == "win32":
        raise EmpireError("--amiga needs a POSIX system; on Windows, run it under WSL")
    if args.report and (args.report.is_dir() or not args.report.parent.is_dir()):
        raise EmpireError(f"{args.report}: the report must be a file in a folder that exists")


def _provenance(args: argparse.Namespace) -> dict[str, Any]:
    facts = {"made_by": f"empire compare {version('amiga-empire')}", "date": f"{datetime.now(UTC):%Y-%m-%d}"}
    return facts | ({"note": args.note} if args.note else {})


def _is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


@contextmanager
def _signals_unwinding() -> Iterator[None]:
    """Lets `kill` and a closed terminal end the emulator and remove its drive, as ^C does."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {number: signal.signal(number, lambda caught, _: sys.exit(128 + caught)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
