"""The `--original` flag."""

import argparse
import os
import sys
from collections.abc import Sequence

from empire_formats.errors import EmpireError
from empire_port.editions import ruleset
from empire_port.editions.interface import Edition
from empire_port.text import Wording


def add_original_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--original",
        metavar="PATH",
        help="speak in the original's wording, from your copy: Empire.library or the source, or for "
        "langston-1980 his tape or programs; or a folder or archive of them (default: $EMPIRE_ORIGINAL)",
    )
    parser.add_argument("--release", metavar="NAME", help="which release in a copy of several (default: 2.0)")


def chosen_copy(args: argparse.Namespace) -> str | None:
    """The two flags as one path, such as Empire.lha/2.2w."""
    copy = args.original or os.environ.get("EMPIRE_ORIGINAL")
    chosen: str | None = os.path.join(copy, args.release) if copy and args.release else args.original
    return chosen


def load_wording(path: os.PathLike[str] | str | None, rules: Edition | None = None) -> Wording:
    """By the flag, or else the environment. Says how much it found."""
    if not (chosen := path or os.environ.get("EMPIRE_ORIGINAL")):
        return Wording()
    return _announced((rules or ruleset()).wording(str(chosen)), chosen)


def load_wordings(path: os.PathLike[str] | str | None, editions: Sequence[Edition]) -> dict[str, Wording]:
    """By edition. Of several, a copy serves only those that it has the largest share of."""
    if not (chosen := path or os.environ.get("EMPIRE_ORIGINAL")):
        return {}
    found, failure = {}, None
    for rules in editions:
        try:
            found[rules.name] = rules.wording(str(chosen))
        except EmpireError as error:
            failure = failure or error
    if failure and not found:
        raise failure
    best = max(each.found / each.total for each in found.values())
    return {name: _announced(each, chosen) for name, each in found.items() if each.found / each.total == best}


def _announced(wording: Wording, path: object) -> Wording:
    print(f"Found {wording.found} of the original's {wording.total} messages in {path}.", file=sys.stderr)
    return wording
