"""Text as people save it: its encoding, its typesetter's punctuation and its terminal codes."""

import math
import os
import re

from empire_formats.errors import EmpireError, reporting_os_errors

# For `str.translate`: what a typewriter has in place of a word processor's marks.
PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\xa0\u202f\u3000", " ")
    | dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
    | {"\u2014": "--", "\u2026": "..."}
)
# Likewise for the frames and shading of DOS.
FRAMES = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(range(0x2580, 0x25A1), "#")
    | {0x2500: "-", 0x2550: "=", 0x2502: "|", 0x2551: "|"}
)
# Colours and cursor movements, as in text copied from a terminal.
ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")

_DOS_ONLY = (
    rb"([\xb0-\xb2\xc4\xcd\xdb\xdc\xdf])\1\1"  # frames and shading
    rb"|[A-Za-z][\x81-\x84\x86-\x8b\x8d]|[\x8f\x90][A-Za-z]|[a-z][\x93-\x95\xa1\xa2\xa4][a-z]"  # accents
)
# The documented encodings, the likeliest first. A short file is too little for statistics, which take
# "Zürich" for Chinese, so each is only offered a file that begins as its pattern says.
_ENCODINGS = {
    "utf_16": rb"\xff\xfe(?!\0\0)|\xfe\xff",
    "utf_16_le": rb"(?:[^\0]\0){1,2}\Z|(?:[^\0]\0){3}",
    "utf_16_be": rb"(?:\0[^\0]){1,2}\Z|(?:\0[^\0]){3}",
    "utf_8": rb"",
    "cp437": rb"(?!\xef\xbb\xbf|\xff\xfe|\xfe\xff).*?(?:" + _DOS_ONLY + rb")",
    # Five different high bytes in a row are a word in another alphabet.
    "cp1252": rb"(?!\xef\xbb\xbf|\xff\xfe|\xfe\xff|.*?(?:([\x80-\xff])(?!\1)){5})",
}


def read_at_most(path: str | os.PathLike[str], largest: int, if_larger: str) -> bytes:
    """Read a user's file, which may be endless. `if_larger` is what to say after its name."""
    with reporting_os_errors("read", path), open(os.path.expanduser(path), "rb") as file:
        data = file.read(largest + 1)
    if len(data) > largest:
        raise EmpireError(f"{path}: {if_larger}")
    return data


def decode_typed(data: bytes, label: object = "The text") -> str:
    """Decode a user's file, and end every line with a line feed. `label` names it in the error."""
    if data.isascii() and b"\0" not in data:
        text = data.decode()  # most are, and need not wait for the library to load
    else:
        from charset_normalizer import from_bytes

        offered = [name for name, start in _ENCODINGS.items() if re.match(start, data, re.DOTALL)]
        matches = from_bytes(data, cp_isolation=offered, threshold=math.inf, preemptive_behaviour=False)
        if not matches:
            raise EmpireError(
                f"{label} is not in UTF-8, UTF-16, Windows-1252 or code page 437. Save it as UTF-8."
            )
        text = str(min(matches, key=lambda match: min(map(offered.index, match.could_be_from_charset))))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
