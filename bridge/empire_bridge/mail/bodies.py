"""Finding what the sender typed among the parts of a message."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from itertools import pairwise

from empire_bridge.mail.html_text import text_of_html
from empire_bridge.mail.parsing import check_line_count
from empire_bridge.mail.quotations import senders_lines
from empire_bridge.orders.own_words import without_own_words
from empire_bridge.orders.scrubbing import LARGEST_FILE, MOST_LINES, check_length, decode_orders, tidy_lines
from empire_formats.errors import EmpireError

_NARROWEST_WRAP = 64  # mailers break lines at 72 to 78 columns, indentation included
_TEXT_TYPES = ("text/plain", "text/html")
# Mailers put these labels on anything, so the bytes must decide.
_VAGUE_CHARSETS = ("ascii", "iso8859-1", "utf-8")


def typed_lines(message: Message, own_address: str) -> tuple[list[str], list[int]]:
    """The body without quotations or signature, then any attached text files; as `senders_lines`."""
    parts = [(part, _text(part)) for part in _text_parts(message)]
    check_line_count(sum(text.count("\n") for _, text in parts))
    shown = _as_shown(message) if any(part.get_content_type() == "text/plain" for part, _ in parts) else ""
    texts: list[str] = []
    unread = []
    for part, text in parts:
        if part.get_filename():
            lines = without_own_words(text.split("\n"))
        else:
            lines, numbers = senders_lines(text, own_address)
            unread += numbers
        text = "\n".join(lines).rstrip("\n")
        if text.count("\n") >= MOST_LINES:
            text = re.sub(r"\n{3,}", "\n\n", text)  # a long quotation costs only the lines' numbers
        check_length("\n".join([*texts, text]))
        is_wrapped = part.get_content_type() == "text/plain" and not part.get_filename()
        texts.append(_unwrapped(text, shown) if is_wrapped else text)
    return tidy_lines("\n".join(texts)), unread


def _text_parts(part: Message) -> Iterator[Message]:
    """A forwarded message is somebody else's, so it is not entered."""
    if part.get_content_maintype() != "multipart":
        if part.get_content_type() in _TEXT_TYPES or (part.get_filename() or "").lower().endswith(".txt"):
            yield part
        return
    children = [list(_text_parts(child)) for child in part.get_payload() if isinstance(child, Message)]
    if part.get_content_subtype() == "alternative":
        written = [each for each in children if any(_bytes(text).strip() for text in each)]
        children = sorted(written, key=lambda each: each[0].get_content_type() != "text/plain")[:1]
    for child in children:
        yield from child


def _bytes(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _text(part: Message) -> str:
    data = _bytes(part)
    with suppress(LookupError, ValueError):
        charset = codecs.lookup(part.get_content_charset() or "ascii").name
        is_unicode = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE))
        if charset not in (*_VAGUE_CHARSETS, "punycode", "idna") and not is_unicode:
            data = data.decode(charset, "replace").encode(errors="replace")
    text = decode_orders(data, largest=len(data))
    if part.get_content_type() == "text/html":
        return text_of_html(text)
    if str(part.get_param("format", "")).lower() == "flowed":
        return _unflowed(text, delete_space=str(part.get_param("delsp", "")).lower() == "yes")
    return text


def _unflowed(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends with a space goes on, at the same depth of quotation."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        flows = content.endswith(" ") and content != "-- "
        if open_depth != depth or content == "-- ":
            pieces.append("\n" + "> " * depth)
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]


def _as_shown(message: Message) -> str:
    """The first lines of its HTML, if it has any, with single spaces."""
    for part in message.walk():
        if part.get_content_type() == "text/html":
            with suppress(EmpireError):
                return re.sub(r"[^\S\n]+", " ", _text(part))[:LARGEST_FILE]
    return ""


def _unwrapped(text: str, shown: str) -> str:
    """Join the long lines that a mailer has broken, lest the tail of a telegram be taken for an order."""
    lines = text.split("\n")
    joined = lines[:1]
    for previous, line in pairwise(lines):
        run_on = " ".join([*previous.split(), *line.split()[:1]])
        if previous and line and len(run_on) > _NARROWEST_WRAP and run_on in shown:
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return "\n".join(joined)
