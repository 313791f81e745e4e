"""LHA archives, self-extracting ones included.

liblhasa decodes each header and unpacks each file. The walk from one to the next is ours, since the library
stops without a word at a bad header, and so is the check of the CRC, which it makes only on writing to disk.
"""

import re
from functools import partial
from typing import Any

from empire_formats.containers.member import DamagedMember, Listing, Member, split_path
from empire_formats.errors import EmpireError

_SIGNATURE = re.compile(rb"..-(?:l[hz][0-9a-z]|pm[0-2])-.{13}[\0-\3]", re.DOTALL)
_PROGRAMS = (b"\0\0\3\xf3", b"MZ", b"\x60\x1a")  # of the Amiga, DOS and the Atari ST
_CLIMBS = re.compile(rb"\.\.[/\\\xff]")
_LONGEST_MATCH = 256
_UNSUPPORTED = ("-lh2-", "-lh3-")
_MAC_BINARY_BYTES = 128

LONGEST_EXTRACTOR = 256 * 1024


def lha_start(head: bytes) -> int | None:
    """Where the archive begins, if this is one or is a program with one after it."""
    if _SIGNATURE.match(head):
        return 0
    # The library knows which headers belong to the extractor itself.
    if head.startswith(_PROGRAMS) and (entry := _first_entry(head[:LONGEST_EXTRACTOR])):
        return head.index(entry.raw_header_bytes[:20])
    return None


def list_lha(data: bytes, offset: int, label: str) -> Listing:
    listing = Listing(label)
    # A zero ends the archive, but a level 2 header may also start with one. XMODEM pads with ^Z.
    while _SIGNATURE.match(data, offset) or data[offset : offset + 1] not in (b"", b"\0", b"\x1a"):
        span = slice(offset, _end_of_member(data, offset))
        if _SIGNATURE.match(data, offset) and data.startswith(b"-lhd-", offset + 2):
            listing.count_entry(0)  # the library refuses the nameless folders of LHa for Unix
        elif entry := _first_entry(data[offset : min(span.stop, offset + 4096)]):
            path = split_path(entry.raw_path_bytes.decode("latin-1"))
            if _CLIMBS.search(entry.raw_header_bytes):
                path = ("..", *path)  # the library has dropped that, and would bring a stray into the game
            listing.count_entry(len(path))
            if path and not entry.is_dir and not entry.raw_path_bytes.endswith((b"/", b"\\")):
                read = partial(_extract, data, span, path, label)
                listing.members.append(Member(path, entry.size, read))
        else:
            listing.count_entry(0)
            listing.damage.append(f"{label}: expected an LHA header at byte {offset}")
            following = _SIGNATURE.search(data, offset + 1)
            span = slice(offset, following.start() if following else len(data))
        offset = span.stop
    return listing


def _first_entry(data: bytes) -> Any:
    import pylhasa

    try:
        return next(iter(pylhasa.open_bytes(data)), None)
    except (pylhasa.PylhasaError, ValueError):
        return None


def _end_of_member(data: bytes, offset: int) -> int:
    def number(at: int, size: int) -> int:
        return int.from_bytes(data[offset + at : offset + at + size], "little")

    if not _SIGNATURE.match(data, offset):
        return offset
    header = {2: number(0, 2), 3: number(24, 4)}.get(number(20, 1), number(0, 1) + 2)
    if number(20, 1) == 2 and number(23, 1) == ord("K"):
        header += 2  # LHA for OS-9/68k leaves the length itself out of the length
    return offset + max(header, 1) + number(7, 4)


def _extract(data: bytes, span: slice, path: tuple[str, ...], label: str) -> bytes:
    import pylhasa

    entry, place = _first_entry(data[span]), f"{label}: {'/'.join(path)}"
    try:
        content: bytes = entry.read()
    except pylhasa.PylhasaError:
        content = b""
    if entry.method in _UNSUPPORTED:
        raise EmpireError(f"{place} is packed by {entry.method}, which cannot be read; unpack it first")
    if entry.os_type == ord("m") and content and len(content) < entry.size and span.stop <= len(data):
        return content  # the library has taken off MacLHA's wrapping, which the CRC includes
    if span.stop > len(data):
        # Cut short, the library drops the last of a stored file, and makes up the last of a packed one.
        is_stored = entry.compressed_size == entry.size
        content = data[span.stop - entry.size :] if is_stored else content[:-_LONGEST_MATCH]
    if len(content) < entry.size:
        raise DamagedMember(f"{place}: expected {entry.size} bytes, but only {len(content)} unpack", content)
    if crc16(content) != entry.crc:
        raise DamagedMember(f"{place}: expected the CRC {entry.crc:04X}, found {crc16(content):04X}", content)
    return _without_mac_binary(content, path[-1])


def _without_mac_binary(content: bytes, name: str) -> bytes:
    """A header of level 0 does not say that MacLHA wrote it. Its wrapping repeats the file's name."""
    start = f"\0{chr(len(name) % 64)}{name}\0".lower()
    if len(content) % _MAC_BINARY_BYTES or content[: len(start)].decode("latin-1").lower() != start:
        return content
    return content[_MAC_BINARY_BYTES:][: int.from_bytes(content[83:87])]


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
