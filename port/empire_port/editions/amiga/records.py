"""2.0's records as the bridge sees them."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from empire_formats import names
from empire_formats.clock import SECONDS_PER_DAY
from empire_formats.codec import Field, Record
from empire_formats.enums import SectorType, Status
from empire_formats.records import NAME_MAX, NOBODY, TELEGRAM_MAX, Country, Sector, TelegramHead
from empire_formats.world import World
from empire_port.editions.interface import (
    Contents,
    CountryFacts,
    CountryStatus,
    Errand,
    Factor,
    Records,
    Standing,
    Telegram,
    WorldFacts,
)
from empire_port.events import HostEvent, HostWrite
from empire_port.sightings import Vantage
from empire_port.state.post import pack_telegram

if TYPE_CHECKING:
    from empire_port.legend import Legend

_STATUSES = {status: CountryStatus[status.name] for status in Status}
_LARGEST_SUM = 2**31 - 1


class AmigaRecords(Records):
    def world(self) -> WorldFacts:
        world = self._world()
        return WorldFacts(
            world.rows,
            world.columns,
            world.created,
            world.last_run,
            world.seconds_per_etu,
            world.max_minutes,
            world.max_countries,
            max(0, world.max_countries - world.country_count),
            world.password,
        )

    def countries(self) -> list[CountryFacts]:
        local_only = self._local_only()
        return [
            CountryFacts(
                number,
                each.name,
                _STATUSES.get(each.status, CountryStatus.UNKNOWN),
                each.password,
                each.last_on,
                each.money,
                each.sector_count,
                each.technology,
                each.research,
                each.status == Status.DEITY or number in local_only,
            )
            for number, each in enumerate(self._countries())
        ]

    def vantage(self, country: int) -> Vantage:
        world, own = self._world(), self._country(country)
        return Vantage(own.capital_row, own.capital_column, world.rows, world.columns)

    def standings(self) -> list[Standing]:
        world = self._world()
        owners = self.read(names.SECTORS)[_field(Sector, "owner").offset :: Sector.codec.size]
        held = Counter(owners)
        return [
            Standing(
                held[number],
                owners[each.capital_row % world.rows * world.columns + each.capital_column % world.columns],
            )
            for number, each in enumerate(self._countries())
        ]

    def _founding(self, name: str, stored_password: str) -> Errand:
        asked = self._world().password
        return Errand((), name, [asked, stored_password] if asked else [stored_password])

    def resignation(self, country: int) -> Errand:
        if "dissolve" in self.edition.commands:
            return Errand((), "dissolve", [self._country(country).password])
        return Errand([_country_write(country, "status", Status.RESIGNED)])

    def set_password(self, country: int | None, stored: str) -> list[HostEvent]:
        if country is None:
            return [HostWrite(names.WORLD, _password_field(stored), _field(World, "password").offset)]
        offset = country * Country.codec.size + _field(Country, "password").offset
        return [HostWrite(names.COUNTRIES, _password_field(stored), offset)]

    def mailbox(self, country: int) -> bytes:
        return self.read(names.telegrams(country), 0, self._country(country).telegrams_end)

    def telegrams_in(self, mail: bytes) -> list[Telegram]:
        telegrams, offset = [], 0
        while offset + TelegramHead.codec.size <= len(mail):
            head = TelegramHead.codec.decode(mail, offset)
            offset += TelegramHead.codec.size + head.length
            text = mail[offset - head.length : offset].partition(b"\0")[0].decode("latin-1")
            telegrams.append(Telegram(head.sender if head.sender < NOBODY else None, head.time, text))
        return telegrams

    def send_telegram(self, country: int, text: str, now: int) -> list[HostEvent]:
        entry = pack_telegram(country, NOBODY, now, text.removesuffix("\n")[: TELEGRAM_MAX - 2] + "\n")
        end = self._country(country).telegrams_end
        return [
            HostWrite(names.telegrams(country), entry, end),
            _country_write(country, "telegrams_end", end + len(entry)),
        ]

    def pay(self, country: int, dollars: int) -> list[HostEvent]:
        money = max(-_LARGEST_SUM, min(self._country(country).money + dollars, _LARGEST_SUM))
        return [_country_write(country, "money", money)]

    def has_time(self, country: int, now: int) -> bool:
        own = self._country(country)
        return own.minutes_left != 0 or own.last_on // SECONDS_PER_DAY != now // SECONDS_PER_DAY

    def legend(self) -> "Legend":
        from empire_port.editions.amiga.legend import legend

        return legend(self.edition, self._world())

    def factors(self) -> list[Factor]:
        from empire_port.commands.deity.factors import SINGLE_FACTORS

        world = self._world()
        return [Factor(*factor, getattr(world, factor.name)) for factor in SINGLE_FACTORS]

    def set_factor(self, name: str, value: int) -> list[HostEvent]:
        field = _field(World, name)
        return [HostWrite(names.WORLD, value.to_bytes(field.size), field.offset)]

    def set_minutes(self, minutes: int) -> list[HostEvent]:
        gain = minutes - self._world().max_minutes
        return self.set_factor("max_minutes", minutes) + [
            _country_write(number, "minutes_left", max(0, min(each.minutes_left + gain, minutes)))
            for number, each in enumerate(self._countries())
            if each.status != Status.DEITY
        ]

    def owners(self) -> list[int | None]:
        sectors, size = self.read(names.SECTORS), Sector.codec.size
        types, owners = (sectors[_field(Sector, name).offset :: size] for name in ("type", "owner"))
        return [None if kind == SectorType.SEA else owner for kind, owner in zip(types, owners, strict=True)]

    def set_last_run(self, time: int) -> list[HostEvent]:
        return self.set_factor("last_run", time)

    def write_text(self, name: str, text: str, now: int) -> list[HostEvent]:
        return [HostWrite(self.edition.texts[name], text.encode("latin-1"))]

    def _local_only(self) -> set[int]:
        return set()

    def _world(self) -> World:
        return World.codec.decode(self.read(names.WORLD))

    def _country(self, number: int) -> Country:
        size = Country.codec.size
        return Country.codec.decode(self.read(names.COUNTRIES, number * size, size))

    def _countries(self) -> list[Country]:
        data, size = self.read(names.COUNTRIES), Country.codec.size
        count = min(max(1, self._world().country_count), len(data) // size)
        return [Country.codec.decode(data, number * size) for number in range(count)]


def map_passwords(contents: Contents, change: Callable[[str], str]) -> dict[str, bytes]:
    """The creation password, then each country's in order."""
    changed = dict(contents)
    for name, kind in ((names.WORLD, World), (names.COUNTRIES, Country)):
        data, field = bytearray(contents[name]), _field(kind, "password")
        for start in range(0, len(data) - kind.codec.size + 1, kind.codec.size):
            place = slice(start + field.offset, start + field.offset + field.size)
            data[place] = _password_field(change(data[place].partition(b"\0")[0].decode("latin-1")))
        changed[name] = bytes(data)
    return changed


@cache
def _field(kind: type[Record], name: str) -> Field:
    return next(field for field in kind.codec.fields() if field.name == name)


def _country_write(country: int, name: str, value: int) -> HostWrite:
    """Only that field's bytes change."""
    field = _field(Country, name)
    data = value.to_bytes(field.size, signed=value < 0)
    return HostWrite(names.COUNTRIES, data, country * Country.codec.size + field.offset)


def _password_field(password: str) -> bytes:
    return password.encode("latin-1")[:NAME_MAX].ljust(NAME_MAX + 1, b"\0")
