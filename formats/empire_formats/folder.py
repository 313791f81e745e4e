"""Game folders as the original keeps them."""

import os
from pathlib import Path
from typing import Any

from empire_formats import names
from empire_formats.containers import list_container
from empire_formats.damage import refuse_damage, salvage
from empire_formats.destination import write_folder
from empire_formats.editions import (
    AMIGA_2_0,
    Files,
    detect_edition,
    fields_of,
    live_end,
    padding_of,
    span_of,
    split_numbered,
    telegram_spans,
)
from empire_formats.errors import EmpireError
from empire_formats.fields import Text
from empire_formats.finding import find_game
from empire_formats.records import Fleet, PowerEntry, PowerHead, TelegramHead

__all__ = ["canonical", "read_folder", "write_folder"]


def read_folder(path: str | os.PathLike[str]) -> dict[str, bytes]:
    """The files of the 2.0 game in a folder, under their usual names. Damage raises EmpireError."""
    listing = list_container(Path(path))
    if listing is None:
        raise EmpireError(f"{path} is not a game folder")
    try:
        found = find_game(listing)
        edition = detect_edition(found.files)
        if edition is not AMIGA_2_0:
            raise EmpireError(f"this is a game of {edition.name}; convert it to {AMIGA_2_0.name} first")
        refuse_damage(found.damage + [each.problem for each in salvage(found.files, edition)[1]])
    except EmpireError as error:
        raise EmpireError(str(error) if str(path) in str(error) else f"{path}: {error}") from None
    return found.files


def canonical(files: Files) -> dict[str, bytes]:
    """The same 2.0 game with every byte that means nothing made zero, or cut off, so that games compare."""
    return {name: _canonical_file(files, name) for name in files}


def _canonical_file(files: Files, name: str) -> bytes:
    kind = split_numbered(name)[0]
    if kind == "telegrams":
        return files[name][: live_end(files, AMIGA_2_0, name)]
    data = bytearray(files[name])
    if record_type := AMIGA_2_0.record_type(name):
        _clear_records(data, record_type)
    elif kind == "prop":
        for span in telegram_spans(files[name]):
            _clear(data, span_of(TelegramHead, "recipient", span.start))
    elif name == names.POWER:
        _clear(data, span_of(PowerEntry, "power", PowerHead.codec.size))
    return bytes(data)


def _clear_records(data: bytearray, record_type: type[Any]) -> None:
    size = record_type.codec.size
    starts = range(0, len(data) - size + 1, size)
    for offset in padding_of(record_type):
        _clear(data, slice(offset, None, size))
    for field in fields_of(record_type).values():
        if isinstance(field.declared, Text) and field.size > 1:
            for start in starts:
                span = span_of(record_type, field.name, start)
                data[span] = data[span].partition(b"\0")[0].ljust(field.size, b"\0")
    if record_type is Fleet:
        for start in starts:
            count = int.from_bytes(data[span_of(Fleet, "count", start)])
            _clear(data, slice(span_of(Fleet, "ships[0]", start).start + 2 * count, start + size))


def _clear(data: bytearray, span: slice) -> None:
    if length := len(data[span]):
        data[span] = bytes(length)
