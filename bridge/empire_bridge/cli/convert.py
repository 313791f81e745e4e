"""Convert a save to another format."""

import argparse

from empire_bridge.saves import FORMATS, convert
from empire_bridge.saves.adapting import TIMES
from empire_bridge.saves.inspection import safe_line
from empire_formats.tables import TABLES


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SRC",
        help="a game folder, ADF or HDF image, LHA or ZIP archive, JSON save, live game or terminal capture",
    )
    parser.add_argument("--game", metavar="FOLDER", help="which game to take, where SRC holds several")
    parser.add_argument("--salvage", action="store_true", help="drop damaged records, and list them")


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument("destination", metavar="DST", help="what to write; it must not exist yet")
    parser.add_argument(
        "--to",
        choices=FORMATS,
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: by DST's suffix, else game)",
    )
    parser.add_argument(
        "--clear-passwords", action="store_true", help="keep a live game's passwords unhashed"
    )
    parser.add_argument("--allow-loss", action="store_true", help="go on when FORMAT cannot hold everything")
    parser.add_argument(
        "--time",
        choices=TIMES,
        default="auto",
        help="auto (the default) moves a live game's times up to now, and undoes that on export; "
        "now moves them for any format; keep leaves them alone",
    )
    parser.add_argument(
        "--country", help="for dump: this country's view, by name or number (default: the deity's)"
    )
    parser.add_argument("--table", choices=TABLES, help="for csv: write only this table")


def run(args: argparse.Namespace) -> int:
    done = convert(
        args.source,
        args.destination,
        args.to,
        game=args.game,
        salvage=args.salvage,
        allow_loss=args.allow_loss,
        clear_passwords=args.clear_passwords,
        time=args.time,
        country=args.country,
        table=args.table,
    )
    lines = [f"Wrote {args.destination} ({done.format}).", *done.notes]
    passwords = [f"{owner}: {password}" for owner, password in done.new_passwords.items()]
    for heading, items in (
        ("Damage that was salvaged:", done.dropped),
        ("Given up:", done.lost),
        ("The game held only digests, so these are its new passwords:", passwords),
    ):
        lines += [heading, *(f"  {item}" for item in items)] if items else []
    print("\n".join(map(safe_line, lines)))
    return 0
