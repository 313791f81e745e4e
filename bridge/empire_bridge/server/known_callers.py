"""Remembers which country each user of a trusted BBS has logged in to, so as to ask for no password again.

A name alone proves nothing, since anybody may join a BBS under the name of a rival's country.
"""

import hashlib
from contextlib import suppress

from empire_bridge.server.visitors import Origin
from empire_bridge.store import LiveGame, NoteKind, NotSaved
from empire_port.editions.interface import CountryFacts, CountryStatus

# By BBS and user: the country's number, and its fingerprint at that login.
_KNOWN_CALLERS = NoteKind("known-callers", tuple[int, str])


def known_country(game: LiveGame, origin: Origin) -> int | None:
    """The caller's country, if it still has the name and the password that they last gave."""
    known = game.notes.get(_KNOWN_CALLERS, _key(origin)) if origin.user else None
    if known is None:
        return None
    playable = (each for each in game.records.countries() if _is_playable(each))
    return next((each.number for each in playable if (each.number, _fingerprint(each)) == known), None)


def remember_caller(game: LiveGame, origin: Origin, number: int) -> None:
    if origin.user and _is_playable(country := game.records.countries()[number]):
        with suppress(NotSaved):  # then they are asked for the password once more
            game.notes.put(_KNOWN_CALLERS, _key(origin), (number, _fingerprint(country)))


def _key(origin: Origin) -> str:
    # A BBS ignores the case of ASCII letters alone.
    return f"{origin}/{origin.user.encode().lower().decode()}"


def _is_playable(country: CountryFacts) -> bool:
    return country.status is CountryStatus.ACTIVE and not country.local_only


def _fingerprint(country: CountryFacts) -> str:
    return hashlib.sha256(f"{country.name}\n{country.password}".encode()).hexdigest()
