"""A game's files, with records that can be edited in place."""

import struct
from typing import Any, NamedTuple, NoReturn, TypeVar

from empire_formats.codec import Record
from empire_formats.editions import collector_paused, fields_of, span_of
from empire_formats.errors import EmpireError

R = TypeVar("R", bound=Record)


class RecordList(list[R]):
    """A caller's own list, of the game's own records. It refuses the changes that would never be stored."""

    def _refuse(self, *_: Any) -> NoReturn:
        raise EmpireError("records are known by their place in the file: change a record's fields instead")

    __setitem__ = __iadd__ = append = extend = insert = _refuse


class _Decoded(NamedTuple):
    data: bytes
    label: str
    records: list[Any]


class RecordFiles:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.stored = files  # without the edits made since `store_edits`
        self._decoded: dict[str, _Decoded] = {}

    def records(self, name: str, record_type: type[R], label: str, count: int | None = None) -> list[R]:
        """The same records each time, unless the file has been replaced. `label` names them in an error."""
        data, size = self.stored.get(name, b""), record_type.codec.size
        if name not in self._decoded or self._decoded[name].data is not data:
            with collector_paused():
                records = [record_type.codec.decode(data, at) for at in range(0, len(data) - size + 1, size)]
            self._decoded[name] = _Decoded(data, label, records)
        return RecordList(self._decoded[name].records[:count])

    def store_edits(self) -> None:
        """Only the fields that have changed are written, so that every other byte stays."""
        for name, (data, label, records) in self._decoded.items():
            if self.stored.get(name) is not data:
                continue
            edited = bytearray(data)
            for number, record in enumerate(records):
                start = number * record.codec.size
                if record != (before := record.codec.decode(data, start)):
                    old, new = record.codec.encode(before), encode_exactly(record, label.format(number))
                    for field in fields_of(type(record)):
                        if old[span := span_of(type(record), field)] != new[span]:
                            edited[span_of(type(record), field, start)] = new[span]
            if edited != data:
                self.stored[name] = bytes(edited)
                self._decoded[name] = _Decoded(self.stored[name], label, records)


def encode_exactly(record: Record, place: str) -> bytes:
    """The codec would cut a value to fit its field, as the original does."""
    for name in type(record).__annotations__:
        alone, value = record.blank(), getattr(record, name)
        setattr(alone, name, value)
        try:
            stored = getattr(alone.copy(), name)
        except (struct.error, TypeError, ValueError, AttributeError, IndexError, OverflowError):
            stored = NotImplemented
        is_close = isinstance(stored, float) and abs(stored - value) <= abs(value) / 2**23
        if stored != value and not is_close:
            raise EmpireError(f"{place}.{name}: {value!r} does not fit this field")
    return record.codec.encode(record)
