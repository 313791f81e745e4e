"""Passing the turns: each one exactly once, however late, and whichever process owns the game."""

import logging
from collections.abc import Callable, Generator

from empire_bridge.orders import queue, running
from empire_bridge.store import LiveGame, NotSaved
from empire_bridge.turns import victory
from empire_bridge.turns.hooks import Hooks, hooks_of
from empire_bridge.turns.schedule import (
    Progress,
    anchor_progress,
    current_turn,
    read_progress,
    write_progress,
)


def due_work(game: LiveGame) -> Generator[None, None, None]:
    """Do all that has fallen due, pausing between commits. Whatever is cut short is taken up next time."""
    running.leave_seat(game)
    anchor_progress(game)
    while True:
        yield from hooks_of(game).settle()
        begun, judged = read_progress(game)
        playing = game.playing()
        if ready := [
            each for each in queue.waiting(game) if each.turn <= begun and each.country not in playing
        ]:
            yield from running.run_batch(game, ready[0])
        elif judged < begun:
            _with_hooks(game, _judge, begun)
        elif begun < current_turn(game):
            _with_hooks(game, _begin, begun + 1)
        else:
            return
        yield


def _begin(game: LiveGame, turn: int, hooks: Hooks) -> None:
    write_progress(game, Progress(begun=turn, judged=turn - 1))
    queue.draw_places(game, turn)
    hooks.on_turn(turn)


def _judge(game: LiveGame, turn: int, hooks: Hooks) -> None:
    write_progress(game, Progress(begun=turn, judged=turn))
    victory.judge(game, turn, hooks)


def _with_hooks(game: LiveGame, phase: Callable[[LiveGame, int, Hooks], None], turn: int) -> None:
    """House rules that fail are undone, and must not stop the clock."""
    try:
        with game.transaction():
            phase(game, turn, hooks_of(game))
    except NotSaved:
        raise
    except Exception as error:
        logging.getLogger("empire").error("turn %d goes on without the house rules: %s", turn, error)
        with game.transaction():
            phase(game, turn, Hooks())
