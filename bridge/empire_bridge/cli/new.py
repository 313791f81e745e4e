"""`empire new`: create a world."""

import argparse
import getpass
import re
import sys
from pathlib import Path

from empire_bridge.cli.fixes import add_fixes_flag, fixes_for
from empire_bridge.cli.wording import add_original_flag, chosen_copy, load_wording
from empire_bridge.games.creation import world_from_answers, world_order
from empire_bridge.store import Settings, create_game
from empire_bridge.store.game_file import refuse_to_overwrite
from empire_port import editions
from empire_port.creation.console import Console
from empire_port.editions.interface import WORLD_CHOICES


def configure(parser: argparse.ArgumentParser) -> None:
    usual = editions.ruleset()
    parser.add_argument(
        "game", type=Path, metavar="GAME", help="the file to make; one that exists is left alone"
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--answers", type=Path, metavar="FILE", help="an answer file for the original's EmpCre"
    )
    source.add_argument("--ask", action="store_true", help="ask the edition's own questions")
    plan = parser.add_argument_group("without --answers or --ask")
    plan.add_argument(
        "--size", type=_size, metavar="N|WxH", help="in sectors (for 2.0: 16 to 256; default 32)"
    )
    plan.add_argument("--countries", type=int, metavar="N", help="the most countries, counting the deity")
    plan.add_argument(
        "--minutes", type=int, metavar="N", help="of play for each country each day (default: 60)"
    )
    plan.add_argument("--money", type=int, metavar="N", help="that each country starts with (default: 5000)")
    pace = plan.add_mutually_exclusive_group()
    pace.add_argument("--etu", type=int, metavar="SECONDS", help="the length of a time unit (default: 1800)")
    pace.add_argument("--quick", action="store_true", default=None, help="60 times as fast, to try it alone")
    plan.add_argument("--deity-password", metavar="TEXT", help=f"default: {usual.usual_deity_password}")
    plan.add_argument("--creation-password", metavar="TEXT", help=f"default: {usual.usual_creation_password}")
    parser.add_argument(
        "--seed", type=int, metavar="N", help="0 to 65535 (default: try some until one works)"
    )
    parser.add_argument("--clock", type=int, metavar="SECONDS", help="date the world by the edition's clock")
    parser.add_argument("--rules", choices=editions.NAMES, default=editions.DEFAULT, help="the edition")
    parser.add_argument("--clear-passwords", action="store_true", help="store passwords as the original did")
    add_fixes_flag(parser)
    add_original_flag(parser)


def run(args: argparse.Namespace) -> int:
    rules = editions.ruleset(args.rules)
    refuse_to_overwrite(args.game)
    fixes = fixes_for(rules, args.fixes or ())
    order = world_order(rules, args.seed, args.clock)
    order = order._replace(**{choice: getattr(args, choice) for choice in WORLD_CHOICES})
    copy = chosen_copy(args)
    wording = load_wording(copy, rules)
    if args.answers:
        files = world_from_answers(rules, order, args.answers, wording, _show)
    elif args.ask:
        files = rules.ask_world(order, Console(_read_typed, _show, wording, interactive=True))
    else:
        files, remarks = rules.make_world(order)
        _show("".join(remark + "\n" for remark in remarks))
    if files is None:
        print("No game was written, as the answer to the last question was no.", file=sys.stderr)
        return 0
    original = str(Path(copy).resolve()) if copy else None
    create_game(args.game, files, Settings(args.rules, fixes, args.clear_passwords, original=original))
    print(f"Made {args.game}. To play it: empire play {args.game}", file=sys.stderr)
    return 0


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([0-9]{1,5})(?:[xX]([0-9]{1,5}))?", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a size, such as 32 or 64x32")
    return int(found[1]), int(found[2] or found[1])


def _read_typed(secret: bool) -> str | None:
    try:
        return getpass.getpass("") if secret and sys.stdin.isatty() else input().removesuffix("\r")
    except EOFError:
        return None


def _show(text: str) -> None:
    print(text, end="", flush=True)
