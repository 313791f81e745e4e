"""Who may not play: banned countries and addresses, and everyone once a game is over."""

from typing import TYPE_CHECKING

from empire_bridge.store import LiveGame, NoteKind

if TYPE_CHECKING:
    from ipaddress import IPv4Network, IPv6Network

# Each holds the time of the ban.
BANNED_COUNTRIES = NoteKind("banned countries", int)  # by number
BANNED_NETWORKS = NoteKind("banned addresses", int)  # by address and prefix length

_CLOSED = NoteKind("victory", str), "closed"


def covers(banned: str, caller: "IPv4Network | IPv6Network") -> bool:
    from ipaddress import ip_network  # not needed before the first prompt

    return caller.network_address in ip_network(banned)


def close_game(game: LiveGame, reason: str) -> None:
    """Stop the clock, and let only the deity play."""
    game.notes.put(*_CLOSED, reason)
    game.run_clock(0)


def reopen_game(game: LiveGame) -> None:
    if game.notes.get(*_CLOSED):
        game.notes.delete(*_CLOSED)
        game.run_clock(None)


def why_barred(game: LiveGame, country: int) -> str | None:
    """What to tell a country that may not play."""
    if game.notes.get(BANNED_COUNTRIES, str(country)) is not None:
        return "The host has banned this country."
    return game.notes.get(*_CLOSED) if country else None
