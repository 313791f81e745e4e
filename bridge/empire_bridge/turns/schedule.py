"""The host's settings for turns, and which turn it is."""

from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.store.settings import TURNS
from empire_formats.clock import SECONDS_PER_DAY
from empire_formats.errors import EmpireError

VERSION = 1


@dataclass(frozen=True)
class Schedule:
    turn_seconds: int = SECONDS_PER_DAY
    turn_offset: int = 0  # keeps the turn's number where it was when the length was changed
    orders_wait: bool = False  # for the next turn
    victory: str = ""  # "capitals", "sectors", "conquest" or none
    victory_sectors: int = 0
    victory_ends_game: bool = False


class Progress(NamedTuple):
    """How far the turns have been dealt with. A turn begins, its orders run, and then it is judged."""

    begun: int
    judged: int


_PROGRESS = NoteKind("turns", Progress), "progress"


def read_schedule(game: LiveGame) -> Schedule:
    stored = dict(game.settings.extras.get(TURNS, {"version": VERSION}))
    try:
        if stored.pop("version") == VERSION and (schedule := Schedule(**stored)).turn_seconds > 0:
            return schedule
    except (KeyError, TypeError):
        pass
    raise EmpireError(f"{game.path}: its settings for turns are damaged, or are from a later release.")


def keep_turns(game: LiveGame, schedule: Schedule | None = None) -> None:
    """Deal with every turn after this one. Until this is first called, a game keeps no turns."""
    stored = {"version": VERSION, **asdict(schedule or read_schedule(game))}
    with game.transaction():
        anchor_progress(game)
        game.set_extra(TURNS, stored)


def set_turn_length(game: LiveGame, seconds: int) -> None:
    """The turns are cut afresh from the game's creation, but this one keeps its number."""
    offset = current_turn(game) - 1 - _age(game) // seconds
    keep_turns(game, replace(read_schedule(game), turn_seconds=seconds, turn_offset=offset))


def current_turn(game: LiveGame) -> int:
    """The first is 1. It never goes back, even if the deity moves the date of creation."""
    schedule = read_schedule(game)
    by_clock = 1 + _age(game) // schedule.turn_seconds + schedule.turn_offset
    return max(by_clock, game.notes.get(*_PROGRESS, Progress(1, 1)).begun)


def turn_begins(game: LiveGame, turn: int) -> int:
    schedule = read_schedule(game)
    return game.records.world().created + (turn - 1 - schedule.turn_offset) * schedule.turn_seconds


def read_progress(game: LiveGame) -> Progress:
    return game.notes.get(*_PROGRESS) or Progress(current_turn(game), current_turn(game))


def anchor_progress(game: LiveGame) -> None:
    """A converted game has the settings for turns, but no note of its progress, and would stand still."""
    if game.notes.get(*_PROGRESS) is None:
        write_progress(game, read_progress(game))


def write_progress(game: LiveGame, progress: Progress) -> None:
    game.notes.put(*_PROGRESS, progress)


def _age(game: LiveGame) -> int:
    return max(0, game.now() - game.records.world().created)
