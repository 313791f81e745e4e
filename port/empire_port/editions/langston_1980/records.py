"""The game's files, in the terms that the bridge uses for every edition."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from empire_formats.errors import EmpireError
from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Rank
from empire_formats.langston_1980.records import (
    NAME_SIZE,
    NATION_COUNT,
    TELEGRAM_SIZE,
    NationRecord,
    SectorRecord,
    pack_telegram,
    unpack_telegrams,
)
from empire_port.editions.interface import (
    Contents,
    CountryFacts,
    CountryStatus,
    Errand,
    Records,
    Standing,
    Telegram,
    Unsupported,
    WorldFacts,
)
from empire_port.editions.langston_1980.commands.deity import is_vacant, start_afresh
from empire_port.editions.langston_1980.dates import CLOCK_OFFSET
from empire_port.editions.langston_1980.visit.account import MINUTES_A_DAY
from empire_port.events import HostEvent, HostWrite
from empire_port.sightings import Vantage

if TYPE_CHECKING:
    from empire_port.legend import Legend

_HALF_HOUR = 1800
_STATUSES: dict[int, CountryStatus] = {
    Rank.DEAD: CountryStatus.DEAD,
    Rank.VISITOR: CountryStatus.VISITOR,
    Rank.NEW: CountryStatus.ACTIVE,
    Rank.NO_CAPITAL: CountryStatus.ACTIVE,
    Rank.NORMAL: CountryStatus.ACTIVE,
    Rank.DEITY: CountryStatus.DEITY,
}


class PdpRecords(Records):
    def world(self) -> WorldFacts:
        """Only the deity can add a country, so its password is the one that founds one."""
        (width, height), nations = self._size(), _nations(self.read(names.NATIONS))
        created = int(nations[0].created) * _HALF_HOUR - CLOCK_OFFSET
        last_run = max(created, *(each.btus_counted - CLOCK_OFFSET for each in nations))
        vacancies = len(self._vacancies())
        return WorldFacts(
            height,
            width,
            created,
            last_run,
            _HALF_HOUR,
            MINUTES_A_DAY,
            NATION_COUNT,
            vacancies,
            nations[0].password,
        )

    def countries(self) -> list[CountryFacts]:
        nations, held = _nations(self.read(names.NATIONS)), Counter(self._owners())
        while len(nations) > 1 and not nations[-1].name:
            nations.pop()
        return [
            CountryFacts(
                number,
                each.name,
                _STATUSES.get(each.rank, CountryStatus.UNKNOWN) if each.name else CountryStatus.IDLE,
                each.password,
                max(0, each.btus_counted - CLOCK_OFFSET),
                each.money,
                held[number] if number else 0,
                each.technology,
                each.research,
                each.rank == Rank.DEITY,
            )
            for number, each in enumerate(nations)
        ]

    def vantage(self, country: int) -> Vantage:
        (width, height), nation = self._size(), self._nation(country)
        return Vantage(nation.capital_y % height, nation.capital_x % width, height, width)

    def standings(self) -> list[Standing]:
        owners, standings = self._owners(), []
        for each in self.countries():
            row, column, _, width = self.vantage(each.number)
            is_founded = self._nation(each.number).rank != Rank.NEW
            standings.append(
                Standing(each.sectors, owners[row * width + column] if is_founded else each.number)
            )
        return standings

    def _founding(self, name: str, stored_password: str) -> Errand:
        """What the deity's `add` does, and then a first visit, which gives it land."""
        number = self._vacancies()[0]
        nation = _with_password(self._nation(number).with_name(name), stored_password)
        start_afresh(nation, nation.btus_counted)
        nation.rank = Rank.NEW
        return Errand(
            [_write(number, nation), HostWrite(names.mailbox(number), b"")], name, [stored_password]
        )

    def resignation(self, country: int) -> Errand:
        nation = self._nation(country)
        if nation.rank >= Rank.NO_CAPITAL:
            return Errand((), "dissolve", [nation.password])
        nation.rank = Rank.DEAD
        return Errand([_write(country, nation)])

    def set_password(self, country: int | None, stored: str) -> list[HostEvent]:
        if country is None:
            raise Unsupported("In Langston's game, it is the deity's own password that adds a country.")
        return [_write(country, _with_password(self._nation(country), stored))]

    def mailbox(self, country: int) -> bytes:
        return self.read(names.mailbox(country))

    def telegrams_in(self, mail: bytes) -> list[Telegram]:
        return [
            Telegram(head.sender or None, head.time - CLOCK_OFFSET, text.partition("\0")[0])
            for head, text in unpack_telegrams(mail)
        ]

    def send_telegram(self, country: int, text: str, now: int) -> list[HostEvent]:
        nation, telegram = (
            self._nation(country),
            _bulletin(text, now),
        )
        nation.unannounced += 1
        return [
            HostWrite(names.mailbox(country), telegram, len(self.mailbox(country))),
            _write(country, nation),
        ]

    def pay(self, country: int, dollars: int) -> list[HostEvent]:
        nation = self._nation(country)
        nation.money += dollars
        return [_write(country, nation)]

    def legend(self) -> "Legend":
        from empire_port.editions.langston_1980.legend import LEGEND

        return LEGEND

    def read_text(self, name: str) -> str:
        return "".join(each.text for each in self.telegrams_in(self.read(self.edition.texts[name])))

    def write_text(self, name: str, text: str, now: int) -> list[HostEvent]:
        if len(text) >= TELEGRAM_SIZE:
            raise EmpireError(f"In Langston's game, a greeting has at most {TELEGRAM_SIZE - 1} characters.")
        return [HostWrite(self.edition.texts[name], _bulletin(text, now))]

    def _size(self) -> tuple[int, int]:
        return names.world_size(len(self.read(names.SECTORS)), self.read(names.SIZE))

    def _nation(self, number: int) -> NationRecord:
        return _nations(self.read(names.NATIONS))[number]

    def _owners(self) -> bytes:
        return self.read(names.SECTORS)[:: SectorRecord.codec.size]

    def _vacancies(self) -> list[int]:
        """Places never used come before those of dead countries, whose ships may still be afloat."""
        nations = _nations(self.read(names.NATIONS))
        vacant = [number for number, each in enumerate(nations) if number and is_vacant(each)]
        return sorted(vacant, key=lambda number: bool(nations[number].name))


def map_passwords(contents: Contents, change: Callable[[str], str]) -> dict[str, bytes]:
    stored = contents[names.NATIONS]
    changed = b"".join(
        each.codec.encode(_with_password(each, change(each.password))) for each in _nations(stored)
    )
    return {**contents, names.NATIONS: changed + stored[len(changed) :]}


def _bulletin(text: str, now: int) -> bytes:
    return pack_telegram(0, now + CLOCK_OFFSET, text.removesuffix("\n")[: TELEGRAM_SIZE - 2] + "\n")


def _with_password(nation: NationRecord, password: str) -> NationRecord:
    """Nothing is left of the old one."""
    if password != nation.password:
        nation.stored_password = password[: NAME_SIZE - 1]
    return nation


def _nations(stored: bytes) -> list[NationRecord]:
    size = NationRecord.codec.size
    return [
        NationRecord.codec.decode(stored, number * size)
        for number in range(min(NATION_COUNT, len(stored) // size))
    ]


def _write(number: int, nation: NationRecord) -> HostWrite:
    return HostWrite(names.NATIONS, nation.codec.encode(nation), number * nation.codec.size)
