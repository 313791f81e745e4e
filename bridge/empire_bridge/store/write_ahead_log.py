"""Reads the `-wal` that a crash leaves, by https://sqlite.org/fileformat.html#the_write_ahead_log.

SQLite would replay another file's log into this one, and it drops all that follows a bad frame, in silence.
"""

import struct
from typing import NamedTuple

from empire_bridge.store.seal import TOKEN_MARK

PAGE_SIZE = 4096

_HEADER = struct.Struct(">8I")
_FRAME_HEADER = struct.Struct(">6I")
_FRAME_SIZE = _FRAME_HEADER.size + PAGE_SIZE

_Sums = tuple[int, int]


class Frame(NamedTuple):
    page_number: int
    ends_commit: bool
    page: bytes


class WriteAheadLog:
    def __init__(self, path: str) -> None:
        """The log of the game at `path`. It is empty if there is none."""
        self.frames: list[Frame] = []  # since the log last began again; older ones may lie after them
        self.sound = 0  # how many of them SQLite will accept
        try:
            with open(f"{path}-wal", "rb") as file:
                data = file.read()
        except FileNotFoundError:
            data = b""
        if len(data) >= _HEADER.size:
            self._read(data)

    def _read(self, data: bytes) -> None:
        magic, _, _, _, salt_1, salt_2, *stored = _HEADER.unpack_from(data)
        order = ">" if magic & 1 else "<"
        sums = _add((0, 0), data[:24], order)
        is_sound = list(sums) == stored
        for start in range(_HEADER.size, len(data) - _FRAME_SIZE + 1, _FRAME_SIZE):
            number, size_after_commit, its_salt_1, its_salt_2, *stored = _FRAME_HEADER.unpack_from(
                data, start
            )
            page = data[start + _FRAME_HEADER.size : start + _FRAME_SIZE]
            if is_sound:
                sums = _add(sums, data[start : start + 8] + page, order)
                is_sound = (its_salt_1, its_salt_2, *stored) == (salt_1, salt_2, *sums)
            # Both salts change when the log begins again, so one that differs alone is damage.
            if its_salt_1 == salt_1 or its_salt_2 == salt_2:
                self.frames.append(Frame(number, size_after_commit != 0, page))
                self.sound += is_sound

    def lost_commits(self) -> int:
        """How many SQLite would drop. The last may never have been finished."""
        lost = self.frames[self.sound :]
        return sum(frame.ends_commit for frame in lost[:-1]) + bool(lost)

    def follows(self, token: str) -> bool:
        """Whether it was written for the file whose seal has this token."""
        return any(token.encode() in frame.page for frame in self.frames)

    def is_foreign(self, token: str) -> bool:
        """A log that has no seal, as in version 1, can't be told from the file's own."""
        has_seal = any(TOKEN_MARK.encode() in frame.page for frame in self.frames[: self.sound])
        return has_seal and not self.follows(token)


def _add(sums: _Sums, data: bytes, order: str) -> _Sums:
    first, second = sums
    for one, other in struct.iter_unpack(f"{order}II", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return first, second
