"""All that the engine and the bridge know of an edition.

Times are seconds from the start of 1978, whatever the edition's files hold. Nothing here changes a game:
a change is returned as host events, which the caller steps so that they are journalled.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

from empire_formats.errors import EmpireError
from empire_port.events import Connect, Event, HostEvent, Output, Prompt
from empire_port.sightings import FiledSighting, Sighting, Vantage
from empire_port.state.files import Files
from empire_port.state.shared import SharedState
from empire_port.text import Wording

if TYPE_CHECKING:
    from empire_port.creation.console import Console
    from empire_port.legend import Legend

Contents = Mapping[str, bytes]
Checkpoint = Sequence[Any]  # of values that JSON can hold

RESERVED_NAME = "system"  # which signs the host's own mail and telegrams


class Unsupported(EmpireError):
    """The edition lacks what was asked of it."""


# For the engine.


class Shown(NamedTuple):
    """What a client has been sent, and has caused others to be told, since it was last asked."""

    output: list[Output]
    sightings: list[Sighting]
    filed: list[FiledSighting]
    login_failures: int


class Client(ABC):
    """One connection's dialogue. What it does must follow from a checkpoint, its inputs and `SharedState`."""

    prompt: Prompt | None = None  # None once it has left

    @property
    @abstractmethod
    def country(self) -> int | None:
        """None until it has logged in."""

    @property
    @abstractmethod
    def seed(self) -> int: ...

    @abstractmethod
    def take(self, event: Event) -> None:
        """Run from a `Connect` or an `Input` to the next prompt."""

    @abstractmethod
    def take_shown(self) -> Shown: ...

    @abstractmethod
    def checkpoint(self) -> Checkpoint | None:
        """Its whole state at the Command prompt, or else None.

        Once a command has run in slices, there is one at its every stop, which only has to serve a hang-up.
        """

    def idle_checkpoint(self, checkpoint: Checkpoint) -> Checkpoint:
        """As much of one at the Command prompt as a hang-up needs. It is stored whenever it changes."""
        return checkpoint

    @abstractmethod
    def resume(self, checkpoint: Checkpoint) -> None:
        """In place of a `Connect`: wait where the checkpoint was taken, without changing the game."""

    @abstractmethod
    def apologise(self) -> None:
        """Tell the player that an error of ours is about to hang them up."""

    @abstractmethod
    def drop(self, checkpoint: Checkpoint | None) -> None:
        """When even a hang-up has failed: mark the country as logged off, and no more."""


class Referee(ABC):
    """Runs one game by an edition's rules."""

    game: SharedState

    @abstractmethod
    def client(self, number: int, connection: Connect) -> Client: ...

    @abstractmethod
    def after_host(self, event: HostEvent) -> None:
        """The rest of a host's event. The engine has made a `HostWrite`, and at a `Start` a new roster."""


# For the bridge.


class CountryStatus(StrEnum):
    DEITY = "deity"
    ACTIVE = "active"
    DEAD = "dead"
    RESIGNED = "resigned"
    IDLE = "idle"  # a place that nobody has taken
    VISITOR = "visitor"
    UNKNOWN = "?"


class CountryFacts(NamedTuple):
    number: int
    name: str
    status: CountryStatus
    password: str  # as stored
    last_on: int
    money: int
    sectors: int
    technology: float
    research: float
    local_only: bool  # it may be played only at the host's own terminal


class WorldFacts(NamedTuple):
    rows: int
    columns: int
    created: int
    last_run: int
    seconds_per_etu: int
    minutes: int  # for each country each day
    max_countries: int  # with the deity
    vacancies: int
    password: str  # that founds a country, as stored; empty if none is asked for


class Standing(NamedTuple):
    """From the map itself, since a country's own count of its sectors may drift."""

    sectors: int
    capital_holder: int


class Telegram(NamedTuple):
    sender: int | None  # None for the game's own
    time: int
    text: str


class Factor(NamedTuple):
    name: str
    label: str
    least: int
    most: int
    value: int


class Errand(NamedTuple):
    """Step the `events`. Then, if there is an `opening`, type it and say y to each question.

    A secret prompt gets the next of the `passwords`, as it is, and the last one serves again.
    """

    events: Sequence[HostEvent] = ()
    opening: str | None = None
    passwords: Sequence[str] = ()


class Records(ABC):
    """A game's files as they stand, in terms that every edition shares."""

    def __init__(self, edition: "Edition", files: Files) -> None:
        self.edition = edition
        self.read = files.peek

    @abstractmethod
    def world(self) -> WorldFacts: ...

    @abstractmethod
    def countries(self) -> list[CountryFacts]:
        """By number, from the deity to the last one founded."""

    @abstractmethod
    def vantage(self, country: int) -> Vantage: ...

    @abstractmethod
    def standings(self) -> list[Standing]:
        """One for each of `countries`."""

    def founding(self, name: str, stored_password: str) -> Errand:
        """To run at the login prompt. Raises EmpireError if the name won't do or the world is full."""
        longest = self.edition.longest_name
        if not name.isprintable() or max(name, default="") > "\xff":
            raise EmpireError("The game has only Western letters (Latin-1). Try another name.")
        is_plain = name[:1].isalpha() and name == name.strip() and '"' not in name
        if not is_plain or len(name) > longest or name.lower() == RESERVED_NAME:
            raise EmpireError(
                f"A name begins with a letter and has at most {longest} characters. Try another."
            )
        if name.casefold() in {country.name.casefold() for country in self.countries()}:
            raise EmpireError(f"There is a country called {name} already.")
        if not self.world().vacancies:
            raise EmpireError("This world has no room for another country.")
        return self._founding(name, stored_password)

    @abstractmethod
    def _founding(self, name: str, stored_password: str) -> Errand: ...

    @abstractmethod
    def resignation(self, country: int) -> Errand:
        """To run at that country's Command prompt. If it has no opening, hang up first."""

    @abstractmethod
    def set_password(self, country: int | None, stored: str) -> list[HostEvent]:
        """A country's, or the one that founds a country."""

    @abstractmethod
    def mailbox(self, country: int) -> bytes:
        """Its telegrams as stored. A new one goes on the end."""

    @abstractmethod
    def telegrams_in(self, mail: bytes) -> list[Telegram]:
        """Those of a mailbox, or of what has been added to one."""

    @abstractmethod
    def send_telegram(self, country: int, text: str, now: int) -> list[HostEvent]:
        """From the game itself. The text is Latin-1, and is cut to a telegram's length."""

    @abstractmethod
    def pay(self, country: int, dollars: int) -> list[HostEvent]: ...

    def has_time(self, country: int, now: int) -> bool:
        """False if the day's minutes are used, so that a login would be refused."""
        return True

    def legend(self) -> "Legend":
        raise Unsupported(f"The {self.edition.name} rules have no legend for a map.")

    def factors(self) -> list[Factor]:
        """Those of the world's that the deity may tune."""
        return []

    def set_factor(self, name: str, value: int) -> list[HostEvent]:
        raise Unsupported(f"The {self.edition.name} rules have no factors.")

    def set_minutes(self, minutes: int) -> list[HostEvent]:
        """Each country's for a day. What is left of today's changes by as much."""
        raise Unsupported(f"The minutes of a {self.edition.name} game are fixed when it is made.")

    def owners(self) -> list[int | None]:
        """Of each sector, row by row: 0 for land that nobody has, and None for the sea."""
        raise Unsupported(f"The {self.edition.name} rules have no victory by conquest.")

    def set_last_run(self, time: int) -> list[HostEvent]:
        return []

    def read_text(self, name: str) -> str:
        """One of the edition's `texts`."""
        return self.read(self.edition.texts[name]).decode("latin-1")

    @abstractmethod
    def write_text(self, name: str, text: str, now: int) -> list[HostEvent]: ...


class ListedCommand(Protocol):
    @property
    def word(self) -> str: ...

    @property
    def summary(self) -> str: ...


class WorldOrder(NamedTuple):
    """What the flags of `empire new` ask for. None leaves a choice to the edition."""

    now: int
    seeds: Sequence[int]  # to try in turn
    size: tuple[int, int] | None = None  # columns, then rows
    countries: int | None = None
    minutes: int | None = None
    money: int | None = None
    etu: int | None = None
    quick: bool | None = None
    deity_password: str | None = None
    creation_password: str | None = None


WORLD_CHOICES = WorldOrder._fields[2:]


class NewWorld(NamedTuple):
    files: dict[str, bytes]
    remarks: list[str]  # for whoever asked for it


class Edition(ABC):
    name: str
    commands: Mapping[str, ListedCommand]
    columns_first: bool  # places are written x,y
    sector_letters: str
    required_files: Sequence[str]
    texts: Mapping[str, str]  # the file of each text that a host may set, and of the "log" if there is one
    clock_offset: int  # the edition's own clock, less ours
    longest_name: int
    longest_password: int
    usual_deity_password: str
    usual_creation_password: str
    how_to_found: str  # for a newcomer, while the world has no country
    first_steps: str  # and once they have one
    first_look: Sequence[str]  # commands that show a new country to its founder
    telegram_room: int  # the characters that a player can send in one
    addressed_messages: bool  # `message` names a country
    has_robots: bool  # the shipped scripts, Lua's reports and the guide know these rules

    @abstractmethod
    def with_fixes(self, names: Iterable[str]) -> Self:
        """Raises EmpireError for a name that it lacks."""

    @property
    @abstractmethod
    def fix_names(self) -> Sequence[str]: ...

    @abstractmethod
    def referee(self, contents: Contents, wording: Wording) -> Referee: ...

    @abstractmethod
    def records(self, files: Files) -> Records: ...

    @abstractmethod
    def wording(self, original: str) -> Wording:
        """The words of the user's copy at that path. Raises EmpireError if it holds none."""

    @abstractmethod
    def check_files(self, contents: Contents) -> None:
        """Raises EmpireError for damage that would stop play."""

    @abstractmethod
    def map_passwords(self, contents: Contents, change: Callable[[str], str]) -> dict[str, bytes]:
        """The game with each password changed, always in the same order, and cut to `longest_password`."""

    @abstractmethod
    def make_world(self, order: WorldOrder) -> NewWorld:
        """Raises EmpireError, which names the flag, for a choice that it cannot meet."""

    @abstractmethod
    def ask_world(self, order: WorldOrder, console: "Console") -> dict[str, bytes] | None:
        """By the original's own questions. None if the answers decline to write it."""

    def answer_lines(self, lines: Sequence[str]) -> list[int]:
        """Which lines of an answer file are answers, by index."""
        return list(range(len(lines)))

    @abstractmethod
    def text_answers(self, lines: Sequence[str]) -> Sequence[str | None]:
        """What to type, once `telegram COUNTRY` is asking, to send these lines. None is an end of file."""

    def place(self, row: object, column: object) -> str:
        """As a player types it. Each half may be a range, such as "-3:3"."""
        return f"{column},{row}" if self.columns_first else f"{row},{column}"
