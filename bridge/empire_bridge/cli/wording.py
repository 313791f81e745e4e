"""The `--original` flag."""

import argparse
import os
import sys
from pathlib import Path

from empire_formats.errors import EmpireError
from empire_port.text import Wording


def add_original_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--original",
        type=Path,
        metavar="PATH",
        help="speak in the 1990 wording, from your copy: Empire.library, the source, or a folder or archive "
        "that holds them (default: $EMPIRE_ORIGINAL)",
    )


def load_wording(path: Path | str | None, saved: Path | str | None = None) -> Wording:
    """By the flag, else the environment, else the game's own setting. Says how much it found."""
    chosen = path or os.environ.get("EMPIRE_ORIGINAL")
    if not chosen and saved and not Path(saved).exists():
        # A game must still open on a machine that lacks the copy it was made with.
        print(f"empire: {saved} is gone, so the game speaks in its own words", file=sys.stderr)
        return Wording()
    if not (chosen := chosen or saved):
        return Wording()

    from empire_formats.original_copy import read_original

    wording = Wording.from_copy(read_original(Path(chosen)))
    if not wording.found:
        raise EmpireError(f"{chosen} holds none of the messages of Amiga Empire 2.0")
    print(f"Found {wording.found} of the original's {wording.total} messages in {chosen}.", file=sys.stderr)
    return wording
