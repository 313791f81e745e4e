"""Finding what the sender typed among all that a mailer adds."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from html.parser import HTMLParser
from itertools import pairwise

from empire_bridge.orders.scrubbing import LARGEST_FILE, decode_orders
from empire_formats.errors import EmpireError

_LARGEST_HTML = 4 * LARGEST_FILE
_NARROWEST_WRAP = 64  # mailers break lines at 72 to 78 columns, indentation included
_TEXT_TYPES = ("text/plain", "text/html")
# Mailers put these labels on anything, so the bytes must decide.
_VAGUE_CHARSETS = ("ascii", "iso8859-1", "utf-8")

# Nothing after one of these is the sender's.
_LAST_LINE = re.compile(
    r"--|_{10,}|-{2,} ?(original message|forwarded message|urspr.ngliche nachricht|message d'origine) ?-{2,}"
    r"|begin forwarded message:|sent from (my|mail for|outlook) .*|get outlook for .*",
    re.IGNORECASE,
)
_QUOTED_HEADERS = re.compile(r"\*?(From|Von|De) ?:.*\n\*?(Sent|Date|Gesendet|Envoy.|To) ?:", re.IGNORECASE)
_ATTRIBUTION = re.compile(r"(On|Am|Le|El|Op) .*\n?.*\b(wrote|schrieb|a .crit|escribi.|schreef)\b.*:$")

_BLOCKS = {"p", "div", "li", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"head", "style", "script", "title", "blockquote"}
_NOT_THE_SENDERS = re.compile(r"gmail_quote|yahoo_quoted|moz-cite-prefix|signature", re.IGNORECASE)
_OUTLOOKS_QUOTE = ("divRplyFwdMsg", "appendonsend")


def typed_text(message: Message) -> str:
    """The body without quotations or signature, and then any attached text files."""
    texts = []
    for part in _text_parts(message):
        text = _decoded(part)
        if part.get_content_type() == "text/html":
            text = _from_html(text)
        elif str(part.get_param("format", "")).lower() == "flowed":
            text = _unflowed(text, delete_space=str(part.get_param("delsp", "")).lower() == "yes")
        if not part.get_filename():
            text = _without_quotations(text)
            if part.get_content_type() == "text/plain":
                text = _unwrapped(text, _as_shown(message))
        texts.append(text)
    return "\n".join(texts)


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


def _decoded(part: Message) -> str:
    data = _bytes(part)
    is_html = part.get_content_type() == "text/html"
    if len(data) > (_LARGEST_HTML if is_html else LARGEST_FILE):
        raise EmpireError(f"Orders may have at most {LARGEST_FILE // 1024} KB.")
    try:
        charset = codecs.lookup(part.get_content_charset() or "ascii").name
        if charset not in _VAGUE_CHARSETS and not data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE)):
            data = data.decode(charset, "replace").encode(errors="replace")
    except (LookupError, ValueError):
        pass
    return decode_orders(data, largest=3 * _LARGEST_HTML)


def _unflowed(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends with a space goes on, at the same depth of quotation."""
    lines: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        flows = content.endswith(" ") and content != "-- "
        piece = content[:-1] if flows and delete_space else content
        if open_depth == depth and content != "-- ":
            lines[-1] += piece
        else:
            lines.append(">" * depth + piece)
        open_depth = depth if flows else None
    return "\n".join(lines)


def _as_shown(message: Message) -> str:
    """The lines of its HTML, if it has any, with single spaces."""
    for part in message.walk():
        if part.get_content_type() == "text/html":
            with suppress(EmpireError, AssertionError):
                return re.sub(r"[^\S\n]+", " ", _from_html(_decoded(part)))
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


def _without_quotations(text: str) -> str:
    """Quoted lines become blank ones, so that the others keep their numbers."""
    lines = [line.rstrip() for line in text.split("\n")]
    kept: list[str] = []
    while len(kept) < len(lines):
        line = lines[len(kept)]
        pair = "\n".join(each[:200] for each in lines[len(kept) : len(kept) + 2])
        if _LAST_LINE.fullmatch(line) or _QUOTED_HEADERS.match(pair):
            break
        if line.lstrip().startswith(">") or _ATTRIBUTION.match(line[:200]):
            kept.append("")
        else:
            kept += ["", ""] if _ATTRIBUTION.match(pair) else [line]
    return "\n".join(kept)


def _from_html(html: str) -> str:
    reader = _HtmlReader()
    reader.feed(html)
    reader.close()
    return "\n".join(reader.lines)


class _HtmlReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [""]
        self._skipped, self._depth = "", 0  # the element being passed over
        self._preformatted = False
        self._finished = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        labels = " ".join(value or "" for name, value in attrs if name in ("class", "id"))
        self._finished |= any(label in labels for label in _OUTLOOKS_QUOTE)
        if self._depth:
            self._depth += tag == self._skipped
        elif tag == "br":
            self.lines.append("")
        else:
            self._edge(tag, opening=True)
            if tag in _UNSEEN or (tag in ("div", "pre", "span") and _NOT_THE_SENDERS.search(labels)):
                self._skipped, self._depth = tag, 1

    def handle_endtag(self, tag: str) -> None:
        if self._depth:
            self._depth -= tag == self._skipped
        if not self._depth:
            self._edge(tag, opening=False)

    def handle_data(self, data: str) -> None:
        if self._depth or self._finished:
            return
        if not self._preformatted:
            data = re.sub(r"[ \t\n]+", " ", data)
            data = data if self.lines[-1] else data.lstrip(" ")
        self.lines[-1:] = (self.lines[-1] + data).split("\n")

    def _edge(self, tag: str, *, opening: bool) -> None:
        if tag in _BLOCKS and self.lines[-1]:
            self.lines.append("")
        if tag == "pre":
            self._preformatted = opening
