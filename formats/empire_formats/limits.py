"""The most that any source may hold. Each limit is checked before the memory or time is spent."""

from collections.abc import Mapping

from empire_formats.errors import EmpireError

MEGABYTE = 1 << 20

MAX_ENTRIES = 30_000
MAX_DEPTH = 32
MAX_FILE_BYTES = 16 * MEGABYTE
MAX_GAME_BYTES = 32 * MEGABYTE
MAX_ARCHIVE_BYTES = 64 * MEGABYTE
MAX_DISK_BYTES = 4096 * MEGABYTE
MAX_CAPTURE_BYTES = 16 * MEGABYTE
MAX_DUMP_LINES = 100_000
MAX_JSON_BYTES = 80 * MEGABYTE
MAX_JSON_VALUES = 5_000_000
MAX_JSON_KEYS = 2_000_000
MAX_JSON_CONTAINERS = 700_000
MAX_WORLD_SIDE = 256


class LimitExceeded(EmpireError):
    """Unlike damage, this is never skipped or salvaged."""


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise LimitExceeded(f"{what}: {size:,} bytes is past the limit of {limit // MEGABYTE} MB")


def check_count(what: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise LimitExceeded(f"{what}: more than the limit of {limit:,} {things}")


def check_game_size(sizes: Mapping[str, int], label: str) -> None:
    check_count(label, len(sizes), MAX_ENTRIES, "files")
    for name, size in sizes.items():
        check_size(f"{label}: {name}", size, MAX_FILE_BYTES)
    check_size(f"the game in {label}", sum(sizes.values()), MAX_GAME_BYTES)
