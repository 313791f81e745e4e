"""Dumps as a JSON document."""

from collections.abc import Iterable
from typing import Any

from empire_formats.dump import DEITY_LINE, PLAYER_LINE, Dump, DumpSector
from empire_formats.json_text import OneLine
from empire_formats.json_values import (
    Choice,
    Members,
    Number,
    Shape,
    Time,
    Wrong,
    check_version,
    inside,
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
    check_version(document, label, VERSION)
    dumps = []
    with reporting_places(label):
        take_object(document, ("format", "version", "dumps"), ("$schema",))
        with inside("dumps"):
            for number, value in enumerate(take_list(document["dumps"])):
                with inside(number):
                    dumps.append(_take_dump(take_object(value, ("time", "sectors"))))
    return dumps


def _take_dump(value: dict[str, Any]) -> Dump:
    time: list[int] = []
    with inside("time"):
        Time().take(value["time"], time)
    dump = Dump(time[0])
    for number, sector in enumerate(take_list(value["sectors"])):
        with inside("sectors", number):
            if not isinstance(sector, dict):
                raise Wrong("an object", sector)
            stored: list[int] = []
            shape = DEITY_SECTOR if "owner" in sector else PLAYER_SECTOR
            shape.take(sector, stored)
            dump.sectors.append(dict(zip(shape.members, stored, strict=True)))
    return dump
