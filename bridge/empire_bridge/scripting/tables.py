"""The tables that a script is given, from sightings and from the atlas. Places count from the capital."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from empire_bridge.seats.atlas import atlas_of
from empire_bridge.store import LiveGame
from empire_port.sightings import (
    GOODS,
    NO_ROUTE,
    STEPS,
    NationReport,
    SeenCountry,
    SeenFactor,
    SeenRelation,
    SeenRow,
    SeenSector,
    SeenShip,
    Sighting,
    Vantage,
    WorldReport,
)

Table = dict[str, Any]
S = TypeVar("S", bound=Sighting)

_SECTOR_FIELDS = (
    *("designation", "efficiency", "mobility", "production", "iron", "gold"),
    *("contracted", "checkpointed", "defended", *GOODS),
)
_SHIP_FIELDS = (
    *("number", "kind", "name", "fleet", "efficiency", "technology", "mobility"),
    *("crew", "shells", "guns", "planes", "ore", "bars"),
)
_ATLAS_FIELDS = ("row", "column", "ours", "foreign")


class Sighted(NamedTuple):
    """The sightings of one command."""

    sightings: Sequence[Sighting]
    vantage: Vantage
    is_deity: bool

    def of(self, kind: type[S]) -> list[S]:
        return [each for each in self.sightings if isinstance(each, kind)]

    def place(self, row: int, column: int) -> Table:
        row, column = self.vantage.relative(row, column)
        return {"row": row, "column": column}

    def sectors(self) -> list[Table]:
        """Only a listing gives the deposits. A notice may have named other sectors."""
        fields = (*_SECTOR_FIELDS, "owner") if self.is_deity else _SECTOR_FIELDS
        return [
            _given(seen, fields) | self.place(seen.row, seen.column) | {"deliveries": self._deliveries(seen)}
            for seen in self.of(SeenSector)
            if seen.iron is not None
        ]

    def _deliveries(self, seen: SeenSector) -> Table:
        deliveries = {}
        for goods in GOODS:
            if (route := getattr(seen, f"{goods}_route")) not in (None, NO_ROUTE):
                down, across = STEPS[route]
                threshold = getattr(seen, f"{goods}_threshold")
                deliveries[goods] = self.place(seen.row + down, seen.column + across) | {
                    "threshold": threshold
                }
        return deliveries

    def ships(self) -> list[Table]:
        return [
            _given(seen, _SHIP_FIELDS) | self.place(seen.row, seen.column)
            for seen in self.of(SeenShip)
            if seen.crew is not None and seen.row is not None and seen.column is not None
        ]

    def nation(self) -> Table | None:
        """None if there was no report, as for a country that is out of the game."""
        stances = [each for each in self.of(SeenRelation) if not each.theirs]
        for report in self.of(NationReport):
            return _given(report, report._fields) | {
                "allies": [each.name for each in stances if each.stance == "allied"],
                "enemies": [each.name for each in stances if each.stance == "at war"],
            }
        return None

    def countries(self) -> list[Table]:
        return [_given(seen, seen._fields) for seen in self.of(SeenCountry)]

    def world(self) -> Table:
        """Where the rules have no such report, only the world's size."""
        size = {"rows": self.vantage.rows, "columns": self.vantage.columns}
        return next((report._asdict() for report in self.of(WorldReport)), size)

    def factors(self) -> Table:
        return dict(self.of(SeenFactor))

    def chart(self) -> list[Table]:
        return [self.place(seen.row, seen.column) | {"letters": seen.letters} for seen in self.of(SeenRow)]


READERS: dict[str, Callable[[Sighted], Any]] = {
    reader.__name__: reader
    for reader in (
        *(Sighted.sectors, Sighted.ships, Sighted.nation, Sighted.countries),
        *(Sighted.world, Sighted.factors, Sighted.chart),
    )
}


def known_sectors(game: LiveGame, country: int, box: Sequence[int] | None, ours: bool | None) -> list[Table]:
    """From the atlas. `box` is the top, bottom, left and right."""
    atlas, places = atlas_of(game, country), None
    if box and (vantage := atlas.vantage):
        top, bottom, left, right = box
        rows, columns = range(top, bottom + 1)[: vantage.rows], range(left, right + 1)[: vantage.columns]
        places = [vantage.absolute(row, column) for row in rows for column in columns]
    chosen = [each for each in atlas.sectors(places) if ours in (None, each.get("ours", False))]
    return _dated(game, chosen, frozenset((*_ATLAS_FIELDS, *_SECTOR_FIELDS)))


def known_ships(game: LiveGame, country: int) -> list[Table]:
    return _dated(game, atlas_of(game, country).ships(), frozenset((*_ATLAS_FIELDS, *_SHIP_FIELDS)))


def _dated(game: LiveGame, known: list[Table], fields: frozenset[str]) -> list[Table]:
    minute, etu_seconds = game.now() // 60 * 60, game.records.world().seconds_per_etu
    names = [country.name for country in game.records.countries()]
    tables = []
    for facts in known:
        table = {name: value for name, value in facts.items() if name in fields}
        table["age"] = (minute - facts["seen"]) // etu_seconds
        if "surveyed" in facts:
            table["figures_age"] = (minute - facts["surveyed"]) // etu_seconds
        if 0 < facts.get("owner", 0) < len(names):
            table["holder"] = names[facts["owner"]]
        tables.append(table)
    return tables


def _given(seen: Sighting, fields: Sequence[str]) -> Table:
    return {name: value for name in fields if (value := getattr(seen, name)) is not None}
