"""The host's `turns`, `schedule` and `victory`. With no argument, each says how things stand."""

import re
from dataclasses import replace

from empire_bridge.scripting.house_rules import current_date
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import LiveGame
from empire_bridge.turns import victory
from empire_bridge.turns.schedule import current_turn, keep_turns, read_schedule, set_turn_length, turn_begins
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError

_UNITS = {"week": 7 * 86400, "day": 86400, "hour": 3600, "minute": 60}
_LONGEST_TURN = 366 * _UNITS["day"]


@job
def turns(owner: Owner, setting: str | None) -> str:
    if setting is not None:
        set_turn_length(owner.game, _seconds(setting))
    return describe(owner.game)


@job
def schedule(owner: Owner, setting: str | None) -> str:
    if setting is not None:
        if setting.lower() not in ("on", "off"):
            raise EmpireError("Use: schedule [on|off]")
        keep_turns(owner.game, replace(read_schedule(owner.game), orders_wait=setting.lower() == "on"))
    return describe(owner.game)


@job
def contest(owner: Owner, setting: str | None) -> str:
    game, world = owner.game, owner.game.records.world()
    if setting is not None:
        kind, sectors, most = setting.lower(), 0, world.rows * world.columns
        if re.fullmatch(r"[0-9]{1,6}", kind) and 0 < int(kind) <= most:
            kind, sectors = "sectors", int(kind)
        elif kind not in ("capitals", "off"):
            raise EmpireError(f"Use: victory capitals, victory off, or victory N for 1 to {most} sectors")
        keep_turns(
            game, replace(read_schedule(game), victory=kind.removeprefix("off"), victory_sectors=sectors)
        )
        victory.start_contest_afresh(game)
    return describe(game)


def describe(game: LiveGame) -> str:
    rules, turn = read_schedule(game), current_turn(game)
    unit = next((name for name, size in _UNITS.items() if rules.turn_seconds % size == 0), "second")
    count = rules.turn_seconds // _UNITS.get(unit, 1)
    goal = {
        "capitals": "To win, hold every capital.",
        "sectors": f"To win, hold {rules.victory_sectors} sectors for {victory.TURNS_TO_HOLD} turns, "
        "with no rival above half of that.",
    }.get(rules.victory, "There is no victory check.")
    return (
        f"This is turn {turn}: {current_date(game)}. A turn lasts {count} {unit}{'s' * (count != 1)}, "
        f"and the next begins on {format_time(turn_begins(game, turn + 1))}.\n"
        f"Orders run {'at the next turn' if rules.orders_wait else 'at once'}.\n"
        f"{victory.victory_notice(game) or goal}"
    )


def _seconds(length: str) -> int:
    if typed := re.fullmatch(r"([0-9]{1,6}) ?([a-z]+?)s?", length.lower()):
        for name, size in _UNITS.items():
            if name.startswith(typed[2]) and 0 < int(typed[1]) * size <= _LONGEST_TURN:
                return int(typed[1]) * size
    raise EmpireError(f"{length!r} is not a length from a minute to a year. Write it as 30m, 12h, 1d or 1w.")
