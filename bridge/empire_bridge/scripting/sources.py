"""Where scripts come from: a user's file, or those that ship with the game."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from empire_formats.errors import EmpireError
from empire_formats.typed_text import ESCAPE_CODE, decode_typed, read_at_most

LARGEST_SCRIPT = 256 * 1024
SHIPPED = {
    "explore": "settle the land around you",
    "upkeep": "update, designate, sell and deliver, and spread out the people",
    "robot": "play the whole country: settle, keep up, build ships and make war",
}

_HERE = Path(__file__).parent
_LONGEST_NAME = 55  # Lua shortens a longer one in its messages


class Source(NamedTuple):
    name: str
    text: str


def read_source(path: str) -> Source:
    data = read_at_most(path, LARGEST_SCRIPT, f"a script may have at most {LARGEST_SCRIPT // 1024} KB")
    source = script_source(path, decode_script(path, data))
    return source._replace(name=os.path.basename(path)[-_LONGEST_NAME:])


def decode_script(name: str, data: bytes) -> str:
    if data.startswith((b"\x1bLua", b"PK\x03\x04", b"{\\rtf")):
        raise EmpireError(f"{name}: this is not plain text. Save the script's source as a text file.")
    return decode_typed(data, name)


def script_source(name: str, text: str) -> Source:
    """Without what terminals, old editors and shells add to a file."""
    text = ESCAPE_CODE.sub("", text).rstrip("\x1a\0")
    if not text.strip():
        raise EmpireError(f"{name}: the file is empty")
    return Source(name, "--" + text if text.startswith("#!") else text)


def read_settings(settings: Iterable[str]) -> dict[str, str]:
    """A script's `arg`."""
    arguments = {}
    for setting in settings:
        name, equals, arguments[name] = setting.partition("=")
        if not (equals and name.isidentifier()):
            raise EmpireError(f"{setting}: write a setting as NAME=VALUE")
    return arguments


def shipped(name: str) -> Source:
    return Source(f"{name}.lua", module_text(name))


def module_text(name: object = None) -> str:
    """For `require`, which reaches the shipped scripts and their parts, and no other file."""
    modules = _modules()
    if not isinstance(name, str) or name not in modules:
        raise EmpireError(f"require knows only {', '.join(sorted(modules))}")
    return modules[name]


@cache
def _modules() -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in (_HERE / "scripts").glob("*.lua")}


def support_text(name: str) -> str:
    """The guard, or a prelude that sets up one kind of script."""
    return (_HERE / "lua" / f"{name}.lua").read_text(encoding="utf-8")
