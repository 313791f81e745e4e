"""Where the last `check` ended. It is kept beside the game, so that a check never writes to the game."""

import os
import sqlite3
import zlib
from contextlib import suppress
from dataclasses import dataclass, field

from empire_bridge.store.errors import DamageFound, StrPath
from empire_bridge.store.journal import Snapshot
from empire_bridge.store.provenance import release
from empire_bridge.store.replay import RestingPoint
from empire_bridge.store.tables import checksum, is_intact
from empire_formats.errors import EmpireError

WORTH_KEEPING = 1000  # entries; fewer replay in a moment


@dataclass
class _Checked:
    release: str
    end: int = 0  # of the entries that were checked
    digest: int = 0  # of those, and of their snapshots
    passed: list[int] = field(default_factory=list)  # whole stretches, by their first entries
    stretch: int = 0  # and the one that was left at `end`
    time: int = 0
    files: dict[str, bytes] = field(default_factory=dict)


class Bookmark:
    """It counts only while the release, and every entry and snapshot before it, are as they were."""

    def __init__(self, game: StrPath, database: sqlite3.Connection) -> None:
        import msgspec

        self._path, self._database = f"{os.path.realpath(game)}-checked", database
        self._checked = _Checked(release())
        with suppress(OSError, zlib.error, msgspec.DecodeError, DamageFound), open(self._path, "rb") as file:
            stored = msgspec.msgpack.decode(zlib.decompress(file.read()), type=_Checked)
            if (stored.release, stored.digest) == (release(), self._digest(stored.end)):
                self._checked = stored

    def has_passed(self, stretch: Snapshot) -> bool:
        return stretch.first_entry in self._checked.passed

    def place_in(self, stretch: Snapshot) -> RestingPoint | None:
        checked = self._checked
        if checked.stretch != stretch.first_entry:
            return None
        return RestingPoint(stretch._replace(first_entry=checked.end, time=checked.time), checked.files)

    def pass_by(self, stretch: Snapshot, end: int) -> None:
        checked = self._checked
        self._checked = _Checked(
            release(), max(end, checked.end), passed=[*checked.passed, stretch.first_entry]
        )

    def move_to(self, stretch: Snapshot, rest: RestingPoint) -> None:
        end, time, _ = rest.snapshot
        if end >= self._checked.end:
            passed = self._checked.passed
            self._checked = _Checked(release(), end, 0, passed, stretch.first_entry, time, dict(rest.files))

    def save(self) -> None:
        from pathlib import Path

        import msgspec

        from empire_formats.destination import drafted

        if self._checked.end < WORTH_KEEPING:
            return
        with suppress(EmpireError, DamageFound), drafted(Path(self._path), overwrite=True) as draft:
            self._checked.digest = self._digest(self._checked.end)
            draft.touch(0o600)
            draft.write_bytes(zlib.compress(msgspec.msgpack.encode(self._checked), 1))

    def _digest(self, end: int) -> int:
        digest = 0
        for rows in (
            "journal WHERE entry",
            "snapshots WHERE first_entry",
            "snapshot_files WHERE first_entry",
        ):
            for row in self._database.execute(f"SELECT * FROM {rows} < ?", (end,)):
                if not is_intact(row):
                    raise DamageFound
                digest = checksum(digest, row[-1])
        return digest
