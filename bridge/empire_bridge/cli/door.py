"""Run the game as a BBS door, for the caller that a drop file describes."""

import argparse
from pathlib import Path

from empire_bridge.games.wiring import game_file
from empire_bridge.transports.door import run_door
from empire_bridge.transports.drop_file import read_drop_file
from empire_bridge.transports.settings import read_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", type=Path, metavar="GAME", help="the live game file")
    parser.add_argument(
        "drop_file",
        type=Path,
        metavar="DROPFILE",
        help="DOOR32.SYS, DOOR.SYS, CHAIN.TXT or DORINFO1.DEF, or the folder that holds it",
    )
    parser.add_argument(
        "--settings",
        default="",
        metavar="NAME=VALUE,...",
        help="of the caller's terminal, such as encoding=utf-8,pace=2400 (see docs/terminals.md)",
    )


def run(args: argparse.Namespace) -> int:
    settings = read_settings("door", args.settings)
    run_door(game_file(args.game), read_drop_file(args.drop_file), settings)
    return 0
