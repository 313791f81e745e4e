"""Reads the file in which a BBS describes its caller to a door."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from empire_formats.errors import EmpireError, reporting_os_errors
from empire_formats.typed_text import decode_typed, read_at_most

_NAMES = (r"door32\.sys", r"door\.sys", r"chain\.txt", r"dorinf[0-9a-z]+\.def")  # the fullest first
_KINDS = "DOOR32.SYS, DOOR.SYS, CHAIN.TXT or DORINFO1.DEF"
_LARGEST = 64 * 1024
_NUMBER = re.compile(r"[-+]?[0-9]{1,10}(\.[0-9]*)?")
_CHAIN_LINES = 20  # DOOR32.SYS, which may begin in the same way, has 11


@dataclass(frozen=True)
class DropFile:
    handle: int | None  # of the caller's socket or serial port, if the BBS says that it has passed one on
    user: str
    minutes_left: int | None
    is_serial: bool = False
    ansi: bool = False
    columns: int = 0
    rows: int = 0


class _Lines:
    """Numbered from 1, as the descriptions of these files number them."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._lines = [line.strip() for line in text.split("\n")]

    def __getitem__(self, number: int) -> str:
        return self._lines[number - 1] if number <= len(self._lines) else ""

    def number(self, number: int, meaning: str) -> int:
        if not _NUMBER.fullmatch(self[number]):
            raise EmpireError(f"{self._path}, line {number}: expected {meaning}, as a number")
        return math.ceil(float(self[number]))

    def minutes(self, number: int, unit: str = "minutes") -> int | None:
        left = self.number(number, f"the {unit} left")
        return None if left <= 0 else left if unit == "minutes" else math.ceil(left / 60)

    def size(self, number: int) -> int:
        return int(self[number]) if re.fullmatch("[0-9]{2,3}", self[number]) else 0


def read_drop_file(path: Path) -> DropFile:
    """Read a drop file, told by its content, or the one in a node's folder."""
    with reporting_os_errors("read", path):
        if path.is_dir():
            path = _find_in(path)
    data = read_at_most(path, _LARGEST, "too large to be a drop file")
    text = decode_typed(data, path).partition("\x1a")[0]
    # DORINFO1.DEF begins with the name of the BBS, which may be blank.
    for lines in (_Lines(path, text), _Lines(path, text.lstrip())):
        if re.fullmatch("COM[0-9]+:?", lines[4], re.IGNORECASE):
            return _read_dorinfo(lines)
    if port := re.fullmatch(r"COM[0-9]+:?\s*(?:SOCKET([0-9]{1,10})|STDIO)?", lines[1], re.IGNORECASE):
        return _read_door(lines, int(port[1]) if port[1] else None)
    if lines[1].isdecimal() and (lines[_CHAIN_LINES] or path.name.lower() == "chain.txt"):
        return _read_chain(lines)
    if lines[1] in ("0", "1", "2"):
        return _read_door32(lines)
    raise EmpireError(f"{path}, line 1: this is not how {_KINDS} begins")


def _find_in(folder: Path) -> Path:
    for name in _NAMES:
        found = sorted(path for path in folder.iterdir() if re.fullmatch(name, path.name, re.IGNORECASE))
        # Some BBSes write each file twice, in upper and in lower case.
        if len({path.read_bytes() for path in found}) > 1:
            raise EmpireError(
                f"{folder}: holds {found[0].name} and {found[-1].name}. Name this caller's file."
            )
        if found:
            return found[0]
    raise EmpireError(f"{folder}: holds no {_KINDS}")


def _read_door32(lines: _Lines) -> DropFile:
    handle = lines.number(2, "a handle")
    return DropFile(
        handle if lines[1] != "0" and handle >= 0 else None,
        lines[7] or lines[6],
        lines.minutes(9),
        is_serial=lines[1] == "1",
        ansi=lines[10] not in ("", "0"),
    )


def _read_door(lines: _Lines, handle: int | None) -> DropFile:
    ansi = lines[20].upper() in ("GR", "RIP")
    return DropFile(handle, lines[36] or lines[10], lines.minutes(19), ansi=ansi, rows=lines.size(21))


def _read_chain(lines: _Lines) -> DropFile:
    return DropFile(
        None,
        lines[2] or lines[3],
        lines.minutes(16, "seconds"),
        ansi=lines[14] == "1",
        columns=lines.size(9),
        rows=lines.size(10),
    )


def _read_dorinfo(lines: _Lines) -> DropFile:
    last_name = "" if lines[8].upper() == "NLN" else lines[8]  # "no last name"
    return DropFile(
        None, f"{lines[7]} {last_name}".strip(), lines.minutes(12), ansi=lines[10] not in ("", "0")
    )
