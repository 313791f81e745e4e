"""Passwords as a live game stores them."""

import binascii

from empire_bridge.store.plain_text import plain_line
from empire_bridge.store.settings import Settings
from empire_port.editions import ruleset

_LONGEST_DIGEST = 31
_DISTINCT_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is easily taken for another


def digest(password: str, salt: str, length: int = _LONGEST_DIGEST) -> str:
    """As much scrypt as a record has room for. An empty password stays empty, which means "none"."""
    import hashlib  # slow to import, and not needed before the first prompt

    if not password:
        return ""
    key = hashlib.scrypt(plain_line(password).encode(), salt=salt.encode(), n=2**14, r=8, p=1, dklen=24)
    return binascii.b2a_base64(key).decode()[: min(length, _LONGEST_DIGEST)]


def stored_form(password: str, settings: Settings) -> str:
    """A password as that game holds it. Slow, on purpose."""
    longest = ruleset(settings.rules).longest_password
    return password if settings.clear_passwords else digest(password, settings.salt, longest)


def make_up_password(longest: int = 12) -> str:
    import secrets  # as slow as hashlib

    return "".join(secrets.choice(_DISTINCT_LETTERS) for _ in range(min(longest, 12)))
