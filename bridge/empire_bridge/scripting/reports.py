"""Reading what the game's commands print into tables. Only figures and short labels are relied on,
which are the same in our wording and the original's."""

import re
from itertools import accumulate, pairwise
from typing import Any

from empire_formats.dump import DEITY_LINE, PLAYER_LINE
from empire_formats.enums import SECTOR_LETTERS, SHIP_LETTERS, Item, SectorType, ShipType
from empire_formats.records import NO_DEFENDER, NO_DELIVERY
from empire_port.rules.geography import DIRECTIONS
from empire_port.rules.stock import bundle_size
from empire_port.state.terms import ship_name

Table = dict[str, Any]

_DUMP_LINE = re.compile(
    rf"^[0-9A-F]{{4}}[{re.escape(SECTOR_LETTERS)}]"
    rf"(?:[0-9A-F]{{{DEITY_LINE.sizeof() - 5}}}|[0-9A-F]{{{PLAYER_LINE.sizeof() - 5}}})$",
    re.MULTILINE,
)
# The layout's own parser is much slower, and a robot reads these lines inside the server.
_DUMP_FIELDS = [
    (member.name, start, end)
    for member, (start, end) in zip(
        DEITY_LINE.subcons,
        pairwise(accumulate((member.sizeof() for member in DEITY_LINE.subcons), initial=0)),
        strict=True,
    )
    if member.name != "type"
]
_GOODS = [(item, item.name.lower()) for item in Item]
_SECTOR_FIGURES = ("efficiency", "mobility", "production", "iron", "gold")
_SHIP_LETTERS = {ship_name(kind): SHIP_LETTERS[kind] for kind in ShipType}
_SHIP_LINE = re.compile(
    rf"^ *(\d+)[ *]({'|'.join(_SHIP_LETTERS)}) *(-?\d+),(-?\d+) +(\S) *(\d+)%(.{{5}})"
    r"(.{4})(.{4})(.{4})(.{4})(.{4})(.{5})(.{4})$",
    re.MULTILINE,
)
_SHIP_FIGURES = ("efficiency", "technology", "crew", "shells", "guns", "planes", "ore", "bars", "mobility")
_NATION_LABELS = {
    "sectors": "Number of sectors",
    "money": "Cash on hand",
    "technology": "Technology level",
    "research": "Research level",
}
_COUNTRY_LINE = re.compile(r"^(?:([ \d]\d) )?(.{24}) \[ *-?\d+\] \[ *(\d+)\]   (\w+) +(.*)$", re.MULTILINE)
_FACTOR_LINE = re.compile(r"^(.+) \(\d+ - \d+\): (-?\d+)$", re.MULTILINE)
_CHART_LINE = re.compile(r"^([-\d]\d\d?)((?: .)+) \1$")


def centred(coordinate: int, size: int) -> int:
    """The short way round from the capital."""
    return (coordinate + size // 2) % size - size // 2


def read_sectors(text: str, rows: int, columns: int) -> list[Table]:
    """From `dump`. Goods are counted singly, as `census` counts them, and not in bundles."""
    sectors = []
    for line in _DUMP_LINE.findall(text):
        fields = {name: int(line[start:end], 16) for name, start, end in _DUMP_FIELDS if end <= len(line)}
        kind = SectorType(SECTOR_LETTERS.index(line[4]))
        sector: Table = {name: fields[name] for name in (*_SECTOR_FIGURES, "owner") if name in fields}
        sector |= {
            "row": centred(fields["row"], rows),
            "column": centred(fields["column"], columns),
            "designation": SECTOR_LETTERS[kind],
            "contracted": bool(fields["contracted"]),
            "checkpointed": bool(fields["checkpointed"]),
            "defended": fields["defender"] != NO_DEFENDER,
            "deliveries": {},
        }
        for item, name in _GOODS:
            bundle = bundle_size(kind, item)
            sector[name] = fields[name] * bundle
            if (direction := fields[f"{name}_direction"]) < NO_DELIVERY and kind != SectorType.EXCHANGE:
                down, across = DIRECTIONS[direction]
                sector["deliveries"][name] = {
                    "row": centred(fields["row"] + down, rows),
                    "column": centred(fields["column"] + across, columns),
                    "threshold": fields[f"{name}_threshold"] * bundle,
                }
        sectors.append(sector)
    return sectors


def read_ships(text: str, rows: int, columns: int, columns_first: bool) -> list[Table]:
    ships = []
    for number, name, first, second, fleet, *figures in _SHIP_LINE.findall(text):
        row, column = (second, first) if columns_first else (first, second)
        ships.append(
            {"number": int(number), "kind": _SHIP_LETTERS[name], "name": name, "fleet": fleet}
            | {"row": centred(int(row), rows), "column": centred(int(column), columns)}
            | dict(zip(_SHIP_FIGURES, map(int, figures), strict=True))
        )
    return ships


def read_nation(text: str) -> Table | None:
    """None if there was no report, as for a country that is out of the game."""
    name = re.search(r"^Status of (.*) on .{24}:$", text, re.MULTILINE)
    if not name:
        return None
    nation: Table = {"name": name[1]}
    for key, label in _NATION_LABELS.items():
        nation[key] = int(re.findall(rf"^{label}: (-?\d+)$", text, re.MULTILINE)[0])
    for key, relation in (("allies", "allied"), ("enemies", "at war")):
        nation[key] = re.findall(rf"^{re.escape(name[1])} is {relation} with (.*)\.$", text, re.MULTILINE)
    return nation


def read_countries(text: str) -> list[Table]:
    """A country has a number only where the list shows one."""
    return [
        {"name": name, "status": status.lower(), "btus": int(btus), "playing": "logged on" in seen}
        | ({"number": int(number)} if number else {})
        for number, seen, btus, status, name in _COUNTRY_LINE.findall(text)
    ]


def read_world(text: str) -> Table:
    """From `info`, whose sentences give these figures in this order, after the date of creation."""
    names = ("rows", "columns", "countries", "most_countries", "minutes", "etu_seconds")
    figures = re.findall(r"\d+", text.partition("\n")[2])
    return dict(zip(names, map(int, figures), strict=False))


def read_factors(text: str) -> Table:
    return {label: int(value) for label, value in _FACTOR_LINE.findall(text)}


def read_chart(text: str) -> list[str]:
    """The rows of a map or a radar scan, with a letter for each sector and a blank for one out of sight."""
    return [found[2][1::2] for line in text.split("\n") if (found := _CHART_LINE.match(line))]
