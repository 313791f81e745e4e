"""Ends a visit when a modem reports, among the caller's keys, that the call is over or another has begun."""

import asyncio
import re
from collections.abc import Callable

from empire_bridge.transports import framing

# A modem puts CR LF on both sides of a message. Noise may garble the first pair as the carrier goes.
_CONNECT = rb"CONNECT(?: FAST| [0-9]{3,6}(?:/[!-~]+| (?:V\.?[0-9]\w*|MNP\w*|LAP-?M|REL\w*|ARQ|EC))*)?"
_MESSAGE = re.compile(rb"""(?:(?<![ A-Z"'(])NO CARRIER|(?<=[\r\n])(?:RING|%s))\r\n""" % _CONNECT)
_FIRST_WORDS = (b"\r\nNO CARRIER\r\n", b"\r\nRING\r\n", b"\r\nCONNECT ")
_REMEMBERED = 1024


class ModemWatch:
    """Passes keys on to `type_keys`, or calls `hang_up`.

    The CR that begins a message would enter a half-typed line. So what may be the start of one is held
    back until the line has been quiet for `hold` seconds.
    """

    def __init__(
        self, type_keys: Callable[[bytes], None], hang_up: Callable[[], None], hold: float, answered: bool
    ) -> None:
        """Until the call is `answered` by a typed line, messages belong to the making of this call."""
        self._type_keys = type_keys
        self._hang_up = hang_up
        self._hold = hold
        self._answered = answered
        self._heard = b""  # without parity
        self._held = b""
        self._timer: asyncio.TimerHandle | None = None

    def feed(self, data: bytes) -> None:
        passed_on = self._heard[: len(self._heard) - len(self._held)]
        self._answered = self._answered or _has_typed_line(passed_on)
        old = self._heard[-_REMEMBERED:]
        heard = old + data.translate(framing.STRIP_PARITY)
        for message in _MESSAGE.finditer(heard):
            before = heard[: message.start()].removesuffix(b"\r\n")
            if message.end() > len(old) and (self._answered or _has_typed_line(before)):
                self._held = b""
                self._hang_up()
                return
        self._heard = heard
        data = self._held + data
        cut = len(data) - (_unfinished_message(heard[-len(data) :]) if self._hold else 0)
        self._held = data[cut:]
        if self._timer:
            self._timer.cancel()
        if self._held:
            self._timer = asyncio.get_running_loop().call_later(self._hold, self.release)
        self._type_keys(data[:cut])

    def release(self) -> None:
        held, self._held = self._held, b""
        self._type_keys(held)


def _has_typed_line(heard: bytes) -> bool:
    return not all(map(framing.is_modem_noise, re.split("[\r\n]", heard.decode())[:-1]))


def _unfinished_message(keys: bytes) -> int:
    """How many of the last keys could begin a message."""
    start = keys.rfind(b"\r\n")
    for tail in (keys[start:] if start >= 0 else b"", keys[-1:]):
        if tail and len(tail) < 64 and any(words.startswith(tail[: len(words)]) for words in _FIRST_WORDS):
            return len(tail)
    return 0
