"""Dumps as a JSON document."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from empire_formats.dump import DEITY_LINE, PLAYER_LINE, Dump, DumpSector
from empire_formats.json_text import OneLine
from empire_formats.json_values import (
    Choice,
    Members,
    Number,
    Shape,
    Time,
    inside,
    numbering_rows,
    reporting_places,
    take_list,
    take_object,
)
from empire_formats.records_2_2w import SectorType

FORMAT = "empire-dump"
VERSION = 1


def _shape(member: Any) -> Shape:
    if member.name == "type":
        return Choice([code.name.lower() for code in SectorType], highest=len(SectorType) - 1)
    if member.name in ("contracted", "checkpointed"):
        return Choice([False, True], highest=1)
    return Time() if member.name == "last_update" else Number(0, 16 ** member.sizeof() - 1)


PLAYER_SECTOR, DEITY_SECTOR = (
    Members({member.name: _shape(member) for member in layout.subcons})
    for layout in (PLAYER_LINE, DEITY_LINE)
)


def show_sector(sector: DumpSector) -> OneLine:
    return OneLine((DEITY_SECTOR if "owner" in sector else PLAYER_SECTOR).show(iter(sector.values())))


def dumps_to_json(dumps: Iterable[Dump]) -> dict[str, Any]:
    shown = [
        {"time": Time().show(iter([dump.time])), "sectors": [*map(show_sector, dump.sectors)]}
        for dump in dumps
    ]
    return {"format": FORMAT, "version": VERSION, "dumps": shown}


def dumps_from_json(document: Any, label: str) -> list[Dump]:
    """The outline of the document has been checked against the schema."""
    dumps = []
    with reporting_places(label):
        for number, value in enumerate(document["dumps"]):
            with inside("dumps", number):
                dumps.append(_take_dump(take_object(value, ("time", "sectors"))))
    return dumps


def _take_dump(value: dict[str, Any]) -> Dump:
    with inside("time"):
        dump = Dump(Time().take_one(value["time"]))
    for is_deitys, run in groupby(
        take_list(value["sectors"]), lambda each: type(each) is dict and "owner" in each
    ):
        shape = DEITY_SECTOR if is_deitys else PLAYER_SECTOR
        with inside("sectors"), numbering_rows(len(dump.sectors)):
            rows = zip(*shape.take(list(run)), strict=True)
        dump.sectors += [dict(zip(shape.members, row, strict=True)) for row in rows]
    return dump
