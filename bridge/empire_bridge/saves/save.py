"""What `load` gives: a game whose records can be edited and written, or the dumps in a capture."""

import os
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from empire_bridge.store import Settings
from empire_bridge.store.notes import AllNotes
from empire_formats import names
from empire_formats.dump import Dump
from empire_formats.editions import SaveLayout, live_end
from empire_formats.langston_1980 import folder, records
from empire_formats.record_files import RecordFiles
from empire_formats.records import Country, Fleet, Loan, Offer, Sector, Ship
from empire_formats.telegrams import StoredTelegram, encode_telegram, moved_offsets, read_telegrams
from empire_formats.world import World

if TYPE_CHECKING:
    from empire_bridge.saves.conversion import Conversion

StrPath = str | os.PathLike[str]
TimeChoice = Literal["auto", "now", "keep"]


class _Editable:
    @property
    def files(self) -> dict[str, bytes]:
        """The bytes of each file of its folder, with the edits made so far."""
        self._store_edits()
        return self._records.stored

    @files.setter
    def files(self, files: dict[str, bytes]) -> None:
        self._records = RecordFiles(files)

    def _store_edits(self) -> None:
        self._records.store_edits()

    def write(
        self,
        destination: StrPath,
        to: str | None = None,
        *,
        allow_loss: bool = False,
        clear_passwords: bool = False,
        time: TimeChoice = "auto",
        country: str | None = None,
        table: str | None = None,
    ) -> "Conversion":
        """Write it as `convert` would: whole or not at all, and never over anything."""
        from empire_bridge.saves.conversion import Choices, write_save

        assert isinstance(self, Save | LangstonSave)
        return write_save(self, destination, Choices(to, allow_loss, clear_passwords, time, country, table))


@dataclass
class Save(_Editable):
    """A game of the Amiga family. The records of a 2.2w save have that edition's extra fields too."""

    files: dict[str, bytes] = field()
    edition: SaveLayout
    settings: Settings | None = None  # only a live game and its JSON have any
    origin: Path | None = None  # the live game, or the folder that the files are in
    notes: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    stored_notes: AllNotes = field(default_factory=dict)  # a live game's waiting orders, reports and the like

    def __post_init__(self) -> None:
        self._mail: dict[str, tuple[bytes, list[StoredTelegram]]] = {}  # by file, with the bytes it came from

    @property
    def world(self) -> World:
        world: World = self._table(names.WORLD, "world")[0]
        return world

    @property
    def countries(self) -> list[Country]:
        return self._table(names.COUNTRIES, "countries[{}]", self.world.max_countries)

    @property
    def sectors(self) -> list[Sector]:
        """Row by row."""
        return self._table(names.SECTORS, "sectors[{}]")

    @property
    def ships(self) -> list[Ship]:
        return self._table(names.SHIPS, "ships[{}]", self.world.next_ship)

    @property
    def fleets(self) -> list[Fleet]:
        return self._table(names.FLEETS, "fleets[{}]", self.world.next_fleet)

    @property
    def loans(self) -> list[Loan]:
        return self._table(names.LOANS, "loans[{}]", self.world.next_loan)

    @property
    def offers(self) -> list[Offer]:
        return self._table(names.OFFERS, "offers[{}]", self.world.next_offer)

    @property
    def telegrams(self) -> tuple[list[StoredTelegram], ...]:
        """For each country, those that it has not deleted. These lists may grow and shrink."""
        for name in (wanted := [names.telegrams(number) for number in range(self.world.max_countries)]):
            if name not in self._mail or self._mail[name][0] != self._live_mail(name):
                self._mail[name] = (data := self._live_mail(name)), read_telegrams(data)
        return tuple(self._mail[name][1] for name in wanted)

    def _table(self, name: str, label: str, count: int | None = None) -> list[Any]:
        record_type = self.edition.record_type(name)
        assert record_type is not None
        return self._records.records(name, record_type, label, count)

    def _live_mail(self, name: str) -> bytes:
        files = self._records.stored
        return files[name][: live_end(files, self.edition, name)] if name in files else b""

    def _store_edits(self) -> None:
        for number, (name, (data, telegrams)) in enumerate(self._mail.items()):
            if data == self._live_mail(name) and telegrams != read_telegrams(data):
                place = f"telegrams[{number}]"
                encoded = [encode_telegram(each, number, f"{place}[{n}]") for n, each in enumerate(telegrams)]
                country, starts = self.countries[number], list(accumulate(map(len, encoded), initial=0))
                offsets = moved_offsets(country.telegrams_seen, country.telegrams_end, starts)
                # One that is added after all have been seen is still new.
                seen = min(offsets[0], starts[min(len(read_telegrams(data)), len(telegrams))])
                country.telegrams_seen, country.telegrams_end = seen, offsets[1]
                self._records.stored[name] = b"".join(encoded)
                self._mail[name] = self._records.stored[name], telegrams
        super()._store_edits()


@dataclass
class LangstonSave(_Editable):
    """A game of langston-1980, whose records are its own."""

    files: dict[str, bytes] = field()
    settings: Settings | None = None
    origin: Path | None = None
    notes: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    stored_notes: AllNotes = field(default_factory=dict)

    @property
    def countries(self) -> list[records.NationRecord]:
        return self._table("countries")

    @property
    def sectors(self) -> list[records.SectorRecord]:
        """Row by row."""
        return self._table("sectors")

    @property
    def ships(self) -> list[records.ShipRecord]:
        return self._table("ships")

    @property
    def loans(self) -> list[records.LoanRecord]:
        return self._table("loans")

    @property
    def treaties(self) -> list[records.TreatyRecord]:
        return self._table("treaties")

    def _table(self, key: str) -> list[Any]:
        return self._records.records(*folder.TABLES[key], key + "[{}]")


@dataclass
class Capture:
    """The dumps found in a terminal capture."""

    dumps: list[Dump]
    notes: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)


AnyGame = Save | LangstonSave
