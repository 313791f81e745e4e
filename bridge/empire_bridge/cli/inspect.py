"""Summarise and check a save, and draw its map."""

import argparse

from empire_bridge.cli.convert import add_source_arguments
from empire_bridge.saves import draw_map, inspect, load
from empire_bridge.saves.inspection import draw_chart, safe_line
from empire_bridge.saves.langston import survey_land
from empire_bridge.seats.atlas_chart import chart_known_to
from empire_formats.errors import EmpireError

_MOST_LISTED = 100


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument("--map", metavar="FILE", help="draw the map, with a legend, as FILE.png or FILE.svg")
    parser.add_argument(
        "--as", dest="country", metavar="COUNTRY", help="with --map: draw only what that country has seen"
    )
    parser.add_argument("--passwords", action="store_true", help="show the passwords too")
    parser.add_argument("--land", action="store_true", help="for langston-1980: survey its ores and islands")


def run(args: argparse.Namespace) -> int:
    if args.country is not None and not args.map:
        raise EmpireError("--as needs --map FILE")
    save = load(args.source, game=args.game, salvage=args.salvage)
    if args.land:
        print(survey_land(save), end="")
        return 0
    if args.country is not None:
        draw_chart(chart_known_to(save, args.country), args.map)
        print(safe_line(f"Wrote {args.map}."))
        return 0
    found = inspect(save, passwords=args.passwords)
    if args.map:
        draw_map(save, args.map)
    print(*found.summary, "", *map(safe_line, save.notes), sep="\n")
    if found.quirks:
        _print_list("Counts of ships that are wrong, as ordinary play leaves them", found.quirks)
    _print_list("Problems found", found.problems)
    if args.map:
        print(safe_line(f"Wrote {args.map}."))
    return 1 if found.problems else 0


def _print_list(heading: str, items: list[str]) -> None:
    print(f"{heading}: {len(items) or 'none'}")
    for item in items[:_MOST_LISTED]:
        print(f"  {item}")
    if len(items) > _MOST_LISTED:
        print(f"  and {len(items) - _MOST_LISTED} more")
