"""How the PDP-11 stores numbers and names."""

import math
from typing import Annotated

from empire_formats.fields import Packed

_SIGNIFICAND_BITS = 24
_EXPONENT_BIAS = 128


class PdpInteger(Packed):
    """One or two 16-bit words: the high word first, and in each word the low byte first."""

    def __init__(self, size: int, *, signed: bool = True) -> None:
        super().__init__(size)
        self.signed = signed
        self._mask = (1 << 8 * size) - 1

    def to_value(self, stored: bytes) -> int:
        return int.from_bytes(stored[2:] + stored[:2], "little", signed=self.signed)

    def to_stored(self, value: int) -> bytes:
        low_first = (value & self._mask).to_bytes(self.size, "little")
        return low_first[2:] + low_first[:2]


class PdpFloat(Packed):
    """DEC's F format, whose every value a Python float holds exactly."""

    def __init__(self) -> None:
        super().__init__(4)
        self._words = PdpInteger(4, signed=False)

    def to_value(self, stored: bytes) -> float:
        bits = self._words.to_value(stored)
        if not (exponent := bits >> 23 & 0xFF):
            return 0.0
        size = math.ldexp(bits & 0x7FFFFF | 0x800000, exponent - _EXPONENT_BIAS - _SIGNIFICAND_BITS)
        return -size if bits >> 31 else size

    def to_stored(self, value: float) -> bytes:
        """Digits that do not fit are cut off, and so is a magnitude that is too large."""
        fraction, exponent = math.frexp(abs(value))
        if not fraction or exponent <= -_EXPONENT_BIAS:
            return bytes(4)
        significand = int(math.ldexp(fraction, _SIGNIFICAND_BITS)) & 0x7FFFFF
        size = min((exponent + _EXPONENT_BIAS) << 23 | significand, 0x7FFFFFFF)
        return self._words.to_stored((value < 0) << 31 | size)


class RawText(Packed):
    """A name, with whatever an older and longer one has left after its NUL."""

    def to_value(self, stored: bytes) -> str:
        return stored.rstrip(b"\0").decode("latin-1")

    def to_stored(self, value: str) -> bytes:
        return value.encode("latin-1")[: self.size].ljust(self.size, b"\0")


Word = Annotated[int, PdpInteger(2)]
Long = Annotated[int, PdpInteger(4)]
Float = Annotated[float, PdpFloat()]
