"""Play at this terminal, or a solo game in the browser."""

import argparse
import os
import sys

from empire_bridge.cli.fixes import add_fixes_flag, set_fixes
from empire_bridge.cli.opening import add_opening_flags, reach_game
from empire_bridge.cli.wording import chosen_copy
from empire_bridge.console import first_run
from empire_bridge.console.keyboards import Keys, open_keyboard
from empire_bridge.console.local_visit import LocalVisit
from empire_bridge.games.wiring import WIRING, game_file
from empire_bridge.seats.access import Access, GameFile
from empire_formats.errors import EmpireError

_SOLO_RIVALS = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game",
        metavar="GAME",
        nargs="?",
        default="empire.db",
        help="the game file; a 32 x 32 world is created if there is none (default: %(default)s)",
    )
    parser.add_argument("--solo", action="store_true", help="play against robots, at your own pace, to win")
    parser.add_argument("--web", action="store_true", help="play a solo game in the browser")
    parser.add_argument("--quick", action="store_true", help="make a new world run 60 times as fast")
    parser.add_argument(
        "--robots", type=int, metavar="N", help=f"see that the world has N robots (solo: {_SOLO_RIVALS})"
    )
    parser.add_argument(
        "--strength",
        choices=("easy", "normal", "hard"),
        help="of new robots (default: normal; solo: easy, which a newcomer can beat)",
    )
    add_fixes_flag(parser)
    add_opening_flags(parser)


def run(args: argparse.Namespace) -> int:
    if not os.path.lexists(args.game):
        _create(args)
    elif args.quick:
        print(f"{args.game} exists already, so it keeps its own pace.", file=sys.stderr)
    set_fixes(args.game, args.fixes)
    keyboard = open_keyboard()
    with reach_game(args) as access:
        is_solo, country = access.call(first_run.solo_player)
        if not is_solo:
            _play_with_others(access, keyboard, args)
            return 0
        country = country or _begin_solo(access, keyboard, args.strength or "easy")
        if country and not args.web:
            LocalVisit(access.sit(country, local=True), keyboard, args.game).play()
    if country and args.web:
        _play_in_browser(game_file(args.game, original=chosen_copy(args), sync=args.sync), country)
    return 0


def _create(args: argparse.Namespace) -> None:
    from pathlib import Path

    from empire_bridge.games.creation import create_default_game
    from empire_bridge.games.solo import create_solo_game

    path = Path(args.game)
    print(f"Making a 32 x 32 world in {path}...", flush=True)
    if args.solo or args.web:
        create_solo_game(path, _SOLO_RIVALS if args.robots is None else args.robots)
    else:
        create_default_game(path, quick=args.quick)


def _play_with_others(access: Access, keyboard: Keys, args: argparse.Namespace) -> None:
    if args.solo or args.web:
        raise EmpireError(
            f"{args.game} is not a solo game. Name a new file for one: empire play solo.db --solo"
        )
    if args.robots:
        from empire_bridge.scripting.robots import found_robots_up_to

        for name in access.call(found_robots_up_to, count=args.robots, strength=args.strength or "normal"):
            print(f"{name}, a robot, will play against you.")
    how_to_found, first_steps = access.call(first_run.advice)
    if how_to_found:
        print(how_to_found)
    LocalVisit(access.sit(local=True), keyboard, args.game, first_steps).play()


def _begin_solo(access: Access, keyboard: Keys, strength: str) -> int | None:
    from empire_bridge.games.solo import begin

    return first_run.ask_name(keyboard, lambda name: access.call(begin, name=name, strength=strength))


def _play_in_browser(file: GameFile, country: int) -> None:
    import asyncio

    from empire_bridge.console.in_browser import play_in_browser
    from empire_bridge.transports.settings import read_listener
    from empire_bridge.web.listener import web_listener

    if (game := file.own_unless_served()) is None:
        raise EmpireError(f"A server is running {file} already. Use the address that it gave, or stop it.")
    place, settings = read_listener("web", "0")
    with game:
        asyncio.run(play_in_browser(game, WIRING, lambda hub: web_listener(hub, place, settings, country)))
