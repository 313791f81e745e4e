"""How two games differ, decoded to file, record and field."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from empire_formats import names
from empire_formats.codec import Field
from empire_formats.editions import AMIGA_2_0, Files, fields_of, padding_of, split_numbered, telegram_spans
from empire_formats.fields import Code, Text
from empire_formats.records import PowerEntry, PowerHead, TelegramHead

_ABSENT = "nothing"


@dataclass(frozen=True)
class Difference:
    """`record` and `field` are empty where they do not apply. The values are ready to print."""

    file: str
    record: str
    field: str
    expected: str
    actual: str

    def __str__(self) -> str:
        place = ", ".join(filter(None, (self.file, self.record, self.field)))
        return f"{place}: expected {self.expected}, found {self.actual}"


def describe_differences(expected: Files, actual: Files) -> list[Difference]:
    """Every difference between two 2.0 games. The list is empty only if they are the same, byte for byte."""
    world = expected.get(names.WORLD, b"")
    columns = AMIGA_2_0.read_world(expected).columns if len(world) == AMIGA_2_0.world.codec.size else 0
    differences: list[Difference] = []
    for name in sorted(expected.keys() | actual.keys()):
        left, right = expected.get(name), actual.get(name)
        if left is None or right is None:
            differences.append(Difference(name, "", "", _size(left), _size(right)))
        elif left != right:
            if len(left) != len(right):
                differences.append(Difference(name, "", "size", _size(left), _size(right)))
            differences += _compare_file(name, left, right, columns)
    return differences


def _size(data: bytes | None) -> str:
    return "no file" if data is None else f"{len(data)} bytes"


def _compare_file(name: str, left: bytes, right: bytes, columns: int) -> Iterator[Difference]:
    record_type = AMIGA_2_0.record_type(name)
    if record_type:
        size = record_type.codec.size
        pairs = zip_longest(_chunks(left, size), _chunks(right, size), fillvalue=b"")
        for number, (one, other) in enumerate(pairs):
            if one != other:
                yield from _compare_record(name, _label(name, number, columns), record_type, one, other)
    elif name == names.POWER:
        head, size = PowerHead.codec.size, PowerEntry.codec.size
        yield from _compare_record(name, "head", PowerHead, left[:head], right[:head])
        pairs = zip_longest(_chunks(left[head:], size), _chunks(right[head:], size), fillvalue=b"")
        for number, (one, other) in enumerate(pairs):
            yield from _compare_record(name, f"entry {number}", PowerEntry, one, other)
    elif split_numbered(name)[0]:
        head = TelegramHead.codec.size
        for number, (one, other) in enumerate(
            zip_longest(_telegrams(left), _telegrams(right), fillvalue=b"")
        ):
            yield from _compare_record(name, f"telegram {number}", TelegramHead, one[:head], other[:head])
            if one[head:] != other[head:]:
                yield Difference(
                    name, f"telegram {number}", "text", _quoted(one[head:]), _quoted(other[head:])
                )
    else:
        lines = zip_longest(left.splitlines(keepends=True), right.splitlines(keepends=True), fillvalue=b"")
        for number, (one, other) in enumerate(lines, 1):
            if one != other:
                yield Difference(name, f"line {number}", "", _quoted(one), _quoted(other))


def _chunks(data: bytes, size: int) -> Iterator[bytes]:
    return (data[start : start + size] for start in range(0, len(data), size))


def _telegrams(data: bytes) -> list[bytes]:
    whole = [data[span.start : span.stop] for span in telegram_spans(data)]
    return [*whole, data[sum(map(len, whole)) :]]


def _label(name: str, number: int, columns: int) -> str:
    if name == names.SECTORS and columns:
        return f"sector {number // columns},{number % columns}"
    if name == names.WORLD and not number:
        return ""
    return f"{name.removeprefix('empire.') if name in names.REQUIRED else 'item'} {number}"


def _compare_record(
    name: str, label: str, record_type: Any, left: bytes, right: bytes
) -> Iterator[Difference]:
    if left == right:
        return
    if not len(left) == len(right) == record_type.codec.size:
        yield Difference(name, label, "", _whole(record_type, left), _whole(record_type, right))
        return
    for field in fields_of(record_type).values():
        one, other = (data[field.offset : field.offset + field.size] for data in (left, right))
        if one != other:
            shown = _value(field, one), _value(field, other)
            # Text may differ only after its NUL.
            yield Difference(
                name, label, field.name, *(shown if shown[0] != shown[1] else (one.hex(), other.hex()))
            )
    for offset in padding_of(record_type):
        if left[offset] != right[offset]:
            yield Difference(name, label, f"padding at {offset}", str(left[offset]), str(right[offset]))


def _whole(record_type: Any, data: bytes) -> str:
    if len(data) != record_type.codec.size:
        return data.hex() or _ABSENT
    stored = (
        (field, data[field.offset : field.offset + field.size]) for field in fields_of(record_type).values()
    )
    return "(" + " ".join(f"{field.name}={_value(field, raw)}" for field, raw in stored if any(raw)) + ")"


def _value(field: Field, stored: bytes) -> str:
    if isinstance(field.declared, Text):
        return repr(field.declared.to_value(stored))
    if isinstance(field.declared, Code):
        code = field.declared.by_byte[stored[0]]
        return str(getattr(code, "name", code)).lower()
    return str(stored[0] if field.format == "?" else struct.unpack(">" + field.format, stored)[0])


def _quoted(text: bytes) -> str:
    return repr(text.decode("latin-1")) if text else _ABSENT
