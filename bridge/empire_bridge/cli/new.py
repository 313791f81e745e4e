"""`empire new`: create a world."""

import argparse
import getpass
import os
import secrets
import sys
from datetime import datetime
from pathlib import Path

from empire_bridge.cli.fixes import add_fixes_flag
from empire_bridge.cli.wording import add_original_flag, load_wording
from empire_bridge.console.first_run import USUAL_CREATION_PASSWORD, USUAL_DEITY_PASSWORD
from empire_bridge.store import Settings, create_game
from empire_formats.clock import from_datetime
from empire_formats.errors import EmpireError
from empire_formats.records import NAME_MAX
from empire_formats.typed_text import decode_typed
from empire_port import editions
from empire_port.creation.console import BadAnswer, Console
from empire_port.creation.create import game_files, grow
from empire_port.creation.maker import Maker
from empire_port.creation.plan import QUESTIONS, QUICK_ETU, Plan, eased
from empire_port.creation.population import DEITY_NAME
from empire_port.text import Wording

_SEEDS_TRIED = 40
_LARGEST_ANSWER_FILE = 64 * 1024
_PLAN_FLAGS = ("size", "countries", "minutes", "etu", "money", "quick", "deity_password", "creation_password")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game", type=Path, metavar="GAME", help="the file to make; one that exists is left alone"
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--answers", type=Path, metavar="FILE", help="an answer file for the original's EmpCre"
    )
    source.add_argument("--ask", action="store_true", help="ask the edition's own questions")
    plan = parser.add_argument_group("without --answers or --ask")
    plan.add_argument("--size", type=int, choices=Maker.sizes, help="sectors along each side (default: 32)")
    plan.add_argument("--countries", type=int, metavar="N", help="the most countries, counting the deity")
    plan.add_argument(
        "--minutes", type=int, metavar="N", help="of play for each country each day (default: 60)"
    )
    plan.add_argument("--money", type=int, metavar="N", help="that each country starts with (default: 5000)")
    pace = plan.add_mutually_exclusive_group()
    pace.add_argument("--etu", type=int, metavar="SECONDS", help="the length of a time unit (default: 1800)")
    pace.add_argument("--quick", action="store_true", default=None, help="60 times as fast, to try it alone")
    plan.add_argument("--deity-password", metavar="TEXT", help=f"default: {USUAL_DEITY_PASSWORD}")
    plan.add_argument("--creation-password", metavar="TEXT", help=f"default: {USUAL_CREATION_PASSWORD}")
    parser.add_argument(
        "--seed", type=int, metavar="N", help="0 to 65535 (default: try some until one works)"
    )
    parser.add_argument("--clock", type=int, metavar="SECONDS", help="date the world, in seconds from 1978")
    parser.add_argument("--rules", choices=editions.NAMES, default=editions.DEFAULT, help="the edition")
    parser.add_argument("--clear-passwords", action="store_true", help="store passwords as the original did")
    add_fixes_flag(parser)
    add_original_flag(parser)


def run(args: argparse.Namespace) -> int:
    maker = editions.ruleset(args.rules).pick(Maker)(args.size)
    _check(args, maker)
    wording = load_wording(args.original)
    now = _now() if args.clock is None else args.clock
    seeds = _random_seeds() if args.seed is None else [args.seed]
    if args.answers:
        files = _create_from_file(maker, args.answers, wording, seeds, now)
    elif args.ask:
        files = maker.converse(Console(_read_typed, _show, wording, interactive=True), seeds, now)
    else:
        files = _create_from_flags(maker, args, seeds, now)
    if files is None:
        print("No game was written, as the answer to the last question was no.", file=sys.stderr)
        return 0
    original = str(Path(args.original).resolve()) if args.original else None
    settings = Settings(args.rules, args.fixes or (), args.clear_passwords, original=original)
    create_game(args.game, files, settings)
    print(f"Made {args.game}. To play it: empire play {args.game}", file=sys.stderr)
    return 0


def create_default_game(path: Path, *, quick: bool = False) -> None:
    plan = Plan(seconds_per_etu=QUICK_ETU) if quick else Plan()
    print(f"Making a {plan.size} x {plan.size} world in {path}...", flush=True)
    create_game(
        path, game_files(grow(plan, _random_seeds()), _now(), USUAL_DEITY_PASSWORD, USUAL_CREATION_PASSWORD)
    )


def _check(args: argparse.Namespace, maker: Maker) -> None:
    if os.path.lexists(args.game):
        raise EmpireError(f"{args.game} already exists, and a game is never overwritten")
    if not args.game.parent.is_dir():
        raise EmpireError(f"{args.game}: there is no folder {args.game.parent}")
    for flag, value, most in (("--seed", args.seed, 0xFFFF), ("--clock", args.clock, 0xFFFFFFFF)):
        if value is not None and not 0 <= value <= most:
            raise EmpireError(f"{flag} must be from 0 to {most}")
    if args.size not in (None, *maker.sizes):
        raise EmpireError(f"with the {args.rules} rules, --size is one of {', '.join(map(str, maker.sizes))}")
    if args.minutes is not None and args.minutes not in (allowed := maker.minutes):
        steps = f", in steps of {allowed.step}" if allowed.step > 1 else ""
        raise EmpireError(f"--minutes must be from {allowed[0]} to {allowed[-1]}{steps}")
    if args.answers or args.ask:
        for name in _PLAN_FLAGS:
            if getattr(args, name) is not None and (name != "size" or maker.asks_size):
                raise EmpireError(
                    f"--{name.replace('_', '-')} can't go with --answers or --ask, which decide it"
                )


def _create_from_flags(
    maker: Maker, args: argparse.Namespace, seeds: list[int], now: int
) -> dict[str, bytes]:
    plan = maker.usual_plan()
    limits = {question.field: question.limits(plan) for question in QUESTIONS}
    for flag, field, value in (
        ("--countries", "countries", args.countries),
        ("--minutes", "minutes", args.minutes),
        ("--money", "money", args.money),
        ("--etu", "seconds_per_etu", QUICK_ETU if args.quick else args.etu),
    ):
        if value is not None:
            least, most = limits[field]
            if not least <= value <= most:
                raise EmpireError(f"{flag} must be from {least} to {most}")
            setattr(plan, field, value)
    deity = _password("--deity-password", args.deity_password, USUAL_DEITY_PASSWORD)
    creation = _password("--creation-password", args.creation_password, USUAL_CREATION_PASSWORD)
    easier = eased(plan)
    files = maker.files(grow(easier, seeds), now, deity, creation)
    if easier != plan:
        print(
            f"To fit {plan.countries} countries, they start {easier.spacing} or more sectors apart, each in "
            f"reach of {easier.reachable}, with ore less evenly shared than usual."
        )
    if args.creation_password is None:
        print(f"The creation password, to found a country, is {USUAL_CREATION_PASSWORD}")
    if args.deity_password is None:
        print(f"The deity logs in as {DEITY_NAME}, with {USUAL_DEITY_PASSWORD}. Change it to host.")
    return files


def _password(flag: str, given: str | None, default: str) -> str:
    if given is not None and (len(given) > NAME_MAX or not (given.isascii() and given.isprintable())):
        raise EmpireError(f"{flag} must be at most {NAME_MAX} printable ASCII characters")
    return default if given is None else given


def _create_from_file(
    maker: Maker, path: Path, wording: Wording, seeds: list[int], now: int
) -> dict[str, bytes] | None:
    answers = _numbered_answers(path, maker.answers_before_passwords)
    place = ""
    shown: list[str] = []

    def read(secret: bool) -> str | None:
        nonlocal place
        number, answer = answers.pop(0) if answers else (0, None)
        place = f"line {number}" if number else "after its last line"
        return answer

    try:
        return maker.converse(Console(read, shown.append, wording, interactive=False), seeds, now)
    except BadAnswer as error:
        # EmpCre's own complaint would only say it twice, unless its words were asked for.
        if not wording.found:
            shown.clear()
        raise EmpireError(f"{path}, {place}: {error}") from None
    finally:
        _show("".join(shown))


def _numbered_answers(path: Path, before_passwords: int) -> list[tuple[int, str]]:
    with path.open("rb") as file:
        data = file.read(_LARGEST_ANSWER_FILE + 1)
    if len(data) > _LARGEST_ANSWER_FILE:
        raise EmpireError(f"{path}: an answer file has at most {_LARGEST_ANSWER_FILE} bytes")
    lines = [(number, line.rstrip()) for number, line in enumerate(decode_typed(data, path).split("\n"), 1)]
    answers = [(number, line) for number, line in lines if line]
    # A blank line means nothing, except in the very place of the deity's password, before the only other one.
    if len(answers) == before_passwords + 1 and answers[:-1] == lines[:before_passwords]:
        return lines[: before_passwords + 1] + answers[-1:] if not lines[before_passwords][1] else answers
    return answers


def _read_typed(secret: bool) -> str | None:
    try:
        return getpass.getpass("") if secret and sys.stdin.isatty() else input().removesuffix("\r")
    except EOFError:
        return None


def _show(text: str) -> None:
    print(text, end="", flush=True)


def _random_seeds() -> list[int]:
    return [secrets.randbelow(0x10000) for _ in range(_SEEDS_TRIED)]


def _now() -> int:
    return from_datetime(datetime.now())
