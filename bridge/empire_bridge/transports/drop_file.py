"""The files in which a BBS describes its caller to a door: DOOR32.SYS and DOOR.SYS."""

import re
from dataclasses import dataclass
from pathlib import Path

from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed

_NAMES = ("door32.sys", "door.sys")
_LARGEST = 64 * 1024
_NUMBER = re.compile(r"[-+]?[0-9]{1,10}")


@dataclass(frozen=True)
class DropFile:
    handle: int | None  # of the caller's socket, if the BBS says that it has passed one on
    user: str
    minutes_left: int | None


def read_drop_file(path: Path) -> DropFile:
    """Read a drop file, told by its content, or the one in a node's folder."""
    try:
        if path.is_dir():
            path = _find_in(path)
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise EmpireError(f"{path}: {error.strerror}") from None
    if len(data) > _LARGEST:
        raise EmpireError(f"{path}: too large to be a drop file")
    lines = [line.strip() for line in decode_typed(data, path).partition("\x1a")[0].lstrip().split("\n")]
    if port := re.fullmatch(r"COM[0-9]+:?\s*(?:SOCKET([0-9]{1,10})|STDIO)?", lines[0], re.IGNORECASE):
        return _read_door(path, lines, int(port[1]) if port[1] else None)
    if lines[0] in ("0", "1", "2"):
        return _read_door32(path, lines)
    raise EmpireError(f"{path}, line 1: expected 0, 1 or 2 (DOOR32.SYS), or a port such as COM1: (DOOR.SYS)")


def _find_in(folder: Path) -> Path:
    present = {path.name.lower(): path for path in folder.iterdir()}
    for name in _NAMES:
        if name in present:
            return present[name]
    raise EmpireError(f"{folder}: holds neither DOOR32.SYS nor DOOR.SYS")


def _read_door32(path: Path, lines: list[str]) -> DropFile:
    handle, minutes = _number(path, lines, 2, "a handle"), _number(path, lines, 9, "the minutes left")
    is_passed = lines[0] != "0" and handle >= 0
    return DropFile(handle if is_passed else None, lines[6] or lines[5], minutes if minutes > 0 else None)


def _read_door(path: Path, lines: list[str], handle: int | None) -> DropFile:
    minutes = _number(path, lines, 19, "the minutes left")
    return DropFile(handle, lines[9], minutes if minutes > 0 else None)


def _number(path: Path, lines: list[str], line_number: int, meaning: str) -> int:
    if len(lines) < line_number or not _NUMBER.fullmatch(lines[line_number - 1]):
        raise EmpireError(f"{path}, line {line_number}: expected {meaning}, as a number")
    return int(lines[line_number - 1])
