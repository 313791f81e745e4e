"""The `--fixes` flag."""

import argparse
from dataclasses import replace

from empire_bridge.store import LiveGame
from empire_port import editions
from empire_port.editions.interface import Edition


def add_fixes_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fixes",
        type=_chosen,
        nargs="?",
        const="all",
        metavar="NAMES",
        help="turn off the original's exploits, from now on: all (if no names are given), none, or names "
        "with commas between; a wrong name lists them",
    )


def set_fixes(path: str, fixes: tuple[str, ...] | None) -> None:
    """Keep the flag's choice in the game, if it was given."""
    if fixes is not None:
        with LiveGame.open(path) as game:
            game.save_settings(replace(game.settings, fixes=fixes_for(game.edition, fixes)))


def fixes_for(rules: Edition, chosen: tuple[str, ...]) -> tuple[str, ...]:
    names = rules.fix_names if chosen == ("all",) else chosen
    rules.with_fixes(names)  # refuses a name that the edition lacks
    return tuple(sorted(map(str, names)))


def _chosen(text: str) -> tuple[str, ...]:
    names = set(text.lower().replace(",", " ").split())
    if names in ({"all"}, {"none"}):
        return tuple(names - {"none"})
    families = {tuple(editions.ruleset(rules).fix_names): rules for rules in reversed(editions.NAMES)}
    if unknown := names.difference(*families):
        choices = "; ".join(f"{rules} has {', '.join(each)}" for each, rules in reversed(families.items()))
        raise argparse.ArgumentTypeError(f"there is no fix called {min(unknown)!r}; {choices}")
    return tuple(names)
