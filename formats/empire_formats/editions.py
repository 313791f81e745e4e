"""The editions whose saves can be read, and which records each file of a game holds."""

import gc
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from empire_formats import enums, names, records, records_2_2w, world
from empire_formats.codec import Field, Record
from empire_formats.errors import EmpireError
from empire_formats.records import COUNTRY_MAX, TELEGRAM_MAX, TelegramHead

Files = Mapping[str, bytes]
_T = TypeVar("_T")

_NUMBERED = re.compile(r"(news|prop)\.(0|[1-9][0-9]{0,9})|(telegrams)\.([0-3][0-9]|4[0-4])")
_XMODEM_BLOCK = 128


@dataclass(frozen=True, eq=False, repr=False)
class SaveLayout:
    name: str
    world: type[Any]
    country: type[Any]
    sector: type[Any]
    news: type[Any]
    sector_letters: str

    def __repr__(self) -> str:
        return f"<SaveLayout {self.name}>"

    def record_type(self, file_name: str) -> type[Any] | None:
        """The record that a file is a plain array of."""
        if split_numbered(file_name)[0] == "news":
            return self.news
        return {
            names.WORLD: self.world,
            names.COUNTRIES: self.country,
            names.SECTORS: self.sector,
            names.SHIPS: records.Ship,
            names.FLEETS: records.Fleet,
            names.LOANS: records.Loan,
            names.OFFERS: records.Offer,
        }.get(file_name)

    def read(self, files: Files, file_name: str) -> list[Any]:
        """The whole records of one such file."""
        record_type, data = self.record_type(file_name), files.get(file_name, b"")
        assert record_type is not None
        size = record_type.codec.size
        with collector_paused():
            return [record_type.codec.decode(data, offset) for offset in range(0, len(data) - size + 1, size)]

    def read_world(self, files: Files) -> Any:
        return self.world.codec.decode(files[names.WORLD])


@contextmanager
def collector_paused() -> Iterator[None]:
    """Records hold no cycles, and looking for some takes longer than making the records of a large world."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


AMIGA_2_0 = SaveLayout(
    "amiga-2.0", world.World, records.Country, records.Sector, records.News, enums.SECTOR_LETTERS
)
AMIGA_2_2W = SaveLayout(
    "amiga-2.2w",
    records_2_2w.World,
    records_2_2w.Country,
    records_2_2w.Sector,
    records_2_2w.News,
    records_2_2w.SECTOR_LETTERS,
)
EDITIONS = {edition.name: edition for edition in (AMIGA_2_0, AMIGA_2_2W)}

# The world's field that says how many records of each of these files are in use.
COUNTERS = {
    names.SHIPS: "next_ship",
    names.FLEETS: "next_fleet",
    names.LOANS: "next_loan",
    names.OFFERS: "next_offer",
}


def detect_edition(files: Files) -> SaveLayout:
    """No file says which program wrote it, but the sizes of the world and of a country differ."""
    for file_name, count, block in (
        (names.WORLD, 1, 1),
        (names.COUNTRIES, COUNTRY_MAX, 1),
        (names.COUNTRIES, COUNTRY_MAX, _XMODEM_BLOCK),
    ):
        for edition in EDITIONS.values():
            size = count * (edition.world if file_name == names.WORLD else edition.country).codec.size
            if len(files.get(file_name, b"")) == size + -size % block:
                return edition
    found = " and ".join(
        f"{name} has {len(files[name])} bytes" if name in files else f"{name} is missing"
        for name in (names.WORLD, names.COUNTRIES)
    )
    expected = " or ".join(
        f"{each.world.codec.size} and {COUNTRY_MAX * each.country.codec.size} bytes ({each.name})"
        for each in EDITIONS.values()
    )
    raise EmpireError(
        f"{found}; expected {expected}. Unless both are damaged, this looks like a save of Amiga Empire 1.x, "
        "whose layout is not known"
    )


def split_numbered(file_name: str) -> tuple[str, int]:
    """("news", 4453) for news.4453, and likewise for "prop" and "telegrams"; ("", 0) for any other file."""
    match = _NUMBERED.fullmatch(file_name)
    return (match[1] or match[3], int(match[2] or match[4])) if match else ("", 0)


def telegram_spans(data: bytes, end: int | None = None) -> Iterator[range]:
    """Where each whole telegram lies, up to `end` or to the first that makes no sense."""
    end = len(data) if end is None else min(end, len(data))
    start, head_size = 0, TelegramHead.codec.size
    while start + head_size <= end:
        length = TelegramHead.codec.decode(data, start).length
        if not 0 < length <= TELEGRAM_MAX or start + head_size + length > end:
            return
        yield range(start, start + head_size + length)
        start += head_size + length


def live_end(files: Files, edition: SaveLayout, file_name: str) -> int:
    """Where the telegrams in use end. Deleting them leaves their bytes in a country's file."""
    kind, country = split_numbered(file_name)
    codec = edition.country.codec
    if kind == "telegrams" and len(files.get(names.COUNTRIES, b"")) >= (country + 1) * codec.size:
        return int(codec.decode(files[names.COUNTRIES], country * codec.size).telegrams_end)
    return len(files[file_name])


def once_per_type(function: Callable[[Any], _T]) -> Callable[[Any], _T]:
    """`cache`, whose own signature makes mypy reject a class as the argument."""
    return cache(function)


@once_per_type
def fields_of(record_type: type[Record]) -> dict[str, Field]:
    return {field.name: field for field in record_type.codec.fields()}


@once_per_type
def padding_of(record_type: type[Record]) -> list[int]:
    fields = fields_of(record_type).values()
    used = {offset for field in fields for offset in range(field.offset, field.offset + field.size)}
    return [offset for offset in range(record_type.codec.size) if offset not in used]


def span_of(record_type: type[Record], field_name: str, start: int = 0) -> slice:
    """The bytes of one field, in the record that begins at `start`."""
    field = fields_of(record_type)[field_name]
    return slice(start + field.offset, start + field.offset + field.size)
