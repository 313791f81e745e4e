"""The game's own words, which must never come back as orders: they hold whatever a rival has written.

Each line of a mail has a margin, and the last line is a mark that no other can hold. However a mailer
prefixes or breaks those lines, all that it makes of them lies between the first margin and that mark.
"""

import re
from collections.abc import Sequence

_MARGIN, _LAST = "|:", "|:|"
# A report from the web or the command line has no margin. Nor had the first release's mail.
_REPORT = re.compile(r"\W*(Line \d+>|(Orders for|From) .{1,100}\d\d:\d\d:\d\d \d{4}[):]\s*$)")


def with_margin(text: str) -> str:
    lines = text.replace(_MARGIN, "| :").splitlines()
    return "".join(f"{_MARGIN} {line}".rstrip() + "\n" for line in lines) + f"{_LAST}\n"


def is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def begins_report(line: str) -> bool:
    """Nothing after such a line is an order."""
    return not is_quoted(line) and _REPORT.match(line[:200]) is not None


def quoted_mail(lines: Sequence[str]) -> range:
    """The lines that may have come from a mail of ours."""
    marked = [index for index, line in enumerate(lines) if _MARGIN in line]
    if not marked:
        return range(0)
    end = marked[-1] + 1
    if _LAST not in lines[end - 1]:
        # It has been trimmed, so the rest of its last line may follow. Only > says where the quotation ends.
        stops = (index for index in range(end, len(lines)) if not lines[index].strip())
        end = next(stops, len(lines)) if is_quoted(lines[end - 1]) else len(lines)
    return range(marked[0], end)


def without_own_words(lines: Sequence[str]) -> list[str]:
    """For a file, into which they may have been pasted. The other lines keep their numbers."""
    ours = quoted_mail(lines)
    kept = ["" if index in ours else line for index, line in enumerate(lines)]
    end = next((index for index, line in enumerate(kept) if begins_report(line)), len(kept))
    return kept[:end] + [""] * (len(kept) - end)
