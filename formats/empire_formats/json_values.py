"""Records as JSON values. A layout's shape shows them, takes them back and gives their schema.

Shapes check the values that they take, a column at a time: jsonschema would need a minute for a large world.
"""

import json
import re
import struct
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from difflib import get_close_matches
from itertools import chain, islice
from operator import itemgetter
from types import NoneType
from typing import Any

from construct import Array, FormatField, Renamed, Struct

from empire_formats import clock
from empire_formats.codec import Record
from empire_formats.editions import fields_of, once_per_type, padding_of
from empire_formats.errors import EmpireError
from empire_formats.fields import Code, Text
from empire_formats.langston_1980.fields import PdpFloat, PdpInteger, RawText
from empire_formats.times import TIME_FIELDS

Schema = dict[str, Any]
Column = Sequence[Any]  # one member of each of a list of records

HEX: Schema = {"type": "string", "pattern": "^([0-9a-fA-F]{2})*$"}
LATIN_1: Schema = {"type": "string", "pattern": "^[\\u0000-\\u00ff]*$"}
_BATCH = 256  # records whose columns stay in the processor's cache
_MOMENT = re.compile("^[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}:[0-9]{2}$")


class Wrong(Exception):
    """A value that does not fit. Its place is filled in on the way out."""

    def __init__(self, expected: str, found: Any) -> None:
        shown = "".join(islice(json.JSONEncoder().iterencode(found), 60))
        super().__init__(f"expected {expected}, found {shown if len(shown) < 60 else shown[:56] + ' ...'}")
        self.place = ""
        self.row = 0  # in the column that a shape was given

    @classmethod
    def saying(cls, message: str) -> "Wrong":
        wrong = cls("", None)
        wrong.args = (message if len(message) < 160 else f"{message[:60]} ... {message[-90:]}",)
        return wrong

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


@contextmanager
def numbering_rows(first: int = 0) -> Iterator[None]:
    try:
        yield
    except Wrong as wrong:
        raise wrong.within(first + wrong.row) from None


def take_object(value: Any, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Wrong("an object", value)
    for key in value:
        if key not in required and key not in optional:
            close = get_close_matches(key[:60].lower(), [*required, *optional], n=1)
            raise Wrong(f'a known key, such as "{close[0]}"' if close else "a known key", key)
    for key in required:
        if key not in value:
            raise Wrong(f'the key "{key}"', list(islice(value, 60)))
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
    def take(self, values: Column) -> list[Column]:
        """A column for each stored value. Raises Wrong."""

    @abstractmethod
    def schema(self) -> Schema: ...


class Single(Shape):
    """One stored value."""

    @abstractmethod
    def take_one(self, value: Any) -> Any: ...

    def take(self, values: Column) -> list[Column]:
        # Each distinct value is checked once. A set would confuse True and 1.0 with 1.
        if set(map(type, values)) <= {int, str, NoneType}:
            with suppress(Wrong):
                stored = {value: self.take_one(value) for value in set(values)}
                is_same = all(value is each for value, each in stored.items())
                return [values if is_same else list(map(stored.get, values))]
        return [_each(self.take_one, values)]


def _each(take: Callable[[Any], Any], values: Column) -> list[Any]:
    taken: list[Any] = []
    try:
        for value in values:
            taken.append(take(value))
    except Wrong as wrong:
        wrong.row = len(taken)
        raise
    return taken


class Number(Single):
    def __init__(self, lowest: int, highest: int, expected: str = "") -> None:
        self._lowest, self._highest = lowest, highest
        self._expected = expected or f"a whole number from {lowest} to {highest}"

    def show(self, stored: Iterator[Any]) -> Any:
        return next(stored)

    def take_one(self, value: Any) -> Any:
        whole = type(value) is int or (type(value) is float and value.is_integer())
        if not whole or not self._lowest <= value <= self._highest:
            raise Wrong(self._expected, value)
        return int(value)

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": self._lowest, "maximum": self._highest}


class Time(Number):
    def __init__(self) -> None:
        super().__init__(0, 0xFFFFFFFF, 'a time from 1978 to 2113, such as "1990-03-12T09:00:00", or null')

    def show(self, stored: Iterator[Any]) -> Any:
        seconds = next(stored)
        return clock.to_datetime(seconds).isoformat() if seconds else None

    def take_one(self, value: Any) -> Any:
        try:
            if isinstance(value, str) and _MOMENT.match(value):
                return super().take_one(clock.from_datetime(datetime.fromisoformat(value)))
            return super().take_one(0 if value is None else value)
        except (ValueError, Wrong):
            raise Wrong(self._expected, value) from None

    def schema(self) -> Schema:
        return super().schema() | {"type": ["string", "null", "integer"], "pattern": _MOMENT.pattern}


class Choice(Number):
    """A byte that is shown by its name, or as a number if it has none."""

    def __init__(self, choices: list[Any], highest: int = 255) -> None:
        super().__init__(0, highest, "one of " + ", ".join(map(json.dumps, choices)))
        self._choices = choices

    def show(self, stored: Iterator[Any]) -> Any:
        code = next(stored)
        return self._choices[code] if code < len(self._choices) else code

    def take_one(self, value: Any) -> Any:
        name = value.strip().lower() if isinstance(value, str) else value
        if type(name) is type(self._choices[0]) and name in self._choices:
            return self._choices.index(name)
        return super().take_one(value)

    def schema(self) -> Schema:
        return {"anyOf": [{"enum": self._choices}, super().schema()]}


class _String(Single):
    def __init__(self, size: int) -> None:
        self._size = size

    def show(self, stored: Iterator[Any]) -> Any:
        return next(stored).partition(b"\0")[0].decode("latin-1")

    def take_one(self, value: Any) -> Any:
        stored = take_latin_1(value, self._size)
        if b"\0" in stored:
            raise Wrong("text with no NUL in it", value)
        return stored

    def schema(self) -> Schema:
        return {"type": "string", "maxLength": self._size, "pattern": "^[\\u0001-\\u00ff]*$"}


class _RawString(_String):
    """With whatever follows its NUL."""

    def show(self, stored: Iterator[Any]) -> Any:
        return next(stored).rstrip(b"\0").decode("latin-1")

    def take_one(self, value: Any) -> Any:
        return take_latin_1(value, self._size)

    def schema(self) -> Schema:
        return LATIN_1 | {"maxLength": self._size}


class _PdpNumber(Number):
    def __init__(self, declared: PdpInteger) -> None:
        super().__init__(*_bounds(declared.size, declared.signed))
        self._declared = declared

    def show(self, stored: Iterator[Any]) -> Any:
        return self._declared.to_value(next(stored))

    def take_one(self, value: Any) -> Any:
        return self._declared.to_stored(super().take_one(value))


class _PdpReal(Single):
    """A zero may have stray bits, and is then shown as its bytes."""

    _BYTES = re.compile("^[0-9a-fA-F]{8}$")
    _LARGEST = 2.0**127

    def show(self, stored: Iterator[Any]) -> Any:
        data = next(stored)
        return PdpFloat().to_value(data) or (data.hex() if any(data) else 0.0)

    def take_one(self, value: Any) -> Any:
        if isinstance(value, str) and self._BYTES.match(value):
            return bytes.fromhex(value)
        if type(value) not in (int, float) or not abs(value) < self._LARGEST:
            raise Wrong("a number smaller than 1.7e38", value)
        return PdpFloat().to_stored(value)

    def schema(self) -> Schema:
        bounds = {"exclusiveMinimum": -self._LARGEST, "exclusiveMaximum": self._LARGEST}
        return {"type": ["number", "string"], "pattern": self._BYTES.pattern, **bounds}


class Several(Shape):
    def __init__(self, item: Shape, count: int) -> None:
        self._item, self._count = item, count

    def show(self, stored: Iterator[Any]) -> Any:
        return [self._item.show(stored) for _ in range(self._count)]

    def take(self, values: Column) -> list[Column]:
        if not (set(map(type, values)) <= {list} and set(map(len, values)) <= {self._count}):
            _each(self._check, values)
        try:
            columns = self._item.take(list(chain.from_iterable(values)))
        except Wrong as wrong:
            wrong.row, index = divmod(wrong.row, self._count)
            raise wrong.within(index) from None
        return [column[index :: self._count] for index in range(self._count) for column in columns]

    def _check(self, value: Any) -> None:
        if not isinstance(value, list) or len(value) != self._count:
            raise Wrong(f"a list of {self._count}", value)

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

    def take(self, values: Column) -> list[Column]:
        try:
            rows = list(map(itemgetter(*self.members), values))
        except (KeyError, TypeError):
            rows = []
        if len(rows) < len(values) or not set(map(len, values)) <= {len(self.members)}:
            _each(lambda value: take_object(value, self.members), values)
        columns: list[Column] = []
        by_member = zip(*rows, strict=True) if len(self.members) > 1 else [rows]
        for (name, shape), column in zip(self.members.items(), by_member, strict=False):
            with inside(name):
                columns += shape.take(column)
        return columns

    def schema(self) -> Schema:
        return object_schema({name: shape.schema() for name, shape in self.members.items()})


def _bounds(size: int, signed: bool) -> tuple[int, int]:
    span = 1 << 8 * size
    return (-span // 2, span // 2 - 1) if signed else (0, span - 1)


def _shape(declared: Any, name: str = "") -> Shape:
    if isinstance(declared, Struct):
        named = (member for member in declared.subcons if isinstance(member, Renamed))
        return Members({member.name: _shape(member.subcon, member.name) for member in named})
    if isinstance(declared, Array):
        return Several(_shape(declared.subcon), declared.count)
    if isinstance(declared, Text):
        return _String(declared.size)
    if isinstance(declared, RawText):
        return _RawString(declared.size)
    if isinstance(declared, PdpInteger):
        return _PdpNumber(declared)
    if isinstance(declared, PdpFloat):
        return _PdpReal()
    if isinstance(declared, Code):
        return Choice([code.name.lower() for code in declared.enumeration])
    if not isinstance(declared, FormatField):
        return Choice([False, True])
    return Time() if name in TIME_FIELDS else Number(*_bounds(declared.length, declared.fmtstr[1].islower()))


class RecordJson:
    """One record as an object. Bytes that mean nothing, where not zero, go under "spare" by their offset."""

    def __init__(self, record_type: type[Record]) -> None:
        self.size = record_type.codec.size
        self._shape = _shape(record_type.codec.layout)
        self._padding = [range(offset, offset + 1) for offset in padding_of(record_type)]
        fields = fields_of(record_type).values()
        self._texts = [field for field in fields if isinstance(field.declared, Text)]
        self._has_spare = "spare" not in record_type.__annotations__  # unless a field has that name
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
        return self.take_all([value])[0]

    def take_all(self, values: Column) -> list[bytes]:
        records: list[bytes] = []
        for first in range(0, len(values), _BATCH):
            batch = values[first : first + _BATCH]
            spares = [each.pop("spare", {}) for each in batch if self._has_spare and type(each) is dict]
            try:
                packed = list(map(self._packer.pack, *self._shape.take(batch)))
                if any(spare != {} for spare in spares):
                    packed = _each(
                        lambda pair: self._with_spare(*pair), list(zip(packed, spares, strict=True))
                    )
            except Wrong as wrong:
                wrong.row += first
                raise
            records += packed
        return records

    def _with_spare(self, record: bytes, spare: Any) -> bytes:
        data = bytearray(record)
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
        schema["properties"] = labels | schema["properties"] | ({"spare": spare} if self._has_spare else {})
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
