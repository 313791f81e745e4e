"""Passwords as a live game stores them."""

import binascii
from collections.abc import Callable, Mapping

from empire_bridge.store.plain_text import plain_line
from empire_formats import names
from empire_formats.records import Country
from empire_formats.world import World

LONGEST_PASSWORD = 31  # what a record has room for
_DISTINCT_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is easily taken for another


def digest(password: str, salt: str) -> str:
    """31 characters of scrypt. An empty password stays empty, since the game reads that as "none"."""
    import hashlib  # slow to import, and not needed before the first prompt

    if not password:
        return ""
    key = hashlib.scrypt(plain_line(password).encode(), salt=salt.encode(), n=2**14, r=8, p=1, dklen=24)
    return binascii.b2a_base64(key).decode()[:LONGEST_PASSWORD]


def make_up_password() -> str:
    import secrets  # as slow as hashlib

    return "".join(secrets.choice(_DISTINCT_LETTERS) for _ in range(12))


def map_passwords(files: Mapping[str, bytes], change: Callable[[str], str]) -> dict[str, bytes]:
    """The game with each password changed: the creation password, then each country's in order."""
    changed = dict(files)
    for name, kind in ((names.WORLD, World), (names.COUNTRIES, Country)):
        data = bytearray(files[name])
        for start in range(0, len(data) - kind.codec.size + 1, kind.codec.size):
            offset = start + password_offset(kind)
            old = data[offset : offset + LONGEST_PASSWORD + 1].partition(b"\0")[0].decode("latin-1")
            data[offset : offset + LONGEST_PASSWORD + 1] = password_field(change(old))
        changed[name] = bytes(data)
    return changed


def password_offset(kind: type[World] | type[Country]) -> int:
    return next(field.offset for field in kind.codec.fields() if field.name == "password")


def password_field(password: str) -> bytes:
    return password.encode("latin-1")[:LONGEST_PASSWORD].ljust(LONGEST_PASSWORD + 1, b"\0")
