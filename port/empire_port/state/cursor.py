"""A place in the line that a player has typed."""

import re

BLANKS = (" ", "\t")
_WORD = re.compile(r"[^ \t]*")
_BLANKS = re.compile(r"[ \t]*")
_DIGITS = re.compile(r"[0-9]*")


class Cursor:
    __slots__ = ("position", "text")

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.position = 0

    @property
    def at_end(self) -> bool:
        return self.position >= len(self.text)

    @property
    def at_word_end(self) -> bool:
        return self.at_end or self.peek() in BLANKS

    @property
    def at_digit(self) -> bool:
        return "0" <= self.peek() <= "9"

    @property
    def rest(self) -> str:
        return self.text[self.position :]

    def peek(self, ahead: int = 0) -> str:
        """One character, or "" at the end. Test it against a tuple: "" is in every string."""
        return self.text[self.position + ahead : self.position + ahead + 1]

    def take(self) -> str:
        character = self.peek()
        self.position += len(character)
        return character

    def take_if(self, character: str) -> bool:
        if self.peek() != character:
            return False
        self.position += 1
        return True

    def take_match(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.position)
        taken = match.group() if match else ""
        self.position += len(taken)
        return taken

    def take_digits(self) -> str:
        return self.take_match(_DIGITS)

    def take_word(self) -> str:
        """Everything up to the next blank. The blanks after it are passed too."""
        word = self.take_match(_WORD)
        self.skip_blanks()
        return word

    def skip_blanks(self) -> None:
        self.take_match(_BLANKS)

    def discard_rest(self) -> None:
        self.text = self.text[: self.position]
