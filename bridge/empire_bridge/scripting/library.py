"""The scripts that players keep in a game, and `/run`, which runs one at the player's own seat."""

import re
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from empire_bridge.scripting.playing import Show, run_at_seat
from empire_bridge.scripting.sources import SHIPPED, Source, read_settings, script_source, shipped
from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.seats.pacing import Paced
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, NoteKind
from empire_formats.errors import EmpireError

LARGEST_UPLOAD = 64 * 1024
MOST_SCRIPTS = 10
SECONDS_IN_AN_HOUR = 120  # for which one country's scripts may run

_SCRIPTS = NoteKind("scripts", str)  # for each country, by name
_SWITCH = NoteKind("scripts allowed", bool), "players"
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,23}")


def scripts_are_allowed(game: LiveGame) -> bool:
    return game.notes.get(*_SWITCH, True)


def _require_allowed(game: LiveGame) -> None:
    if not scripts_are_allowed(game):
        raise EmpireError("The host has turned scripts off in this game.")


@job
def allow_scripts(owner: Owner, setting: str | None = None) -> str:
    if setting is not None:
        if setting.lower() not in ("on", "off"):
            raise EmpireError("Use: scripts [on|off]")
        owner.game.notes.put(*_SWITCH, setting.lower() == "on")
    return f"Players may{'' if scripts_are_allowed(owner.game) else ' not'} upload and run scripts."


def _key(name: str) -> str:
    return name.strip().lower().removesuffix(".lua")


@job
def save_script(owner: Owner, country: int, name: str, text: str) -> str:
    """Keep it, in place of any of that name, and return the name that `/run` takes."""
    game, key = owner.game, _key(name).replace(" ", "-")
    _require_allowed(game)
    if not _NAME.fullmatch(key):
        raise EmpireError("A script's name is a letter, and then up to 23 letters, digits, - or _.")
    if key in SHIPPED:
        raise EmpireError(f"The name {key} belongs to a shipped script. Rename your file.")
    if len(text.encode(errors="replace")) > LARGEST_UPLOAD:
        raise EmpireError(f"A script may have at most {LARGEST_UPLOAD // 1024} KB.")
    if len({key, *_own_scripts(game, country)}) > MOST_SCRIPTS:
        raise EmpireError(f"A country may keep {MOST_SCRIPTS} scripts. Delete one first.")
    game.notes.put(_SCRIPTS.of(country), key, script_source(f"{key}.lua", text).text)
    return key


@job
def list_scripts(owner: Owner, country: int) -> list[dict[str, Any]]:
    return [{"name": name, "text": text} for name, text in _own_scripts(owner.game, country).items()]


@job
def delete_script(owner: Owner, country: int, name: str) -> None:
    owner.game.notes.delete(_SCRIPTS.of(country), _key(name))


def _own_scripts(game: LiveGame, country: int) -> dict[str, str]:
    return dict(game.notes.items(_SCRIPTS.of(country)))


def read_call(game: LiveGame, country: int, call: str) -> tuple[Source, dict[str, str]]:
    """From `NAME [SETTING=VALUE]...`, the script and its arguments. It is never a file of the host's."""
    _require_allowed(game)
    name, *settings = call.split()
    key, own = _key(name), _own_scripts(game, country)
    if key not in SHIPPED and key not in own:
        raise EmpireError(f"There is no script {name[:40]}. You have {', '.join([*SHIPPED, *own])}.")
    return shipped(key) if key in SHIPPED else Source(f"{key}.lua", own[key]), read_settings(settings)


class _Usage:
    """How long each country's scripts have run in this hour. A restart forgets it."""

    def __init__(self) -> None:
        self.hour = 0.0
        self.seconds: dict[int, float] = {}


def run_call(seat: LocalSeat, country: int, call: str, show: Show) -> Paced[None]:
    """Run a script for a player, within the country's share of time. A solo player has all of it."""
    game = seat.game
    source, arguments = read_call(game, country, call)
    usage, start = game.cache.setdefault(_Usage, _Usage()), time.monotonic()
    if start // 3600 != usage.hour:
        usage.hour, usage.seconds = start // 3600, {}
    used = 0 if game.settings.solo_country == country else usage.seconds.get(country, 0)
    try:
        with closing(run_at_seat(seat, country, source, arguments, show)) as running:
            for _ in running:
                if used + time.monotonic() - start > SECONDS_IN_AN_HOUR:
                    raise EmpireError(
                        f"Your scripts have run for {SECONDS_IN_AN_HOUR} seconds in this hour, which is "
                        "their share. Try again later."
                    )
                yield
    finally:
        usage.seconds[country] = used + time.monotonic() - start


def run_command(seat: AttendedSeat, call: str) -> Iterator[str]:
    assert seat.country is not None
    if not call:
        _require_allowed(seat.game)
        scripts = SHIPPED | dict.fromkeys(_own_scripts(seat.game, seat.country), "your own")
        yield "".join(f"  /run {name:10} {purpose}\n" for name, purpose in scripts.items())
        yield "Settings go after the name: /run explore reserve=20. Upload your own in the browser.\n"
        return
    printed: list[str] = []
    with closing(run_call(seat.player, seat.country, call, printed.append)) as running:
        try:
            for _ in running:
                yield _taken(printed)
        except EmpireError:
            yield _taken(printed)
            raise
    yield _taken(printed)


def _taken(printed: list[str]) -> str:
    text = "".join(printed)
    printed.clear()
    return text
