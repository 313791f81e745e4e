"""Run scripts on the original, in an emulator or on a cable, and on the port, and report the differences."""

import argparse
from pathlib import Path

from empire_bridge.cli.replay import add_script_arguments, chosen_scripts
from empire_bridge.cli.wording import add_original_flag, chosen_copy, load_wording
from empire_emu.campaign import USUAL_REPORT, Campaign, RunOptions, compare_by_cable
from empire_emu.recording import USUAL_EDITION
from empire_formats.errors import EmpireError


def configure(parser: argparse.ArgumentParser) -> None:
    add_script_arguments(parser)
    add = parser.add_argument
    where = parser.add_mutually_exclusive_group(required=True).add_argument
    where("--amiga", type=Path, metavar="PATH", help="a folder, archive or disk image with the programs")
    where("--serial", metavar="URL", help="the serial port of a real Amiga: a device, or a pyserial URL")
    add_original_flag(parser)
    add("--quick", action="store_true", help="take only a spread of the scripts")
    add("--jobs", type=_positive, metavar="N", help="emulators at once (default: one for each core)")
    add("--kickstart", type=Path, metavar="ROM", help="boot this (2.04 or later), not the emulator's AROS")
    add("--baud", type=_positive, default=9600, help="the speed of --serial (default: %(default)s)")
    add(
        "--report",
        type=Path,
        metavar="FILE",
        help=f"write a report: JSON for *.json, else one HTML page (default, with no SCRIPT: {USUAL_REPORT})",
    )
    add("--record", type=Path, metavar="DIR", help="save what the Amiga did, as recordings for `replay`")
    add("--digests", action="store_true", help="with --record: keep only hashes of its text and files")
    add("--note", metavar="TEXT", help="where the programs came from, for the report and the recordings")
    add(
        "--timeout",
        type=_positive,
        default=60,
        metavar="SECONDS",
        help="how long one step may take; in the emulator, in processor time (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    whole = not (args.scripts or args.worlds)
    options = RunOptions(
        whole=whole,
        quick=args.quick,
        jobs=args.jobs,
        timeout=args.timeout,
        kickstart=args.kickstart,
        report=args.report or (USUAL_REPORT if whole else None),
        record=args.record,
        digests=args.digests,
        note=args.note,
    )
    args.scripts = [Path(USUAL_EDITION)] if whole else args.scripts
    scripts, worlds = chosen_scripts(args)
    if other := next((each for each in scripts if each.edition != USUAL_EDITION), None):
        raise EmpireError(f"{other.path}: an Amiga can't play {other.edition}; `empire replay` checks it")
    if args.serial:
        report = compare_by_cable(
            scripts, worlds, load_wording(chosen_copy(args)), args.serial, args.baud, options
        )
    else:
        # The environment's copy does not outrank the programs' own.
        original = chosen_copy(args) if args.original else None
        campaign = Campaign(args.amiga, args.release, lambda own: load_wording(original or own), options)
        report = campaign.run(scripts, worlds)
    print(report.closing_words())
    if options.report:
        print(f"The report is in {options.report}.")
    return int(report.found_fault)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
