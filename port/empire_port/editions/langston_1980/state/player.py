"""One person at the game, and the ways in which a command talks to them."""

from typing import Any

from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Rank
from empire_formats.langston_1980.records import LoanRecord, ShipRecord, TreatyRecord
from empire_port.editions.langston_1980 import dates
from empire_port.editions.langston_1980.fixes import Mend
from empire_port.editions.langston_1980.state.overlay import ANSWER_SIZE, Overlay
from empire_port.editions.langston_1980.state.site import LiveSite, RecordedSite, Site
from empire_port.editions.langston_1980.state.storage import GrowingFile, Nations, Sectors
from empire_port.editions.langston_1980.state.teletype import PLAIN, Teletype
from empire_port.editions.langston_1980.state.typed import NOTHING, Typed, put_text
from empire_port.editions.langston_1980.tables import class_of
from empire_port.events import Connect, Prompt
from empire_port.sightings import (
    FiledSighting,
    Reason,
    Refusal,
    SeenRow,
    SeenSector,
    SeenShip,
    Sighting,
    Vantage,
    Whereabouts,
)
from empire_port.state.shared import SharedState
from empire_port.text import Wording

CATALOGUE = "langston_1980/"
MOST_WORDS = 16


class Stopped(Exception):
    """A command ends early. Only one that was not understood gets its B.T.U.s back."""

    def __init__(self, *, is_refunded: bool = True) -> None:
        self.is_refunded = is_refunded


class Representative:
    def __init__(
        self, client: int, connection: Connect, game: SharedState, mends: frozenset[Mend], wording: Wording
    ) -> None:
        self.client = client
        self.connection = connection
        self.game = game
        self.files = game.files
        self.mends = mends
        self.wording = wording
        self.width, self.height = names.world_size(
            len(self.files.peek(names.SECTORS)), self.files.peek(names.SIZE)
        )
        self.teletype = Teletype(sliced=connection.sliced)
        self.write = self.teletype.write
        self.site: Site = (LiveSite if connection.user is None else RecordedSite)(self, connection)
        self.number = 0
        self.is_logged_on = False
        self.overlay = Overlay()
        self.words = [NOTHING] * MOST_WORDS  # of the command line; the command's own is the first
        self.conditions = ""
        self.nations = Nations(self)
        self.sectors = Sectors(self)
        self.ships = GrowingFile[ShipRecord](self, names.SHIPS, "ship", offset_bits=25)
        self.loans = GrowingFile[LoanRecord](self, names.LOANS, "loan")
        self.treaties = GrowingFile[TreatyRecord](self, names.TREATIES, "treaty")
        self.sightings: list[Sighting] = []
        self.filed: list[FiledSighting] = []
        self.login_failures = 0

    @property
    def now(self) -> int:
        return self.game.now + dates.CLOCK_OFFSET

    @property
    def is_deity(self) -> bool:
        return self.overlay.rank == Rank.DEITY

    def random(self) -> int:
        """From 0 to 32767."""
        self.overlay.seed = next_seed(self.overlay.seed)
        return self.overlay.seed & 0x7FFF

    def hold_interrupts(self) -> None:
        """Until the next Command prompt."""
        self.teletype.ignores_interrupts = True

    # Places.

    def wrapped(self, x: int, y: int) -> tuple[int, int]:
        return wrap(x, self.width), wrap(y, self.height)

    def place_for(self, country: int, x: int, y: int) -> str:
        """In that country's own coordinates."""
        capitals = self.overlay.other_capitals
        across, down = capitals[country] if 0 <= country < len(capitals) else (0, 0)
        return "{},{}".format(*self.wrapped(x - across, y - down))

    @property
    def vantage(self) -> Vantage:
        overlay = self.overlay
        return Vantage(
            overlay.capital_y % self.height, overlay.capital_x % self.width, self.height, self.width
        )

    # Talking.

    def text(self, message: str, /, **slots: object) -> str:
        return self.wording.render(CATALOGUE + message, **slots)

    def say(self, message: str, /, **slots: object) -> None:
        self.write(self.text(message, **slots))

    def date(self, time: int) -> str:
        """With a newline."""
        return dates.written(self.site.wall_clock(time))

    def refuse(self, complaint: str) -> Stopped:
        self.complain(complaint)
        return Stopped()

    def fail(self, complaint: str) -> Stopped:
        """The command is still paid for."""
        self.complain(complaint)
        return Stopped(is_refunded=False)

    def complain(self, complaint: str) -> None:
        self.write(complaint + "\n")
        self.see(Refusal(Reason.OTHER, complaint.strip()))

    async def ask(self, question: str, prompt: Prompt = PLAIN) -> Typed:
        self.write(question)
        line = await self.teletype.read_line(prompt)
        if line is None:
            return NOTHING
        put_text(self.overlay.answer, line[: ANSWER_SIZE - 1] + "\0")
        return Typed.at(self.overlay.answer)

    # What the text has shown.

    def see(self, sighting: Sighting) -> None:
        self.sightings.append(sighting)

    def see_sector(self, x: int, y: int, **facts: Any) -> None:
        self.see(SeenSector(*self.vantage.absolute(y, x), **facts))

    def see_arrival(self, x: int, y: int) -> None:
        """Of a convoy, a fleet or a flight."""
        self.see(Whereabouts(*self.vantage.absolute(y, x)))

    def see_row(self, x: int, y: int, letters: str) -> None:
        self.see(SeenRow(*self.vantage.absolute(y, x), letters))

    def see_ship(self, number: int | None, ship: ShipRecord, **facts: Any) -> None:
        """Its kind and place, with any other facts."""
        name = class_of(ship).name
        self.see(SeenShip(number, *self.vantage.absolute(ship.y, ship.x), kind=name[0], name=name, **facts))

    def report_loss(self, country: int, x: int, y: int) -> None:
        """A notice has told that country that the sector is now this player's."""
        lost = SeenSector(*self.vantage.absolute(y, x), ours=False, owner=self.number)
        self.filed.append(FiledSighting(country, lost))


def next_seed(seed: int) -> int:
    return seed * 13077 + 6925 & 0xFFFF


def wrap(distance: int, side: int) -> int:
    """The short way round. Half way round is positive."""
    half = side >> 1
    return (distance + half - 1) % side + 1 - half


def plural(number: int) -> str:
    return "" if number == 1 else "s"
