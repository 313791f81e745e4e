"""Picking dumps out of a raw terminal capture."""

import codecs
import re
from datetime import datetime

from empire_formats import clock
from empire_formats.dump import DEITY_LINE, PLAYER_LINE, Dump, parse_line
from empire_formats.limits import MAX_DUMP_LINES, check_count
from empire_formats.records_2_2w import SECTOR_LETTERS
from empire_formats.typed_text import ESCAPE_CODE

_WITHOUT_PARITY = bytes(byte & 0x7F for byte in range(256))
# Terminal codes, padding, flow control and the bell can fall anywhere, even inside a line.
_TERMINAL_CODE = re.compile(ESCAPE_CODE.pattern.encode())
_CONTROLS = bytes({*range(0x20), 0x7F} - set(b"\r\n"))

_START = rb"[0-9A-F]{4}[" + re.escape(SECTOR_LETTERS.encode()) + rb"]"
_WHOLE_LINE = re.compile(_START + rb"[0-9A-F]{47}[01]{2}(?:[0-9A-F]{14})?(?![0-9A-F])")
_PIECE = re.compile(_START + rb"[0-9A-F]{12}")
_PIECE_IN_A_DUMP = re.compile(rb"^" + _START + rb"[0-9A-F]*$|[0-9A-F]{16}")
_MONTHS = [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"]
_DATE = re.compile(rb"(" + b"|".join(_MONTHS) + rb") {1,2}(\d\d?) (\d\d):(\d\d):(\d\d) (\d{4})")
_PROMPT = b"Command:"
# Only lines with one of these in them matter, so that a long capture is not walked line by line.
_OF_INTEREST = re.compile(rb"[0-9A-F]{4}|" + _PROMPT)


def read_capture(data: bytes, label: str) -> tuple[list[Dump], list[str]]:
    """The dumps in a capture, and a message for each line of one that did not arrive whole."""
    text = _plain(data)
    wholes = sum(1 for _ in zip(range(MAX_DUMP_LINES + 1), _WHOLE_LINE.finditer(text), strict=False))
    check_count(label, wholes, MAX_DUMP_LINES, "dump lines")
    dumps: list[Dump] = []
    damage: list[str] = []
    current: Dump | None = None
    number, start, end = 1, 0, 0
    while found := _OF_INTEREST.search(text, end):
        previous, start = start, text.rfind(b"\n", 0, found.start()) + 1
        number += text.count(b"\n", previous, start)
        end = text.index(b"\n", found.end())
        line = text[start:end].strip()
        sectors = _WHOLE_LINE.findall(line)
        if sectors:
            current = current or Dump(0)
            if not current.sectors:
                dumps.append(current)
            current.sectors += map(parse_line, sectors)
        rest = _WHOLE_LINE.sub(b" ", line)
        if _PIECE.search(rest) or (current and _PIECE_IN_A_DUMP.search(rest)):
            damage.append(_damaged(label, number, line))
            check_count(label, len(damage), MAX_DUMP_LINES, "dump lines")
        elif not sectors and (time := _time_in(line)):
            current = Dump(time)
        if _PROMPT in line:
            current = None
    return dumps, damage + _drop_cut_deity_lines(dumps, label)


def _plain(data: bytes) -> bytes:
    """Seven-bit text. Dropping the NULs also turns UTF-16 into it."""
    for mark in (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        data = data.removeprefix(mark)
    text = _TERMINAL_CODE.sub(b"", data.translate(_WITHOUT_PARITY)).translate(None, _CONTROLS)
    return text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n") + b"\n"


def _time_in(line: bytes) -> int:
    date = _DATE.search(line)
    if not date:
        return 0
    day, hour, minute, second, year = map(int, date.groups()[1:])
    try:
        time = clock.from_datetime(datetime(year, _MONTHS.index(date[1]) + 1, day, hour, minute, second))
    except ValueError:
        return 0
    return time if 0 < time < 1 << 32 else 0


def _damaged(label: str, number: int, line: bytes) -> str:
    return (
        f"{label}, line {number}: expected a dump line of {PLAYER_LINE.sizeof()} characters "
        f"({DEITY_LINE.sizeof()} for the deity), found {len(line)}: {line[:80].decode()}"
    )


def _drop_cut_deity_lines(dumps: list[Dump], label: str) -> list[str]:
    """A deity's line that lost exactly its ending would pass for a player's."""
    damage = []
    for number, dump in enumerate(dumps):
        whole = [sector for sector in dump.sectors if "owner" in sector]
        if whole and dump.time:
            damage += [
                f"{label}, dump {number}, sector {sector['row']},{sector['column']}: "
                f"expected the deity's {DEITY_LINE.sizeof()} characters, found {PLAYER_LINE.sizeof()}"
                for sector in dump.sectors
                if "owner" not in sector
            ]
            dump.sectors = whole
    return damage
