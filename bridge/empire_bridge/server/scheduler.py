"""Runs a served game's timed tasks, a little at a time, between the players' lines."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from empire_bridge.seats.pacing import Paced
from empire_bridge.seats.wiring import Wiring
from empire_bridge.store import LiveGame, NotSaved

_TICK_SECONDS = 1.0
_RETRY_SECONDS = 30.0


class Scheduler:
    def __init__(self, game: LiveGame, wiring: Wiring, after_each: Callable[[], None]) -> None:
        self._game = game
        self._wiring = wiring
        self._after_each = after_each
        self._loop = asyncio.get_running_loop()
        self._tasks: Paced[None] | None = None
        self._stopped = False
        self._timer = self._loop.call_later(0, self._work)

    def wake(self) -> None:
        """Look for work now, and not at the next tick."""
        if self._tasks is None and not self._stopped:
            self._timer.cancel()
            self._timer = self._loop.call_later(0, self._work)

    def stop(self) -> None:
        self._stopped = True
        self._timer.cancel()
        if self._tasks is not None:
            with suppress(NotSaved):  # the next opening logs off whoever is left
                self._tasks.close()

    def _work(self) -> None:
        self._tasks = self._tasks or self._wiring.timed_tasks(self._game)
        began = time.perf_counter()
        try:
            next(self._tasks)
            rest = time.perf_counter() - began  # so the players always have half of the time
        except StopIteration:
            self._tasks, rest = None, _TICK_SECONDS
        except Exception:
            logging.getLogger("empire").exception("a turn or an order failed, and will be tried again")
            self._tasks, rest = None, _RETRY_SECONDS
        self._timer = self._loop.call_later(rest, self._work)
        self._after_each()
