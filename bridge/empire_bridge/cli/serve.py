"""Host a game for serial terminals, telnet, SSH and browsers."""

import argparse
import asyncio
import math

from empire_bridge.cli.config_file import add_config_flag, apply_config
from empire_bridge.cli.fixes import add_fixes_flag, set_fixes
from empire_bridge.cli.opening import add_opening_flags
from empire_bridge.cli.wording import chosen_copy
from empire_bridge.console import one_line
from empire_bridge.console.serving import serve_game
from empire_bridge.games.wiring import SERVED_WIRING
from empire_bridge.server.limits import USUAL_CONNECTIONS_PER_ADDRESS, Limits
from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import LONGEST_LINE, whole_number
from empire_bridge.transports.listeners import add_listener_flags
from empire_bridge.web.listener import web_listener
from empire_formats.errors import EmpireError

# Each flag, with the field of Limits that it sets.
_LIMITS = {
    "--max-line": ("line_length", "CHARACTERS", "the longest line that a player may type"),
    "--max-output": ("queued_output", "BYTES", "output held for a client that does not read"),
    "--max-connections": ("connections", "N", "network connections in all"),
    "--max-per-address": ("connections_per_address", "N", "connections from one address"),
    "--max-calls": ("calls_per_minute", "N", "new connections a minute from one address, but for loopback"),
    "--idle-timeout": ("idle_seconds", "SECONDS", "time without a line before a player is logged off"),
    "--login-timeout": ("login_seconds", "SECONDS", "time to log in"),
    "--seat-wait": ("seat_wait_seconds", "SECONDS", "how long a seat waits after its line has dropped"),
    "--max-login-failures": ("login_failures", "N", "wrong passwords before an address is locked out"),
    "--lockout": ("login_failure_seconds", "SECONDS", "how long a wrong password counts against an address"),
}


def _count(text: str) -> int:
    if not (count := whole_number(text, 1, 2**31 - 1)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {2**31 - 1}")
    return count


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")


def _wait(text: str) -> float:
    return 0 if text == "0" else _seconds(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", nargs="?", help="the game file")
    add_config_flag(parser)
    add_fixes_flag(parser)
    add_opening_flags(parser)
    add_listener_flags(parser)
    parser.add_argument(
        "--one-line",
        nargs="?",
        const="public",
        choices=("public", one_line.PRIVATE),
        help="host as the first Amiga release did: one caller at a time, or in private with none",
    )
    group = parser.add_argument_group("limits")
    for flag, (field, unit, purpose) in _LIMITS.items():
        usual = getattr(Limits(), field)
        said = usual or f"{USUAL_CONNECTIONS_PER_ADDRESS}, and any number from loopback"
        kind = _wait if flag == "--seat-wait" else _seconds if unit == "SECONDS" else _count
        group.add_argument(flag, dest=field, type=kind, metavar=unit, help=f"{purpose} ({said})")


def run(args: argparse.Namespace) -> int:
    if args.config:
        apply_config(args, configure)
    if not args.game:
        raise EmpireError("serve needs GAME, the game file, or a --config that names it")
    given = {field: getattr(args, field) for field, _, _ in _LIMITS.values()}
    limits = Limits(**{field: value for field, value in given.items() if value is not None})
    if limits.line_length > LONGEST_LINE:
        raise EmpireError(f"--max-line: the game reads at most {LONGEST_LINE} characters at a time")
    if args.one_line:
        one_line.check_flags(args)
    set_fixes(args.game, args.fixes)
    with LiveGame.open(args.game, original=chosen_copy(args), sync=args.sync) as game:
        asyncio.run(serve_game(game, SERVED_WIRING, limits, args, web_listener))
    return 0
