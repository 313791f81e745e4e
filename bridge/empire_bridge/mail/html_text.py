"""The lines that an HTML message shows."""

import re
from collections.abc import Mapping

from lxml import etree

_BLOCKS = {"p", "div", "li", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"head", "style", "script", "title", "blockquote"}
_NOT_THE_SENDERS = re.compile(r"gmail_quote|yahoo_quoted|moz-cite-prefix|signature", re.IGNORECASE)
_OUTLOOKS_QUOTE = ("divRplyFwdMsg", "appendonsend")


def text_of_html(html: str) -> str:
    """A block quotation becomes one line of `>`."""
    parser = etree.HTMLParser(target=_HtmlLines(), encoding="utf-8")
    parser.feed(html.encode() or b" ")
    return str(parser.close())


class _HtmlLines:
    def __init__(self) -> None:
        self._pieces = ["\n"]
        self._skipped = 0  # how deep it is inside an element that is passed over
        self._preformatted = False
        self._finished = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        labels = f"{attributes.get('class', '')} {attributes.get('id', '')}"
        self._finished |= any(label in labels for label in _OUTLOOKS_QUOTE)
        if self._skipped:
            self._skipped += 1
        elif tag == "br":
            self._pieces.append("\n")
        else:
            self._edge(tag, opening=True)
            if tag == "blockquote":
                self.data(">")
            if tag in _UNSEEN or (tag in ("div", "pre", "span") and _NOT_THE_SENDERS.search(labels)):
                self._skipped = 1

    def end(self, tag: str) -> None:
        self._skipped = max(0, self._skipped - 1)
        if not self._skipped:
            self._edge(tag, opening=False)

    def data(self, text: str) -> None:
        if not self._preformatted:
            text = re.sub(r"[ \t\n]+", " ", text)
            text = text.lstrip(" ") if self._pieces[-1].endswith("\n") else text
        if text and not (self._skipped or self._finished):
            self._pieces.append(text)

    def close(self) -> str:
        return "".join(self._pieces[1:])

    def _edge(self, tag: str, *, opening: bool) -> None:
        if tag in _BLOCKS and not self._pieces[-1].endswith("\n"):
            self._pieces.append("\n")
        if tag == "pre":
            self._preformatted = opening
