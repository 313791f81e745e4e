"""LHA archives, with headers of level 0, 1 or 2."""

import re
import struct
from dataclasses import dataclass
from functools import partial

from empire_formats.containers import lzh
from empire_formats.containers.member import DamagedMember, Listing, Member, split_path
from empire_formats.errors import EmpireError

_SIGNATURE = re.compile(rb"..-l[hz][0-9a-z]-.{13}[\0-\2]", re.DOTALL)
_FIXED_PART = struct.Struct("<BB5sII5xB")
_NAME_EXTENSION, _FOLDER_EXTENSION = 1, 2
_MOST_EXTENSIONS = 32


@dataclass
class _Header:
    method: str
    path: tuple[str, ...]
    size: int
    crc: int
    start: int
    end: int


def is_lha(head: bytes) -> bool:
    return _SIGNATURE.match(head) is not None


def list_lha(data: bytes, label: str) -> Listing:
    listing = Listing(label)
    offset = 0
    # A zero ends the archive, but a level 2 header may also start with one. XMODEM pads with ^Z.
    while _SIGNATURE.match(data, offset) or data[offset : offset + 1] not in (b"", b"\0", b"\x1a"):
        try:
            header = _read_header(data, offset)
        except (ValueError, IndexError, struct.error):
            listing.count_entry(0)
            listing.damage.append(f"{label}: expected an LHA header at byte {offset}")
            following = _SIGNATURE.search(data, offset + 1)
            offset = following.start() if following else len(data)
            continue
        listing.count_entry(len(header.path))
        if header.path and header.method != "-lhd-":
            listing.members.append(Member(header.path, header.size, partial(_extract, data, header, label)))
        offset = header.end
    return listing


def _read_header(data: bytes, offset: int) -> _Header:
    if not _SIGNATURE.match(data, offset):
        raise ValueError
    length, checksum, method, packed, size, level = _FIXED_PART.unpack_from(data, offset)
    after = offset + _FIXED_PART.size
    if level == 2:
        name, crc_at, start = b"", after, offset + length + checksum * 256
        extensions, _ = _read_extensions(data, after + 3)
        end = start + packed
    else:
        start = offset + 2 + length
        if sum(data[offset + 2 : start]) % 256 != checksum:
            raise ValueError
        crc_at = after + 1 + data[after]
        name, end = data[after + 1 : crc_at], start + packed
        extensions, start = _read_extensions(data, start - 2) if level == 1 else ({}, start)
    if not crc_at < start <= end:
        raise ValueError
    # Amiga archivers put a file's comment after a NUL in its name.
    name = extensions.get(_NAME_EXTENSION, name).partition(b"\0")[0]
    stored = (extensions.get(_FOLDER_EXTENSION, b"") + b"/" + name).replace(b"\xff", b"/")
    (crc,) = struct.unpack_from("<H", data, crc_at)
    # Some mark a folder only by the ending of its name.
    method = b"-lhd-" if stored.endswith((b"/", b"\\")) else method
    return _Header(method.decode(), split_path(stored.decode("latin-1")), size, crc, start, end)


def _read_extensions(data: bytes, offset: int) -> tuple[dict[int, bytes], int]:
    """Each extension comes after its length, and a length of zero ends them."""
    extensions: dict[int, bytes] = {}
    for _ in range(_MOST_EXTENSIONS):
        (length,) = struct.unpack_from("<H", data, offset)
        if not length:
            return extensions, offset + 2
        extensions[data[offset + 2]] = data[offset + 3 : offset + length]
        offset += length
    raise ValueError


def _extract(data: bytes, header: _Header, label: str) -> bytes:
    place = f"{label}: {'/'.join(header.path)}"
    if header.method not in lzh.METHODS:
        raise EmpireError(f"{place} is packed by {header.method}; only {', '.join(lzh.METHODS)} can be read")
    content = lzh.unpack(header.method, data[header.start : header.end], header.size)
    if len(content) < header.size:
        raise DamagedMember(f"{place}: expected {header.size} bytes, but only {len(content)} unpack", content)
    if crc16(content) != header.crc:
        raise DamagedMember(
            f"{place}: expected the CRC {header.crc:04X}, found {crc16(content):04X}", content
        )
    return content


def _crc_of_byte(value: int) -> int:
    for _ in range(8):
        value = value >> 1 ^ (0xA001 if value & 1 else 0)
    return value


_CRC_TABLE = [_crc_of_byte(value) for value in range(256)]


def crc16(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc = crc >> 8 ^ _CRC_TABLE[(crc ^ byte) & 0xFF]
    return crc
