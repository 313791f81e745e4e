"""The `--config` flag: a command's other flags, from a TOML file."""

import argparse
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed, read_at_most

_LARGEST = 1024 * 1024


class _FileParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise EmpireError(f"{self.prog}: {message.replace('argument --', '')}")


def add_config_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help="take GAME and any of these flags from a TOML file (see docs/serve.toml); those given here win",
    )


def apply_config(args: argparse.Namespace, configure: Callable[[argparse.ArgumentParser], None]) -> None:
    """Fill in each argument that the command line left at its default."""
    parser = _FileParser(prog=str(args.config), add_help=False)
    configure(parser)
    flags = {
        flag: action for action in parser._actions for flag in action.option_strings if flag != "--config"
    }
    words = []
    for key, value in _read(args.config).items():
        flag = "--" + key.lower().replace("_", "-").removeprefix("--")
        if flag == "--game":
            if not isinstance(value, str):
                parser.error("game must be the name of a file, in quotes")
            parser.set_defaults(game=value)
        elif flag in flags:
            words += _words(parser, flag, value, flags[flag])
        else:
            parser.error(f"there is no {key!r}; there are game, {', '.join(name[2:] for name in flags)}")
    from_file = parser.parse_args(words)
    args.game = args.game or from_file.game
    for action in flags.values():
        if getattr(args, action.dest) == action.default:
            setattr(args, action.dest, getattr(from_file, action.dest))


def _read(path: Path) -> dict[str, object]:
    data = read_at_most(path, _LARGEST, f"a configuration may have at most {_LARGEST:,} bytes")
    try:
        return tomllib.loads(decode_typed(data, path))
    except (ValueError, RecursionError) as error:
        raise EmpireError(f"{path}: not valid TOML: {error}") from None


def _words(parser: argparse.ArgumentParser, flag: str, value: object, action: argparse.Action) -> list[str]:
    if isinstance(value, bool):
        return [flag] * value
    if action.nargs == 0:
        parser.error(f"{flag[2:]} must be true or false")
    values = value if isinstance(value, list) else [value]
    if not all(type(each) in (str, int, float) for each in values):
        parser.error(f"{flag[2:]} must be text, a number, true or false, or a list")
    if not isinstance(action.default, list):  # only listeners repeat
        values = [",".join(map(str, values))]
    return [f"{flag}={each}" for each in values]
