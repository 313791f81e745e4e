"""Which records each file of a data folder holds."""

from collections.abc import Collection, Mapping
from typing import Any

from empire_formats.langston_1980 import names, records

TABLES: dict[str, tuple[str, Any]] = {
    "countries": (names.NATIONS, records.NationRecord),
    "sectors": (names.SECTORS, records.SectorRecord),
    "ships": (names.SHIPS, records.ShipRecord),
    "loans": (names.LOANS, records.LoanRecord),
    "treaties": (names.TREATIES, records.TreatyRecord),
    "news": (names.NEWS, records.NewsRecord),
}


def is_data_folder(file_names: Collection[str]) -> bool:
    return "empire.world" not in file_names and any(
        each in file_names for each in (names.NATIONS, names.SECTORS)
    )


def size_of(files: Mapping[str, bytes]) -> tuple[int, int]:
    """The world's width and height."""
    return names.world_size(len(files.get(names.SECTORS, b"")), files.get(names.SIZE, b""))


def whole_telegrams(mail: bytes) -> list[tuple[records.TelegramRecord, str]] | None:
    """Each without its closing NUL. None if the file holds anything else."""
    found = list(records.unpack_telegrams(mail))
    size = sum(records.TelegramRecord.codec.size + head.length for head, _ in found)
    if size != len(mail) or not all(text.endswith("\0") for _, text in found):
        return None
    return [(head, text[:-1]) for head, text in found]


def find_problems(files: Mapping[str, bytes]) -> list[str]:
    """His programs play on with any of these, so they keep nothing from being converted."""
    problems = [f"{name} is missing" for name in names.REQUIRED if name not in files]
    width, height = size_of(files)
    counts = {names.NATIONS: records.NATION_COUNT, names.SECTORS: width * height}
    for name, record_type in TABLES.values():
        whole, extra = divmod(len(files.get(name, b"")), size := record_type.codec.size)
        if extra:
            problems.append(f"{name}, record {whole}: expected {size} bytes, found {extra}")
        elif name in files and whole != counts.get(name, whole):
            problems.append(f"{name}: expected {counts[name]} records, found {whole}")
    for name in map(names.mailbox, range(records.NATION_COUNT)):
        if whole_telegrams(files.get(name, b"")) is None:
            problems.append(f"{name}: expected whole telegrams")
    return problems
