"""Describing a game of langston-1980."""

from collections import Counter
from enum import IntEnum

from empire_bridge.saves.save import LangstonSave
from empire_formats import clock
from empire_formats.errors import EmpireError
from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Rank
from empire_formats.langston_1980.folder import size_of
from empire_port.editions import ruleset

_UNIX_SECONDS_TO_1978 = 252_460_800
_HALF_HOUR = 1800


def last_activity(save: LangstonSave) -> int:
    """In our seconds, from 1978."""
    created = save.countries[0].created if save.countries else 0
    updated = max((each.updated for each in save.sectors), default=0)
    latest = max(int((created + updated) * _HALF_HOUR), *(each.btus_counted for each in save.countries), 0)
    return max(0, latest - _UNIX_SECONDS_TO_1978)


def code_name(codes: type[IntEnum], code: int) -> str:
    """The deity can store any number as a code."""
    return codes(code).name.lower().replace("_", " ") if code in list(codes) else str(code)


def describe_world(save: LangstonSave) -> list[tuple[str, str]]:
    countries, last = save.countries, last_activity(save)
    return [
        ("Size", "{} wide, {} high".format(*size_of(save.files))),
        ("Last active", f"{clock.format_time(last)} UTC" if last else "never"),
        (
            "Countries",
            f"{sum(bool(each.name) for each in countries)} of {len(countries)}, counting the deity",
        ),
        ("Ships", f"{sum(bool(ship.owner) for ship in save.ships)} afloat"),
        ("Records", f"loans {len(save.loans)}, treaties {len(save.treaties)}"),
        ("Files", str(len(save.files))),
    ]


def country_rows(save: LangstonSave) -> list[list[object]]:
    sectors = Counter(sector.owner for sector in save.sectors)
    ships = Counter(ship.owner for ship in save.ships if ship.owner)
    heading: list[object] = ["#", "Name", "Status", "Sectors", "Ships", "Money", "User", "Password"]
    return [heading] + [
        [n, each.name, code_name(Rank, each.rank), sectors[n], ships[n], each.money, each.user, each.password]
        for n, each in enumerate(save.countries)
        if each.name
    ]


def survey_land(save: object) -> str:
    """What his `empchk` prints."""
    from empire_port.editions.langston_1980.creation.survey import survey

    if not isinstance(save, LangstonSave):
        raise EmpireError(f"--land is for a game of {names.EDITION}")
    ruleset(names.EDITION).check_files(save.files)
    return survey(save.files[names.SECTORS], size_of(save.files))
