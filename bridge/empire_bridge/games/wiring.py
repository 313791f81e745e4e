"""Joins a game to its timed tasks. The code of a task that the game does not use is not even imported."""

from empire_bridge.games.guidance import guide_remark
from empire_bridge.games.seat_commands import COMMANDS
from empire_bridge.seats.access import GameFile
from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.pacing import Paced
from empire_bridge.seats.wiring import Wiring
from empire_bridge.store import LiveGame
from empire_bridge.store.database import StrPath
from empire_bridge.store.settings import ROBOTS, TURNS


class _TasksBegun:
    """The key in a game's cache of its latest run of timed tasks."""


def timed_tasks(game: LiveGame) -> Paced[None]:
    """Do all that has fallen due. Not for use inside a transaction.

    A server's scheduler and `/skip` may ask at once. The later one first helps the earlier to finish.
    """
    while begun := game.cache.get(_TasksBegun):
        yield from begun
        if game.cache.get(_TasksBegun) is begun:
            del game.cache[_TasksBegun]
    game.cache[_TasksBegun] = tasks = _due_tasks(game)
    yield from tasks


def _due_tasks(game: LiveGame) -> Paced[None]:
    if TURNS in game.settings.extras:
        from empire_bridge.games.standing import run_standing
        from empire_bridge.orders.running import WaitingOrders
        from empire_bridge.scripting.house_rules import hooks_of
        from empire_bridge.turns.passing import pass_turns

        yield from run_standing(game)
        yield from pass_turns(game, hooks_of, WaitingOrders(game, hooks_of))
    if ROBOTS in game.settings.extras:
        from empire_bridge.scripting.robots import due_visits

        yield from due_visits(game)


def _served_tasks(game: LiveGame) -> Paced[None]:
    from empire_bridge.games.automatic_backups import back_up_if_due

    back_up_if_due(game)
    yield from timed_tasks(game)


def _solo_remark(seat: AttendedSeat) -> str:
    if seat.country != seat.game.settings.solo_country:
        return ""
    from empire_bridge.games.solo_story import story_remark

    return story_remark(seat)


WIRING = Wiring(timed_tasks, COMMANDS, [_solo_remark, guide_remark])
SERVED_WIRING = WIRING._replace(timed_tasks=_served_tasks)


def game_file(path: StrPath, *, original: StrPath | None = None, sync: bool = True) -> GameFile:
    return GameFile(path, WIRING, original=original, sync=sync)
