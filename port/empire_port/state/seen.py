"""Noting sightings, beside the text that states them. Places are in the player's coordinates.

With `told`, the text is a notice to that country, and the sighting is filed for it.
"""

from functools import partial
from typing import Any

from empire_formats.records import Ship
from empire_port.sightings import (
    GOODS,
    FiledSighting,
    SeenRow,
    SeenSector,
    SeenShip,
    Sighting,
    Whereabouts,
)
from empire_port.state.places import Box
from empire_port.state.player import Player
from empire_port.state.terms import sector_letter, ship_letter, ship_name

Place = tuple[int, int]

_new_row = partial(tuple.__new__, SeenRow)  # as SeenRow._make, but sooner
_LISTED = ("efficiency", "crew", "shells", "guns", "planes", "ore", "bars", "mobility")


def sector(
    player: Player, place: Place, kind: int | None = None, *, told: int | None = None, **facts: Any
) -> None:
    designation = None if kind is None else sector_letter(kind)
    facts = _with_holder(player, told, facts)
    _note(player, told, SeenSector(*player.absolute(*place), designation=designation, **facts))


def ship(
    player: Player,
    number: int | None,
    kind: int | None = None,
    place: Place | None = None,
    *,
    told: int | None = None,
    **facts: Any,
) -> None:
    if kind is not None:
        facts |= {"kind": ship_letter(kind), "name": ship_name(kind)}
    row, column = (None, None) if place is None else player.absolute(*place)
    _note(player, told, SeenShip(number, row, column, **_with_holder(player, told, facts)))


def listed_ship(player: Player, number: int, record: Ship, **facts: Any) -> None:
    """With the figures that every list of ships gives."""
    facts |= {name: getattr(record, name) for name in _LISTED}
    place = record.row - player.country.capital_row, record.column - player.country.capital_column
    is_ours = record.owner == player.number != 0
    ship(player, number, record.type, place, ours=is_ours or None, rough=False, **facts)


def delivery(player: Player, place: Place, item: int, route: int | None, threshold: int | None) -> None:
    facts: dict[str, Any] = {f"{GOODS[item]}_route": route, f"{GOODS[item]}_threshold": threshold}
    sector(player, place, **facts)


def chart(player: Player, box: Box, letters: str, *, ours: bool | None = None) -> None:
    """The letters run from row to row. A row that is all blank says nothing."""
    top, left = player.absolute(box.top, box.left)
    width, height = max(1, box.right - box.left + 1), player.world.rows
    rows = [letters[start : start + width].rstrip() for start in range(0, len(letters), width)]
    player.sightings += [
        _new_row((row % height, left, each, ours)) for row, each in enumerate(rows, top) if each
    ]


def whereabouts(player: Player, place: Place) -> None:
    player.sightings.append(Whereabouts(*player.absolute(*place)))


def _with_holder(player: Player, told: int | None, facts: dict[str, Any]) -> dict[str, Any]:
    """Each of `ours` and `owner` says something of the other. What the deity holds is nobody's."""
    viewer = player.number if told is None else told
    if facts.get("owner") is not None:
        return facts | {"ours": facts["owner"] == viewer != 0}
    return facts | {"owner": viewer, "ours": viewer != 0} if facts.get("ours") else facts


def _note(player: Player, told: int | None, sighting: Sighting) -> None:
    if told is None or told == player.number:
        player.sightings.append(sighting)
    else:
        player.filed.append(FiledSighting(told, sighting))
