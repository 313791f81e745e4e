"""Sightings: the facts that a step's text has just shown its player, as typed values.

A fact is what the screen said, at its precision, or what the player's order has just done to a sector or
ship of their own. A field that was not given is None, so to merge a sighting into what was known, take each
field that is not. Places are absolute: give them out only through the country's `Vantage`. Goods are counted
singly, never in bundles.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar, get_args

_PEOPLE = ("civilians", "military")
GOODS = (*_PEOPLE, "shells", "guns", "planes", "ore", "bars")
# A delivery's direction is an index into these steps of row and column, clockwise from up, or NO_ROUTE.
STEPS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
NO_ROUTE = len(STEPS)
# How a route spells each step, the same in every edition.
STEP_KEYS = dict(zip(STEPS, ("u", "/r", "r", "\\r", "d", "/l", "l", "\\l"), strict=True))

UNSEEN, FOREIGN = " ", "?"  # in a row of a chart


class Vantage(NamedTuple):
    """Where a country counts from, on a world that wraps. Sent at the first prompt, and when it moves."""

    capital_row: int
    capital_column: int
    rows: int
    columns: int

    def relative(self, row: int, column: int) -> tuple[int, int]:
        """An absolute place, the short way round from the capital."""
        down, across = self.rows // 2, self.columns // 2
        return (
            (row - self.capital_row + down) % self.rows - down,
            (column - self.capital_column + across) % self.columns - across,
        )

    def absolute(self, row: int, column: int) -> tuple[int, int]:
        return (row + self.capital_row) % self.rows, (column + self.capital_column) % self.columns


class SeenSector(NamedTuple):
    row: int
    column: int
    ours: bool | None = None  # when it changes, what was known of the sector's contents is out of date
    owner: int | None = None  # where the screen gave its name or number, or showed it as ours; 0 is nobody
    designation: str | None = None  # its letter
    rough: bool | None = None  # the figures given with this are a spy's or a lookout's round ones
    efficiency: int | None = None
    iron: int | None = None
    gold: int | None = None
    mobility: int | None = None
    production: int | None = None
    civilians: int | None = None
    military: int | None = None
    shells: int | None = None
    guns: int | None = None
    planes: int | None = None
    ore: int | None = None
    bars: int | None = None
    contracted: bool | None = None
    checkpointed: bool | None = None
    defended: bool | None = None
    civilians_route: int | None = None
    military_route: int | None = None
    shells_route: int | None = None
    guns_route: int | None = None
    planes_route: int | None = None
    ore_route: int | None = None
    bars_route: int | None = None
    civilians_threshold: int | None = None
    military_threshold: int | None = None
    shells_threshold: int | None = None
    guns_threshold: int | None = None
    planes_threshold: int | None = None
    ore_threshold: int | None = None
    bars_threshold: int | None = None


class SeenRow(NamedTuple):
    """A row of a map or a radar scan, as drawn: a letter for each sector, from `column` to the right.

    It wraps round the world. A radar scan draws ships as capital letters; they have sightings of their own.
    """

    row: int
    column: int
    letters: str
    ours: bool | None = None  # True if only our own were drawn. A plain map draws abandoned ones alike.

    def sectors(self, columns: int) -> Iterator[SeenSector]:
        """What it says of each sector, on a world of that width."""
        for across, letter in enumerate(self.letters, self.column):
            if letter == FOREIGN:
                yield SeenSector(self.row, across % columns, ours=False)
            elif letter != UNSEEN and not letter.isupper():
                yield SeenSector(self.row, across % columns, self.ours, designation=letter)


class SeenShip(NamedTuple):
    number: int | None  # None for a contact that the screen gave no number
    row: int | None = None
    column: int | None = None
    ours: bool | None = None
    owner: int | None = None
    kind: str | None = None  # its letter
    name: str | None = None  # of its kind
    rough: bool | None = None
    fleet: str | None = None
    efficiency: int | None = None
    technology: int | None = None
    crew: int | None = None
    shells: int | None = None
    guns: int | None = None
    planes: int | None = None
    ore: int | None = None
    bars: int | None = None
    mobility: int | None = None
    sunk: bool | None = None


class Whereabouts(NamedTuple):
    """Where the convoy, fleet or squadron that is waiting for orders now is."""

    row: int
    column: int


class OwnFigures(NamedTuple):
    btus: int | None = None
    minutes_left: int | None = None
    minutes_used: int | None = None  # Langston's prompt counts upward
    money: int | None = None
    unread: bool | None = None  # whether telegrams are waiting


class Income(NamedTuple):
    """Money that the screen said was earned or, if it is negative, paid."""

    dollars: int
    reason: str


class NationReport(NamedTuple):
    name: str
    sectors: int | None
    money: int
    technology: float
    research: float


class SeenRelation(NamedTuple):
    """How a country stands toward another: "neutral", "allied", "hostile" or "at war".

    After a `NationReport` come all that are not neutral.
    """

    country: int
    name: str
    stance: str
    theirs: bool = False  # it is that country's stance toward us, and not ours toward it


class SeenCountry(NamedTuple):
    """A line of the list of countries."""

    name: str
    status: str  # as shown, in lower case
    btus: int | None
    playing: bool
    number: int | None = None  # only where the list shows one


class WorldReport(NamedTuple):
    rows: int
    columns: int
    countries: int
    most_countries: int
    minutes: int
    etu_seconds: int


class SeenFactor(NamedTuple):
    label: str
    value: int


class Reason(StrEnum):
    UNKNOWN_COMMAND = "unknown command"
    AMBIGUOUS_COMMAND = "ambiguous command"
    NOT_ALLOWED = "not allowed"
    TOO_FEW_BTUS = "too few BTUs"
    NO_MOBILITY = "no mobility"
    NO_SECTORS = "no sectors matched"
    NO_POWER_REPORT = "no power report"
    ALREADY_PLAYING = "already playing"  # and only that stood in the way; the subject is the country's number
    OTHER = "other"


class Refusal(NamedTuple):
    reason: Reason
    subject: str = ""  # the word that was typed or, for a complaint, its text


Sighting = (
    Vantage
    | SeenSector
    | SeenRow
    | SeenShip
    | Whereabouts
    | OwnFigures
    | Income
    | NationReport
    | SeenRelation
    | SeenCountry
    | WorldReport
    | SeenFactor
    | Refusal
)


class FiledSighting(NamedTuple):
    """What a notice to another country has told it."""

    country: int
    sighting: Sighting


S = TypeVar("S", SeenSector, SeenShip, OwnFigures)
_KINDS = {kind.__name__: kind for kind in get_args(Sighting)}


def merged(known: S, seen: S) -> S:
    values: list[Any] = [old if new is None else new for old, new in zip(known, seen, strict=True)]
    return type(known)(*values)


def sighting_to_json(sighting: Sighting) -> list[Any]:
    return [type(sighting).__name__, *sighting]


def sighting_from_json(stored: list[Any]) -> Sighting:
    kind, *values = stored
    sighting: Sighting = _KINDS[kind](*values)
    return sighting._replace(reason=Reason(sighting.reason)) if isinstance(sighting, Refusal) else sighting
