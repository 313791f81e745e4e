"""The `--fixes` flag."""

import argparse
from dataclasses import replace

from empire_bridge.store import LiveGame
from empire_port import editions
from empire_port.editions.interface import Edition
from empire_port.state.fixes import Fix


def add_fixes_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fixes",
        type=_chosen,
        nargs="?",
        const="all",
        metavar="NAMES",
        help=f"turn off the original's exploits, from now on: all (if no names are given), none, or for 2.0 "
        f"{', '.join(Fix)}, with commas between",
    )


def set_fixes(path: str, fixes: tuple[str, ...] | None) -> None:
    """Keep the flag's choice in the game, if it was given."""
    if fixes is not None:
        with LiveGame.open(path) as game:
            game.save_settings(replace(game.settings, fixes=fixes_for(game.engine.rules, fixes)))


def fixes_for(rules: Edition, chosen: tuple[str, ...]) -> tuple[str, ...]:
    names = rules.fix_names if chosen == ("all",) else chosen
    rules.with_fixes(names)  # refuses those of another edition
    return tuple(sorted(map(str, names)))


def _chosen(text: str) -> tuple[str, ...]:
    names = set(text.lower().replace(",", " ").split())
    if names in ({"all"}, {"none"}):
        return tuple(names - {"none"})
    for name in sorted(names):
        if not any(name in editions.ruleset(each).fix_names for each in editions.NAMES):
            raise argparse.ArgumentTypeError(f"there is no fix called {name!r}; choose from {', '.join(Fix)}")
    return tuple(names)
