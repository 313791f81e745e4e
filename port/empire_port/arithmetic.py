"""The 68000's arithmetic, for the places where the original's values wrap or go negative."""


def u8(value: int) -> int:
    return value & 0xFF


def s8(value: int) -> int:
    return ((value + 0x80) & 0xFF) - 0x80


def u16(value: int) -> int:
    return value & 0xFFFF


def s16(value: int) -> int:
    return ((value + 0x8000) & 0xFFFF) - 0x8000


def u32(value: int) -> int:
    return value & 0xFFFFFFFF


def s32(value: int) -> int:
    return ((value + 0x80000000) & 0xFFFFFFFF) - 0x80000000


def divide(dividend: int, divisor: int) -> int:
    """Round toward zero. Dividing by zero, which stops the original, gives zero."""
    if dividend >= 0 and divisor > 0:
        return dividend // divisor
    if divisor == 0:
        return 0
    return dividend // divisor if (dividend < 0) == (divisor < 0) else -(-dividend // divisor)


def remainder(dividend: int, divisor: int) -> int:
    """What `divide` leaves; it has the dividend's sign."""
    return dividend - divide(dividend, divisor) * divisor


def min_u16(first: int, second: int) -> int:
    """The original's unsigned minimum, which sees only the low 16 bits of each value."""
    first &= 0xFFFF
    second &= 0xFFFF
    return first if first < second else second


def min_s16(first: int, second: int) -> int:
    """The original's signed minimum, which sees only the low 16 bits of each value."""
    return min(s16(first), s16(second))
