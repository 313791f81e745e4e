"""The text in the user's own copy of Amiga Empire: its messages, help pages and manual."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from empire_formats.containers import DamagedMember, Member, list_container, open_nested, read_file
from empire_formats.limits import MAX_ARCHIVE_BYTES, MAX_FILE_BYTES, check_size
from empire_formats.releases import open_release

_TEXT_RUN = re.compile(rb"[\a-\r\x1b\x20-\x7e\x9b\xa0-\xff]+\0?")
# Far longer than any message. The end of a run is kept, since a message may follow other bytes directly.
_LONGEST_RUN = 2000

_SOURCE_TOKEN = re.compile(
    r"""/\*|"((?:[^"\\\n]|\\.)*+)"|'(?:[^'\\\n]|\\\([^)\n]{1,20}\)|\\.)'|[^\s"'/]+|\S"""
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_ESCAPE = re.compile(r"\\(?:\((\w+)\)|(.))")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "e": "\0"}


@dataclass
class OriginalCopy:
    """`help` and `doc` map each topic, in lower case, to its page."""

    strings: list[str] = field(default_factory=list)
    help: dict[str, str] = field(default_factory=dict)
    doc: dict[str, str] = field(default_factory=dict)


def read_original(path: str | os.PathLike[str]) -> OriginalCopy:
    """Scan a program, a source file, or a folder, archive or disk image of them."""
    copy = OriginalCopy()
    found: dict[str, None] = {}
    release = open_release(Path(path))
    for parts, data in _contents(Path(path), release.members if release else None):
        pages = {"help": copy.help, "doc": copy.doc}.get(parts[-2].lower() if len(parts) > 1 else "")
        if b"\0" in data:
            found.update(dict.fromkeys(terminated_runs(data)))
            continue
        text = data.decode("latin-1").replace("\r\n", "\n")
        if pages is not None:
            if not parts[-1].lower().endswith(".uaem"):
                pages.setdefault(parts[-1].lower(), text)
        elif parts[-1].lower().endswith((".d", ".g")) or "\ncorp;" in text:
            found.update(dict.fromkeys(_source_strings(text)))
    copy.strings = list(found)
    return copy


def files_of(path: Path) -> Iterator[tuple[tuple[str, ...], bytes]]:
    """Every file, whatever folders are named like releases."""
    listing = list_container(path)
    return _contents(path, open_nested(listing).members if listing else None)


def _contents(path: Path, members: list[Member] | None) -> Iterator[tuple[tuple[str, ...], bytes]]:
    if members is None:
        yield (path.name,), read_file(path)
        return
    members = [member for member in members if member.size <= MAX_FILE_BYTES]
    check_size(str(path), sum(member.size for member in members), MAX_ARCHIVE_BYTES)
    for member in sorted(members, key=lambda member: member.path):
        yield (path.name, *member.path), _what_is_left_of(member)


def _what_is_left_of(member: Member) -> bytes:
    try:
        return member.read()
    except DamagedMember as damage:
        return damage.data


def terminated_runs(data: bytes) -> Iterator[str]:
    for run in _TEXT_RUN.findall(data):
        if run.endswith(b"\0"):
            yield run[-_LONGEST_RUN - 1 : -1].decode("latin-1")


def _source_strings(source: str) -> Iterator[str]:
    """The string constants of Draco source, as the compiler would store them."""
    adjacent: list[str] = []
    position = 0
    while True:
        token = _SOURCE_TOKEN.search(source, position)
        if token and token[0] == "/*":
            position = _end_of_comment(source, token.start())
            continue
        if token and token[1] is not None:
            adjacent.append(_ESCAPE.sub(_unescape, token[1]))
        elif adjacent:
            yield from filter(None, "".join(adjacent).split("\0"))
            adjacent.clear()
        if not token:
            return
        position = token.end()


def _end_of_comment(source: str, start: int) -> int:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(source, start):
        depth += 1 if edge[0] == "/*" else -1
        if not depth:
            return edge.end()
    return len(source)


def _unescape(escape: re.Match[str]) -> str:
    if escape[2] is not None:
        return _ESCAPES.get(escape[2].lower(), escape[2])
    try:
        return chr(int(escape[1], 0) % 256)
    except ValueError:
        # The only named character in a string is the console's control sequence introducer.
        return "\x9b"
