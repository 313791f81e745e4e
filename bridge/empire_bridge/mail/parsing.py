"""Python's parser of mail, held to limits under which its time is in proportion to a message's size."""

import email
import re
from collections.abc import Iterator
from email.message import Message
from email.parser import BytesHeaderParser
from itertools import count

from empire_formats.errors import EmpireError

LARGEST_MESSAGE = 4 * 1024 * 1024
MOST_MESSAGE_LINES = 200_000
MOST_PARTS = 100

_DEEPEST = 10
_LONGEST_HEADER, _LONGEST_HEADERS = 2000, 128 * 1024
# A mailbox file begins each message with a line like this, and may have escaped an earlier one.
_ENVELOPES = re.compile(rb">?(From [^\n]*\n)(?:>?From [^\n]*\n)*")


class _Part(Message):
    depth = 0
    numbers: Iterator[int] | None = None  # shared by all the parts of a message

    def set_raw(self, name: str, value: str) -> None:
        super().set_raw(name, value[:_LONGEST_HEADER])

    def attach(self, payload: Message | str) -> None:
        assert isinstance(payload, _Part)
        payload.depth, payload.numbers = self.depth + 1, self.numbers or count(1)
        self.numbers = payload.numbers
        if payload.depth > _DEEPEST:
            raise RecursionError
        if next(self.numbers) > MOST_PARTS:
            raise EmpireError(f"A message may have at most {MOST_PARTS} parts.")
        super().attach(payload)


def parse_headers(data: bytes) -> Message:
    return BytesHeaderParser(_Part).parsebytes(_with_one_envelope(data)[:_LONGEST_HEADERS])


def parse_message(data: bytes) -> Message:
    if len(data) > LARGEST_MESSAGE:
        raise EmpireError(f"A message may have at most {LARGEST_MESSAGE // 1024**2} MB.")
    check_line_count(max(data.count(b"\n"), data.count(b"\r")))
    return email.message_from_bytes(_with_one_envelope(data), _Part)


def check_line_count(lines: int) -> None:
    if lines > MOST_MESSAGE_LINES:
        raise EmpireError(f"A message may have at most {MOST_MESSAGE_LINES:,} lines.")


def _with_one_envelope(data: bytes) -> bytes:
    found = _ENVELOPES.match(data)
    return found[1] + data[found.end() :] if found else data
