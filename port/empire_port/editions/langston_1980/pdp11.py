"""The PDP-11's floating point, and the functions of Unix V6's library that the game uses on it.

Its 16-bit ints and signed bytes wrap as the 68000's do, so `empire_port.arithmetic` serves for those.
"""

import math
import re
from fractions import Fraction
from functools import cache, total_ordering

from empire_port.arithmetic import divide

_DOUBLE_BITS = 56
_SINGLE_BITS = 24
_GUARD_BITS = 3  # that an addition keeps of its smaller operand
_LARGEST_SINGLE = math.ldexp(2**_SINGLE_BITS - 1, 127 - _SINGLE_BITS)


@total_ordering
class Real:
    """A double: 56 bits, rounded to nearest with ties away from zero.

    `Real(x)` is exactly x. In arithmetic, a Python float stands for the decimal constant that it is written
    as, so `Real(3) * 0.2` uses the PDP-11's nearest double to a fifth.
    """

    __slots__ = ("_digits", "_scale")

    def __init__(self, value: float) -> None:
        digits, denominator = value.as_integer_ratio()
        self._digits, self._scale = _rounded(digits, 1 - denominator.bit_length(), _DOUBLE_BITS)

    @classmethod
    def from_bits(cls, bits: int) -> "Real":
        exponent = bits >> 55 & 0xFF
        digits = (bits & (1 << 55) - 1 | 1 << 55) if exponent else 0
        return _real(-digits if bits >> 63 else digits, exponent - 128 - _DOUBLE_BITS)

    @property
    def bits(self) -> int:
        if not self._digits:
            return 0
        exponent = self._scale + _DOUBLE_BITS + 128
        return (self._digits < 0) << 63 | exponent << 55 | abs(self._digits) & (1 << 55) - 1

    def single(self) -> float:
        """Rounded, as when it is stored in a record."""
        digits, scale = _rounded(self._digits, self._scale, _SINGLE_BITS)
        size = _LARGEST_SINGLE if scale > 127 - _SINGLE_BITS else math.ldexp(abs(digits), scale)
        return math.copysign(size, digits)

    def __int__(self) -> int:
        size = abs(self._digits)
        size = size << self._scale if self._scale >= 0 else size >> -self._scale
        return -size if self._digits < 0 else size

    def __bool__(self) -> bool:
        return self._digits != 0

    def __neg__(self) -> "Real":
        return _real(-self._digits, self._scale)

    def __add__(self, other: "Real | float") -> "Real":
        other = real(other)
        if not (self._digits and other._digits):
            return self if self._digits else other
        larger, smaller = (self, other) if self._scale >= other._scale else (other, self)
        kept = abs(smaller._digits) << _GUARD_BITS >> larger._scale - smaller._scale
        total = (larger._digits << _GUARD_BITS) + (kept if smaller._digits > 0 else -kept)
        return _real(total, larger._scale - _GUARD_BITS)

    def __sub__(self, other: "Real | float") -> "Real":
        return self + -real(other)

    def __mul__(self, other: "Real | float") -> "Real":
        other = real(other)
        return _real(self._digits * other._digits, self._scale + other._scale)

    def __truediv__(self, other: "Real | float") -> "Real":
        other = real(other)
        size = (abs(self._digits) << 64) // abs(other._digits)
        is_negative = (self._digits < 0) != (other._digits < 0)
        return _real(-size if is_negative else size, self._scale - other._scale - 64)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: float) -> "Real":
        return real(other) - self

    def __rtruediv__(self, other: float) -> "Real":
        return real(other) / self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Real | int | float) and not self - other

    def __lt__(self, other: "Real | float") -> bool:
        return (self - other)._digits < 0

    def __format__(self, layout: str) -> str:
        """As `printf` shows it, for a layout such as "7.2f"."""
        width, _, precision = layout.removesuffix("f").partition(".")
        places = int(precision)
        whole, rest = _split(abs(self._digits), self._scale)
        shown = _as_printed(whole)
        for _ in range(places + 1):  # one more, to round by
            digit, rest = _split(10 * rest._digits, rest._scale)
            shown = shown * 10 + digit
        digits = str((shown + 5) // 10).zfill(places + 1)
        text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
        return ("-" * (self._digits < 0) + text).rjust(int(width or 0))


def _rounded(digits: int, scale: int, bits: int) -> tuple[int, int]:
    """`digits * 2**scale`, with exactly that many bits."""
    if not digits:
        return 0, 0
    size = abs(digits)
    excess = size.bit_length() - bits
    if excess <= 0:
        return digits << -excess, scale + excess
    size = (size >> excess - 1) + 1 >> 1
    if size >> bits:
        size, excess = size >> 1, excess + 1
    return -size if digits < 0 else size, scale + excess


def _real(digits: int, scale: int) -> Real:
    made = object.__new__(Real)
    made._digits, made._scale = _rounded(digits, scale, _DOUBLE_BITS)
    return made


def _split(digits: int, scale: int) -> tuple[int, Real]:
    """The whole part and the fraction."""
    if scale >= 0:
        return digits << scale, Real(0)
    return digits >> -scale, _real(digits & (1 << -scale) - 1, scale)


def _as_printed(whole: int) -> int:
    """Its digits are found by multiplying by a tenth, which gives wrong ones past the sixteenth or so."""
    if whole < 10**15:
        return whole
    value, tenth = Real(whole), real(0.1)
    digits, scale = value._digits * tenth._digits >> 53, value._scale + tenth._scale + 53
    spare = max(0, digits.bit_length() - _DOUBLE_BITS)
    tens, fraction = (
        _split(digits, scale) if scale + spare <= 0 else ((digits >> spare) << scale + spare, Real(0))
    )
    return _as_printed(tens) * 10 + int((fraction + 0.0498046875) * 10)


def real(value: Real | float) -> Real:
    """An int, or a decimal constant."""
    if isinstance(value, Real):
        return value
    return _real(value, 0) if isinstance(value, int) else _constant(value)


@cache
def _constant(value: float) -> Real:
    decimal = Fraction(repr(value))
    return Real(decimal.numerator) / decimal.denominator


def to_int(value: Real) -> int:
    """Truncated. What does not fit in 16 bits is 0."""
    whole = int(value)
    return whole if -0x8000 <= whole <= 0x7FFF else 0


def to_long(value: Real) -> int:
    whole = int(value)
    return whole if -0x80000000 <= whole <= 0x7FFFFFFF else 0


def product_over(first: int, second: int, divisor: int) -> int:
    """`first * second / divisor` in ints. An overflow keeps its low 16 bits and its true sign."""
    product = first * second
    return divide((product & 0xFFFF) - 0x10000 * (product < 0), divisor)


def ceiling(value: Real) -> int:
    whole = to_int(value)
    return whole + (value > whole)


def damaged_product(variable: Real, factor: Real) -> tuple[Real, Real]:
    """`variable *= factor`, in the three places where the compiler took a double for a float.

    Gives the product, of the variable's first 24 bits only, and the variable afterwards: the product as a
    float, followed by the variable's old low 32 bits.
    """
    low_bits = variable.bits & 0xFFFFFFFF
    product = Real.from_bits(variable.bits - low_bits) * factor
    return product, Real.from_bits(Real(product.single()).bits | low_bits)


def square_root(value: Real) -> Real:
    """Four steps of Newton's method, from a guess that halves the exponent."""
    if value <= 0:
        return Real(0)
    bits = value.bits
    root = Real.from_bits((bits >> 49) + 0x2040 << 48 | bits & (1 << 48) - 1)
    for _ in range(4):
        root = (value / root + root) * 0.5
    return root


_ROOT_OF_HALF, _LOG_OF_TWO = Real.from_bits(0x403504F333F9DE65), Real.from_bits(0x40317217F7D1CF7A)
_P0, _P1, _P2, _P3 = map(
    Real.from_bits, (0xC2C01C81046C108E, 0x42F7A88923899922, 0xC21A33FB689240B1, 0x3FD798C390479865)
)
_Q0, _Q1, _Q2 = map(Real.from_bits, (0xC2401C81046C108E, 0x429BD904BD2C246B, 0xC20E93E70F615558))


def logarithm(value: Real) -> Real:
    if value <= 0:
        return Real(-_LARGEST_SINGLE)
    fraction, exponent = _real(value._digits, -_DOUBLE_BITS), value._scale + _DOUBLE_BITS
    if fraction <= _ROOT_OF_HALF:
        fraction, exponent = fraction * 2, exponent - 1
    z = (fraction - 1) / (fraction + 1)
    w = z * z
    above, below = ((_P3 * w + _P2) * w + _P1) * w + _P0, ((w + _Q2) * w + _Q1) * w + _Q0
    return z * above / below + exponent * _LOG_OF_TWO


def parse_real(text: str) -> Real:
    """`atof`: the digits as a whole number, times or over a power of ten."""
    found = re.match(r" *(-?)([0-9]*)(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]{1,2}))?", text)
    assert found  # every part is optional
    sign, whole, fraction, exponent = found.groups("")
    number, power = Real(int(f"{sign}0{whole}{fraction}")), int(exponent or 0) - len(fraction)
    scale = Real(10 ** abs(power))
    return number * scale if power >= 0 else number / scale


# The game's own table is in hundred-thousandths. These twelve entries are not the rounded sine.
_ODD_SINES = {
    33: 20111, 48: 29029, 94: 54533, 127: 70276, 156: 81759, 162: 83823,
    163: 84156, 173: 87310, 213: 96540, 239: 99457, 240: 99519, 254: 99993,
}  # fmt: skip


def sine(angle: int) -> Real:
    """Of an angle in 65,536ths of a turn, from a table of 256 steps to the right angle."""
    half_turns, step = divmod((angle + 32 & 0xFFFF) >> 6, 512)
    step = min(step, 512 - step)
    entry = _ODD_SINES.get(step, round(math.sin(step * math.pi / 512) * 100_000))
    size = (Real(entry) / 100_000).single()
    return Real(-size if half_turns else size)
