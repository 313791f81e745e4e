"""One client of the game: what a command reads from, writes to and acts as."""

from collections.abc import Generator as Coroutine
from dataclasses import dataclass
from types import coroutine
from typing import TYPE_CHECKING

from empire_formats.clock import SECONDS_PER_DAY
from empire_formats.enums import Status
from empire_formats.records import Country
from empire_formats.world import World
from empire_port.chance import Generator
from empire_port.events import Connect, Pause, Prompt
from empire_port.sightings import FiledSighting, Reason, Refusal, Sighting, Vantage
from empire_port.state.cursor import Cursor
from empire_port.state.fixes import Fix
from empire_port.state.game import Game
from empire_port.state.screen import Screen
from empire_port.text import Wording

if TYPE_CHECKING:
    from empire_port.state.ruleset import Ruleset

PLAIN = Prompt()
PASSWORD = Prompt(secret=True, hidden=True)
SHOWN_PASSWORD = Prompt(secret=True)
COMMAND = Prompt(at_command=True)
BUSY = Prompt(busy=True)

_DEITY = Status.DEITY  # asked about for each sector of a listing, and slow to look up

# More than any command asks. It only stops a dialogue that would ask a closed line for ever.
_MOST_FAILED_READS = 1 << 20


class Cancelled(Exception):
    """The command stops here and its BTUs are given back. The player has already been told why, if at all."""


class CutOff(Exception):
    """A command is ended between two slices. What it has done stands, and is paid for."""


@dataclass(slots=True)
class Accounts:
    """Money that sector updates have moved during this command. It is reported and stored when that ends."""

    contracts: int = 0
    interest: int = 0
    improvements: int = 0
    supplies: int = 0
    utilities: int = 0


class Player:
    """`world` and `country` are this client's own copies, which may lag behind the game's."""

    def __init__(
        self, client: int, connection: Connect, game: Game, rules: "Ruleset", wording: Wording
    ) -> None:
        self.client = client
        self.connection = connection
        self.game = game
        self.rules = rules
        self.wording = wording
        self.generator = Generator(connection.seed)
        self.random = self.generator.below
        self.screen = Screen()
        self.write = self.screen.write
        self.text = wording.render
        self.line = Cursor()
        self.sightings: list[Sighting] = []
        self.filed: list[FiledSighting] = []

        self.logged_in = False
        self.login_failures = 0
        self.number = 0
        self.world = World.blank()
        self.country = Country.blank()

        self.accounts = Accounts()
        self.quiet = True  # the update keeps its lesser remarks to itself
        self.diverted = False  # this command's output is going to a file or a program
        self.checks_messages = True  # after the last command, and so after an empty line

        self.is_billed = False  # this command's BTUs are off the player's copy, and will be stored at its end
        self.may_slice = False
        self.is_sliced = False  # this command has let others have a turn
        self.work_done = 0  # in sectors, since the last prompt or slice
        self.vantage: Vantage | None = None  # as last sighted

        self.interrupt_pending = False
        self.hung_up = False
        self.carrier_lost = False
        self.cancelling = False  # and so `hung_up`, but only until this command ends
        self.leftover_time = 0  # the last that the original would have left in its request buffer
        self.earlier_request_time = 0
        self._failed_reads = 0

    @property
    def is_deity(self) -> bool:
        return self.country.status == _DEITY

    @property
    def now(self) -> int:
        return self.game.now

    @property
    def request_time(self) -> int:
        """The time as the original's client knows it: that of its last request, which a prompt makes old."""
        return self.game.now if self.game.files.touched else self.earlier_request_time

    def has(self, fix: Fix) -> bool:
        return fix in self.rules.fixes

    def say(self, message: str, /, **slots: object) -> None:
        """Write a message of the catalogue."""
        self.write(self.text(message, **slots))

    def see(self, sighting: Sighting) -> None:
        self.sightings.append(sighting)

    def complain(self, problem: str, reason: Reason = Reason.OTHER) -> None:
        self.write(f"*** {problem} ***\n")
        self.see(Refusal(reason, problem))

    def lacks_btus(self) -> None:
        self.say("frame.too_few_btus")
        self.see(Refusal(Reason.TOO_FEW_BTUS))

    def refuse(self, problem: str, reason: Reason = Reason.OTHER) -> Cancelled:
        """Complain, and give the exception to raise."""
        self.complain(problem, reason)
        return Cancelled()

    def pause(self, tenths: int) -> None:
        if tenths:
            self.screen.sent.append(Pause(tenths))

    def interrupted(self) -> bool:
        """Poll for ^C."""
        if not (self.interrupt_pending or self.carrier_lost):
            return False
        self.interrupt_pending = False
        self.screen.sent.append("Interrupt!!!\n")
        return True

    async def read(self, prompt: str = "", kind: Prompt = PLAIN) -> bool:
        """Show a prompt and wait for a new `line`. False, with an empty line, at end of file or hang-up."""
        if not self.cancelling:
            self.write(prompt)
        self.screen.flush()
        self.work_done = 0
        if self.hung_up:
            self._failed_reads += 1
            if self._failed_reads > _MOST_FAILED_READS:
                raise RuntimeError("a dialogue does not end when the line is closed")
        typed = None if self.hung_up else await _next_line(kind)
        if self.has(Fix.CONNECT_TIME) and self._has_overstayed():
            self.hung_up, typed = True, None
        self.line = Cursor(typed or "")
        return typed is not None

    async def end_slice(self) -> None:
        self.work_done = 0
        if self.may_slice and not self.hung_up:
            self.is_sliced = True
            await _next_line(BUSY)
            if self.hung_up:
                raise CutOff

    def _has_overstayed(self) -> bool:
        if not self.logged_in or self.is_deity:
            return False
        midnight = self.now - self.now % SECONDS_PER_DAY
        if self.country.last_on < midnight:
            return (self.now - midnight) // 60 > self.world.max_minutes
        return (self.now - self.country.last_on) // 60 > self.country.minutes_left

    def place(self, row: int, column: int) -> str:
        """Coordinates as this edition writes them."""
        return f"{column},{row}" if self.rules.columns_first else f"{row},{column}"

    def absolute(self, row: int, column: int) -> tuple[int, int]:
        world, country = self.world, self.country
        return (row + country.capital_row) % world.rows, (column + country.capital_column) % world.columns

    def index(self, row: int, column: int) -> int:
        """Where the sector at this player's coordinates is in `game.sectors`."""
        world, country = self.world, self.country
        return (row + country.capital_row) % world.rows * world.columns + (
            column + country.capital_column
        ) % world.columns

    def store_world(self, world: World) -> None:
        self.game.write_world(world, self.client)


@coroutine
def _next_line(kind: Prompt) -> Coroutine[Prompt, str | None, str | None]:
    return (yield kind)
