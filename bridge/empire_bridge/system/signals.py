"""The signals that this system has, and an event loop's handlers for them."""

import asyncio
import signal
import sys
from collections.abc import Callable, Iterable

if sys.platform == "win32":
    HANG_UPS = (signal.SIGTERM, signal.SIGBREAK)
    QUIT_KEY = signal.SIGBREAK

    def on_signals(numbers: Iterable[signal.Signals], action: Callable[[], None]) -> None:
        loop = asyncio.get_running_loop()
        for number in numbers:
            signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(action))

    def fail_reads_in_background() -> None:
        """Windows has no background jobs."""

else:
    HANG_UPS = (signal.SIGTERM, signal.SIGHUP)
    QUIT_KEY = signal.SIGQUIT

    def on_signals(numbers: Iterable[signal.Signals], action: Callable[[], None]) -> None:
        for number in numbers:
            asyncio.get_running_loop().add_signal_handler(number, action)

    def fail_reads_in_background() -> None:
        """Otherwise a read of the terminal would stop the whole process."""
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)


def on_stop(action: Callable[[], None]) -> None:
    """Act on ^C, a hang-up or a request to end. Those that are ignored, as under nohup, stay so."""
    numbers = (signal.SIGINT, *HANG_UPS)
    on_signals([n for n in numbers if n == signal.SIGTERM or signal.getsignal(n) != signal.SIG_IGN], action)
