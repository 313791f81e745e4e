"""Undoing what editors and mailers do to a file of orders, a line at a time."""

import codecs
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from empire_formats.errors import EmpireError
from empire_formats.typed_text import ESCAPE_CODE, PUNCTUATION, decode_typed

LARGEST_FILE = 128 * 1024  # bytes
MOST_LINES = 5000

_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF-")
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2,3}")

# Word also has a line break of its own, and makes a fraction of the ships 1/2.
_TYPOGRAPHY = PUNCTUATION | str.maketrans(
    dict.fromkeys("\xab\xbb", '"')
    | dict.fromkeys("\x0b\u2028\u2029", "\n")
    | {"\xbd": "1/2", "\xbc": "1/4", "\xbe": "3/4"}
)
# The game could show none of it, and a great pile of accents is slow to normalise.
_FOREIGN_RUN = re.compile(r"([^\x00-\xff]{100})[^\x00-\xff]+")
_BLANK = re.compile(r"(?:[^\S\n]|[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffd])+")
_PIECE = re.compile(r'"([^"]*)("|$)|(//.*)|((?:[^ "/]|/(?!/))+)')
# Empire needs the rest: ? & < > # = for conditions, ! * ) ^ + for sectors, and \l \r for directions.
_SPECIAL = re.compile(r"[`$|;'(\[\]{}]|\\(?![lrLR])|[^ -~]")
_PROSE_COMMENT = re.compile(r'("[^"]*")|(?:^| )//.*')

_SHORTEST_HIDDEN = 8  # a shorter password may well be a word of the orders


class OrderField(NamedTuple):
    text: str
    quoted: bool
    end: int  # in its line


class OpenQuote(Exception):
    """A line has a quotation mark with no partner."""


def decode_orders(data: bytes, largest: int = LARGEST_FILE) -> str:
    """The text of a file, in whichever encoding an editor saved it."""
    if len(data) > largest:
        raise EmpireError(f"A file of orders may have at most {largest // 1024} KB.")
    if data.startswith(_DOCUMENTS):
        raise EmpireError("That is a word processor's document. Save it as plain text (.txt).")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return decode_typed(data, "The file of orders")
    # Bad bytes become spaces, and UTF-8 with a few of them is still UTF-8.
    mended = data.decode("utf-8", "replace")
    if b"\0" in data or len(_UTF8_SEQUENCE.findall(data)) < mended.count("\ufffd"):
        with suppress(EmpireError):
            return decode_typed(data)
    return decode_typed(mended.encode())


def straighten(text: str) -> str:
    """Typewriter punctuation in place of a typesetter's."""
    text = _FOREIGN_RUN.sub(r"\1", text)
    return "".join(
        each if each <= "\xff" else unicodedata.normalize("NFKC", each)
        for each in unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    )


def check_length(text: str) -> None:
    if len(text) > LARGEST_FILE or text.count("\n") > MOST_LINES:
        raise EmpireError(f"Orders may have at most {MOST_LINES} lines and {LARGEST_FILE // 1024} KB.")


def tidy_lines(text: str) -> list[str]:
    """Lines with single spaces and no controls. One that was indented begins with a space."""
    check_length(text)
    return [line.rstrip() for line in _BLANK.sub(" ", straighten(ESCAPE_CODE.sub("", text))).split("\n")]


def split_fields(line: str) -> list[OrderField]:
    """Up to the comment, if there is one. Special characters are still in them."""
    fields = []
    for piece in _PIECE.finditer(line):
        quoted, closing, comment, bare = piece.groups()
        if comment:
            break
        if bare:
            fields.append(OrderField(bare, False, piece.end()))
        elif closing:
            fields.append(OrderField(quoted.strip(), True, piece.end()))
        else:
            raise OpenQuote
    return fields


def scrub_field(field: OrderField, *, keep_case: bool = False) -> list[str]:
    """The words that the game is given for it."""
    if field.quoted:
        return field.text.split()
    return _SPECIAL.sub(" ", field.text if keep_case else field.text.lower()).split()


def scrub_prose(line: str) -> str:
    """A line of a telegram keeps its case and punctuation. A comment must follow a space, unlike http://."""
    return _PROSE_COMMENT.sub(lambda found: found[1] or "", line).strip()


def hide_secret(text: str, secret: str) -> str:
    """Blank out a password that its owner has let slip into their orders."""
    if len(secret) < _SHORTEST_HIDDEN:
        return text
    return re.sub(re.escape(secret), "********", text, flags=re.IGNORECASE)
