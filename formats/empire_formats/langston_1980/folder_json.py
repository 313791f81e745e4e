"""A data folder as the sections of a JSON document, from which every byte of it can be rebuilt."""

import re
from itertools import count
from typing import Any

from empire_formats.editions import Files
from empire_formats.game_json import (
    Labels,
    labelled,
    show_files,
    show_records,
    take_records,
    with_other_files,
)
from empire_formats.json_text import OneLine
from empire_formats.json_values import inside, record_json, take_latin_1, take_object
from empire_formats.langston_1980 import names
from empire_formats.langston_1980.folder import TABLES, size_of, whole_telegrams
from empire_formats.langston_1980.records import TELEGRAM_SIZE, PowerDate, PowerRecord, TelegramRecord

MAILBOX = re.compile("emp(tel[0-9]{2}|up|down)")


def folder_to_json(files: Files) -> dict[str, Any]:
    """A file that is not whole records goes under "files", like any that is not known."""
    document: dict[str, Any] = {}
    left = dict(files)
    for key, (name, record_type) in TABLES.items():
        if name in left and (shown := show_records(left[name], record_type)) is not None:
            document[key] = labelled(key, shown, _labels(key, size_of(files)[0]))
            del left[name]
    power, size = left.get(names.POWER, b""), PowerDate.codec.size
    if len(power) >= size and (entries := show_records(power[size:], PowerRecord)) is not None:
        document["power"] = record_json(PowerDate).show(left.pop(names.POWER)[:size]) | {"entries": entries}
    document["telegrams"] = {}
    for name in sorted(filter(MAILBOX.fullmatch, files)):
        if (telegrams := whole_telegrams(files[name])) is not None:
            document["telegrams"][name] = [
                OneLine(sender=head.sender, spare=head.spare, time=head.time, text=text)
                for head, text in telegrams
            ]
            del left[name]
    return document | {"files": show_files(left)}


def folder_from_json(document: Any) -> dict[str, bytes]:
    """The files of a document whose outline fits the schema. Raises Wrong."""
    others, files = with_other_files({}, document), {}
    sector_bytes = len(document.get("sectors", ())) * TABLES["sectors"][1].codec.size
    width, _ = names.world_size(sector_bytes, others.get(names.SIZE, b""))
    for key, (name, record_type) in TABLES.items():
        if key in document:
            with inside(key):
                files[name] = take_records(document[key], record_type, _labels(key, width))
    if power := document.get("power"):
        with inside("power", "entries"):
            entries = take_records(power.pop("entries"), PowerRecord)
        with inside("power"):
            files[names.POWER] = record_json(PowerDate).take(power) + entries
    for name, telegrams in document.get("telegrams", {}).items():
        with inside("telegrams", name):
            files[name] = b"".join(_take_telegram(number, each) for number, each in enumerate(telegrams))
    return with_other_files(files, document)


def _labels(key: str, width: int) -> Labels:
    if key == "sectors":
        return "at", (f"{x},{y}" for y in count() for x in range(width))
    return "number", count()


def _take_telegram(number: int, value: Any) -> bytes:
    with inside(number):
        take_object(value, ("sender", "spare", "time", "text"))
        with inside("text"):
            text = take_latin_1(value.pop("text"), TELEGRAM_SIZE - 1) + b"\0"
        return record_json(TelegramRecord).take(value | {"length": len(text)}) + text
