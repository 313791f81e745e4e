"""Hashes of what a game said and stored, and the part of a game that does not depend on its wording."""

import hashlib
import re

from empire_emu import langston
from empire_emu.file_changes import Files
from empire_formats import names
from empire_formats.editions import span_of, telegram_spans
from empire_formats.records import NOBODY, Country, TelegramHead

DIGEST_DIGITS = 16
SAID = "said"  # the step's text, which holds a message that the port words in its own way
PLAIN = "plain"  # the step's text, which reads the same in any wording
STORED = "stored"  # every byte of the game folder
RECORDS = "records"  # the game folder without its wording
DIGEST_NAMES = (SAID, PLAIN, STORED, RECORDS)

_LOG_MESSAGE = re.compile(rb"(?m)^(.{24} - ).*$")


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode("latin-1")).hexdigest()[:DIGEST_DIGITS]


def files_digest(files: Files) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(f"{name} {len(content)}\n".encode())
        digest.update(content)
    return digest.hexdigest()[:DIGEST_DIGITS]


def without_wording(files: Files) -> Files:
    """The same game, less the text of the game's own telegrams and of the log.

    Their dates and order stay, and each country's offsets into its telegrams are moved to match.
    """
    if langston.is_its_folder(files):
        return langston.without_wording(files)
    result = dict(files)
    if names.LOG in files:
        result[names.LOG] = _LOG_MESSAGE.sub(rb"\1", files[names.LOG])
    countries = bytearray(files[names.COUNTRIES])
    for number, start in enumerate(range(0, len(countries), Country.codec.size)):
        name = names.telegrams(number)
        if files.get(name):
            result[name], moved = _without_notices(files[name])
            for field in ("telegrams_seen", "telegrams_end"):
                span = span_of(Country, field, start)
                offset = int.from_bytes(countries[span])
                countries[span] = moved.get(offset, offset).to_bytes(4)
    result[names.COUNTRIES] = bytes(countries)
    return result


def _without_notices(telegrams: bytes) -> tuple[bytes, dict[int, int]]:
    """The telegram file with the game's own telegrams emptied, and where each boundary has moved to."""
    kept, moved, end = bytearray(), {}, 0
    for span in telegram_spans(telegrams):
        head, end = TelegramHead.codec.decode(telegrams, span.start), span.stop
        if head.sender == NOBODY:
            head.length = 0
            kept += TelegramHead.codec.encode(head)
        else:
            kept += telegrams[span.start : end]
        moved[end] = len(kept)
    return bytes(kept + telegrams[end:]), moved
