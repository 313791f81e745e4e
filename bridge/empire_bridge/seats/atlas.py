"""What one country knows: the sightings that its screen and its notices have shown it, merged and dated.

Places are kept absolute, and only ever given out relative to the country's present capital.

The facts of a sector or a ship are a dictionary with the fields of `SeenSector` or `SeenShip` that are known,
and these: `seen` and `surveyed` are when it, and any figure of it, was last shown, to the minute; `rough`
lists the figures that are round ones; `foreign` is true of land that is known to be another country's.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, cast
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
    merged,
)

Facts = dict[str, Any]


class _Entry(NamedTuple):
    """The facts of a sector as they are kept, but for `seen`."""

    sector: SeenSector
    surveyed: int | None = None
    rough: tuple[str, ...] = ()
    foreign: bool | None = None

    @classmethod
    def of(cls, row: int, column: int, facts: Facts) -> "_Entry":
        fields = {name: value for name, value in facts.items() if name not in _NOT_IN_A_SIGHTING}
        rough = tuple(facts.get("rough", ()))
        return cls(SeenSector(row, column, **fields), facts.get("surveyed"), rough, facts.get("foreign"))

    def facts(self) -> Facts:
        facts = _given(self.sector)
        facts.pop("rough", None)
        if self.surveyed is not None:
            facts["surveyed"] = self.surveyed
        if self.rough:
            facts["rough"] = list(self.rough)
        if self.foreign is not None:
            facts["foreign"] = self.foreign
        return facts


class _Row(NamedTuple):
    """Both are by column. They are stored apart, since a map mostly changes nothing but the times."""

    entries: dict[int, _Entry]
    seen: dict[int, int]


class _Drawn(NamedTuple):
    """A row of a map that has been merged, so that drawing it again need only date it."""

    seen: SeenRow
    columns: list[int]  # those that it shows
    minute: int


# Each kind has a set of notes for each country.
_SECTORS = NoteKind("atlas sectors", dict[int, _Entry], is_simple=True)  # by row
_TIMES = NoteKind("atlas times", dict[int, int], is_simple=True)  # by row
_SHIPS = NoteKind("atlas ships", Facts)  # by number or, for a contact that has none, by place
_REPORTS = NoteKind("atlas reports", Facts)  # by the name of the report

_THRESHOLDS = SeenSector._fields.index("civilians_threshold")  # which come last, and a census lacks
_NO_THRESHOLDS = SeenSector(0, 0)[_THRESHOLDS:]
_NOT_IN_A_SIGHTING = frozenset({"row", "column", "seen", *_Entry._fields})
_NOT_FIGURES = frozenset({"row", "column", "ours", "owner", "designation", "number", "kind", "name"})
_OUTLASTS_A_CONQUEST = ("designation", "iron", "gold", "kind", "name", "number", "row", "column")

_new_entry = partial(tuple.__new__, _Entry)  # as _Entry._make, but sooner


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
        self._rows: dict[int, _Row] = {}  # each is read when it is first wanted
        self._ships = dict(notes.items(_SHIPS.of(country)))
        self._reports = dict(notes.items(_REPORTS.of(country)))
        self._minute = 0
        self._drawn: dict[int, _Drawn] = {}  # by row, until that is altered
        self._altered: set[int] = set()  # rows whose entries are yet to be stored
        self._dated: dict[int, list[int]] = {}  # by row, the columns that have changed in any way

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
                places = ((row, each) for row in range(vantage.rows) for each in list(self._row(row).entries))
            for place in places:
                if facts := self._facts(*place):
                    facts["row"], facts["column"] = vantage.relative(*place)
                    yield facts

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
        self._minute = now - now % 60
        ships: set[str] = set()
        reports = dict(self._reports)
        for kind, run in groupby(sightings, type):
            if kind is SeenSector:
                self._file_sectors(cast(Iterator[SeenSector], run))
                continue
            for seen in run:
                if type(seen) is SeenRow:
                    self._file_drawn(seen)
                elif type(seen) is SeenShip:
                    ships |= self._file_ship(seen)
                else:
                    self._file_report(seen)
        self._store(ships, reports)

    def _row(self, row: int) -> _Row:
        if row not in self._rows:
            notes, country, key = self._notes, self.country, str(row)
            entries = notes.get(_SECTORS.of(country), key, {})
            times = notes.get(_TIMES.of(country), key, {}) if entries else {}
            self._rows[row] = _Row(entries, times)
        return self._rows[row]

    def _facts(self, row: int, column: int) -> Facts:
        entries, times = self._row(row)
        if column not in entries:
            return {}
        facts = entries[column].facts()
        facts["seen"] = times.get(column, 0)  # salvage may have saved the one note without the other
        return facts

    def _keep(self, row: int, entries: dict[int, _Entry]) -> None:
        known = self._row(row)
        if not entries.items() <= known.entries.items():
            known.entries.update(entries)
            self._altered.add(row)
            self._drawn.pop(row, None)
            self._date(row, list(entries))

    def _date(self, row: int, columns: list[int]) -> None:
        self._row(row).seen.update(dict.fromkeys(columns, self._minute))
        self._dated.setdefault(row, []).extend(columns)

    def _file_sectors(self, sightings: Iterable[SeenSector]) -> None:
        """A line of a census or a dump, which alone says all this, replaces all but thresholds."""
        minute = self._minute
        for (row, is_listed), run in groupby(sightings, _row_and_whether_listed):
            if not is_listed:
                for seen in run:
                    self._file_sector(row, seen.column, _given(seen))
                continue
            known, listed = self._row(row).entries, {}
            for seen in run:
                before = known.get(seen.column)
                if before and (old := before.sector).owner == seen.owner:
                    if before.surveyed == minute and old == seen:
                        continue
                    seen = seen if old[_THRESHOLDS:] == _NO_THRESHOLDS else merged(old, seen)
                listed[seen.column] = _new_entry((seen, minute, (), not seen.ours and seen.owner != 0))
            self._keep(row, listed)

    def _file_drawn(self, seen: SeenRow) -> None:
        drawn = self._drawn.get(seen.row)
        if drawn is None or drawn.seen != seen:
            columns = self._merge_drawn(seen)
        elif drawn.minute != self._minute:
            columns = drawn.columns
        else:
            return
        self._date(seen.row, columns)
        self._drawn[seen.row] = _Drawn(seen, columns, self._minute)

    def _merge_drawn(self, seen: SeenRow) -> list[int]:
        """Gives the columns that it shows."""
        if not (vantage := self.vantage):
            return []
        row, ours, width = seen.row, seen.ours, vantage.columns
        known, shown = self._row(row).entries, []
        for across, letter in enumerate(seen.letters, seen.column):
            if letter == UNSEEN or letter.isupper():
                continue
            shown.append(column := across % width)
            before = known.get(column)
            if letter == FOREIGN:
                if not (before and before.foreign and before.sector.designation != "-"):
                    self._file_sector(row, column, {"ours": False, "foreign": True})
            elif ours:
                self._file_sector(row, column, {"ours": True, "designation": letter})
            elif not before or before.sector.designation != letter:
                # It has become something else, so nothing more is sure of it now.
                self._keep(row, {column: _Entry(SeenSector(row, column, designation=letter))})
        return shown

    def _file_sector(self, row: int, column: int, given: Facts) -> None:
        before = self._facts(row, column)
        if given.get("ours") or given.get("owner") == 0:
            given["foreign"] = False
        elif given.get("ours") is False and ("owner" in given or before.get("ours")):
            given["foreign"] = True
        after = _merged(before, given, self._minute)
        if given.get("foreign") and "designation" not in given and before.get("designation") == "-":
            del after["designation"]  # somebody has settled the wilderness
        if after != before:
            self._keep(row, {column: _Entry.of(row, column, after)})
            self._date(row, [column])

    def _file_ship(self, seen: SeenShip) -> set[str]:
        """Gives its key, if anything has changed."""
        key = f"at {seen.row},{seen.column}" if seen.number is None else str(seen.number)
        before = self._ships.pop(key, {})
        if not seen.sunk:
            self._ships[key] = _merged(before, _given(seen), self._minute)
        return {key} if self._ships.get(key, {}) != before else set()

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

    def _store(self, ships: set[str], reports_before: dict[str, Facts]) -> None:
        notes, country, rows = self._notes, self.country, self._rows
        altered, dated, self._altered, self._dated = self._altered, self._dated, set(), {}
        if altered:
            notes.update(_SECTORS.of(country), {str(row): rows[row].entries for row in altered})
        if dated:
            notes.update(_TIMES.of(country), {str(row): rows[row].seen for row in dated})
        if afloat := {key: self._ships[key] for key in ships if key in self._ships}:
            notes.update(_SHIPS.of(country), afloat)
        for key in ships - afloat.keys():
            notes.delete(_SHIPS.of(country), key)
        if reports := {
            name: each for name, each in self._reports.items() if reports_before.get(name) != each
        }:
            notes.update(_REPORTS.of(country), reports)
        for watcher in self.watchers:
            watcher.sectors.update((row, column) for row in dated for column in dated[row])
            watcher.ships |= ships


def _row_and_whether_listed(seen: SeenSector) -> tuple[int, bool]:
    return seen.row, seen.defended is not None and seen.production is not None and seen.owner is not None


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
