"""The `--fixes` flag."""

import argparse
from dataclasses import replace

from empire_bridge.store import LiveGame
from empire_formats.errors import EmpireError
from empire_port.state.fixes import Fix, fixes_named


def add_fixes_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fixes",
        type=_chosen,
        nargs="?",
        const="all",
        metavar="NAMES",
        help=f"turn off exploits of 2.0, from now on: all (if no names are given), none, or some of "
        f"{', '.join(Fix)}, with commas between",
    )


def set_fixes(path: str, fixes: tuple[str, ...] | None) -> None:
    """Keep the flag's choice in the game, if it was given."""
    if fixes is not None:
        with LiveGame.open(path) as game:
            game.save_settings(replace(game.settings, fixes=fixes))


def _chosen(text: str) -> tuple[str, ...]:
    names = text.lower().replace(",", " ").split()
    try:
        chosen = Fix if names == ["all"] else fixes_named([] if names == ["none"] else names)
    except EmpireError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return tuple(sorted(map(str, chosen)))
