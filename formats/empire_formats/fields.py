"""The construct types that record fields are declared with."""

from enum import IntEnum
from typing import Annotated, Any

from construct import Adapter, Bytes, Flag, Int8sb, Int8ub, Int16sb, Int16ub, Int32sb, Int32ub


class Packed(Adapter):  # type: ignore[misc]
    """A value in a fixed number of bytes that the `struct` module has no code for."""

    def __init__(self, size: int) -> None:
        super().__init__(Bytes(size))
        self.size = size

    def to_value(self, stored: bytes) -> Any:
        raise NotImplementedError

    def to_stored(self, value: Any) -> bytes:
        raise NotImplementedError

    def _decode(self, stored: bytes, context: Any, path: Any) -> Any:
        return self.to_value(stored)

    def _encode(self, value: Any, context: Any, path: Any) -> bytes:
        return self.to_stored(value)


class Text(Packed):
    """Latin-1 up to the first NUL, in a field of fixed size."""

    def to_value(self, stored: bytes) -> str:
        return stored.partition(b"\0")[0].decode("latin-1")

    def to_stored(self, value: str) -> bytes:
        return value.encode("latin-1")[: self.size].ljust(self.size, b"\0")


class Code(Adapter):  # type: ignore[misc]
    """One byte of an enumeration. A byte that has no name stays a plain number."""

    def __init__(self, enumeration: type[IntEnum]) -> None:
        super().__init__(Int8ub)
        self.enumeration = enumeration
        self.by_byte: tuple[int, ...] = (*enumeration, *range(len(enumeration), 256))

    def _decode(self, byte: int, context: Any, path: Any) -> int:
        return self.by_byte[byte]

    def _encode(self, code: int, context: Any, path: Any) -> int:
        return int(code)


U8 = Annotated[int, Int8ub]
S8 = Annotated[int, Int8sb]
U16 = Annotated[int, Int16ub]
S16 = Annotated[int, Int16sb]
U32 = Annotated[int, Int32ub]
S32 = Annotated[int, Int32sb]
Bool = Annotated[bool, Flag]
Letter = Annotated[str, Text(1)]
Name = Annotated[str, Text(32)]
