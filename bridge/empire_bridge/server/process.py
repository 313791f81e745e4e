"""The life of a server process, from the first listener to the last goodbye."""

import logging
import os
import queue
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from empire_bridge.seats.wiring import Wiring
from empire_bridge.server.control import control_socket
from empire_bridge.server.hub import Hub
from empire_bridge.server.limits import Limits
from empire_bridge.server.visit import log
from empire_bridge.store import LiveGame
from empire_bridge.system.processes import allow_open_files
from empire_bridge.system.signals import on_stop
from empire_port.discipline import printable


class _UnhurriedLog(logging.Handler):
    """Writes standard error from a thread, so that a stopped terminal or a full pipe stops no player."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
        self._lines: queue.Queue[bytes | None] = queue.Queue(10_000)
        self._writer = threading.Thread(target=self._write_lines, daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(f"{printable(self.format(record))}\n".encode(errors="replace"))

    def _write_lines(self) -> None:
        while line := self._lines.get():
            with suppress(OSError):
                os.write(2, line)

    def finish(self) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(None)
            self._writer.join(1)


@contextmanager
def _logging_to_standard_error() -> Iterator[None]:
    handler = _UnhurriedLog()
    logging.getLogger().addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        handler.finish()


@asynccontextmanager
async def running_hub(game: LiveGame, wiring: Wiring, limits: Limits) -> AsyncIterator[Hub]:
    """A hub with its control socket and its log, which SIGTERM, SIGINT and SIGHUP shut down."""
    allow_open_files(2 * limits.connections + 256)  # those turned away need one for a moment too
    hub = Hub(game, wiring, limits)
    on_stop(hub.shut_down)
    with _logging_to_standard_error():
        async with control_socket(hub):
            try:
                yield hub
            finally:
                await hub.close()
