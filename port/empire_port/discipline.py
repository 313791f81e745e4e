"""The line discipline: a terminal's bytes become lines and echo, and the game's text becomes bytes.

    discipline = Discipline()                 # or OriginalDiscipline(), which is SEREmp's
    discipline.type(b"map #\\r")
    echo, event = discipline.read(hidden=False)
    discipline.render("text\\n")

Typed keys wait, unechoed, until `read` says what kind of prompt they answer. That is why a password
that is typed ahead never shows.
"""

import codecs
import re
import unicodedata
from collections import deque
from collections.abc import Callable

from empire_formats.typed_text import PUNCTUATION
from empire_port.events import Cancel, EndOfFile, Line

ENCODINGS = ("utf-8", "latin-1", "cp437", "ascii")

_BELL = "\a"
_RUB_OUT = "\b \b"
_PREVIOUS, _NEXT = "\x10", "\x0e"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PLAIN_ASCII = b"\n" + bytes(range(0x20, 0x7F))

_Key = Callable[[], Line | EndOfFile | None]


def printable(text: str) -> str:
    """Text that is safe for any terminal or page: of the controls, only the line feed is left."""
    if text.isascii() and not text.encode().translate(None, _PLAIN_ASCII):
        return text  # as nearly all is, and this finds that out much sooner
    return _CONTROLS.sub("?", text).expandtabs()


def _fit(text: str, encoding: str) -> bytes:
    """Encode with one character for each, so that columns and rubbing out stay right."""
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        return b"".join(
            character.encode(encoding, "ignore")
            or unicodedata.normalize("NFD", character)[0].encode(encoding, "replace")
            for character in text
        )


class _History:
    """Earlier lines, as many as fit the original's buffer, and the place reached in them."""

    _CAPACITY = 1021

    def __init__(self) -> None:
        self._lines: deque[str] = deque()
        self._place = 0
        self._going_forward = False

    def add(self, line: str) -> None:
        if line := line.lstrip(" "):
            self._lines.append(line)
        while sum(map(len, self._lines)) + len(self._lines) > self._CAPACITY:
            self._lines.popleft()

    def return_to_newest(self) -> None:
        self._place = len(self._lines)

    def start_line(self) -> None:
        self.return_to_newest()
        self._going_forward = False

    def previous(self) -> str | None:
        self._turn(forward=False)
        if self._place == 0:
            return None
        self._place -= 1
        return self._lines[self._place]

    def next(self) -> str | None:
        self._turn(forward=True)
        if self._place == len(self._lines):
            return None
        self._place += 1
        return self._lines[self._place - 1]

    def _turn(self, *, forward: bool) -> None:
        # Turning round skips the line on show, except at either end, where it comes up again.
        if forward != self._going_forward and 0 < self._place < len(self._lines):
            self._place += 1 if forward else -1
        self._going_forward = forward


class Discipline:
    """The forgiving discipline: any Enter, either Backspace, arrow keys, and one of `ENCODINGS`."""

    _ABORT_BYTES = b"\x03"
    _GUARDS_SECRETS = True
    _ENTER = re.compile(r"\r[\n\0]?|\n")
    # A special key, or a terminal's answer. The group is its last character, once that has come.
    # A control character ends a broken one, and keeps its own meaning.
    _SEQUENCE = re.compile(
        r"""
          \x1b\[\[ ([A-E])?                         # F1 to F5 of the Linux console
        | \x1b\[ [0-9]{1,3} (\$)                    # shifted keys of rxvt
        | (?:\x1b\[|\x9b) [ -?]{0,256} ([@-~])?     # CSI
        | (?:\x1bO|\x8f) [0-9;]{0,8} ([@-~])?       # SS3
        | \x1b[]P^_X] [ -~]{0,1024} ([\a\x9c])?     # a string, which may also end with ESC and a backslash
        | \x1b[?/]? ([^\0-\x1f\x7f-\x9f])?          # Alt with a key, and the keys of a VT52
        """,
        re.VERBOSE,
    )
    _ARROWS = re.compile(r"(?:\x1b[\[O]|[\x9b\x8f])([AB])")

    def __init__(self, encoding: str = "utf-8", longest_line: int = 498) -> None:
        self.set_encoding(encoding)
        self._longest_line = longest_line
        self._waiting: deque[str] = deque()
        self._unfinished_sequence = ""
        self._after_return = False
        self._history = _History()
        self._line: list[str] = []
        self._echo: list[str] = []
        self._hidden = self._secret = self._recalled = False
        self._keys = self._editing_keys()

    @property
    def typed_ahead(self) -> int:
        """How many keys are waiting to be read."""
        return len(self._waiting)

    @property
    def unfinished_line(self) -> str:
        return "".join(self._line)

    def set_encoding(self, encoding: str) -> None:
        self.encoding = encoding
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")

    def end_sequence(self) -> None:
        """Call this after a silence, so that the Esc key alone does not swallow the next one."""
        self._unfinished_sequence = ""

    def type(self, data: bytes, *, printing: bool = False) -> bool:
        """Queue what the terminal sent. True if it asks to stop the output that is `printing`.

        Such a request also discards everything that was typed before it.
        """
        stop = max(map(data.rfind, self._ABORT_BYTES)) if printing else -1
        if stop >= 0:
            self._waiting.clear()
        self._waiting.extend(self._keys_in(data[stop + 1 :]))
        return stop >= 0

    def drop_typed_ahead(self) -> bool:
        """True if any key was waiting."""
        had_keys = bool(self._waiting)
        self._waiting.clear()
        return had_keys

    def press_interrupt(self) -> None:
        """Put ^C ahead of the waiting keys, so that one which stopped the output also meets the prompt."""
        self._waiting.appendleft("\x03")

    def read(
        self,
        *,
        hidden: bool = False,
        secret: bool = False,
        cancellable: bool = False,
        keys: int | None = None,
    ) -> tuple[bytes, Line | EndOfFile | None]:
        """Take waiting keys, up to the end of a line or a number of `keys`. Returns their echo, and any line.

        A `hidden` line is not echoed. Neither it nor a `secret` one enters the history.
        At a `cancellable` prompt, ^C gives a Cancel in place of clearing the line, and ^\\ quits.
        """
        self._hidden, self._secret = hidden, hidden or (secret and self._GUARDS_SECRETS)
        event: Line | EndOfFile | None = None
        left = 0 if keys is None else max(0, len(self._waiting) - keys)
        while len(self._waiting) > left and event is None:
            key = self._waiting.popleft()
            if cancellable and key == "\x03":
                self._echo.append("^C\r\n")
                event = Cancel()
            elif cancellable and key == "\x1c":
                self._waiting.appendleft(key)  # to leave from the Command prompt, which comes next
                self._echo.append("^\\\r\n")
                event = Cancel()
            elif edit := self._keys.get(key):
                event = edit()
            elif " " <= key <= "~" or key >= "\xa0":
                self._insert(key)
        if event is not None:
            self._line.clear()
            self._history.start_line()
            self._recalled = False
        echo = _fit("".join(self._echo), self.encoding)
        self._echo.clear()
        return echo, event

    def render(self, text: str) -> bytes:
        """The bytes that show the game's text, with no control in it left to act on the terminal."""
        return _fit(printable(text).replace("\n", "\r\n"), self.encoding)

    def retype(self) -> bytes:
        """The echo of the unfinished line, to show it again after a message from the host."""
        return b"" if self._hidden else _fit(self.unfinished_line, self.encoding)

    def _editing_keys(self) -> dict[str, _Key]:
        return {
            "\n": self._enter,
            **dict.fromkeys("\b\x7f", self._erase),
            **dict.fromkeys("\x03\x15\x18", self._clear),
            **dict.fromkeys("\x04\x1c", lambda: None if self._line else EndOfFile()),
            "\x17": self._erase_word,
            "\t": lambda: self._insert(" "),
            _PREVIOUS: lambda: None if self._secret else self._recall(self._history.previous()),
            _NEXT: lambda: None if self._secret else self._recall(self._history.next()),
        }

    def _keys_in(self, data: bytes) -> str:
        text = self._decoder.decode(data)
        if not text:
            return ""
        second_half_of_enter = self._after_return and text[0] in "\n\0"
        self._after_return = text[-1] == "\r"
        text = self._unfinished_sequence + self._ENTER.sub("\n", text[second_half_of_enter:])
        self._unfinished_sequence = ""
        text = self._SEQUENCE.sub(self._key_for_sequence, text)
        return text if text.isascii() else _fit(text.translate(PUNCTUATION), "latin-1").decode("latin-1")

    def _key_for_sequence(self, sequence: re.Match[str]) -> str:
        if sequence.lastindex is None and sequence.end() == len(sequence.string):
            self._unfinished_sequence = sequence[0]
        arrow = self._ARROWS.fullmatch(sequence[0])
        return "" if not arrow else _PREVIOUS if arrow[1] == "A" else _NEXT

    def _show(self, text: str) -> None:
        if not self._hidden:
            self._echo.append(text)

    def _insert(self, character: str) -> None:
        self._history.return_to_newest()
        self._recalled = False
        if len(self._line) < self._longest_line:
            self._line.append(character)
            self._show(character)

    def _enter(self) -> Line:
        text = self.unfinished_line
        if not (self._recalled or self._secret):
            self._history.add(text)
        self._echo.append("\r\n")
        return Line(text)

    def _erase(self, count: int = 1) -> None:
        count = min(count, len(self._line))
        del self._line[len(self._line) - count :]
        self._show(_RUB_OUT * count)
        self._recalled = False

    def _erase_word(self) -> None:
        self._erase(len(self._line) - self.unfinished_line.rstrip(" ").rfind(" ") - 1)

    def _clear(self) -> None:
        self._erase(len(self._line))

    def _recall(self, line: str | None) -> None:
        self._clear()
        self._line.extend(line or "")
        self._echo.append(line or _BELL)
        self._recalled = True


class OriginalDiscipline(Discipline):
    """SEREmp's discipline, byte for byte. Make a new one for each visit, as SEREmp forgets its history.

    SEREmp sends nothing of its own before, between or after visits: the next byte is the next banner.
    It also passes on any control character in stored text. That is for comparisons alone to ask for,
    with `keep_controls`.
    """

    _ABORT_BYTES = b"\x03\x7f\xff"
    _GUARDS_SECRETS = False  # it knows only whether it is echoing, and the deity's passwords are echoed
    _SEVEN_BITS = bytes(range(128)) * 2

    def __init__(self, encoding: str = "latin-1", longest_line: int = 499, *, keep_controls: bool = False):
        super().__init__(encoding, longest_line)
        self._keep_controls = keep_controls

    def render(self, text: str) -> bytes:
        if not self._keep_controls:
            text = _CONTROLS.sub("?", text)
        return _fit(text.replace("\n", "\r\n"), self.encoding)

    def _editing_keys(self) -> dict[str, _Key]:
        return {
            **dict.fromkeys("\r\n", self._enter),
            "\b": self._erase,
            **dict.fromkeys("\x03\x15\x18", self._clear),
            **dict.fromkeys("\x04\x1c", EndOfFile),
            _PREVIOUS: lambda: self._recall(self._history.previous()),
            _NEXT: lambda: self._recall(self._history.next()),
        }

    def _keys_in(self, data: bytes) -> str:
        return data.translate(self._SEVEN_BITS).decode("ascii")
