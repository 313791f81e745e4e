"""Measure the speed and memory of the game and its server."""

import argparse
import os
import platform
import sqlite3
import tempfile
from contextlib import ExitStack
from pathlib import Path

from empire_bridge.benchmark import crowd, growth, long_commands, opening, replies, starting, updates
from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.results import HEADING, table_line
from empire_bridge.benchmark.wolfpack import wolfpack_at
from empire_bridge.transports.settings import read_address
from empire_formats.errors import EmpireError

_PARTS = {
    "replies": replies.measure,
    "update": updates.measure,
    "long": long_commands.measure,
    "crowd": crowd.measure,
    "open": opening.measure,
    "growth": growth.measure,
    "start": starting.measure,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--wolfpack",
        metavar="HOST:PORT",
        help="also measure a Wolfpack Empire server that you have started on a new 64 x 64 game, "
        "whose world this overwrites (see docs/performance.md)",
    )
    parser.add_argument(
        "--wolfpack-log", type=Path, metavar="FILE", help="its server.log, for the CPU time of its updates"
    )
    parser.add_argument(
        "--only",
        action="append",
        choices=_PARTS,
        metavar="PART",
        help=f"one of {', '.join(_PARTS)}; may repeat",
    )
    parser.add_argument(
        "--runs",
        type=int,
        metavar="N",
        help="of each part, whose median is given (default: 5, or 1 if quick)",
    )
    parser.add_argument(
        "--quick", action="store_true", help="few samples and small games, to see that it runs"
    )
    parser.add_argument(
        "--folder",
        default=".",
        metavar="FOLDER",
        help="where to keep the games meanwhile, and so which disk is measured (default: here)",
    )


def run(args: argparse.Namespace) -> int:
    if args.wolfpack_log and not args.wolfpack:
        raise EmpireError("--wolfpack-log needs --wolfpack")
    if not os.path.isdir(args.folder):
        raise EmpireError(f"--folder: there is no folder {args.folder}")
    runs = (1 if args.quick else 5) if args.runs is None else args.runs
    if runs < 1:
        raise EmpireError("--runs must be 1 or more")
    os.environ.pop("EMPIRE_ORIGINAL", None)  # every run is in our own wording
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="benchmark-", dir=args.folder))
        rival = None
        if args.wolfpack:
            rival = stack.enter_context(
                wolfpack_at(read_address("wolfpack", args.wolfpack), args.wolfpack_log)
            )
        bench = Bench(Path(folder).resolve(), args.quick, rival)
        print(_conditions(bench, runs), "", HEADING, sep="\n", flush=True)
        for name, measure in _PARTS.items():
            results = [list(measure(bench)) for _ in range(runs) if name in (args.only or _PARTS)]
            for rows in zip(*results, strict=True):
                print(
                    table_line([row._replace(most=None) for row in rows] if args.quick else rows), flush=True
                )
    return 0


def _conditions(bench: Bench, runs: int) -> str:
    facts = [
        f"{platform.system()} on {platform.machine()}",
        f"{os.cpu_count()} processors",
        f"load {os.getloadavg()[0]:.1f}",
        f"Python {platform.python_version()}",
        f"SQLite {sqlite3.sqlite_version}",
        *([bench.wolfpack.name] if bench.wolfpack else []),
    ]
    return (
        f"{', '.join(facts)}. Each figure is the median of {runs} run(s).\n"
        "The baseline is a bare asyncio server that returns replies of the same size."
    )
