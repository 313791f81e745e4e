"""The modes of a terminal: by termios, or by the console calls of Windows."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _PROCESSED_INPUT, _LINE_INPUT, _ECHO_INPUT, _ANSI_INPUT = 0x1, 0x2, 0x4, 0x200
    _ANSI_OUTPUT = 0x4

    def _handle(descriptor: int) -> wintypes.HANDLE:
        return wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))

    def _mode(descriptor: int) -> int | None:
        mode = wintypes.DWORD()
        is_console = ctypes.windll.kernel32.GetConsoleMode(_handle(descriptor), ctypes.byref(mode))
        return mode.value if is_console else None

    def _set_mode(descriptor: int, mode: int) -> bool:
        return bool(ctypes.windll.kernel32.SetConsoleMode(_handle(descriptor), mode))

    @contextmanager
    def _changed_mode(descriptor: int, off: int, on: int = 0) -> Iterator[None]:
        if (before := _mode(descriptor)) is not None and not _set_mode(descriptor, before & ~off | on):
            _set_mode(descriptor, before & ~off)  # a console from before Windows 10
        try:
            yield
        finally:
            if before is not None:
                _set_mode(descriptor, before)

    @contextmanager
    def raw_mode(descriptor: int) -> Iterator[None]:
        with _changed_mode(descriptor, _PROCESSED_INPUT | _LINE_INPUT | _ECHO_INPUT, _ANSI_INPUT):
            yield

    def read_hidden(words: str) -> str:
        with _changed_mode(0, _ECHO_INPUT):
            typed = input(words)
        print()
        return typed

    def discard_typed_ahead() -> None:
        ctypes.windll.kernel32.FlushConsoleInputBuffer(_handle(0))

    def wait_for_key(seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not msvcrt.kbhit():
            time.sleep(0.02)

    def is_terminal(descriptor: int) -> bool:
        """`isatty` is also true of NUL."""
        return _mode(descriptor) is not None

    def enable_ansi() -> bool:
        mode = _mode(1)
        return mode is not None and _set_mode(1, mode | _ANSI_OUTPUT)

    @contextmanager
    def settings_kept(device: str) -> Iterator[None]:
        """A COM port can be open only once, so its settings cannot be watched over."""
        yield

else:
    import select
    import termios
    import tty

    @contextmanager
    def _restored(descriptor: int, when: int) -> Iterator[None]:
        modes = termios.tcgetattr(descriptor) if os.isatty(descriptor) else None
        try:
            yield
        finally:
            if modes:
                with suppress(termios.error):
                    termios.tcsetattr(descriptor, when, modes)

    @contextmanager
    def raw_mode(descriptor: int) -> Iterator[None]:
        """Pass every key at once, with no echo, if this is a terminal."""
        with _restored(descriptor, termios.TCSADRAIN):
            if os.isatty(descriptor):
                tty.setraw(descriptor, termios.TCSANOW)
            yield

    def read_hidden(words: str) -> str:
        """Like `input`, with no echo. Unlike `getpass`, it keeps what was typed ahead."""
        typed = b""
        try:
            with _restored(0, termios.TCSANOW):
                modes = termios.tcgetattr(0)
                modes[tty.LFLAG] &= ~termios.ECHO
                termios.tcsetattr(0, termios.TCSANOW, modes)
                print(words, end="", flush=True)
                while (byte := os.read(0, 1)) not in (b"\n", b"\r"):
                    if not byte:
                        raise EOFError
                    typed += byte
        except termios.error as error:
            raise OSError(*error.args) from error
        print()
        return typed.decode(sys.stdin.encoding, "replace")

    def discard_typed_ahead() -> None:
        with suppress(termios.error):
            termios.tcflush(0, termios.TCIFLUSH)

    def wait_for_key(seconds: float) -> None:
        """Sleep, but no longer than until a key is pressed. The key is left to be read."""
        if not os.isatty(0):
            time.sleep(seconds)
            return
        with suppress(termios.error), _restored(0, termios.TCSANOW):
            tty.setcbreak(0, termios.TCSANOW)
            select.select([0], [], [], seconds)

    def is_terminal(descriptor: int) -> bool:
        return os.isatty(descriptor)

    def enable_ansi() -> bool:
        """Whether standard output takes colour codes."""
        return os.isatty(1) and os.environ.get("TERM") != "dumb"

    @contextmanager
    def settings_kept(device: str) -> Iterator[None]:
        """Leave a serial device set up as it was found."""
        try:
            descriptor = os.open(device, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
        except OSError:
            yield
            return
        with open(descriptor, "rb", buffering=0), _restored(descriptor, termios.TCSANOW):
            yield
