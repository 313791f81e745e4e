"""The timed task that backs a served game up. The copy is made by a thread, so no player waits for it."""

import logging
import threading
import time
from datetime import UTC, datetime

from empire_bridge.store import LiveGame
from empire_bridge.store.backups import Rotation
from empire_formats.errors import EmpireError

_LOOK_SECONDS = 10
_RETRY_SECONDS = 600


class _Backups:
    def __init__(self, game: LiveGame) -> None:
        self._game = game
        self._next_look = 0.0
        self._thread: threading.Thread | None = None
        game.resources.callback(lambda: self._thread.join() if self._thread else None)

    def start_if_due(self) -> None:
        if time.monotonic() >= self._next_look and not (self._thread and self._thread.is_alive()):
            self._next_look = time.monotonic() + _LOOK_SECONDS
            self._thread = threading.Thread(target=self._back_up, name="backup")
            self._thread.start()

    def _back_up(self) -> None:
        log, now = logging.getLogger("empire"), datetime.now(UTC)
        try:
            if (rotation := Rotation.of(self._game.settings)).is_due(self._game.path, now):
                log.info("backed up to %s", rotation.run(self._game.path, now))
        except (EmpireError, OSError) as error:
            log.error("the automatic backup failed, and the earlier ones are kept: %s", error)
            self._next_look = time.monotonic() + _RETRY_SECONDS


def back_up_if_due(game: LiveGame) -> None:
    if _Backups not in game.cache:
        game.cache[_Backups] = _Backups(game)
    game.cache[_Backups].start_if_due()
