"""Rebuilding a damaged game from what is left of its pages, snapshots and journal."""

import json
import sqlite3
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from empire_bridge.store import tables
from empire_bridge.store.database import parse_settings, reading
from empire_bridge.store.errors import DamageFound, GameDamaged, StrPath
from empire_bridge.store.game_file import hang_up_everyone, read_settled
from empire_bridge.store.journal import Entry, Snapshot
from empire_bridge.store.notes import AllNotes, read_notes
from empire_bridge.store.pages import PAGE_SIZE
from empire_bridge.store.provenance import release
from empire_bridge.store.replay import Diverged, JournalReplay, RestingPoint
from empire_bridge.store.seal import Seal
from empire_bridge.store.settings import Settings
from empire_bridge.store.tables import Row, SqlTable
from empire_bridge.store.write_ahead_log import PAGE_SIZE as SQLITE_PAGE_SIZE
from empire_bridge.store.write_ahead_log import Frame, WriteAheadLog
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError, reporting_os_errors

# The parts of SQLite's header that are the same in every game, by offset, as for a file without a log.
_USUAL_HEADER = {
    0: b"SQLite format 3\0\x10\0\1\1\0\x40\x20\x20",
    28: bytes(4),  # no stated size
    44: b"\0\0\0\4",
    52: bytes(4) + b"\0\0\0\1",
}
_UNREADABLE = (sqlite3.Error, UnicodeError, MemoryError)


class Salvaged(NamedTuple):
    files: dict[str, bytes]
    settings: Settings
    notes: AllNotes
    dropped: list[str]  # what was found wrong, and what was done about it
    is_exact: bool  # the files are those of one moment, with everyone logged off


def salvage_game(path: StrPath) -> Salvaged:
    """A sound game is simply read. Raises EmpireError if too little is left."""
    real = Path(path).resolve()
    if not WriteAheadLog(str(real)).lost_commits():
        with suppress(GameDamaged), reading(path) as database:
            return Salvaged(*read_settled(database), read_notes(database), [], is_exact=True)
    with reporting_os_errors("read", real):
        data, log = real.read_bytes(), WriteAheadLog(str(real))
    # A later frame often rewrites the page of a bad one, so the whole log may still be of use.
    attempts = [log.frames, log.frames[: log.sound]] if log.lost_commits() else [log.frames]
    best, entries = None, []
    for frames in attempts:
        with closing(_open_image(data, frames)) as database:
            remains = _Remains(database)
        entries.append(remains.next_entry)
        found = remains.rebuild(trust_pages=len(frames) <= log.sound)
        if found and (best is None or found.is_exact):
            best, lost_entries = found, max(entries) - remains.next_entry
        if best and best.is_exact:
            break
    if best is None:
        raise EmpireError(f"{path}: too little of it can be read. Restore it from a backup.")
    if log.lost_commits():
        outcome = (
            f"the last {lost_entries} lines and events are lost" if lost_entries else "the rest was read"
        )
        best.dropped.insert(0, f"frame {log.sound + 1} of the -wal file is damaged; {outcome}")
    return best


def _open_image(data: bytes, frames: list[Frame]) -> sqlite3.Connection:
    """The file in memory, with the commits among these frames of its log."""
    image = bytearray(data)
    last_commit = max((index for index, frame in enumerate(frames) if frame.ends_commit), default=-1)
    most = len(data) // SQLITE_PAGE_SIZE + len(frames)
    for number, _, page in frames[: last_commit + 1]:
        if 0 < number <= most:
            image.extend(bytes(max(0, number * SQLITE_PAGE_SIZE - len(image))))
            image[(number - 1) * SQLITE_PAGE_SIZE : number * SQLITE_PAGE_SIZE] = page
    image.extend(bytes(-len(image) % SQLITE_PAGE_SIZE))
    for offset, usual in _USUAL_HEADER.items():
        image[offset : offset + len(usual)] = usual
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.text_factory = lambda text: text.decode(errors="replace")
    with suppress(*_UNREADABLE):
        database.deserialize(image)
        database.execute("PRAGMA writable_schema = ON")  # a table that can't be read must not hide the others
        tables.view_as_current(database)
    return database


def _intact_rows(database: sqlite3.Connection, table: SqlTable) -> tuple[list[Row], bool]:
    """All that can be reached from either end, without their checksums, and whether that is all."""
    found, is_whole = {}, True
    forward, backward = ", ".join(table.keys), ", ".join(f"{key} DESC" for key in table.keys)
    for order in (f"ORDER BY {forward}", f"ORDER BY {backward}", "NOT INDEXED"):
        try:
            for row in database.execute(f"SELECT * FROM {table.name} {order}"):
                if tables.is_intact(row):
                    found[row[: len(table.keys)]] = row[:-1]
                else:
                    is_whole = False
            if (
                is_whole
                and database.execute(f"PRAGMA main.integrity_check({table.name})").fetchone()[0] == "ok"
            ):
                break
        except _UNREADABLE:
            pass
        is_whole = False
    return [found[key] for key in sorted(found)], is_whole


class _Remains:
    def __init__(self, database: sqlite3.Connection) -> None:
        read = {table: _intact_rows(database, table) for table in tables.TABLES}
        self._rows = {table: rows for table, (rows, _) in read.items()}
        self._damaged = {table for table, (_, is_whole) in read.items() if not is_whole}
        self._dropped: list[str] = []
        seals = [Seal(*row[1:]) for row in self._rows[tables.SEAL]]
        ends = [(row[0] + 1, row[1]) for row in self._rows[tables.JOURNAL][-1:]]
        self.next_entry, self._time = max([(1, 0), *ends, *((each.next_entry, each.time) for each in seals)])

    def rebuild(self, trust_pages: bool) -> Salvaged | None:
        settings = self._settings()
        if settings is None:
            return None
        files, holes = self._paged_files({})
        is_whole = trust_pages and not holes and not self._damaged & {tables.FILES, tables.PAGES}
        if is_whole and tables.RECOVERY not in self._damaged:
            files, is_exact = self._settle(files, settings), True
        else:
            files, is_exact = self._with_the_journals_help()
        if self._damaged & {tables.JOURNAL, tables.SNAPSHOTS, tables.SNAPSHOT_FILES}:
            self._dropped.append("its history is damaged; a converted game begins a new one")
        return Salvaged(files, settings, self._notes(), self._dropped, is_exact) if files else None

    def _settings(self) -> Settings | None:
        for _, text in self._rows[tables.SETTINGS]:
            with suppress(DamageFound):
                return parse_settings(text)
        for _, time, _, text in reversed(self._rows[tables.SNAPSHOTS]):
            with suppress(DamageFound):
                settings = parse_settings(text)
                self._dropped.append(f"its settings are damaged; they are as on {format_time(time)}")
                return settings
        return None

    def _notes(self) -> AllNotes:
        notes: AllNotes = {}
        for kind, key, text in self._rows[tables.NOTES]:
            with suppress(ValueError, TypeError):  # version 1 has no checksums for them
                notes.setdefault(kind, {})[key] = json.loads(text)
        if tables.NOTES in self._damaged or sum(map(len, notes.values())) < len(self._rows[tables.NOTES]):
            self._dropped.append(
                "some notes are damaged, and dropped; they may have been waiting orders, reports, "
                "mail, bans, or what a country had seen"
            )
        return notes

    def _paged_files(self, patches: dict[str, bytes]) -> tuple[dict[str, bytes], list[str]]:
        """With each missing page taken from `patches`, or else blank. Also says which those are."""
        pages = {(name, number): data for name, number, data in self._rows[tables.PAGES]}
        sizes = {name: len(data) for name, data in patches.items() if tables.FILES in self._damaged}
        sizes |= {name: number * PAGE_SIZE + len(data) for (name, number), data in pages.items()}
        sizes |= {name: size for name, size in self._rows[tables.FILES] if type(size) is int}
        files, holes = {}, []
        for name, size in sizes.items():
            parts, missing = [], []
            for number, start in enumerate(range(0, size, PAGE_SIZE)):
                end = min(size, start + PAGE_SIZE)
                if len(page := pages.get((name, number), b"")) != end - start:
                    page = patches.get(name, b"")[start:end].ljust(end - start, b"\0")
                    missing += [start, end - 1]
                parts.append(page)
            files[name] = b"".join(parts)
            if missing:
                holes.append(f"{name} is damaged between bytes {missing[0]} and {missing[-1]}")
        return files, holes

    def _settle(self, files: dict[str, bytes], settings: Settings) -> dict[str, bytes]:
        recoveries: dict[int, tuple[bytes, ...]] = {}
        for client, _, data in self._rows[tables.RECOVERY]:
            recoveries[client] = (*recoveries.get(client, ()), data)
        return hang_up_everyone(files, settings, recoveries, self._time)

    def _with_the_journals_help(self) -> tuple[dict[str, bytes], bool]:
        patches, time, is_current = self._replayed()
        files, holes = self._paged_files(patches)
        if is_current:
            faults = holes or ["its record of the latest commands is damaged"]
            self._dropped += [f"{fault}; rebuilt from the journal, with no play lost" for fault in faults]
            return patches, True
        remedy = f"those parts are as on {format_time(time)}" if patches else "those parts are blank"
        self._dropped += [f"{hole}; {remedy}" for hole in holes]
        self._dropped.append("the journal can't be replayed to its end; any unfinished command is dropped")
        return files, False

    def _replayed(self) -> tuple[dict[str, bytes], int, bool]:
        """The latest files that the history gives, their time, and whether they are the present ones."""
        for row in reversed(self._rows[tables.SNAPSHOTS]):
            with suppress(DamageFound, zlib.error):
                snapshot = Snapshot.from_row(row)
                packed = (each[1:] for each in self._rows[tables.SNAPSHOT_FILES] if each[0] == row[0])
                start = RestingPoint(snapshot, {name: zlib.decompress(data) for name, data in packed})
                break
        else:
            return {}, 0, False
        try:
            replay = JournalReplay(start)
        except EmpireError:
            return dict(start.files), snapshot.time, False
        with suppress(Diverged, DamageFound):
            for entry in self._entries(snapshot.first_entry):
                replay.take(entry)
        is_current = replay.next_entry == self.next_entry and tables.SNAPSHOT_FILES not in self._damaged
        if is_current and snapshot.provenance.release != release():  # whose rules may have differed
            is_current = self._paged_files(replay.files())[0] == replay.files()
        return replay.hang_up_everyone() if is_current else replay.files(), replay.time, is_current

    def _entries(self, first: int) -> Iterable[Entry]:
        return (Entry.from_row((*row, 0)) for row in self._rows[tables.JOURNAL] if row[0] >= first)
