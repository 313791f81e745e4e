"""The `--original` flag."""

import argparse
import os
import sys

from empire_port.editions import ruleset
from empire_port.editions.interface import Edition
from empire_port.text import Wording


def add_original_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--original",
        metavar="PATH",
        help="speak in the 1990 wording, from your copy: Empire.library, the source, or a folder or archive "
        "that holds them (default: $EMPIRE_ORIGINAL)",
    )


def load_wording(path: os.PathLike[str] | str | None, rules: Edition | None = None) -> Wording:
    """By the flag, or else the environment. Says how much it found."""
    if not (chosen := path or os.environ.get("EMPIRE_ORIGINAL")):
        return Wording()
    wording = (rules or ruleset()).wording(str(chosen))
    print(f"Found {wording.found} of the original's {wording.total} messages in {chosen}.", file=sys.stderr)
    return wording
