"""A game's files, cut into pages so that a commit writes little more than what changed."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from empire_bridge.store.errors import DamageFound
from empire_bridge.store.tables import FILES, PAGES
from empire_port.events import DELETED, Change

# A whole number of sectors, and the most that SQLite keeps with its key without an overflow page.
PAGE_SIZE = 960

ReadBytes = Callable[[str, int, int], bytes]


def _page_count(size: int) -> int:
    return -(-size // PAGE_SIZE)


def read_files(database: sqlite3.Connection) -> dict[str, bytes]:
    files = {}
    for name, size in FILES.rows(database):
        parts = []
        try:
            for _, _, data in PAGES.rows(database, "name = ?", name):
                parts.append(data)
        except DamageFound:
            raise DamageFound(
                f"{name!r} has been altered at or after byte {len(parts) * PAGE_SIZE}"
            ) from None
        files[name] = b"".join(parts)
        if len(files[name]) != size:
            raise DamageFound(f"{name!r} has {len(files[name])} of its {size} bytes")
    if not files:
        raise DamageFound("it holds no files")
    return files


def write_files(database: sqlite3.Connection, files: Mapping[str, bytes]) -> None:
    changes = [Change(name, 0, len(data), len(data)) for name, data in files.items()]
    write_changes(database, changes, {}, lambda name, offset, size: files[name][offset : offset + size])


def write_changes(
    database: sqlite3.Connection, changes: Iterable[Change], stored_sizes: Mapping[str, int], read: ReadBytes
) -> dict[str, int]:
    """Rewrite the pages that `changes` touch from the files as they now are. Returns those files' sizes."""
    touched: dict[str, set[int]] = defaultdict(set)
    sizes: dict[str, int] = {}
    for change in changes:
        pages = touched[change.name]
        pages.update(range(change.offset // PAGE_SIZE, _page_count(change.offset + change.size)))
        size_before = max(0, sizes.get(change.name, stored_sizes.get(change.name, 0)))
        if change.file_size != size_before:
            kept = min(size_before, max(0, change.file_size))
            pages.update(range(kept // PAGE_SIZE, _page_count(change.file_size)))
        sizes[change.name] = change.file_size
    for name, size in sizes.items():
        count = _page_count(size)
        if size != stored_sizes.get(name):
            FILES.put(database, [(name, size)])
            database.execute("DELETE FROM pages WHERE name = ? AND number >= ?", (name, count))
        numbers = (number for number in sorted(touched[name]) if number < count)
        PAGES.put(database, ((name, n, read(name, n * PAGE_SIZE, PAGE_SIZE)) for n in numbers))
        if size == DELETED:
            database.execute("DELETE FROM files WHERE name = ?", (name,))
    return sizes
