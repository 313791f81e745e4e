"""The game's files in memory, with a note of all that a step reads and writes."""

import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

from empire_formats.codec import Record
from empire_port.events import DELETED, Change

R = TypeVar("R", bound=Record)

# A write as it can be undone: file, offset, bytes written, what was there, the file's size (None: no file).
Overwritten = tuple[str, int, int, bytes | bytearray, int | None]


class Excerpt(NamedTuple):
    """Bytes as a step found them. With no offset it is the whole file, and with no data a missing one."""

    name: str
    offset: int | None
    data: bytes | None


class Files:
    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self._contents = {name: bytearray(data) for name, data in contents.items()}
        self._overwritten: list[Overwritten] = []
        self._read: set[tuple[str, int | None, int]] = set()
        self._records_read: dict[tuple[str, int], set[int]] = {}

    def snapshot(self) -> dict[str, bytes]:
        return {name: bytes(data) for name, data in self._contents.items()}

    def peek(self, name: str, offset: int = 0, size: int | None = None) -> bytes:
        """For callers outside a step. A missing file looks empty."""
        data = self._contents.get(name, b"")
        return bytes(data[offset : None if size is None else offset + size])

    def read(self, name: str) -> bytes | None:
        self._read.add((name, None, 0))
        return bytes(self._contents[name]) if name in self._contents else None

    def read_part(self, name: str, offset: int, size: int) -> bytes:
        self._read.add((name, offset, size))
        return self.peek(name, offset, size)

    def read_parts(self, name: str, offsets: list[int], size: int) -> bytes:
        """Joined together. The file must have them all."""
        self._read.update([(name, offset, size) for offset in offsets])
        with memoryview(self._contents[name]) as data:
            return b"".join([data[offset : offset + size] for offset in offsets])

    def write(self, name: str, offset: int, data: bytes) -> None:
        """Makes the file if it is missing, and fills any gap before `offset` with zeros."""
        old_size = len(self._contents[name]) if name in self._contents else None
        content = self._contents.setdefault(name, bytearray())
        if offset > len(content):
            offset, data = len(content), bytes(offset - len(content)) + data
        old = content[offset : offset + len(data)]
        if old != data or old_size is None:
            self._overwritten.append((name, offset, len(data), old, old_size))
            content[offset : offset + len(data)] = data

    def append(self, name: str, data: bytes) -> None:
        self.write(name, len(self._contents.get(name, b"")), data)

    def replace(self, name: str, data: bytes) -> None:
        self.write(name, 0, data)
        content = self._contents[name]
        if len(content) > len(data):
            self._overwritten.append((name, len(data), 0, content[len(data) :], len(content)))
            del content[len(data) :]

    def delete(self, name: str) -> None:
        if (content := self._contents.pop(name, None)) is not None:
            self._overwritten.append((name, 0, 0, content, len(content)))

    def begin_step(self) -> list[Overwritten]:
        """Forget the last step. The list that is returned fills as this one writes, and serves `undo`."""
        self._overwritten = []
        self._read.clear()
        for indexes in self._records_read.values():
            indexes.clear()
        return self._overwritten

    @property
    def touched(self) -> bool:
        return bool(self._overwritten or self._read or any(self._records_read.values()))

    def changes(self) -> list[Change]:
        """Writes that follow on from each other count as one."""
        runs: list[tuple[str, int, int]] = []
        file, start, end = "", 0, 0
        for name, offset, size, _, _ in self._overwritten:
            if offset != end or name != file:
                runs.append((file, start, end))
                file, start = name, offset
            end = offset + size
        runs.append((file, start, end))
        return [
            Change(name, start, end - start, len(self._contents[name]))
            if name in self._contents
            else Change(name, 0, 0, DELETED)
            for name, start, end in runs[1:]
        ]

    def undo(self, overwritten: list[Overwritten]) -> None:
        _undo(self._contents, overwritten)

    def excerpts(self) -> list[Excerpt]:
        """All that this step has read, as it stood when the step began."""
        parts = set(self._read)
        for (name, size), indexes in self._records_read.items():
            parts.update((name, index * size, size) for index in indexes)
        wanted = {name for name, _, _ in parts}
        written = [write for write in self._overwritten if write[0] in wanted]
        before = dict(self._contents)
        before.update({name: before[name].copy() for name in {write[0] for write in written} & before.keys()})
        _undo(before, written)
        found = []
        for name, offset, size in sorted(parts, key=lambda part: (part[0], part[1] is not None, part[1:])):
            if offset is None:
                found.append(Excerpt(name, None, bytes(before[name]) if name in before else None))
            elif data := before.get(name, b"")[offset : offset + size]:
                found.append(Excerpt(name, offset, bytes(data)))
        return found

    def restore(self, excerpts: list[Excerpt]) -> None:
        """Put back what an earlier step read, in a way that can be undone."""
        for name, offset, data in excerpts:
            if data is None:
                self.delete(name)
            elif offset is None:
                self.replace(name, data)
            else:
                self.write(name, offset, data)


def _undo(contents: dict[str, bytearray], overwritten: list[Overwritten]) -> None:
    for name, offset, _, old, old_size in reversed(overwritten):
        if old_size is None:
            del contents[name]
        else:
            content = contents.setdefault(name, bytearray())
            content[offset : offset + len(old)] = old
            del content[old_size:]


class Table(Generic[R]):
    """A file of records. Reading gives a copy, and nothing changes until the copy is stored again.

    The deity can raise a counter past the end of its file, which stops the original's server. Here the
    records that were never made read as `vacant`.
    """

    def __init__(self, files: Files, name: str, vacant: R) -> None:
        self._files = files
        self._name = name
        self._size = vacant.codec.size
        self._decode = vacant.codec.decode
        self._encode = vacant.codec.encode
        self._raw = struct.Struct(f"{self._size}s")  # quicker than slices of a bytearray
        self._vacant = self._encode(vacant)
        self._content = files._contents[name]
        self._read = files._records_read.setdefault((name, self._size), set())

    def __len__(self) -> int:
        return len(self._content) // self._size

    def __getitem__(self, index: int) -> R:
        self._read.add(index)
        offset = index * self._size
        if offset >= len(self._content):
            return self._decode(self._vacant)
        return self._decode(self._content, offset)

    def __setitem__(self, index: int, record: R) -> None:
        content, size = self._content, self._size
        offset = index * size
        data = self._encode(record)
        if offset >= (length := len(content)):
            self._files.append(self._name, self._vacant * (index - len(self)) + data)
        elif (old := self._raw.unpack_from(content, offset)[0]) != data:
            self._files._overwritten.append((self._name, offset, size, old, length))
            self._raw.pack_into(content, offset, data)

    @contextmanager
    def edit(self, index: int) -> Iterator[R]:
        """Read a record, and store it again unless the block raises."""
        record = self[index]
        yield record
        self[index] = record
