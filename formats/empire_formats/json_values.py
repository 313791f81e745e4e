"""Records as JSON values. A layout's shape shows them, takes them back and gives their schema."""

import json
import re
import struct
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from difflib import get_close_matches
from typing import Any

from construct import Array, FormatField, Renamed, Struct

from empire_formats import clock
from empire_formats.codec import Record
from empire_formats.editions import fields_of, once_per_type, padding_of
from empire_formats.errors import EmpireError
from empire_formats.fields import Code, Text
from empire_formats.times import TIME_FIELDS

Schema = dict[str, Any]

HEX: Schema = {"type": "string", "pattern": "^([0-9a-fA-F]{2})*$"}
LATIN_1: Schema = {"type": "string", "pattern": "^[\\u0000-\\u00ff]*$"}
_MOMENT = "^[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}:[0-9]{2}$"


class Wrong(Exception):
    """A value that does not fit. Its place is filled in on the way out."""

    def __init__(self, expected: str, found: Any) -> None:
        shown = json.dumps(found)
        super().__init__(f"expected {expected}, found {shown if len(shown) < 60 else shown[:56] + ' ...'}")
        self.place = ""

    def within(self, key: str | int) -> "Wrong":
        self.place = (f"[{key}]" if isinstance(key, int) else f".{key}") + self.place
        return self


def check_version(document: Any, label: str, version: int) -> None:
    found = document.get("version")
    if isinstance(found, bool) or found != version:
        raise EmpireError(f"{label}: version: this release reads version {version}, found {found!r}")


@contextmanager
def reporting_places(label: str) -> Iterator[None]:
    try:
        yield
    except Wrong as wrong:
        raise EmpireError(
            ": ".join(filter(None, (label, ascii(wrong.place)[1:-1].lstrip("."), str(wrong))))
        ) from None


@contextmanager
def inside(*keys: str | int) -> Iterator[None]:
    try:
        yield
    except Wrong as wrong:
        for key in reversed(keys):
            wrong.within(key)
        raise


def take_object(value: Any, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Wrong("an object", value)
    for key in value:
        if key not in required and key not in optional:
            close = get_close_matches(key[:60].lower(), [*required, *optional], n=1)
            raise Wrong(f'a known key, such as "{close[0]}"' if close else "a known key", key)
    for key in required:
        if key not in value:
            raise Wrong(f'the key "{key}"', list(value))
    return value


def take_list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise Wrong("a list", value)
    return value


def take_hex(value: Any) -> bytes:
    try:
        return bytes.fromhex(value)
    except (TypeError, ValueError):
        raise Wrong("pairs of hexadecimal digits", value) from None


def take_latin_1(value: Any, longest: int | None = None) -> bytes:
    if not isinstance(value, str):
        raise Wrong("text", value)
    value = unicodedata.normalize("NFC", value)
    if (highest := max(value, default="")) > "\xff":
        raise Wrong(f"text in Latin-1, which has no {highest!r}", value)
    if longest is not None and len(value) > longest:
        raise Wrong(f"at most {longest} characters", value)
    return bytes(value, "latin-1")


def object_schema(required: Schema, optional: Schema | None = None) -> Schema:
    properties = required | (optional or {})
    return {
        "type": "object",
        "properties": properties,
        "required": [*required],
        "additionalProperties": False,
    }


class Shape(ABC):
    @abstractmethod
    def show(self, stored: Iterator[Any]) -> Any:
        """The JSON for the next stored values."""

    @abstractmethod
    def take(self, value: Any, stored: list[Any]) -> None:
        """Append the stored values for this JSON, or raise Wrong."""

    @abstractmethod
    def schema(self) -> Schema: ...


class Number(Shape):
    def __init__(self, lowest: int, highest: int, expected: str = "") -> None:
        self._lowest, self._highest = lowest, highest
        self._expected = expected or f"a whole number from {lowest} to {highest}"

    def show(self, stored: Iterator[Any]) -> Any:
        return next(stored)

    def take(self, value: Any, stored: list[Any]) -> None:
        whole = type(value) is int or (type(value) is float and value.is_integer())
        if not whole or not self._lowest <= value <= self._highest:
            raise Wrong(self._expected, value)
        stored.append(int(value))

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": self._lowest, "maximum": self._highest}


class Time(Number):
    def __init__(self) -> None:
        super().__init__(0, 0xFFFFFFFF, 'a time from 1978 to 2113, such as "1990-03-12T09:00:00", or null')

    def show(self, stored: Iterator[Any]) -> Any:
        seconds = next(stored)
        return clock.to_datetime(seconds).isoformat() if seconds else None

    def take(self, value: Any, stored: list[Any]) -> None:
        try:
            if isinstance(value, str) and re.match(_MOMENT, value):
                super().take(clock.from_datetime(datetime.fromisoformat(value)), stored)
            else:
                super().take(0 if value is None else value, stored)
        except (ValueError, Wrong):
            raise Wrong(self._expected, value) from None

    def schema(self) -> Schema:
        return super().schema() | {"type": ["string", "null", "integer"], "pattern": _MOMENT}


class Choice(Number):
    """A byte that is shown by its name, or as a number if it has none."""

    def __init__(self, choices: list[Any], highest: int = 255) -> None:
        super().__init__(0, highest, "one of " + ", ".join(map(json.dumps, choices)))
        self._choices = choices

    def show(self, stored: Iterator[Any]) -> Any:
        code = next(stored)
        return self._choices[code] if code < len(self._choices) else code

    def take(self, value: Any, stored: list[Any]) -> None:
        name = value.strip().lower() if isinstance(value, str) else value
        if type(name) is type(self._choices[0]) and name in self._choices:
            stored.append(self._choices.index(name))
        else:
            super().take(value, stored)

    def schema(self) -> Schema:
        return {"anyOf": [{"enum": self._choices}, super().schema()]}


class _String(Shape):
    def __init__(self, size: int) -> None:
        self._size = size

    def show(self, stored: Iterator[Any]) -> Any:
        return next(stored).partition(b"\0")[0].decode("latin-1")

    def take(self, value: Any, stored: list[Any]) -> None:
        stored.append(take_latin_1(value, self._size))
        if "\0" in value:
            raise Wrong("text with no NUL in it", value)

    def schema(self) -> Schema:
        return {"type": "string", "maxLength": self._size, "pattern": "^[\\u0001-\\u00ff]*$"}


class Several(Shape):
    def __init__(self, item: Shape, count: int) -> None:
        self._item, self._count = item, count

    def show(self, stored: Iterator[Any]) -> Any:
        return [self._item.show(stored) for _ in range(self._count)]

    def take(self, value: Any, stored: list[Any]) -> None:
        if not isinstance(value, list) or len(value) != self._count:
            raise Wrong(f"a list of {self._count}", value)
        for index, item in enumerate(value):
            try:
                self._item.take(item, stored)
            except Wrong as wrong:
                raise wrong.within(index) from None

    def schema(self) -> Schema:
        return {
            "type": "array",
            "items": self._item.schema(),
            "minItems": self._count,
            "maxItems": self._count,
        }


class Members(Shape):
    def __init__(self, members: dict[str, Shape]) -> None:
        self.members = members

    def show(self, stored: Iterator[Any]) -> Any:
        return {name: shape.show(stored) for name, shape in self.members.items()}

    def take(self, value: Any, stored: list[Any]) -> None:
        if not isinstance(value, dict) or value.keys() != self.members.keys():
            take_object(value, self.members)
        for name, shape in self.members.items():
            try:
                shape.take(value[name], stored)
            except Wrong as wrong:
                raise wrong.within(name) from None

    def schema(self) -> Schema:
        return object_schema({name: shape.schema() for name, shape in self.members.items()})


def _shape(declared: Any, name: str = "") -> Shape:
    if isinstance(declared, Struct):
        named = (member for member in declared.subcons if isinstance(member, Renamed))
        return Members({member.name: _shape(member.subcon, member.name) for member in named})
    if isinstance(declared, Array):
        return Several(_shape(declared.subcon), declared.count)
    if isinstance(declared, Text):
        return _String(declared.size)
    if isinstance(declared, Code):
        return Choice([code.name.lower() for code in declared.enumeration])
    if not isinstance(declared, FormatField):
        return Choice([False, True])
    span = 1 << 8 * declared.length
    lowest = -span // 2 if declared.fmtstr[1].islower() else 0
    return Time() if name in TIME_FIELDS else Number(lowest, lowest + span - 1)


class RecordJson:
    """One record as an object. Bytes that mean nothing, where not zero, go under "spare" by their offset."""

    def __init__(self, record_type: type[Record]) -> None:
        self.size = record_type.codec.size
        self._shape = _shape(record_type.codec.layout)
        self._padding = [range(offset, offset + 1) for offset in padding_of(record_type)]
        fields = fields_of(record_type).values()
        self._texts = [field for field in fields if isinstance(field.declared, Text)]
        # Unlike the codec's, this packer keeps the exact byte of each flag.
        codes = {field.offset: field.format.replace("?", "B") for field in fields}
        codes |= dict.fromkeys(padding_of(record_type), "x")
        self._packer = struct.Struct(">" + "".join(codes[offset] for offset in sorted(codes)))

    def show(self, data: bytes) -> dict[str, Any]:
        shown: dict[str, Any] = self._shape.show(iter(self._packer.unpack(data)))
        runs = {
            str(span.start): data[span.start : span.stop].rstrip(b"\0") for span in self._spare_spans(data)
        }
        if spare := {offset: run.hex() for offset, run in runs.items() if run}:
            shown["spare"] = spare
        return shown

    def take(self, value: Any) -> bytes:
        if not isinstance(value, dict):
            raise Wrong("an object", value)
        spare = value.pop("spare", {})
        stored: list[Any] = []
        self._shape.take(value, stored)
        data = bytearray(self._packer.pack(*stored))
        if not isinstance(spare, dict) or not all(re.fullmatch("[0-9]{1,4}", offset) for offset in spare):
            raise Wrong("an object whose keys are offsets", spare).within("spare")
        # A name that has been made longer wins over the spare bytes that followed it.
        free = {offset for span in self._spare_spans(data) for offset in span} if spare else ()
        for start, run in spare.items():
            for offset, byte in enumerate(take_hex(run), int(start)):
                if offset in free:
                    data[offset] = byte
        return bytes(data)

    def schema(self, **labels: Schema) -> Schema:
        schema = self._shape.schema()
        spare = {"type": "object", "propertyNames": {"pattern": "^[0-9]{1,4}$"}, "additionalProperties": HEX}
        schema["properties"] = labels | schema["properties"] | {"spare": spare}
        return schema

    def _spare_spans(self, data: bytes | bytearray) -> Iterator[range]:
        for field in self._texts:
            end = field.offset + field.size
            if (nul := data.find(0, field.offset, end)) >= 0:
                yield range(nul + 1, end)
        yield from self._padding


@once_per_type
def record_json(record_type: type[Record]) -> RecordJson:
    return RecordJson(record_type)
