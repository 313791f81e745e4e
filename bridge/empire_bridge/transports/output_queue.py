"""Queues one terminal's output during pauses, XOFF and a full connection, and paces it by baud."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Protocol

from empire_port.events import Pause

_BITS_PER_BYTE = 10
_PACED_WRITES_PER_SECOND = 25


class Wire(Protocol):
    """A connection, as a `Terminal` uses it. No method blocks."""

    largest_write: int

    def write(self, data: bytes) -> None: ...

    def close(self) -> None:
        """Close once all that was written has gone."""

    def abort(self) -> None: ...

    def set_reading(self, reading: bool) -> None: ...


class OutputQueue:
    def __init__(self, wire: Wire, baud: int, on_empty: Callable[[], None]) -> None:
        self.queued = 0  # bytes
        self.sent = 0
        self.stopped = False  # by XOFF
        self.wire_is_full = False
        self._wire = wire
        self._baud = baud
        self._on_empty = on_empty
        self._parts: deque[memoryview | Pause] = deque()
        self._timer: asyncio.TimerHandle | None = None
        paced_write = max(1, baud // _BITS_PER_BYTE // _PACED_WRITES_PER_SECOND)
        self._largest_write = paced_write if baud else wire.largest_write

    @property
    def is_empty(self) -> bool:
        return not self._parts

    def add(self, part: bytes | Pause) -> None:
        if isinstance(part, Pause):
            self._parts.append(part)
        elif part:
            self._parts.append(memoryview(part))
            self.queued += len(part)

    def discard(self) -> None:
        self._parts.clear()
        self.queued = 0
        self.stopped = False
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def skip_pauses(self) -> None:
        self._parts = deque(part for part in self._parts if not isinstance(part, Pause))
        if self._timer and not self._baud:
            self._timer.cancel()
            self._timer = None

    def flush(self) -> None:
        """Write as much as may go now."""
        while self._parts and not (self._timer or self.stopped or self.wire_is_full):
            part = self._parts.popleft()
            if isinstance(part, Pause):
                self._wait(part.tenths / 10)
                continue
            piece, rest = part[: self._largest_write], part[self._largest_write :]
            if rest:
                self._parts.appendleft(rest)
            self.queued -= len(piece)
            self.sent += len(piece)
            self._wire.write(bytes(piece))
            if self._baud:
                self._wait(len(piece) * _BITS_PER_BYTE / self._baud)
        if not self._parts and not self.wire_is_full:
            self._on_empty()

    def _wait(self, seconds: float) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, self._go_on)

    def _go_on(self) -> None:
        self._timer = None
        self.flush()
