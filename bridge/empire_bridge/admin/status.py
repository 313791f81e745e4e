"""The host's `status`, for a person or as JSON."""

import json
import os
import shutil
from contextlib import suppress
from typing import Any

from empire_bridge.admin.safekeeping import describe_backups
from empire_bridge.orders import outbox, queue
from empire_bridge.scripting.robots import robots_of
from empire_bridge.seats.access import GameFile
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import read_settings_of
from empire_bridge.store.backups import Rotation
from empire_bridge.turns.schedule import current_turn, turn_begins
from empire_bridge.turns.victory import victory_notice
from empire_formats.clock import to_datetime
from empire_formats.errors import EmpireError

VERSION = 1


def status(game: GameFile, form: str = "") -> str:
    if form.lower() not in ("", "json", "--json"):
        raise EmpireError("Use: status [--json]")
    facts, rotation = game.call(game_facts), Rotation.of(read_settings_of(game))
    latest = max(rotation.existing(game).items(), default=None)
    facts["disk"] = {"game_bytes": _size(game), "free_bytes": shutil.disk_usage(os.path.realpath(game)).free}
    facts["backups"] = {
        "every_seconds": rotation.seconds,
        "keep": rotation.keep,
        "folder": str(rotation.place(game)),
        "last": latest and latest[0].isoformat(),
    }
    if form:
        return json.dumps(facts, indent=2)
    clock, players, waiting, disk = (facts[key] for key in ("clock", "players", "queue", "disk"))
    rows = {
        "Game": f"{game}, by the {facts['rules']} rules; {'served' if facts['served'] else 'no server'}",
        "Clock": f"{clock['time'].replace('T', ' ')}, {'paused' if clock['paused'] else 'running'}",
        "Turn": f"{clock['turn']}; the next is at {clock['next_turn'].replace('T', ' ')}",
        "Players": f"{players['countries']} countries, with {players['minutes']} minutes a day; "
        f"on now: {', '.join(players['on']) or 'nobody'}; connections: {players['connections']}",
        "Robots": ", ".join(facts["robots"]) or "none",
        "Queue": f"files of orders: {waiting['order_files']}; mail to send: {waiting['mail']}",
        "Disk": f"{disk['game_bytes'] / 1e6:,.1f} MB in use, {disk['free_bytes'] / 1e6:,.0f} MB free",
        "Backups": describe_backups(game, rotation),
        "Last backup": f"{latest[0]:%Y-%m-%d %H:%M} UTC" if latest else "no automatic one yet",
        "Victory": facts["victory"],
    }
    return "\n".join(f"{label:12} {text}" for label, text in rows.items() if text)


def _size(game: GameFile) -> int:
    size = os.path.getsize(game)
    with suppress(OSError):
        size += os.path.getsize(f"{os.path.realpath(game)}-wal")
    return size


@job
def game_facts(owner: Owner) -> dict[str, Any]:
    game = owner.game
    countries, turn, robots = game.records.countries(), current_turn(game), robots_of(game)
    return {
        "version": VERSION,
        "rules": game.settings.rules,
        "served": owner.hub is not None,
        "clock": {
            "time": to_datetime(game.now()).isoformat(),
            "paused": game.is_paused,
            "turn": turn,
            "next_turn": to_datetime(turn_begins(game, turn + 1)).isoformat(),
        },
        "players": {
            "countries": len(countries) - 1,
            "minutes": game.records.world().minutes,
            "on": [each.name for each in countries if each.number in game.playing()],
            "connections": len(owner.hub.visits) if owner.hub else 0,
        },
        "robots": [each.name for each in countries if each.number in robots],
        "queue": {"order_files": len(queue.waiting(game)), "mail": len(outbox.unsent(game))},
        "victory": victory_notice(game) or None,
    }
