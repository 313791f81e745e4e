"""What all players share: the records, the log and the news. It stands where the original's server did."""

from collections.abc import Mapping
from dataclasses import replace

from empire_formats import names
from empire_formats.clock import format_time
from empire_formats.enums import LoanState, NewsType, OfferState
from empire_formats.records import NOBODY, UNASSIGNED, Country, Fleet, Loan, News, Offer, Sector, Ship
from empire_formats.world import Weather, World
from empire_port.arithmetic import u32
from empire_port.state.files import Table
from empire_port.state.shared import SharedState

_WEATHER_OFFSET = next(field.offset for field in World.codec.fields() if field.name.startswith("weather."))


def day_length(world: World) -> int:
    """The seconds in a game day. News and propaganda files are named by their count from 1978."""
    return max(1, u32(world.seconds_per_etu * names.ETUS_PER_DAY))


class Countries(Table[Country]):
    """Storing a country makes its player read it again after their next command."""

    def __init__(self, game: "Game") -> None:
        super().__init__(game.files, names.COUNTRIES, Country.blank())
        self._game = game

    def __setitem__(self, index: int, record: Country) -> None:
        super().__setitem__(index, record)
        self._game.roster.mark_country_stale(index)

    def store_unnoticed(self, index: int, record: Country) -> None:
        """For the server's own bookkeeping, which leaves the player's copy as it is."""
        super().__setitem__(index, record)


class Game(SharedState):
    def __init__(self, contents: Mapping[str, bytes]) -> None:
        super().__init__(contents)
        self.countries = Countries(self)
        self.sectors = Table(self.files, names.SECTORS, Sector.blank())
        self.ships = Table(self.files, names.SHIPS, replace(Ship.blank(), fleet=UNASSIGNED))
        self.fleets = Table(self.files, names.FLEETS, Fleet.blank())
        self.loans = Table(self.files, names.LOANS, replace(Loan.blank(), state=LoanState.PAID_UP))
        self.offers = Table(self.files, names.OFFERS, replace(Offer.blank(), state=OfferState.NONE))
        self._world = Table(self.files, names.WORLD, World.blank())

    def read_world(self) -> World:
        return self._world[0]

    def write_world(self, world: World, writer: int) -> None:
        """Every client but the writer reads it again after their next command."""
        self._world[0] = world
        self.roster.stale_world.update(self.roster.countries.keys() - {writer})

    def read_weather(self) -> Weather:
        return Weather.codec.decode(self.files.read_part(names.WORLD, _WEATHER_OFFSET, Weather.codec.size))

    def write_weather(self, weather: Weather) -> None:
        self.files.write(names.WORLD, _WEATHER_OFFSET, Weather.codec.encode(weather))

    def day_length(self) -> int:
        return day_length(self.read_world())

    def report(self, what: NewsType, actor: int, victim: int = NOBODY) -> None:
        """Add an item to today's news."""
        item = News(self.now, what, actor, victim)
        self.files.append(names.news(self.now // self.day_length()), News.codec.encode(item))

    def log(self, message: str) -> None:
        self.files.append(names.LOG, f"{format_time(self.now)} - {message}\n".encode("latin-1", "replace"))
