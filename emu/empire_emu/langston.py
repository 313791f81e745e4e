"""What replaying needs to know of the data folder of Langston's game of 1980."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from empire_emu.file_changes import Files
from empire_formats.containers import read_file
from empire_formats.difference import Difference
from empire_formats.langston_1980 import names
from empire_formats.langston_1980.folder import TABLES
from empire_formats.langston_1980.records import NATION_COUNT, TelegramRecord, unpack_telegrams

EDITION = names.EDITION
HASH_DIGITS = 12

_MAILBOXES = [names.mailbox(number) for number in range(NATION_COUNT)]
_WORDLESS = (*names.REQUIRED, names.GREETING, names.DOWN)
_RECORD_TYPES = dict(TABLES.values())


def is_its_folder(files: Files) -> bool:
    return "empire.world" not in files and not files.keys().isdisjoint(names.REQUIRED)


def read_world(folder: Path) -> Files:
    """As it is, since some recordings are of what the game does with damaged files."""
    return {path.name: read_file(path) for path in sorted(folder.iterdir()) if path.is_file()}


def folder_hash(files: Files) -> str:
    parts = (
        b"%s\0%d\0%s" % (name.encode("latin-1"), len(data), data) for name, data in sorted(files.items())
    )
    return hashlib.sha256(b"".join(parts)).hexdigest()[:HASH_DIGITS]


def without_wording(files: Files) -> Files:
    """The same game, less the text of its bulletins and of any copies of the screen."""
    return {
        name: data if name in _WORDLESS else _without_bulletins(data) if name in _MAILBOXES else b""
        for name, data in files.items()
    }


def _without_bulletins(mail: bytes) -> bytes:
    kept = b""
    for head, text in unpack_telegrams(mail):
        if not head.sender:
            head.length, text = 0, ""
        kept += TelegramRecord.codec.encode(head) + text.encode("latin-1")
    return kept


def describe_differences(expected: Files, actual: Files) -> Iterator[Difference]:
    """There is at least one for each file that differs."""
    for name in sorted(expected.keys() | actual.keys()):
        left, right = expected.get(name), actual.get(name)
        if left is None or right is None or len(left) != len(right):
            yield Difference(name, "", "size", _size(left), _size(right))
        for at, (one, other) in enumerate(
            zip(left or b"", right or b"", strict=False) if left != right else ()
        ):
            if one != other:
                yield Difference(name, *_locate(name, at), f"byte {one}", f"byte {other}")


def _size(data: bytes | None) -> str:
    return "no file" if data is None else f"{len(data)} bytes"


def _locate(name: str, offset: int) -> tuple[str, str]:
    if name not in _RECORD_TYPES:
        return f"offset {offset}", ""
    codec = _RECORD_TYPES[name].codec
    number, within = divmod(offset, codec.size)
    return f"record {number}", next(each.name for each in reversed(codec.fields()) if each.offset <= within)
