"""Passing the turns: each one exactly once, however late, and whichever process owns the game."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Protocol

from empire_bridge.seats.pacing import Paced
from empire_bridge.store import LiveGame, NotSaved
from empire_bridge.turns import victory
from empire_bridge.turns.hooks import Hooks, HooksOf
from empire_bridge.turns.schedule import (
    Progress,
    anchor_progress,
    current_turn,
    read_progress,
    write_progress,
)


class TurnOrders(Protocol):
    """What the countries have asked to be done in a turn."""

    def begin_turn(self, turn: int) -> None:
        """Called in the transaction that begins the turn."""

    def next_run(self, turn: int) -> Paced[None] | None:
        """The next orders that can run now, of this turn or an earlier one."""


def pass_turns(game: LiveGame, hooks_of: HooksOf, orders: TurnOrders) -> Paced[None]:
    """Do all that has fallen due, pausing between commits. Whatever is cut short is taken up next time."""
    anchor_progress(game)
    while True:
        yield from hooks_of(game).settle()
        begun, judged = read_progress(game)
        if run := orders.next_run(begun):
            yield from run
        elif judged < begun:
            _with_hooks(game, hooks_of, partial(_judge, game), begun)
        elif begun < current_turn(game):
            _with_hooks(game, hooks_of, partial(_begin, game, orders), begun + 1)
        else:
            return
        yield


def _begin(game: LiveGame, orders: TurnOrders, turn: int, hooks: Hooks) -> None:
    write_progress(game, Progress(begun=turn, judged=turn - 1))
    orders.begin_turn(turn)
    hooks.on_turn(turn)


def _judge(game: LiveGame, turn: int, hooks: Hooks) -> None:
    write_progress(game, Progress(begun=turn, judged=turn))
    victory.judge(game, turn, hooks)


def _with_hooks(game: LiveGame, hooks_of: HooksOf, phase: Callable[[int, Hooks], None], turn: int) -> None:
    """House rules that fail are undone, and must not stop the clock."""
    try:
        with game.transaction():
            phase(turn, hooks_of(game))
    except NotSaved:
        raise
    except Exception as error:
        logging.getLogger("empire").error("turn %d goes on without the house rules: %s", turn, error)
        with game.transaction():
            phase(turn, Hooks())
