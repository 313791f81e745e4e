"""What a step changed in the game folder, as a recording holds it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Files = dict[str, bytes]
Run = tuple[int, bytes]

# In the XOR of two versions: bytes that differ, with gaps of fewer than four equal bytes bridged.
_DIFFERING = re.compile(rb"[^\0](?:\0{0,3}[^\0])*")


@dataclass(frozen=True)
class FileChanges:
    sizes: Mapping[str, int] = field(default_factory=dict)
    runs: Mapping[str, list[Run]] = field(default_factory=dict)
    deleted: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.sizes or self.runs or self.deleted)

    def applied_to(self, before: Files) -> Files:
        """The folder afterwards. Raises ValueError for a run that lies outside its file."""
        if not self:
            return before
        after = {name: content for name, content in before.items() if name not in self.deleted}
        for name, size in self.sizes.items():
            after[name] = _resized(after.get(name, b""), size)
        for name, runs in self.runs.items():
            content = bytearray(after.get(name, b""))
            for offset, data in runs:
                if offset + len(data) > len(content):
                    raise ValueError(f"the run at {offset} lies outside {name}, of {len(content)} bytes")
                content[offset : offset + len(data)] = data
            after[name] = bytes(content)
        return after


def changes_between(before: Files, after: Files) -> FileChanges:
    sizes, runs = {}, {}
    for name, new in sorted(after.items()):
        old = before.get(name)
        if old is None or len(old) != len(new):
            sizes[name] = len(new)
        old = _resized(old or b"", len(new))
        if old != new:
            difference = (int.from_bytes(old) ^ int.from_bytes(new)).to_bytes(len(new))
            runs[name] = [(m.start(), new[m.start() : m.end()]) for m in _DIFFERING.finditer(difference)]
    return FileChanges(sizes, runs, tuple(sorted(before.keys() - after.keys())))


def _resized(content: bytes, size: int) -> bytes:
    return content[:size].ljust(size, b"\0")
