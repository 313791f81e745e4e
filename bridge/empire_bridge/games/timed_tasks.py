"""Gives turns and waiting orders their time in whichever process owns the game.

A game that has never used them has no chores, and their code is not even imported.
"""

from collections.abc import Generator

from empire_bridge.store import LiveGame

TURNS = "turns"  # a game that keeps turns has this key in its settings' extras
ROBOTS = "robots"  # and one with robot opponents has this


def due_chores(game: LiveGame) -> Generator[None, None, None]:
    """Does one commit's worth at each step. Not for use inside a transaction."""
    if TURNS in game.settings.extras:
        from empire_bridge.turns.passing import due_work

        yield from due_work(game)
    if ROBOTS in game.settings.extras:
        from empire_bridge.scripting.robots import due_visits

        yield from due_visits(game)


def do_chores(game: LiveGame) -> None:
    for _ in due_chores(game):
        pass
