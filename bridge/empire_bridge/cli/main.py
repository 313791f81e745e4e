"""The `empire` command."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from empire_formats.errors import EmpireError

BAD_USE = 2
INTERRUPTED = 130

# Each is a module of this package, imported only when chosen, with `configure(parser)` and `run(args)`.
COMMANDS = {
    "play": "play at this terminal; --solo for a game against robots",
    "new": "create a world",
    "serve": "host a game for serial terminals, telnet, SSH and browsers",
    "host": "manage a game: who is on, messages, passwords, backups, history",
    "door": "play one caller of a BBS",
    "orders": "run a file of orders for a country",
    "mail": "take orders by mail, and answer them",
    "script": "play a country by a Lua script",
    "convert": "turn a saved game into another form",
    "inspect": "summarise and check a saved game, or draw its map",
    "replay": "run scripts on the port, and compare with their recorded results",
    "compare": "run scripts on the original in an emulator, and compare with the port",
    "benchmark": "measure speed and memory, beside a baseline or a Wolfpack server",
}
_NEED_UNIX = ("compare", "benchmark")


def main(argv: Sequence[str] | None = None) -> int:
    args = _start() if argv is None else _parse(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except EmpireError as error:
        return _fail(str(error))
    except BrokenPipeError:
        # The reader has gone, as `head` does; Python must not try to flush to it on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _start() -> argparse.Namespace:
    """What is imported lives as long as the program, so the garbage collector need never look at it."""
    gc.disable()
    try:
        return _parse(sys.argv[1:])
    finally:
        gc.freeze()
        gc.enable()


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="empire", description="Chris Gray's Amiga Empire, ported to Python."
    )
    parser.add_argument("--version", action="version", version=_version() if "--version" in argv else "")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    chosen = [name for name in argv[:1] if name in COMMANDS]
    for name in chosen or COMMANDS:
        summary = COMMANDS[name]
        subparser = choices.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if chosen and name in _NEED_UNIX and sys.platform == "win32":
            parser.exit(BAD_USE, f"empire: {name} does not work on Windows. Run it on Linux or macOS.\n")
        if chosen:
            module = import_module(f"empire_bridge.cli.{name}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser.parse_args(argv)


def _version() -> str:
    from importlib.metadata import version

    return f"empire {version('amiga-empire')}"


def _fail(message: str) -> int:
    # A message may quote a name from someone else's save or archive.
    shown = "".join(each if each.isprintable() or each == "\n" else "?" for each in message)
    print(f"empire: {shown}", file=sys.stderr)
    return BAD_USE
