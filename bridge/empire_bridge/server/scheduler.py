"""Does a served game's chores, a little at a time, between the players' lines."""

import asyncio
import logging
import time
from collections.abc import Generator
from contextlib import suppress

from empire_bridge.games.timed_tasks import due_chores
from empire_bridge.store import LiveGame, NotSaved

_TICK_SECONDS = 1.0
_RETRY_SECONDS = 30.0


class Timekeeper:
    def __init__(self, game: LiveGame) -> None:
        self._game = game
        self._loop = asyncio.get_running_loop()
        self._chores: Generator[None, None, None] | None = None
        self._stopped = False
        self._timer = self._loop.call_later(0, self._work)

    def wake(self) -> None:
        """Look for chores now, and not at the next tick."""
        if self._chores is None and not self._stopped:
            self._timer.cancel()
            self._timer = self._loop.call_later(0, self._work)

    def stop(self) -> None:
        self._stopped = True
        self._timer.cancel()
        if self._chores is not None:
            with suppress(NotSaved):  # the next opening logs off whoever is left
                self._chores.close()

    def _work(self) -> None:
        self._chores = self._chores or due_chores(self._game)
        began = time.perf_counter()
        try:
            next(self._chores)
            rest = time.perf_counter() - began  # so the players always have half of the time
        except StopIteration:
            self._chores, rest = None, _TICK_SECONDS
        except Exception:
            logging.getLogger("empire").exception("a turn or an order failed, and will be tried again")
            self._chores, rest = None, _RETRY_SECONDS
        self._timer = self._loop.call_later(rest, self._work)
