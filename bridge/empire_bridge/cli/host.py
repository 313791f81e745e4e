"""Manage a game: see who is on, send messages, set passwords, back up, go back in time, shut down."""

import argparse

from empire_bridge.admin.commands import describe_commands, run_command
from empire_bridge.admin.safekeeping import CheckFailed
from empire_bridge.games.wiring import game_file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = f"commands:\n{describe_commands()}"
    parser.add_argument("game", metavar="GAME", help="the game file")
    parser.add_argument("command", metavar="COMMAND", help="one of those below")
    parser.add_argument("arguments", metavar="ARGUMENT", nargs=argparse.REMAINDER)


def run(args: argparse.Namespace) -> int:
    try:
        print(run_command(game_file(args.game), [args.command, *args.arguments]))
    except CheckFailed as failure:
        print(failure)
        return 1
    return 0
