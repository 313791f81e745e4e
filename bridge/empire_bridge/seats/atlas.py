"""What one country knows: the sightings that its screen and its notices have shown it, merged and dated.

Places are kept absolute, and only ever given out relative to the country's present capital.

The facts of a sector or a ship are a dictionary with the fields of `SeenSector` or `SeenShip` that are known,
and these: `seen` and `surveyed` are when it, and any figure of it, was last shown, to the minute; `rough`
lists the figures that are round ones; `foreign` is true of land that is known to be another country's.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any
from weakref import WeakSet

from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.store.notes import Notes
from empire_port.sightings import (
    FOREIGN,
    UNSEEN,
    NationReport,
    OwnFigures,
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

Facts = dict[str, Any]

# Each kind has a set of notes for each country.
_SECTORS = NoteKind("atlas sectors", dict[int, Facts])  # by row, and then by column
_SHIPS = NoteKind("atlas ships", Facts)  # by number or, for a contact that has none, by place
_REPORTS = NoteKind("atlas reports", Facts)  # by the name of the report

_NOT_FIGURES = frozenset({"row", "column", "ours", "owner", "designation", "number", "kind", "name"})
_OUTLASTS_A_CONQUEST = ("designation", "iron", "gold", "kind", "name", "number", "row", "column")


class Changes:
    """The places that have changed since a reader last looked. It is told for as long as it is kept."""

    def __init__(self) -> None:
        self.sectors: set[tuple[int, int]] = set()
        self.ships: set[str] = set()


class Atlas:
    def __init__(self, notes: Notes, country: int) -> None:
        self.country = country
        self.watchers: WeakSet[Changes] = WeakSet()
        self._notes = notes
        self._rows: dict[int, dict[int, Facts]] = {}  # each is read when it is first wanted
        self._ships = dict(notes.items(_SHIPS.of(country)))
        self._reports = dict(notes.items(_REPORTS.of(country)))
        # A player often asks for the same again. What has been filed in this minute need not be merged twice.
        self._minute = 0
        self._filed: dict[int, dict[int | str, SeenSector | SeenRow]] = {}

    @property
    def vantage(self) -> Vantage | None:
        """None until the country has logged in. It holds the true position, which no player may be given."""
        return Vantage(**self._reports["vantage"]) if "vantage" in self._reports else None

    def report(self, name: str) -> Facts:
        """The latest "figures", "nation" or "world"; or by name, "countries", "factors" or "relations"."""
        return {} if name == "vantage" else self._reports.get(name, {})

    def sector(self, row: int, column: int) -> Facts:
        """Empty if nothing is known of it."""
        vantage = self.vantage
        return next(self.sectors([vantage.absolute(row, column)] if vantage else []), {})

    def sectors(self, places: Iterable[tuple[int, int]] | None = None) -> Iterator[Facts]:
        """All that are known, or those at the places of some `Changes`."""
        if vantage := self.vantage:
            if places is None:
                places = ((row, column) for row in range(vantage.rows) for column in list(self._row(row)))
            for place in places:
                if facts := self._row(place[0]).get(place[1]):
                    row, column = vantage.relative(*place)
                    yield {**facts, "row": row, "column": column}

    def ships(self) -> list[Facts]:
        """Those afloat, where they were last seen."""
        vantage, found = self.vantage, []
        for facts in self._ships.values() if vantage else ():
            if vantage and "row" in facts:
                row, column = vantage.relative(facts["row"], facts["column"])
                found.append({**facts, "row": row, "column": column})
            else:
                found.append(dict(facts))
        return found

    def file(self, sightings: Iterable[Sighting], now: int) -> None:
        """Merge what was seen, and store what that has changed."""
        if (minute := now - now % 60) != self._minute:
            self._minute, self._filed = minute, {}
        changes, reports = Changes(), dict(self._reports)
        for seen in sightings:
            if type(seen) is SeenSector:
                filed = self._filed.setdefault(seen.row, {})
                if filed.get(seen.column) != seen:
                    if self._file_sector(seen.row, seen.column, _given(seen), changes):
                        filed.pop("drawn", None)
                    filed[seen.column] = seen
            elif type(seen) is SeenRow:
                self._file_row(seen, changes)
            elif type(seen) is SeenShip:
                self._file_ship(seen, changes)
            else:
                self._file_report(seen)
        self._store(changes, reports)

    def _row(self, row: int) -> dict[int, Facts]:
        if row not in self._rows:
            self._rows[row] = self._notes.get(_SECTORS.of(self.country), str(row), {})
        return self._rows[row]

    def _file_row(self, seen: SeenRow, changes: Changes) -> None:
        filed = self._filed.setdefault(seen.row, {})
        if filed.get("drawn") == seen or not (vantage := self.vantage):
            return
        known = self._row(seen.row)
        for across, letter in enumerate(seen.letters, seen.column):
            column = across % vantage.columns
            if letter == UNSEEN or letter.isupper():
                continue
            given: Facts = {"ours": False, "foreign": True} if letter == FOREIGN else {"designation": letter}
            if seen.ours and letter != FOREIGN:
                given["ours"] = True
            elif letter != FOREIGN and known.get(column, {}).get("designation") != letter:
                known.pop(column, None)  # it has become something else, so nothing is sure of it now
            if self._file_sector(seen.row, column, given, changes):
                filed.pop(column, None)
        filed["drawn"] = seen

    def _file_sector(self, row: int, column: int, given: Facts, changes: Changes) -> bool:
        known = self._row(row)
        before = known.get(column, {})
        given.pop("row", None)
        given.pop("column", None)
        if given.get("ours") or given.get("owner") == 0:
            given["foreign"] = False
        elif given.get("ours") is False and ("owner" in given or before.get("ours")):
            given["foreign"] = True
        after = _merged(before, given, self._minute)
        if given.get("foreign") and "designation" not in given and before.get("designation") == "-":
            del after["designation"]  # somebody has settled the wilderness
        if after == before:
            return False
        known[column] = after
        changes.sectors.add((row, column))
        return True

    def _file_ship(self, seen: SeenShip, changes: Changes) -> None:
        key = f"at {seen.row},{seen.column}" if seen.number is None else str(seen.number)
        before = self._ships.pop(key, {})
        if not seen.sunk:
            self._ships[key] = _merged(before, _given(seen), self._minute)
        if self._ships.get(key, {}) != before:
            changes.ships.add(key)

    def _file_report(self, seen: Sighting) -> None:
        match seen:
            case Vantage():
                self._reports["vantage"] = seen._asdict()
            case OwnFigures():
                self._add("figures", _given(seen))
            case NationReport():
                self._reports["nation"] = {**_given(seen), "seen": self._minute}
                self._add("figures", {"money": seen.money})
                self._reports["relations"] = {}  # all that are not neutral follow
            case WorldReport():
                self._reports["world"] = seen._asdict()
            case SeenRelation():
                side = {"their_stance" if seen.theirs else "stance": seen.stance, "country": seen.country}
                self._add("relations", {seen.name: self.report("relations").get(seen.name, {}) | side})
            case SeenCountry():
                self._add("countries", {seen.name: _given(seen)})
            case SeenFactor():
                self._add("factors", {seen.label: seen.value})

    def _add(self, report: str, facts: Facts) -> None:
        self._reports[report] = self.report(report) | facts

    def _store(self, changes: Changes, reports_before: dict[str, Facts]) -> None:
        notes, country = self._notes, self.country
        if changes.sectors:
            rows = {row for row, _ in changes.sectors}
            notes.update(_SECTORS.of(country), {str(row): self._rows[row] for row in rows})
        for key in changes.ships:
            if key in self._ships:
                notes.put(_SHIPS.of(country), key, self._ships[key])
            else:
                notes.delete(_SHIPS.of(country), key)
        if reports := {
            name: each for name, each in self._reports.items() if reports_before.get(name) != each
        }:
            notes.update(_REPORTS.of(country), reports)
        for watcher in self.watchers:
            watcher.sectors |= changes.sectors
            watcher.ships |= changes.ships


def _given(seen: Any) -> Facts:
    return {name: value for name, value in zip(seen._fields, seen, strict=True) if value is not None}


def _merged(known: Facts, given: Facts, time: int) -> Facts:
    is_rough = given.pop("rough", False)
    if any(given.get(name, known[name]) != known[name] for name in ("ours", "owner") if name in known) or (
        given.get("foreign") and known.get("owner") == 0
    ):
        known = {name: known[name] for name in _OUTLASTS_A_CONQUEST if name in known}
    facts = {**known, **given, "seen": time}
    if figures := given.keys() - _NOT_FIGURES - {"foreign"}:
        facts["surveyed"] = time
        rough = set(facts.pop("rough", ()))
        if rough := rough | figures if is_rough else rough - figures:
            facts["rough"] = sorted(rough)
    return facts


def atlas_of(game: LiveGame, country: int) -> Atlas:
    """Ask again at each use: if a transaction is undone, the atlas is read afresh."""
    atlases = game.cache.setdefault(Atlas, {})
    if country not in atlases:
        atlases[country] = Atlas(game.notes, country)
    atlas: Atlas = atlases[country]
    return atlas


def file_sightings(game: LiveGame, country: int, sightings: Iterable[Sighting]) -> None:
    """For use inside the transaction of the step that showed them."""
    atlas = atlas_of(game, country)
    game.if_undone(partial(game.cache[Atlas].pop, country, None))
    atlas.file(sightings, game.now())
