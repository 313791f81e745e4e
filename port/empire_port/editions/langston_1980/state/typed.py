"""What a player has typed, and the numbers in it."""

import re
from typing import Self

from empire_port.arithmetic import s16


class Typed(str):
    """A word or an answer. It knows its place in its buffer, since a few commands read on past its end."""

    _buffer: bytearray
    _start: int

    @classmethod
    def at(cls, buffer: bytearray, start: int = 0) -> Self:
        typed = cls(buffer[start:].partition(b"\0")[0].decode("latin-1"))
        typed._buffer, typed._start = buffer, start
        return typed

    @classmethod
    def of(cls, text: str) -> Self:
        return cls.at(bytearray(text.encode("latin-1") + bytes(3)))

    @property
    def is_given(self) -> bool:
        return self is not NOTHING and self != ""

    def keys(self) -> "Keys":
        return Keys(self._buffer.copy() if self is NOTHING else self._buffer, self._start)


# A missing word, and the answer at an end of file, is a null pointer. The game reads what lies there.
NOTHING = Typed.of("\x09\xf0\x80\x11\x26\x12\xd0\x0b\x36\x10\x02")


class Keys:
    """Typed text, taken a character at a time. It sees whatever is typed later into the same buffer."""

    def __init__(self, buffer: bytearray, position: int) -> None:
        self._buffer = buffer
        self._position = position

    def peek(self) -> str:
        """Empty at a NUL."""
        return self._buffer[self._position : self._position + 1].decode("latin-1").strip("\0")

    def take(self) -> str:
        key = self.peek()
        self._position += 1
        return key

    def replace_next(self, key: str) -> None:
        self._buffer[self._position : self._position + 1] = key.encode() or b"\0"


def put_text(buffer: bytearray, text: str, start: int = 0) -> None:
    """Over the start of what was there. What does not fit is lost."""
    data = text.encode("latin-1")[: len(buffer) - start - 1]
    buffer[start : start + len(data)] = data


_NUMBER = re.compile(r"([- \t]*)([0-9]*)(.*)", re.DOTALL)


def integer(text: str) -> int:
    """`atoi`. It wraps at 16 bits, and anything but a number is 0."""
    return _leading_number(text, takes_octal=False)[0]


def count(text: str) -> int:
    """The same, without its sign."""
    return s16(abs(integer(text)))


def split_number(text: str) -> tuple[int, str]:
    """A coordinate or a ship's number, and the rest. After a leading 0 it is octal, with 8 and 9 allowed."""
    return _leading_number(text, takes_octal=True)


def _leading_number(text: str, *, takes_octal: bool) -> tuple[int, str]:
    found = _NUMBER.match(text)
    assert found  # every part is optional
    signs, digits, rest = found.groups()
    base, number = 8 if takes_octal and digits.startswith("0") else 10, 0
    for digit in digits:
        number = number * base + int(digit)
    return s16(-number if "-" in signs else number), rest


def starts_with_digit(text: str) -> bool:
    return "0" <= text[:1] <= "9"


def choose(typed: str, names: list[str]) -> list[int]:
    """The names that it may mean: one, none, or two if it is ambiguous.

    It is an abbreviation, or anything that begins with the first of a name's several words.
    """
    partial: list[int] = []
    for index, name in enumerate(names if typed else ()):
        word, space, _ = name.partition(" ")
        if typed == word:
            return [index]
        if word.startswith(typed) or (space and typed.startswith(word)):
            partial.append(index)
            if len(partial) > 1:
                break
    return partial
