"""What every folder, archive and disk image is reduced to: a list of files that are read on demand."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from empire_formats.errors import EmpireError
from empire_formats.limits import MAX_DEPTH, MAX_ENTRIES, check_count

FLOPPY_BYTES = 1760 * 512


class Unreadable(EmpireError):
    """Of a kind that is known, but cannot be read. The message says what to do instead."""


class DamagedMember(EmpireError):
    """A file that its container cannot give back whole. `holes` are the unreadable spans of `data`."""

    def __init__(self, message: str, data: bytes = b"", holes: Sequence[range] = ()) -> None:
        super().__init__(message)
        self.data = data
        self.holes = holes


@dataclass(frozen=True)
class Member:
    path: tuple[str, ...]
    size: int
    read: Callable[[], bytes]

    @property
    def name(self) -> str:
        return self.path[-1]

    def __str__(self) -> str:
        return "/".join(self.path)


@dataclass
class Listing:
    label: str
    members: list[Member] = field(default_factory=list)
    # Parts of the container's own directory that could not be read.
    damage: list[str] = field(default_factory=list)
    # Sound parts that are of a kind that cannot be read. They are named if no game is found.
    unreadable: list[str] = field(default_factory=list)
    entries_seen: int = 0
    bytes_in_memory: int = 0
    bytes_on_disk: int = 0

    def count_entry(self, depth: int) -> None:
        self.entries_seen += 1
        check_count(self.label, self.entries_seen, MAX_ENTRIES, "files and folders")
        check_count(self.label, depth, MAX_DEPTH, "nested folders")


def split_path(stored: str) -> tuple[str, ...]:
    """The parts of a path in an archive. They only ever group files: nothing is written under them."""
    return tuple(part for part in re.split(r"[/\\]", stored) if part not in ("", "."))
