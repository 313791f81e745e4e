"""CSV tables, for study in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import Any

from empire_formats import clock, names
from empire_formats.dump import DEITY_LINE, PLAYER_LINE, Dump
from empire_formats.dump_json import show_sector
from empire_formats.editions import Files, SaveLayout, fields_of
from empire_formats.enums import Item
from empire_formats.times import TIME_FIELDS

TABLES = {"sectors": names.SECTORS, "ships": names.SHIPS, "countries": names.COUNTRIES}

_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f]")
# Some spreadsheets split a line at semicolons, so a formula could also start after one.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@])""")
_LEFT_OUT = re.compile(r"password|(fleets|realms|relations)\[")


def game_table(files: Files, edition: SaveLayout, table: str) -> bytes:
    record_type, columns = edition.record_type(TABLES[table]), edition.read_world(files).columns
    assert record_type is not None
    fields = [name for name in fields_of(record_type) if not _LEFT_OUT.match(name)]
    attributes = list(dict.fromkeys(name.partition("[")[0] for name in fields))
    place = ["row", "column"] if table == "sectors" else ["number"]
    rows = (
        [*(divmod(number, columns) if table == "sectors" else [number]), *_cells(record, attributes)]
        for number, record in enumerate(edition.read(files, TABLES[table]))
    )
    return _csv(place + [_heading(name) for name in fields], rows)


def dump_table(dumps: Sequence[Dump]) -> bytes:
    layout = (
        DEITY_LINE if any("owner" in sector for dump in dumps for sector in dump.sectors) else PLAYER_LINE
    )
    fields = [member.name for member in layout.subcons]

    def row(time: int, sector: Mapping[str, int]) -> list[Any]:
        shown = show_sector(dict(sector)) | {"last_update": _time(sector.get("last_update", 0))}
        return [_time(time), *(shown.get(name, "") for name in fields)]

    return _csv(["time", *fields], (row(dump.time, sector) for dump in dumps for sector in dump.sectors))


def _heading(field: str) -> str:
    name, _, index = field.rstrip("]").partition("[")
    return f"{Item(int(index)).name.lower()}_{name}" if index else name


def _cells(record: Any, attributes: list[str]) -> Iterator[Any]:
    for name in attributes:
        value = getattr(record, name)
        if isinstance(value, list):
            yield from value
        elif isinstance(value, IntEnum):
            yield value.name.lower()
        elif isinstance(value, str):
            yield _FORMULA.sub(r"\1'", _CONTROLS.sub("?", value))
        else:
            yield _time(value) if name in TIME_FIELDS else value


def _time(seconds: int) -> str:
    return str(clock.to_datetime(seconds)) if seconds else ""


def _csv(headings: list[str], rows: Iterable[list[Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(headings)
    writer.writerows(rows)
    # Without the mark, Excel does not take the file for UTF-8.
    return text.getvalue().encode("utf-8-sig")
