"""Adds and strips parity in software, and recognises a modem's messages.

Seven bits with parity take as long on the wire as eight without, so every port stays at 8N1. That also
serves pseudo-terminals and sockets, which have no parity of their own.
"""

import re
from dataclasses import dataclass

STRIP_PARITY = bytes(range(128)) * 2
ADD_PARITY = {
    "even": bytes(code | (code.bit_count() % 2) << 7 for code in STRIP_PARITY),
    "odd": bytes(code | (1 - code.bit_count() % 2) << 7 for code in STRIP_PARITY),
}
EVEN_RETURN = b"\x8d"
QUIET_SECONDS = 0.15  # a gap of four characters at 300 baud ends a burst

_CALL_PROGRESS = (
    r"CONNECT(?: [0-9][ -~]*| FAST)?|RING|NO CARRIER|CARRIER [0-9]+|(?:PROTOCOL|COMPRESSION):[ -~]*"
)
_MODEM_LINE = re.compile(rf"(?:.*[^A-Z ])? *(?:{_CALL_PROGRESS})")
_MODEM_MESSAGE = re.compile(rf"(?:\r\n)?(?:{_CALL_PROGRESS}|OK|ERROR)\r\n".encode())
_CONNECT_SPEED = re.compile(rb"CONNECT ([0-9]{3,6})")


def is_modem_noise(line: str) -> bool:
    """Whether a first line is a modem's message, or the empty line around one, and so not a name."""
    return not line.strip() or bool(_MODEM_LINE.fullmatch(line))


def has_even_parity(data: bytes) -> bool:
    return data.translate(ADD_PARITY["even"]) == data


@dataclass(frozen=True)
class Burst:
    """What was found in bytes that arrived before the banner."""

    parity: str | None  # of the caller's Enter, or None if there was none
    typed_ahead: bytes
    garbled: bool  # it starts with neither Enter nor a modem's message, as it would at the wrong speed
    connect_speed: int | None


def parse_burst(data: bytes) -> Burst:
    plain = data.translate(STRIP_PARITY)
    speed = _CONNECT_SPEED.search(plain)
    # Whatever came before a modem's last message belongs to the making of the call.
    start = max((message.end() for message in _MODEM_MESSAGE.finditer(plain)), default=0)
    enter = re.compile(rb"\r[\n\0]?|\n").search(plain, start)
    return Burst(
        parity=None if not enter else "even" if data.startswith(EVEN_RETURN, enter.start()) else "none",
        typed_ahead=data[enter.end() :] if enter else b"",
        garbled=plain[start : start + 1] not in (b"", b"\r", b"\n"),
        connect_speed=int(speed[1]) if speed else None,
    )
