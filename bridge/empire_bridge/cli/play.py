"""Play at this terminal."""

import argparse
import os
import sys

from empire_bridge.cli.fixes import add_fixes_flag, set_fixes
from empire_bridge.cli.wording import add_original_flag
from empire_bridge.console import first_run
from empire_bridge.console.local_visit import LocalVisit
from empire_bridge.games.wiring import game_file


def add_sync_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-sync",
        dest="sync",
        action="store_false",
        help="do not wait for the disk after each command; a power cut may then lose the latest ones",
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game",
        metavar="GAME",
        nargs="?",
        default="empire.db",
        help="the game file; a 32 x 32 world is created if there is none (default: %(default)s)",
    )
    parser.add_argument("--quick", action="store_true", help="make a new world run 60 times as fast")
    parser.add_argument(
        "--robots", type=int, default=0, metavar="N", help="see that the world has N robot opponents"
    )
    add_fixes_flag(parser)
    add_original_flag(parser)
    add_sync_flag(parser)


def run(args: argparse.Namespace) -> int:
    if not os.path.lexists(args.game):
        from pathlib import Path

        from empire_bridge.games.creation import create_default_game

        create_default_game(Path(args.game), quick=args.quick)
    elif args.quick:
        print(f"{args.game} exists already, so it keeps its own pace.", file=sys.stderr)
    set_fixes(args.game, args.fixes)
    with game_file(args.game, original=args.original, sync=args.sync).reach() as access:
        for remark in access.remarks:
            print(remark, file=sys.stderr)
        if args.robots > 0:
            from empire_bridge.scripting.robots import found_robots_up_to

            for name in access.call(found_robots_up_to, count=args.robots):
                print(f"{name}, a robot, will play against you.")
        how_to_found, first_steps = access.call(first_run.advice)
        if how_to_found:
            print(how_to_found)
        LocalVisit(access.sit(local=True), args.game, first_steps).play()
    return 0
