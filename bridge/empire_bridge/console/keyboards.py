"""Where the local player's lines come from: a terminal, or a file or pipe."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader, TextIOWrapper

from empire_bridge.console.signals import Disconnected
from empire_bridge.store.plain_text import plain_line
from empire_bridge.system.keyboard import discard_typed_ahead, is_terminal, read_hidden
from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed
from empire_port.events import EndOfFile, Line, Prompt

_LONGEST_READ = 1 << 20


class TerminalKeyboard:
    """Editing and history by readline. The history lasts for one visit, and never holds a password."""

    def __init__(self) -> None:
        self._readline = None
        self._showing = ""
        self._editing = False
        with suppress(ImportError):  # some builds of Python lack it
            import readline

            readline.set_auto_history(False)
            self._readline = readline

    def read(self, words: str, prompt: Prompt) -> Line | EndOfFile:
        self._showing, self._editing = words, not prompt.hidden
        try:
            text = read_hidden(words) if prompt.hidden else input(words)
        except EOFError:
            if not os.isatty(0):
                raise Disconnected from None
            print()
            return EndOfFile()
        except OSError:
            raise Disconnected from None
        self._showing = ""
        if self._readline and text.strip() and not prompt.secret:
            self._readline.add_history(text)
        return Line(text)

    def interject(self, text: str) -> None:
        """Show a line while the player is typing, and then the prompt and their typing again."""
        typed = self._readline.get_line_buffer() if self._readline and self._editing else ""
        print(f"\n{text}\n{self._showing}{typed}", end="", flush=True)

    def drop_typed_ahead(self) -> None:
        discard_typed_ahead()


class PipedKeyboard:
    """Lines from a file or another program. They are echoed, apart from passwords, to make a transcript."""

    def __init__(self, source: BufferedReader) -> None:
        self.line_number = 0
        self._lines = _read_lines(source)

    def read(self, words: str, prompt: Prompt) -> Line | EndOfFile:
        print(words, end="", flush=True)
        text = next(self._lines, None)
        if text is None:
            raise Disconnected
        self.line_number += 1
        print("" if prompt.secret else plain_line(text[:1000]))
        return Line(text)

    def interject(self, text: str) -> None:
        print(f"\n{text}", flush=True)


Keys = TerminalKeyboard | PipedKeyboard


def open_keyboard() -> Keys:
    if sys.stdin is None:
        raise EmpireError("standard input is closed")
    assert isinstance(sys.stdin, TextIOWrapper) and isinstance(sys.stdin.buffer, BufferedReader)
    sys.stdin.reconfigure(errors="replace")
    return TerminalKeyboard() if is_terminal(0) else PipedKeyboard(sys.stdin.buffer)


def _read_lines(source: BufferedReader) -> Iterator[str]:
    start = source.peek(2)[:2]
    if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) or b"\0" in start:
        # UTF-16 cannot be cut at a line feed's byte, so it is taken whole.
        chunks = iter([source.read(_LONGEST_READ)])
    else:
        chunks = iter(lambda: source.readline(_LONGEST_READ), b"")
    for chunk in chunks:
        if len(chunk) == _LONGEST_READ:
            raise EmpireError("standard input: a line, or a UTF-16 file, may be at most 1 MB")
        yield from decode_typed(chunk).removesuffix("\n").split("\n")
