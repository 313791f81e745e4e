"""The flags for opening a live game, and the opening itself."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from empire_bridge.cli.wording import add_original_flag, chosen_copy
from empire_bridge.games.wiring import game_file
from empire_bridge.seats.access import Access


def add_opening_flags(parser: argparse.ArgumentParser) -> None:
    add_original_flag(parser)
    parser.add_argument(
        "--no-sync",
        dest="sync",
        action="store_false",
        help="do not wait for the disk after each command; a power cut may then lose the latest ones",
    )


@contextmanager
def reach_game(args: argparse.Namespace) -> Iterator[Access]:
    with game_file(args.game, original=chosen_copy(args), sync=args.sync).reach() as access:
        for remark in access.remarks:
            print(remark, file=sys.stderr)
        yield access
