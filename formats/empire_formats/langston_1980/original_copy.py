"""The text in the user's own copy of Langston's game: its messages, and the pages of `info`."""

import os
import re
import textwrap
from pathlib import Path

from empire_formats.original_copy import OriginalCopy, files_of, terminated_runs

_C_STRING = re.compile(r'"((?:[^"\\\n]|\\.)*)"')
_PRINTF_SLOT = re.compile(r"%(%|-?[0-9]*(?:\.[0-9]+)?[cdDfos])")
_VERSION_MARK = "@(#)"
_PAGE_WIDTH = 65


def read_tape(path: str | os.PathLike[str]) -> OriginalCopy:
    """Scan a program or an object file, or a folder or archive of them. The pages are kept as `help`."""
    copy = OriginalCopy()
    strings: set[str] = set()
    for parts, data in files_of(Path(path)):
        if b"\0" in data:
            strings.update(terminated_runs(data))
        elif parts[-1] == "empglb.c":  # the tape has his tables only as source
            strings.update(_C_STRING.findall(data.decode("latin-1")))
        elif parts[-2:-1] == ("INFO",) and "FF" not in parts:  # another game on the tape has pages too
            copy.help.setdefault(parts[-1], typeset(data.decode("latin-1")))
    copy.strings = sorted({piece for string in strings for piece in _between_slots(string)})
    return copy


def _between_slots(string: str) -> list[str]:
    marked = _PRINTF_SLOT.sub(lambda slot: "%" if slot[1] == "%" else "\0", string)
    return marked.replace(_VERSION_MARK, "\0").split("\0")


def typeset(source: str) -> str:
    """A page as plain text. Of `nroff` and his macros, this knows only how they fill and break lines."""
    lines: list[str] = []
    words: list[str] = []
    is_filling = True
    for line in source.splitlines():
        line = re.sub(r'\\".*', "", line).replace("\\\\", "\\").replace("\\*(HT", "\t").replace("\\ ", " ")
        request, _, rest = line[1:].partition(" ") if line.startswith((".", "'")) else (None, "", line)
        if words and (request is not None or not rest[:1].strip()):
            lines += textwrap.wrap(" ".join(words), _PAGE_WIDTH, break_on_hyphens=False)
            words = []
        match request:
            case None if is_filling and rest.strip():
                words.append(rest)
            case None:
                lines.append(rest)
            case "NF" | "nf" | "FI" | "fi":
                is_filling = request.lower() == "fi"
            case "s1" | "s3" | "sp":
                lines.append("")
            case "TH":
                lines += [rest.center(_PAGE_WIDTH).rstrip(), ""]
            case "EX":
                lines.append(f"[##:##] Command: {rest}")
    lines += textwrap.wrap(" ".join(words), _PAGE_WIDTH, break_on_hyphens=False)
    return "".join(line.expandtabs() + "\n" for line in lines)
