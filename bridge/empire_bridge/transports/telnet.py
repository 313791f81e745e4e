"""As much of telnet (RFC 854) as gets a client to send each key at once and leave the echo to us. No I/O."""

import re

IAC, SE, SB, WILL, WONT, DO, DONT = 255, 240, 250, 251, 252, 253, 254
BINARY, ECHO, SUPPRESS_GO_AHEAD = 0, 1, 3

OFFER = bytes([IAC, WILL, ECHO, IAC, WILL, SUPPRESS_GO_AHEAD])

# Commands that stand for a key: a doubled FF, end of file, break, interrupt, abort output and the erasures.
_KEYS = {IAC: b"\xff", 236: b"\x04", 243: b"\x03", 244: b"\x03", 245: b"\x03", 247: b"\b", 248: b"\x15"}
_PIECE = re.compile(rb"[^\xff]+|\xff[\xfb-\xfe].|\xff[^\xfb-\xfe]", re.DOTALL)


def escape(data: bytes) -> bytes:
    return data.replace(b"\xff", b"\xff\xff")


class Telnet:
    """The server's end of one connection, once it has sent `OFFER`. It never waits for an answer."""

    def __init__(self) -> None:
        self._ours = {ECHO, SUPPRESS_GO_AHEAD}
        self._theirs: set[int] = set()
        self._unfinished = b""
        self._in_subnegotiation = False

    @property
    def echoing(self) -> bool:
        return ECHO in self._ours

    def receive(self, data: bytes) -> tuple[bytes, bytes]:
        """Split what arrived into the keys typed, and the answers to send back."""
        data = self._unfinished + data
        keys, answers = bytearray(), bytearray()
        position = 0
        while match := _PIECE.match(data, position):
            piece, position = match[0], match.end()
            if piece[0] != IAC or piece[1] == IAC:
                if not self._in_subnegotiation:
                    keys += piece if piece[0] != IAC else _KEYS[IAC]
                continue
            self._in_subnegotiation = piece[1] == SB
            if len(piece) == 3:
                answers += self._negotiate(piece[1], piece[2])
            else:
                keys += _KEYS.get(piece[1], b"")
        self._unfinished = data[position:]
        return bytes(keys), bytes(answers)

    def _negotiate(self, verb: int, option: int) -> bytes:
        about_us = verb in (DO, DONT)
        enabled, yes, no = (self._ours, WILL, WONT) if about_us else (self._theirs, DO, DONT)
        wanted = verb in (DO, WILL)
        if wanted == (option in enabled):
            return b""  # answering an acknowledgement would start an endless exchange
        if wanted and (option in (BINARY, SUPPRESS_GO_AHEAD) or (option == ECHO and about_us)):
            enabled.add(option)
            return bytes([IAC, yes, option])
        enabled.discard(option)
        return bytes([IAC, no, option])
