"""A whole game as one JSON document, from which every byte of its files can be rebuilt."""

import base64
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple

from empire_formats import names
from empire_formats.destination import is_plain_name
from empire_formats.editions import (
    EDITIONS,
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
    check_version,
    inside,
    record_json,
    reporting_places,
    take_hex,
    take_latin_1,
    take_list,
    take_object,
)
from empire_formats.limits import MAX_ENTRIES, MAX_FILE_BYTES, MAX_GAME_BYTES, check_count, check_size
from empire_formats.records import TELEGRAM_MAX, PowerEntry, PowerHead, TelegramHead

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
_OPTIONAL = ("$schema", "settings", "world", *TABLES, "power", *_NUMBERED, "files")
_NOT_TEXT = re.compile(rb"[\0-\x06]")


class JsonGame(NamedTuple):
    files: dict[str, bytes]
    edition: SaveLayout
    settings: Any


def game_to_json(files: Files, edition: SaveLayout, settings: dict[str, Any] | None = None) -> dict[str, Any]:
    """A file that is not whole records goes under "files" as it is, like those that are not known."""
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION, "layout": edition.name}
    if settings is not None:
        document["settings"] = settings
    left = dict(files)
    document["world"] = record_json(edition.world).show(left.pop(names.WORLD))
    for key, name in TABLES.items():
        if name in left and (shown := _show_records(left[name], edition.record_type(name))) is not None:
            labelled = OneLine if key != "countries" else dict
            label = _labeller(key, document["world"]["columns"])
            document[key] = [labelled(label(number), **each) for number, each in enumerate(shown)]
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
    document["files"] = {name: _show_other(left[name]) for name in sorted(left)}
    return document


def _labeller(key: str, columns: int) -> Callable[[int], dict[str, Any]]:
    """A record's place is written into it for the reader's sake."""
    if key == "sectors":
        return lambda number: {"at": "{},{}".format(*divmod(number, columns or 1))}
    return lambda number: {"number": number}


def _show_records(data: bytes, record_type: Any) -> list[OneLine] | None:
    shape = record_json(record_type)
    if len(data) % shape.size:
        return None
    return [OneLine(shape.show(data[at : at + shape.size])) for at in range(0, len(data), shape.size)]


def _show_power(data: bytes) -> dict[str, Any] | None:
    size = PowerHead.codec.size
    entries = _show_records(data[size:], PowerEntry)
    if len(data) < size or entries is None:
        return None
    return record_json(PowerHead).show(data[:size]) | {"entries": entries}


def _show_numbered(files: Files, edition: SaveLayout, name: str) -> Any:
    data, kind = files[name], split_numbered(name)[0]
    if kind == "news":
        return _show_records(data, edition.news)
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


def _show_other(data: bytes) -> dict[str, Any]:
    # Short lines would count against the limit on values, so a long text is not split either.
    if _NOT_TEXT.search(data) or len(data) > MAX_FILE_BYTES // 4:
        return {"base64": base64.b64encode(data).decode()}
    return {"lines": re.findall(r"[^\n]*\n|[^\n]+", data.decode("latin-1"))}


def game_from_json(document: Any, label: str) -> JsonGame:
    """The files that a document describes. It is used up in the process."""
    check_version(document, label, VERSION)
    with reporting_places(label):
        take_object(document, ("format", "version", "layout", "world"), _OPTIONAL)
        if not isinstance(document["layout"], str) or document["layout"] not in EDITIONS:
            raise Wrong(" or ".join(EDITIONS), document["layout"]).within("layout")
        edition = EDITIONS[document["layout"]]
        files = _take_tables(document, edition)
        for key, kind in _NUMBERED.items():
            for ending, content in _section(document, key, label).items():
                with inside(key, ending):
                    _take_numbered(files, edition, f"{kind}.{ending}", content)
        for name, content in _section(document, "files", label).items():
            with inside("files", name):
                if not is_plain_name(name) or usual_name(name) in files:
                    raise Wrong("a plain file name that is not used twice", name)
                files[usual_name(name)] = _take_other(content)
    for name, data in files.items():
        check_size(f"{label}: {name}", len(data), MAX_FILE_BYTES)
    check_size(f"the game in {label}", sum(map(len, files.values())), MAX_GAME_BYTES)
    return JsonGame(files, edition, document.get("settings"))


def _section(document: dict[str, Any], key: str, label: str) -> dict[str, Any]:
    section = document.get(key, {})
    if not isinstance(section, dict):
        raise Wrong("an object", section).within(key)
    check_count(label, len(section), MAX_ENTRIES, "files")
    return section


def _take_tables(document: dict[str, Any], edition: SaveLayout) -> dict[str, bytes]:
    with inside("world"):
        files = {names.WORLD: record_json(edition.world).take(document["world"])}
    for key, name in TABLES.items():
        if key in document:
            with inside(key):
                label = _labeller(key, edition.read_world(files).columns)
                files[name] = _take_records(document[key], edition.record_type(name), label)
    if "power" in document:
        with inside("power"):
            power = take_object(document["power"], ("time", "count", "entries"))
            with inside("entries"):
                entries = _take_records(power.pop("entries"), PowerEntry)
            files[names.POWER] = record_json(PowerHead).take(power) + entries
    return files


def _take_records(
    values: Any, record_type: Any, label: Callable[[int], dict[str, Any]] | None = None
) -> bytes:
    shape, records = record_json(record_type), []
    for number, value in enumerate(take_list(values)):
        try:
            for key, place in label(number).items() if label and isinstance(value, dict) else ():
                if (given := value.pop(key, place)) != place:
                    raise Wrong(f"{place}, its place in the list", given).within(key)
            records.append(shape.take(value))
        except Wrong as wrong:
            raise wrong.within(number) from None
    return b"".join(records)


def _take_numbered(files: dict[str, bytes], edition: SaveLayout, name: str, content: Any) -> None:
    kind, country = split_numbered(name)
    if not kind:
        raise Wrong("a key that is a day's number, or a country's two digits", name.partition(".")[2])
    if kind == "news":
        files[name] = _take_records(content, edition.news)
    elif kind == "prop":
        files[name] = b"".join(_take_telegrams(content))
    else:
        take_object(content, ("messages",), ("dead",))
        with inside("messages"):
            telegrams = _take_telegrams(content["messages"])
        with inside("dead"):
            files[name] = b"".join(telegrams) + take_hex(content.get("dead", ""))
        _follow_edited_telegrams(files, edition, country, list(accumulate(map(len, telegrams), initial=0)))


def _take_telegrams(values: Any) -> list[bytes]:
    telegrams = []
    for number, value in enumerate(take_list(values)):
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
    if len(data) >= end.stop and int.from_bytes(data[end]) != starts[-1]:
        had_seen = starts[-1] if data[seen] == data[end] else int.from_bytes(data[seen])
        data[seen] = max(start for start in starts if start <= had_seen).to_bytes(4)
        data[end] = starts[-1].to_bytes(4)
        files[names.COUNTRIES] = bytes(data)


def _take_other(content: Any) -> bytes:
    if "base64" not in take_object(content, (), ("base64", "lines")):
        return b"".join(map(take_latin_1, take_list(take_object(content, ("lines",))["lines"])))
    try:
        return base64.b64decode(take_object(content, ("base64",))["base64"], validate=True)
    except (TypeError, ValueError):
        raise Wrong("base64", content["base64"]) from None
