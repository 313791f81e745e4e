"""The journal's entries, and the snapshots that they replay from."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from empire_bridge.store.database import Damage
from empire_bridge.store.provenance import Provenance
from empire_formats.errors import EmpireError
from empire_port.events import Event, event_from_json, event_to_json


class Entry(NamedTuple):
    time: int
    client: int
    event: Event
    seed: int


class Snapshot(NamedTuple):
    first_entry: int
    time: int
    provenance: Provenance


def append(database: sqlite3.Connection, entries: list[Entry]) -> None:
    database.executemany(
        "INSERT INTO journal (time, client, event, seed) VALUES (?, ?, ?, ?)",
        ((time, client, json.dumps(event_to_json(event)), seed) for time, client, event, seed in entries),
    )


def read_entries(database: sqlite3.Connection, first: int, end: int) -> Iterator[tuple[int, Entry]]:
    rows = database.execute(
        "SELECT * FROM journal WHERE entry >= ? AND entry < ? ORDER BY entry", (first, end)
    )
    for number, time, client, text, seed in rows:
        try:
            event = event_from_json(json.loads(text))
        except (ValueError, TypeError, LookupError, AttributeError, EmpireError) as error:
            raise Damage(f"entry {number} of its journal cannot be read") from error
        yield number, Entry(time, client, event, seed)


def end(database: sqlite3.Connection) -> tuple[int, int]:
    """The number that the next entry will have, and the time of the latest (0 if there is none)."""
    latest = database.execute("SELECT entry, time FROM journal ORDER BY entry DESC LIMIT 1").fetchone()
    return (latest[0] + 1, latest[1]) if latest else (1, 0)


def snapshots(database: sqlite3.Connection) -> list[Snapshot]:
    rows = database.execute("SELECT first_entry, time, edition FROM snapshots ORDER BY first_entry")
    return [
        Snapshot(first_entry, time, Provenance.from_json(provenance))
        for first_entry, time, provenance in rows
    ]


def latest_provenance(database: sqlite3.Connection) -> Provenance | None:
    row = database.execute("SELECT edition FROM snapshots ORDER BY first_entry DESC LIMIT 1").fetchone()
    return Provenance.from_json(row[0]) if row else None


def take_snapshot(
    database: sqlite3.Connection, files: Mapping[str, bytes], time: int, provenance: Provenance
) -> None:
    first_entry, _ = end(database)
    database.execute("INSERT INTO snapshots VALUES (?, ?, ?)", (first_entry, time, provenance.to_json()))
    database.executemany(
        "INSERT INTO snapshot_files VALUES (?, ?, ?)",
        ((first_entry, name, zlib.compress(data, 1)) for name, data in files.items()),
    )


def snapshot_files(database: sqlite3.Connection, snapshot: Snapshot) -> dict[str, bytes]:
    rows = database.execute(
        "SELECT name, zlib FROM snapshot_files WHERE first_entry = ?", (snapshot.first_entry,)
    )
    return {name: zlib.decompress(packed) for name, packed in rows}
