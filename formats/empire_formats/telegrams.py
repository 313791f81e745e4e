"""The telegrams in an Amiga game's file, as values that can be edited."""

from dataclasses import dataclass

from empire_formats.editions import telegram_spans
from empire_formats.errors import EmpireError
from empire_formats.record_files import encode_exactly
from empire_formats.records import TELEGRAM_MAX, TelegramHead


@dataclass
class StoredTelegram:
    sender: int  # 45 is the game itself
    time: int
    text: str


def read_telegrams(data: bytes) -> list[StoredTelegram]:
    found = []
    for span in telegram_spans(data):
        head = TelegramHead.codec.decode(data, span.start)
        text = data[span.start + TelegramHead.codec.size : span.stop - 1]
        found.append(StoredTelegram(head.sender, head.time, text.decode("latin-1")))
    return found


def encode_telegram(telegram: StoredTelegram, recipient: int, place: str) -> bytes:
    if len(telegram.text) >= TELEGRAM_MAX or max(telegram.text, default="") > "\xff":
        raise EmpireError(f"{place}.text: a telegram holds up to {TELEGRAM_MAX - 1} Latin-1 characters")
    text = telegram.text.encode("latin-1") + b"\0"
    return encode_exactly(TelegramHead(recipient, telegram.sender, len(text), telegram.time), place) + text


def moved_offsets(seen: int, end: int, starts: list[int]) -> tuple[int, int]:
    """A country's offsets into its telegrams, after an edit. `starts` has the new end as its last."""
    if end == starts[-1]:
        return seen, end
    return (starts[-1] if seen == end else max(start for start in starts if start <= seen)), starts[-1]
