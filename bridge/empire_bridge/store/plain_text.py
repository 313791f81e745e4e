"""Keeps a player's text from acting on anyone's terminal."""

import re
import unicodedata
from collections.abc import Iterable

from empire_port.discipline import printable
from empire_port.events import Output

# The original reads 499 bytes at a time, the line feed included, and takes the rest for another line.
LONGEST_LINE = 498

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_NOT_LATIN_1 = re.compile("[^\x00-\xff]")


def plain_line(typed: str) -> str:
    """A typed line as the game may hold it: Latin-1, without controls."""
    line = _CONTROL.sub("", typed)
    return line if line.isascii() else _NOT_LATIN_1.sub("?", unicodedata.normalize("NFC", line))


def whole_number(typed: str, least: int, most: int) -> int | None:
    """None unless it is plain digits, and within the range."""
    return int(typed) if re.fullmatch("[0-9]{1,10}", typed) and least <= int(typed) <= most else None


def printable_output(output: Iterable[Output]) -> list[Output]:
    """A reply that is safe to show, even where it quotes an old save, which may hold any byte."""
    return [printable(part) if isinstance(part, str) else part for part in output]


def prompt_words(output: Iterable[object]) -> str:
    """The unfinished last line of a reply."""
    words = ""
    for part in output:
        if isinstance(part, str):
            words = part.rpartition("\n")[2] if "\n" in part else words + part
    return words
