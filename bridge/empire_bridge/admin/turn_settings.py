"""The host's `turns`, `schedule` and `victory`. With no argument, each says how things stand."""

import re
from dataclasses import replace

from empire_bridge.admin.times import describe_length, parse_length
from empire_bridge.scripting.house_rules import current_date
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import LiveGame
from empire_bridge.turns import victory
from empire_bridge.turns.schedule import current_turn, keep_turns, read_schedule, set_turn_length, turn_begins
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError


@job
def turns(owner: Owner, setting: str | None) -> str:
    if setting is not None:
        set_turn_length(owner.game, parse_length(setting))
    return describe(owner.game)


@job
def schedule(owner: Owner, setting: str | None) -> str:
    if setting is not None:
        if setting.lower() not in ("on", "off"):
            raise EmpireError("Use: schedule [on|off]")
        keep_turns(owner.game, replace(read_schedule(owner.game), orders_wait=setting.lower() == "on"))
    return describe(owner.game)


@job
def contest(owner: Owner, setting: str | None, afterwards: str | None = None) -> str:
    game, world = owner.game, owner.game.records.world()
    if setting is not None:
        kind, sectors, most = setting.lower(), 0, world.rows * world.columns
        afterwards = (afterwards or "continue").lower()
        if re.fullmatch(r"[0-9]{1,6}", kind) and 0 < int(kind) <= most:
            kind, sectors = "sectors", int(kind)
        elif kind not in ("capitals", "conquest", "off"):
            raise EmpireError(f"Use: victory capitals, conquest or off, or victory N for 1 to {most} sectors")
        if afterwards not in ("stop", "continue"):
            raise EmpireError(f"After a victory the game can stop or continue, not {afterwards!r}.")
        rule = replace(read_schedule(game), victory=kind.removeprefix("off"), victory_sectors=sectors)
        keep_turns(game, replace(rule, victory_ends_game=afterwards == "stop"))
        victory.start_contest_afresh(game)
    return describe(game)


def describe(game: LiveGame) -> str:
    rules, turn = read_schedule(game), current_turn(game)
    following = "the game is paused"
    if not game.is_paused:
        following = f"the next begins on {format_time(turn_begins(game, turn + 1))}"
    goal = victory.describe_goal(game) + " The game then ends." * rules.victory_ends_game
    return (
        f"This is turn {turn}: {current_date(game)}. "
        f"A turn lasts {describe_length(rules.turn_seconds)}, and {following}.\n"
        f"Orders run {'at the next turn' if rules.orders_wait else 'at once'}.\n"
        f"{victory.victory_notice(game) or goal}"
    )
