"""Records: dataclasses whose fields make a construct layout, and a fast codec derived from that layout."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast, dataclass_transform

from construct import Array, Flag, FormatField, Int8ub, Padding, Renamed, Struct

from empire_formats.fields import Code, Packed

R = TypeVar("R", bound="Record")


class Field(NamedTuple):
    """One stored value, such as `realms[2].top`. `format` is its code in the `struct` module."""

    name: str
    offset: int
    size: int
    format: str
    declared: Any


class Record:
    """The base of every stored record."""

    __slots__ = ()
    codec: ClassVar["Codec[Self]"]

    @classmethod
    def blank(cls) -> Self:
        return cls.codec.decode(bytes(cls.codec.size))

    def copy(self) -> Self:
        return self.codec.decode(self.codec.encode(self))

    # `dataclass` would compile these two for each kind of record, whenever a program starts.

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self.codec._values(self) == self.codec._values(other)

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name, _ in _named(self.codec.layout))
        return f"{type(self).__name__}({values})"


class Codec(Generic[R]):
    """Reads and writes one kind of record, exactly as its layout does but much faster."""

    def __init__(self, record_type: type[R], layout: Any) -> None:
        self.record_type = record_type
        self.layout = layout
        self.size: int = layout.sizeof()

    def fields(self) -> list[Field]:
        """Every value in stored order, with arrays and inner records spelled out. Padding is left out."""
        return list(self._fields)

    @cached_property
    def _fields(self) -> list[Field]:
        return list(_leaves(self.layout, "", 0))

    @cached_property
    def _values(self) -> Callable[[object], object]:
        return attrgetter(*(name for name, _ in _named(self.layout)))

    @cached_property
    def decode(self) -> Callable[..., R]:
        """`decode(data, offset=0)` gives a new record."""
        fields = list(_leaves(self.layout, "", 0, whole_byte_arrays=True))  # fewer values unpack sooner
        names: dict[str, Any] = {"unpack": self._struct_of(fields).unpack_from, "new": object.__new__}
        values = [f"v{index}" for index in range(len(fields))]
        unread = iter(values)
        # Setting each attribute here is quicker than passing them all to `__init__`.
        lines = [
            f"{', '.join(values)}, = unpack(data, offset)",
            f"record = new({_bound(self.record_type, names)})",
            *(f"record.{name} = {_decoding(member, unread, names)}" for name, member in _named(self.layout)),
            "return record",
        ]
        return _compiled("\n ".join(["def run(data, offset=0):", *lines]), names)

    @cached_property
    def encode(self) -> Callable[[R], bytes]:
        """`encode(record)` zeroes the padding, and cuts each number to its field as the 68000 would."""
        names: dict[str, Any] = {"pack": self._packer.pack, "error": struct.error, "cut": self._pack_cut}
        values = _encoding(self.layout, "record", names)
        attempt = f"values = {values},\n try: return pack(*values)\n except error: return cut(values)"
        return _compiled(f"def run(record):\n {attempt}", names)

    @cached_property
    def _packer(self) -> struct.Struct:
        return self._struct_of(self._fields)

    def _struct_of(self, fields: list[Field]) -> struct.Struct:
        codes, position = ">", 0
        for field in fields:
            codes += "x" * (field.offset - position) + field.format
            position = field.offset + field.size
        return struct.Struct(codes + "x" * (self.size - position))

    def _pack_cut(self, values: tuple[Any, ...]) -> bytes:
        return self._packer.pack(*map(_cut, self._fields, values))


@dataclass_transform()
def record(record_type: type[R]) -> type[R]:
    """Make a dataclass of the annotated fields, laid out as Draco does: all but single bytes align to 2."""
    members: list[Any] = []
    offset, alignment = 0, 1
    for name, annotation in record_type.__annotations__.items():
        declared = (
            annotation.__metadata__[0] if hasattr(annotation, "__metadata__") else annotation.codec.layout
        )
        if _is_word_aligned(declared):
            alignment = 2
            if offset % 2:
                members.append(Padding(1))
                offset += 1
        members.append(name / declared)
        offset += declared.sizeof()
    if offset % alignment:
        members.append(Padding(1))
    layout = Struct(*members)
    record_type.__doc__ = record_type.__doc__ or record_type.__name__  # the default one is slow to make
    layout.record_type = made = dataclass(slots=True, eq=False, repr=False)(record_type)
    made.codec = Codec(made, layout)
    return made


def _is_word_aligned(declared: Any) -> bool:
    while isinstance(declared, Array):
        declared = declared.subcon
    return isinstance(declared, Struct) or (isinstance(declared, FormatField) and declared.length > 1)


def _named(layout: Any) -> Iterator[tuple[str, Any]]:
    return ((member.name, member.subcon) for member in layout.subcons if isinstance(member, Renamed))


def _is_byte_array(declared: Any) -> bool:
    return isinstance(declared, Array) and declared.subcon is Int8ub


def _leaves(declared: Any, name: str, offset: int, whole_byte_arrays: bool = False) -> Iterator[Field]:
    if isinstance(declared, Struct):
        for member in declared.subcons:
            if isinstance(member, Renamed):
                yield from _leaves(
                    member.subcon, f"{name}.{member.name}".lstrip("."), offset, whole_byte_arrays
                )
            offset += member.sizeof()
    elif whole_byte_arrays and _is_byte_array(declared):
        yield Field(name, offset, declared.count, f"{declared.count}s", declared)
    elif isinstance(declared, Array):
        size = declared.subcon.sizeof()
        for index in range(declared.count):
            yield from _leaves(declared.subcon, f"{name}[{index}]", offset + index * size, whole_byte_arrays)
    elif isinstance(declared, Packed):
        yield Field(name, offset, declared.size, f"{declared.size}s", declared)
    elif isinstance(declared, FormatField):
        yield Field(name, offset, declared.length, declared.fmtstr[1], declared)
    else:
        yield Field(name, offset, 1, "?" if declared is Flag else "B", declared)


def _decoding(declared: Any, values: Iterator[str], names: dict[str, Any]) -> str:
    if isinstance(declared, Struct):
        members = ", ".join(_decoding(member, values, names) for _, member in _named(declared))
        return f"{_bound(declared.record_type, names)}({members})"
    if _is_byte_array(declared):
        return f"[*{next(values)}]"
    if isinstance(declared, Array):
        return f"[{', '.join(_decoding(declared.subcon, values, names) for _ in range(declared.count))}]"
    if isinstance(declared, Packed):
        return f"{_bound(declared.to_value, names)}({next(values)})"
    if isinstance(declared, Code):
        return f"{_bound(declared.by_byte, names)}[{next(values)}]"
    return next(values)


def _encoding(declared: Any, value: str, names: dict[str, Any]) -> str:
    if isinstance(declared, Struct):
        return ", ".join(_encoding(member, f"{value}.{name}", names) for name, member in _named(declared))
    if isinstance(declared, Array):
        if isinstance(declared.subcon, FormatField | Code):
            return f"*{value}"
        return ", ".join(_encoding(declared.subcon, f"{value}[{n}]", names) for n in range(declared.count))
    if isinstance(declared, Packed):
        return f"{_bound(declared.to_stored, names)}({value})"
    return value


def _bound(value: object, names: dict[str, Any]) -> str:
    name = f"n{len(names)}"
    names[name] = value
    return name


def _compiled(source: str, names: dict[str, Any]) -> Callable[..., Any]:
    # The source is made from the layouts alone, as dataclasses and namedtuple make theirs.
    exec(source, names)
    return cast(Callable[..., Any], names["run"])


def _cut(field: Field, value: Any) -> Any:
    if field.format not in "BbHhLl":
        return value
    span = 1 << 8 * field.size
    lowest = -span // 2 if field.format.islower() else 0
    return (value - lowest) % span + lowest
