"""Run a file of orders for a country."""

import argparse
import re
import sys
import time

from empire_bridge.cli.opening import add_opening_flags, reach_game
from empire_bridge.orders import submission
from empire_bridge.orders.scrubbing import LARGEST_FILE, decode_orders
from empire_bridge.seats.access import Access
from empire_bridge.seats.countries import identify
from empire_formats.errors import EmpireError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s GAME --as COUNTRY (FILE [--check] | --report [YEAR/QUARTER] | --waiting | --withdraw)"
    )
    parser.epilog = "The file's form is in docs/playing-away.md."
    parser.add_argument("game", metavar="GAME", help="the game file")
    # Before Python 3.12.7, an argument marked optional could not follow a flag.
    file = parser.add_argument("file", metavar="FILE", help="the orders, or - for standard input")
    file.required = False
    parser.add_argument("--as", dest="country", required=True, metavar="COUNTRY", help="its name or number")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--check", action="store_true", help="only list the mistakes; exit with 1 if any")
    choice.add_argument(
        "--report", nargs="?", const="", metavar="YEAR/QUARTER", help="print a report (default: the latest)"
    )
    choice.add_argument("--waiting", action="store_true", help="print the orders that have yet to run")
    choice.add_argument("--withdraw", action="store_true", help="drop the country's orders that are waiting")
    parser.add_argument(
        "--replace",
        action=argparse.BooleanOptionalAction,
        help="first withdraw all that waits for the same turn (default: with a schedule, all but mail)",
    )
    add_opening_flags(parser)


def run(args: argparse.Namespace) -> int:
    if (args.file is None) == (args.report is None and not (args.waiting or args.withdraw)):
        raise EmpireError("give one of: a FILE of orders, --report, --waiting or --withdraw")
    text = "" if args.file is None else _read(args.file)
    with reach_game(args) as access:
        country = access.call(identify, who=args.country)
        if args.withdraw:
            print(f"Files withdrawn: {access.call(submission.withdraw, country=country)}.")
        elif args.waiting:
            print(submission.show_waiting(access.call(submission.list_waiting, country=country)), end="")
        elif args.report is not None:
            print(access.call(submission.fetch_report, country=country, date=_date(args.report)), end="")
        elif args.check:
            checked = access.call(submission.check_file, country=country, text=text)
            print(*checked["problems"], f"Found {checked['count']}. Nothing was run.", sep="\n")
            return 1 if checked["problems"] else 0
        else:
            print(_submit(access, country, text, args.replace), end="")
    return 0


def _read(name: str) -> str:
    with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as file:
        data = file.read(LARGEST_FILE + 1)
    try:
        return decode_orders(data)
    except EmpireError as error:
        raise EmpireError(f"{name}: {error}") from None


def _date(typed: str) -> list[int] | None:
    if typed and not re.fullmatch(r"-?[0-9]{1,9}/[0-9]{1,9}", typed):
        raise EmpireError(f"--report: {typed!r} is not a year and a quarter, such as 2/3")
    return [int(part) for part in typed.split("/")] if typed else None


def _submit(access: Access, country: int, text: str, replace: bool | None) -> str:
    receipt = access.call(submission.take_file, country=country, text=text, remote=False, replace=replace)
    while not (state := access.call(submission.follow, country=country, batch=receipt["batch"])):
        time.sleep(0.05)
    return submission.tell(receipt, state)
