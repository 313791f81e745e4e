"""Taking out of a reply what its sender did not type: quotations, their headings and a signature."""

import re
from itertools import islice

import quotequail

from empire_bridge.orders.own_words import begins_report, is_quoted, quoted_mail

_LONGEST_HEADING = 10  # lines
_MOST_HEADINGS_TRIED = 200  # the reply parser takes a millisecond over each
_MAY_BE_HEADING = re.compile(r"^---|:\*?(\s|$)")
_LAST_LINE = re.compile(
    r"--|_{10,}|-{2,} ?(original message|forwarded message|message d'origine) ?-{2,}"
    r"|sent from (my|mail for|outlook) .*|get outlook for .*",
    re.IGNORECASE,
)
_HEADER_OR_ATTRIBUTION = re.compile(r"^\W*\w+( \w+)? ?[:\uff1a]|[:\uff1a>]$")
_DATE_AND_TIME = re.compile(r"\b20\d\d\b.*\d[:.]\d\d")
_MBOX_ESCAPE = re.compile(r"(?m)^>(?=From )")


def senders_lines(text: str, own_address: str) -> tuple[list[str], list[int]]:
    """The lines, with the others blank; and the numbers of any that seem typed, but lie in a quotation."""
    lines = [line.rstrip() for line in text.split("\n")]
    ours = quoted_mail(lines)
    unread = _typed_inside(lines, ours)
    lines[ours.start : ours.stop] = [">"] * len(ours)
    _unescape_mbox(lines)
    headings = set(_heading_above(lines, ours.start, own_address))
    if (end := next((index for index, line in enumerate(lines) if begins_report(line)), None)) is not None:
        lines[end:] = [">"]
        headings.update(_heading_above(lines, end, own_address))
    kept, tried = [""] * len(lines), 0
    for index, line in enumerate(lines):
        if not line or is_quoted(line):
            continue
        if _LAST_LINE.fullmatch(line):
            break
        if tried < _MOST_HEADINGS_TRIED and _MAY_BE_HEADING.search("\n".join(lines[index : index + 2])):
            tried += 1
            if (length := _heading_at(lines, index)) < 0:
                break
            headings.update(range(index, index + length))
        if index not in headings:
            kept[index] = line
    return kept, unread


def _typed_inside(lines: list[str], ours: range) -> list[int]:
    """In a quotation with >, a line with none is the sender's, unless it is the tail of a broken one."""
    if not ours or not is_quoted(lines[ours.start]):
        return []
    return [index + 1 for index in ours if lines[index] and not is_quoted(lines[index])]


def _unescape_mbox(lines: list[str]) -> None:
    for index, line in enumerate(lines):
        if line.startswith(">From "):
            beside = lines[max(0, index - 1) : index + 2]
            if not any(is_quoted(_MBOX_ESCAPE.sub("", each)) for each in beside):
                lines[index] = line[1:]


def _heading_at(lines: list[str], index: int) -> int:
    """How many lines introduce a quotation with >; or -1 if they begin one that runs to the end."""
    window = [line[:200] for line in lines[index : index + _LONGEST_HEADING]]
    length = next((at for at, line in enumerate(window) if is_quoted(line)), len(window))
    found = quotequail.unwrap("\n".join(window[:length]))
    if not found or "text_top" in found or not found.keys() & {"from", "date", "text"}:
        return 0
    return length if found["type"] == "reply" and "text" not in found and length < len(window) else -1


def _heading_above(lines: list[str], start: int, own_address: str) -> range:
    """In any language, the heading of a quotation of ours begins where it names the game's address."""
    above = islice((index for index in reversed(range(start)) if lines[index]), _LONGEST_HEADING)
    for index in above:
        if own_address.lower() in lines[index].lower() and _HEADER_OR_ATTRIBUTION.search(lines[index]):
            is_broken = index > 0 and _DATE_AND_TIME.search(lines[index - 1][:200])
            return range(index - bool(is_broken), start)
    return range(0)
