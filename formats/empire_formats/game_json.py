"""A whole game as one JSON document, from which every byte of its files can be rebuilt."""

import base64
import re
from collections.abc import Iterable
from itertools import accumulate, count
from typing import Any

from empire_formats import names
from empire_formats.destination import is_plain_name
from empire_formats.editions import (
    Files,
    SaveLayout,
    live_end,
    span_of,
    split_numbered,
    telegram_spans,
)
from empire_formats.finding import usual_name
from empire_formats.json_text import OneLine
from empire_formats.json_values import (
    Wrong,
    inside,
    numbering_rows,
    record_json,
    take_hex,
    take_latin_1,
    take_object,
)
from empire_formats.limits import MAX_FILE_BYTES
from empire_formats.records import TELEGRAM_MAX, PowerEntry, PowerHead, TelegramHead
from empire_formats.telegrams import moved_offsets

Labels = tuple[str, Iterable[Any]]  # the key, and its value in each record

FORMAT = "empire-game"
VERSION = 1

TABLES = {
    "countries": names.COUNTRIES,
    "sectors": names.SECTORS,
    "ships": names.SHIPS,
    "fleets": names.FLEETS,
    "loans": names.LOANS,
    "offers": names.OFFERS,
}
# Each section's keys are the endings of the names of its files.
_NUMBERED = {"news": "news", "propaganda": "prop", "telegrams": "telegrams"}
_NOT_TEXT = re.compile(rb"[\0-\x06]")


def game_to_json(files: Files, edition: SaveLayout) -> dict[str, Any]:
    """The sections that hold files. One that is not whole records goes under "files", like any not known."""
    document: dict[str, Any] = {}
    left = dict(files)
    document["world"] = record_json(edition.world).show(left.pop(names.WORLD))
    for key, name in TABLES.items():
        if name in left and (shown := show_records(left[name], edition.record_type(name))) is not None:
            document[key] = labelled(key, shown, labels(key, document["world"]["columns"]))
            del left[name]
    if power := _show_power(left.get(names.POWER, b"")):
        document["power"] = power
        del left[names.POWER]
    for key, kind in _NUMBERED.items():
        document[key] = {}
        for name in sorted((name for name in left if split_numbered(name)[0] == kind), key=split_numbered):
            if (content := _show_numbered(files, edition, name)) is not None:
                document[key][name.partition(".")[2]] = content
                del left[name]
    return document | {"files": show_files(left)}


def labels(key: str, columns: int) -> Labels:
    """A record's place is written into it for the reader's sake."""
    if key == "sectors":
        return "at", (f"{row},{column}" for row in count() for column in range(columns or 1))
    return "number", count()


def labelled(key: str, records: list[OneLine], places: Labels) -> list[dict[str, Any]]:
    kind = dict if key == "countries" else OneLine
    return [kind({places[0]: place}, **each) for each, place in zip(records, places[1], strict=False)]


def show_records(data: bytes, record_type: Any) -> list[OneLine] | None:
    shape = record_json(record_type)
    if len(data) % shape.size:
        return None
    return [OneLine(shape.show(data[at : at + shape.size])) for at in range(0, len(data), shape.size)]


def _show_power(data: bytes) -> dict[str, Any] | None:
    size = PowerHead.codec.size
    entries = show_records(data[size:], PowerEntry)
    if len(data) < size or entries is None:
        return None
    return record_json(PowerHead).show(data[:size]) | {"entries": entries}


def _show_numbered(files: Files, edition: SaveLayout, name: str) -> Any:
    data, kind = files[name], split_numbered(name)[0]
    if kind == "news":
        return show_records(data, edition.news)
    end = live_end(files, edition, name)
    spans = list(telegram_spans(data, end))
    if sum(map(len, spans)) != end:
        return None
    messages = [_show_telegram(data[span.start : span.stop]) for span in spans]
    if kind == "prop":
        return messages
    return {"messages": messages} | ({"dead": data[end:].hex()} if data[end:] else {})


def _show_telegram(data: bytes) -> OneLine:
    head, text = data[: TelegramHead.codec.size], data[TelegramHead.codec.size :]
    shown = OneLine(record_json(TelegramHead).show(head), text=text[:-1].decode("latin-1"))
    del shown["length"]
    if text[-1]:
        shown["last_byte"] = text[-1:].hex()
    return shown


def show_files(files: Files) -> dict[str, Any]:
    return {name: _show_other(files[name]) for name in sorted(files)}


def _show_other(data: bytes) -> dict[str, Any]:
    # Short lines would count against the limit on values, so a long text is not split either.
    if _NOT_TEXT.search(data) or len(data) > MAX_FILE_BYTES // 4:
        return {"base64": base64.b64encode(data).decode()}
    return {"lines": re.findall(r"[^\n]*\n|[^\n]+", data.decode("latin-1"))}


def game_from_json(document: Any, edition: SaveLayout) -> dict[str, bytes]:
    """The files of a document whose outline fits the schema. It is used up in the process. Raises Wrong."""
    files = _take_tables(document, edition)
    for key, kind in _NUMBERED.items():
        for ending, content in document.get(key, {}).items():
            with inside(key, ending):
                _take_numbered(files, edition, f"{kind}.{ending}", content)
    return with_other_files(files, document)


def with_other_files(files: dict[str, bytes], document: Any) -> dict[str, bytes]:
    for name, content in document.get("files", {}).items():
        with inside("files", name):
            if not is_plain_name(name) or usual_name(name) in files:
                raise Wrong("a plain file name that is not used twice", name)
            files[usual_name(name)] = _take_other(content)
    return files


def _take_tables(document: dict[str, Any], edition: SaveLayout) -> dict[str, bytes]:
    with inside("world"):
        files = {names.WORLD: record_json(edition.world).take(document["world"])}
    for key, name in TABLES.items():
        if key in document:
            with inside(key):
                label = labels(key, edition.read_world(files).columns)
                files[name] = take_records(document[key], edition.record_type(name), label)
    if "power" in document:
        with inside("power"):
            power = document["power"]
            with inside("entries"):
                entries = take_records(power.pop("entries"), PowerEntry)
            files[names.POWER] = record_json(PowerHead).take(power) + entries
    return files


def take_records(values: list[Any], record_type: Any, places: Labels = ("", ())) -> bytes:
    for number, (value, place) in enumerate(zip(values, places[1], strict=False)):
        if type(value) is dict and (given := value.pop(places[0], place)) != place:
            raise Wrong(f"{place}, its place in the list", given).within(places[0]).within(number)
    with numbering_rows():
        return b"".join(record_json(record_type).take_all(values))


def _take_numbered(files: dict[str, bytes], edition: SaveLayout, name: str, content: Any) -> None:
    kind, country = split_numbered(name)
    if kind == "news":
        files[name] = take_records(content, edition.news)
    elif kind == "prop":
        files[name] = b"".join(_take_telegrams(content))
    else:
        with inside("messages"):
            telegrams = _take_telegrams(content["messages"])
        with inside("dead"):
            files[name] = b"".join(telegrams) + take_hex(content.get("dead", ""))
        _follow_edited_telegrams(files, edition, country, list(accumulate(map(len, telegrams), initial=0)))


def _take_telegrams(values: Any) -> list[bytes]:
    telegrams = []
    for number, value in enumerate(values):
        with inside(number):
            take_object(value, ("recipient", "sender", "time", "text"), ("last_byte",))
            with inside("text"):
                text = take_latin_1(value.pop("text"), TELEGRAM_MAX - 1)
            text += take_hex(value.pop("last_byte", ""))[:1] or b"\0"
            telegrams.append(record_json(TelegramHead).take(value | {"length": len(text)}) + text)
    return telegrams


def _follow_edited_telegrams(
    files: dict[str, bytes], edition: SaveLayout, country: int, starts: list[int]
) -> None:
    """A country's record has offsets into its telegrams, which an edit to their text moves."""
    data = bytearray(files.get(names.COUNTRIES, b""))
    seen, end = (
        span_of(edition.country, field, country * edition.country.codec.size)
        for field in ("telegrams_seen", "telegrams_end")
    )
    if len(data) >= end.stop:
        offsets = moved_offsets(int.from_bytes(data[seen]), int.from_bytes(data[end]), starts)
        data[seen], data[end] = (offset.to_bytes(4) for offset in offsets)
        files[names.COUNTRIES] = bytes(data)


def _take_other(content: Any) -> bytes:
    if "lines" in content:
        return b"".join(map(take_latin_1, content["lines"]))
    try:
        return base64.b64decode(content["base64"], validate=True)
    except ValueError:
        raise Wrong("base64", content["base64"]) from None
