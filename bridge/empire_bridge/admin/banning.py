"""The host's `ban` and `unban`."""

import ipaddress

from empire_bridge.seats.bans import BANNED_COUNTRIES, BANNED_NETWORKS, covers
from empire_bridge.seats.countries import find_country
from empire_bridge.seats.jobs import Owner, Visitor, job
from empire_bridge.store import LiveGame, NoteKind
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError
from empire_port.events import HostLog


@job
def ban(owner: Owner, who: str | None) -> str:
    game = owner.game
    if who is None:
        rows = [
            f"{_label(game, kind, key):43} since {format_time(time)}"
            for kind in (BANNED_COUNTRIES, BANNED_NETWORKS)
            for key, time in game.notes.items(kind)
        ]
        return "\n".join(rows) or "Nobody is banned."
    kind, key = _target(owner, who)
    if (kind, key) == (BANNED_COUNTRIES, "0"):
        raise EmpireError("The deity can't be banned. Change its password instead.")
    game.notes.put(kind, key, game.notes.get(kind, key, game.now()))
    if kind is BANNED_COUNTRIES:  # the game's log is no place for an address
        game.apply([HostLog(f"The host banned {_label(game, kind, key)}.")])
    caught = [visit for visit in _visits(owner) if _is_caught(visit, kind, key)]
    for visit in caught:
        visit.dismiss("The host has banned you. All that you have done is saved.")
    return f"Banned {_label(game, kind, key)}" + (f", and disconnected {len(caught)}." if caught else ".")


@job
def unban(owner: Owner, who: str) -> str:
    game, (kind, key) = owner.game, _target(owner, who)
    if game.notes.get(kind, key) is None:
        raise EmpireError(f"{_label(game, kind, key)} is not banned as such. `ban` lists the bans.")
    game.notes.delete(kind, key)
    return f"{_label(game, kind, key)} may play again."


def _visits(owner: Owner) -> list[Visitor]:
    return list(owner.hub.visits.values()) if owner.hub else []


def _target(owner: Owner, who: str) -> tuple[NoteKind[int], str]:
    for visit in _visits(owner):
        if who == f"@{visit.client}" and visit.network:
            return BANNED_NETWORKS, str(visit.network)
    try:
        network = ipaddress.ip_network(who, strict=False)
    except ValueError:
        if (number := find_country(owner.game, who)) is not None:
            return BANNED_COUNTRIES, str(number)
        raise EmpireError(
            f"{who!r} is not a country, an IP address or network, or a line that has one."
        ) from None
    if network.version == 6 and network.prefixlen > 64 and not network.is_loopback:
        network = network.supernet(new_prefix=64)  # which the server counts as one address
    return BANNED_NETWORKS, str(network)


def _is_caught(visit: Visitor, kind: NoteKind[int], key: str) -> bool:
    if kind is BANNED_COUNTRIES:
        return str(visit.country) == key
    return visit.network is not None and covers(key, visit.network)


def _label(game: LiveGame, kind: NoteKind[int], key: str) -> str:
    countries = game.records.countries()
    return countries[int(key)].name if kind is BANNED_COUNTRIES and int(key) < len(countries) else key
