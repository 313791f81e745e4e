"""What a map program needs to know of an edition: its letters, its costs and the commands to suggest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Terrain:
    name: str
    march: float | None  # what it costs to enter by land, where ordinary land costs 1; None if goods can't
    paved: bool = False  # its efficiency comes off that cost, and foreigners may cross it
    open_water: bool = False
    harbor: bool = False
    designable: bool = False
    loads: Mapping[str, float] = field(default_factory=dict)  # a step's mobility for one of each of the goods


@dataclass(frozen=True)
class RouteStep:
    down: int
    across: int
    key: str
    cost: float


@dataclass(frozen=True)
class MapAction:
    """A command with slots, for a sector or for one of the player's ships.

    The map fills {place}, {around} (a box) and {ship}. The player picks {goods}, {amount}, {designation} and
    {ship_kind}, and a second sector for {target} or {route}.
    """

    label: str
    command: str
    subject: Literal["own", "foreign", "any", "ship"] = "own"
    letters: str = ""  # the kinds of sector or ship that it is for, if not all
    next_door: bool = False  # the target must touch the place


@dataclass(frozen=True)
class Legend:
    terrains: Mapping[str, Terrain]  # these three by letter
    ships: Mapping[str, str]
    goods: Mapping[str, str]  # named as in sightings
    steps: Sequence[RouteStep]
    actions: Sequence[MapAction]
    read: str = "read"  # the command that shows telegrams
    survey: str = "map -4:4,-4:4"  # and one that gives a first map
