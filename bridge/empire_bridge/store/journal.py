"""The journal's entries, and the snapshots that they replay from."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from empire_bridge.store.errors import DamageFound
from empire_bridge.store.provenance import Provenance
from empire_bridge.store.settings import Settings
from empire_bridge.store.tables import JOURNAL, SNAPSHOT_FILES, SNAPSHOTS, Row, is_intact
from empire_formats.errors import EmpireError
from empire_port.events import Event, event_from_json, event_to_json

_MOST_DROPPED_AT_ONCE = 5000  # which takes a few milliseconds


class Entry(NamedTuple):
    number: int
    time: int
    client: int
    event: Event
    seed: int  # of the client's random generator, afterwards
    is_intact: bool = True

    @classmethod
    def from_row(cls, row: Row) -> "Entry":
        number, time, client, text, seed, _ = row
        try:
            return cls(number, int(time), client, event_from_json(json.loads(text)), seed, is_intact(row))
        except (ValueError, TypeError, LookupError, AttributeError, EmpireError) as error:
            raise DamageFound(f"entry {number} of its journal cannot be read") from error


class Snapshot(NamedTuple):
    first_entry: int
    time: int
    provenance: Provenance

    @classmethod
    def from_row(cls, row: Row) -> "Snapshot":
        return cls(row[0], row[1], Provenance.from_json(row[2]))


def append(database: sqlite3.Connection, entries: Iterable[Entry]) -> None:
    JOURNAL.put(database, ((*each[:3], json.dumps(event_to_json(each.event)), each.seed) for each in entries))


def read_entries(database: sqlite3.Connection, first: int, end: int) -> Iterator[Entry]:
    query = "SELECT * FROM journal WHERE entry >= ? AND entry < ? ORDER BY entry"
    return map(Entry.from_row, database.execute(query, (first, end)))


def snapshots(database: sqlite3.Connection) -> list[Snapshot]:
    return [Snapshot.from_row(row) for row in SNAPSHOTS.rows(database)]


def latest_provenance(database: sqlite3.Connection) -> Provenance | None:
    return next((each.provenance for each in reversed(snapshots(database))), None)


def pack_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name: zlib.compress(data, 1) for name, data in files.items()}


def add_snapshot(
    database: sqlite3.Connection, snapshot: Snapshot, packed: Mapping[str, bytes], settings: Settings
) -> None:
    """The settings are only a second copy, for `salvage`."""
    first_entry, time, provenance = snapshot
    SNAPSHOTS.put(database, [(first_entry, time, provenance.to_json(), json.dumps(settings.to_json()))])
    database.execute("DELETE FROM snapshot_files WHERE first_entry = ?", (first_entry,))
    SNAPSHOT_FILES.put(database, ((first_entry, name, data) for name, data in packed.items()))


def snapshot_files(database: sqlite3.Connection, snapshot: Snapshot) -> dict[str, bytes]:
    rows = SNAPSHOT_FILES.rows(database, "first_entry = ?", snapshot.first_entry)
    return {name: zlib.decompress(packed) for _, name, packed in rows}


def drop_snapshots_before(database: sqlite3.Connection, snapshot: Snapshot) -> None:
    for table in ("snapshots", "snapshot_files"):
        database.execute(f"DELETE FROM {table} WHERE first_entry < ?", (snapshot.first_entry,))


def drop_old_entries(database: sqlite3.Connection) -> int:
    return database.execute(
        "DELETE FROM journal WHERE entry"
        " < min((SELECT min(first_entry) FROM snapshots), (SELECT min(entry) FROM journal) + ?)",
        (_MOST_DROPPED_AT_ONCE,),
    ).rowcount
