"""Play a country by a Lua script."""

import argparse
import os
import sys

from empire_bridge.cli.opening import add_opening_flags, reach_game
from empire_bridge.scripting.playing import play_script
from empire_bridge.scripting.sources import SHIPPED, Source, read_settings, read_source, shipped
from empire_formats.errors import EmpireError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "shipped scripts:\n" + "\n".join(f"  {name:9} {job}" for name, job in SHIPPED.items())
    parser.add_argument("game", metavar="GAME", help="the game file, whether or not a server is running it")
    parser.add_argument("--as", dest="country", metavar="COUNTRY", required=True, help="its name or number")
    parser.add_argument("script", metavar="FILE", help="a Lua file, or the name of a shipped script")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="give the script `arg.NAME`"
    )
    parser.add_argument("--trace", action="store_true", help="show the whole dialogue with the game")
    add_opening_flags(parser)


def run(args: argparse.Namespace) -> int:
    source, arguments = _find(args.script), read_settings(args.set)
    with reach_game(args) as access:
        trace = sys.stdout.write if args.trace else len
        play_script(access, args.country, source, arguments=arguments, show=sys.stdout.write, trace=trace)
    return 0


def _find(name: str) -> Source:
    if os.path.isfile(name):
        return read_source(name)
    if (stem := name.lower().removesuffix(".lua")) in SHIPPED:
        return shipped(stem)
    if not os.path.lexists(name):
        raise EmpireError(f"{name}: there is no such file. The shipped scripts are {', '.join(SHIPPED)}.")
    return read_source(name)
