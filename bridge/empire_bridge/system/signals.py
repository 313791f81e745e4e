"""The signals that this system has, and their handlers."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    HANG_UPS = (signal.SIGTERM, signal.SIGBREAK)
    QUIT_KEY = signal.SIGBREAK

    @contextmanager
    def ticking(seconds: float, tick: Callable[[], None]) -> Iterator[None]:
        """Nothing can break into a read of the console, so there is one tick, at the start."""
        tick()
        yield

    def fail_reads_in_background() -> None:
        """Windows has no background jobs."""

else:
    HANG_UPS = (signal.SIGTERM, signal.SIGHUP)
    QUIT_KEY = signal.SIGQUIT

    @contextmanager
    def ticking(seconds: float, tick: Callable[[], None]) -> Iterator[None]:
        """Call `tick` so often, even while the block waits for input."""
        before = signal.signal(signal.SIGALRM, lambda *_: tick())
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)

    def fail_reads_in_background() -> None:
        """Otherwise a read of the terminal would stop the whole process."""
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)


def on_signals(numbers: Iterable[signal.Signals], action: Callable[[], None]) -> None:
    """Have the running event loop call `action`."""
    import asyncio  # slow to import, and `empire play` has no loop

    loop = asyncio.get_running_loop()
    for number in numbers:
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(action))
        else:
            loop.add_signal_handler(number, action)


def on_stop(action: Callable[[], None]) -> None:
    """Act on ^C, a hang-up or a request to end. Those that are ignored, as under nohup, stay so."""
    numbers = (signal.SIGINT, *HANG_UPS)
    on_signals([n for n in numbers if n == signal.SIGTERM or signal.getsignal(n) != signal.SIG_IGN], action)
