"""Signals for a player at this terminal. They break off a wait, and never a step or a commit."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from empire_bridge.system.signals import HANG_UPS, QUIT_KEY, ticking

_STOPS = (*HANG_UPS, QUIT_KEY)


class InterruptKey(Exception):
    """The player pressed ^C."""


class Disconnected(Exception):
    """The terminal has gone, the process was told to stop, or the host has ended the visit."""


class Signals:
    _POLL_SECONDS = 0.2

    def __init__(self) -> None:
        self._interrupted = False
        self._stopped = False
        self._waiting = False
        self._previous: dict[signal.Signals, Any] = {}

    def __enter__(self) -> Self:
        for number in {signal.SIGINT, *_STOPS}:
            if signal.getsignal(number) != signal.SIG_IGN:
                self._previous[number] = signal.signal(number, self._handle)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    @contextmanager
    def waiting(self, poll: Callable[[], None] | None = None) -> Iterator[None]:
        """Let a signal, new or held over, raise inside this block. So may `poll`, run now and then."""
        self._waiting = True
        try:
            self._raise_if_due()
            # Even with no poll: readline sees a signal that came just before its wait only at the next one.
            with ticking(self._POLL_SECONDS, lambda: self._break_in(poll)):
                yield
                self._waiting = False
        finally:
            self._waiting = False

    def _handle(self, number: int, _frame: object) -> None:
        self._interrupted |= number == signal.SIGINT
        self._stopped |= number in _STOPS
        self._break_in(None)

    def _break_in(self, poll: Callable[[], None] | None) -> None:
        if self._waiting:
            self._waiting = False  # a second signal must not break into the poll
            if poll:
                poll()
            self._raise_if_due()
            self._waiting = True

    def _raise_if_due(self) -> None:
        if self._stopped:
            raise Disconnected
        if self._interrupted:
            self._interrupted = False
            raise InterruptKey
