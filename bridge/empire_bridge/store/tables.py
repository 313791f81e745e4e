"""The game file's tables. Every row ends in a checksum of the rest of it."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from empire_bridge.store.errors import DamageFound

APPLICATION_ID = int.from_bytes(b"Empr")
VERSION = 2

Row = Sequence[Any]


def checksum(*values: Any) -> int:
    """CRC-32 of the values in turn: a blob as it is, and anything else as text with a NUL after it."""
    crc = 0
    for value in values:
        crc = zlib.crc32(value if isinstance(value, bytes | bytearray) else f"{value}\0".encode(), crc)
    return crc


def is_intact(row: Row) -> bool:
    return bool(checksum(*row[:-1]) == row[-1])


class SqlTable:
    def __init__(self, name: str, key: str, rest: str, options: str = "", *, in_version_1: str = "") -> None:
        """`key` and `rest` declare its columns. `in_version_1` selects them, if they were not the same."""
        keys, others = ([column.split()[0] for column in each.split(", ")] for each in (key, rest))
        self.name, self.keys, self._order = name, keys, ", ".join(keys)
        self.definition = (
            f"CREATE TABLE {name} ({key}, {rest}, crc INTEGER, PRIMARY KEY ({self._order})){options}"
        )
        columns = ", ".join(keys + others)
        source = f"({in_version_1})" if in_version_1 else f"main.{name}"
        self.from_version_1 = f"SELECT {columns}, checksum({columns}) AS crc FROM {source}"
        old, new = ", ".join([*others, "crc"]), ", ".join(f"excluded.{each}" for each in [*others, "crc"])
        # An update that changes nothing dirties no page of the database.
        self._upsert = (
            f"INSERT INTO {name} VALUES ({'?, ' * len(keys + others)}?)"
            f" ON CONFLICT DO UPDATE SET ({old}) = ({new}) WHERE ({old}) IS NOT ({new})"
        )

    def put(self, database: sqlite3.Connection, rows: Iterable[Row]) -> None:
        database.executemany(self._upsert, ((*row, checksum(*row)) for row in rows))

    def rows(self, database: sqlite3.Connection, where: str = "1", *values: object) -> Iterator[Row]:
        """In the order of their keys, without their checksums. Raises DamageFound at one that is altered."""
        for row in database.execute(
            f"SELECT * FROM {self.name} WHERE {where} ORDER BY {self._order}", values
        ):
            if not is_intact(row):
                raise DamageFound(f"a row of its {self.name} has been altered")
            yield row[:-1]

    def only_row(self, database: sqlite3.Connection) -> Row:
        for row in self.rows(database):
            return row[1:]
        raise DamageFound(f"it has lost its {self.name}")


_CLUSTERED = " WITHOUT ROWID"

SETTINGS = SqlTable(
    "settings", "id INTEGER", "json TEXT", in_version_1="SELECT 1 AS id, json FROM main.settings"
)
SEAL = SqlTable(
    "seal",
    "id INTEGER",
    "token TEXT, previous TEXT, next_entry INTEGER, time INTEGER, open_as BLOB",
    in_version_1="SELECT 1 AS id, 'seal:none' AS token, '' AS previous,"
    " ifnull(max(entry), 0) + 1 AS next_entry, ifnull(time, 0) AS time, x'' AS open_as FROM main.journal",
)
FILES = SqlTable("files", "name TEXT", "size INTEGER", _CLUSTERED)
PAGES = SqlTable(
    "pages",
    "name TEXT, number INTEGER",
    "data BLOB",
    _CLUSTERED,
    in_version_1="SELECT * FROM main.pages WHERE crc = checksum(data)",
)
RECOVERY = SqlTable("recovery", "client INTEGER, part INTEGER", "data BLOB")
JOURNAL = SqlTable("journal", "entry INTEGER", "time INTEGER, client INTEGER, event TEXT, seed INTEGER")
SNAPSHOTS = SqlTable(
    "snapshots",
    "first_entry INTEGER",
    "time INTEGER, edition TEXT, settings TEXT",
    in_version_1="SELECT *, (SELECT json FROM main.settings) AS settings FROM main.snapshots",
)
SNAPSHOT_FILES = SqlTable("snapshot_files", "first_entry INTEGER, name TEXT", "zlib BLOB")
NOTES = SqlTable("notes", "kind TEXT, key TEXT", "json TEXT")

TABLES = (SETTINGS, SEAL, FILES, PAGES, RECOVERY, JOURNAL, SNAPSHOTS, SNAPSHOT_FILES, NOTES)


def version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def create(database: sqlite3.Connection) -> None:
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {VERSION}")
    for table in TABLES:
        database.execute(table.definition)


def view_as_current(database: sqlite3.Connection) -> None:
    """Let this connection read a file of version 1 as if it were of this one, without changing it."""
    if version(database) == 1:
        database.create_function("checksum", -1, checksum, deterministic=True)
        for table in TABLES:
            database.execute(f"CREATE TEMP VIEW {table.name} AS {table.from_version_1}")


def migrate(database: sqlite3.Connection) -> None:
    """Bring a file to this version, inside the caller's transaction."""
    if version(database) == 1:
        database.create_function("checksum", -1, checksum, deterministic=True)
        for table in TABLES:
            database.execute(f"DROP VIEW IF EXISTS temp.{table.name}")
        for table in TABLES:
            if table is not SEAL:
                database.execute(f"ALTER TABLE {table.name} RENAME TO old_{table.name}")
        create(database)
        for table in TABLES:
            database.execute(f"INSERT INTO {table.name} {table.from_version_1.replace('main.', 'old_')}")
        for table in TABLES:
            database.execute(f"DROP TABLE IF EXISTS old_{table.name}")


def check_structure(database: sqlite3.Connection) -> None:
    """Raises DamageFound unless the tables are as declared, and SQLite can reach every row of them."""
    if (verdict := database.execute("PRAGMA main.integrity_check(1)").fetchone()[0]) != "ok":
        raise DamageFound(verdict.splitlines()[-1])
    definitions = {sql for (sql,) in database.execute("SELECT sql FROM main.sqlite_master")}
    for table in TABLES if version(database) == VERSION else ():
        if table.definition not in definitions:
            raise DamageFound(f"its table of {table.name} is not as it was made")
