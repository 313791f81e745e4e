"""The host's commands for house rules and robots. A script is tried out here, and not in the server."""

from dataclasses import asdict
from typing import Any

from empire_bridge.scripting import effects, house_calls, robots
from empire_bridge.scripting.calendar import FURTHEST_YEAR, USUAL_START_YEAR, describe_year
from empire_bridge.scripting.house_files import VERSION, Rules, read_state, write
from empire_bridge.scripting.house_rules import HouseRules
from empire_bridge.scripting.sandbox import run_script
from empire_bridge.scripting.sources import Source, read_source
from empire_bridge.seats.access import GameFile
from empire_bridge.seats.countries import require_country
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.seats.pacing import finish
from empire_bridge.store.settings import HOUSE_RULES
from empire_bridge.turns.schedule import keep_turns, read_progress
from empire_formats.errors import EmpireError

MOST_EFFECTS = 500


def house_rules_command(game: GameFile, file: str | None = None) -> str:
    source = None if file is None or file.lower() == "off" else read_source(file)
    with game.reach() as access:
        if file is not None:
            rules = declare(source, access.call(list_effects)) if source else Rules()
            access.call(set_house_rules, rules=asdict(rules))
        return str(access.call(describe_house_rules))


def robot_command(game: GameFile, action: str = "list", name: str = "", strength: str = "") -> str:
    if action.lower() not in ("list", "add", "start", "stop") or (
        action.lower() in ("start", "stop") and not name
    ):
        raise EmpireError(
            "Use: robot, robot add [NAME [STRENGTH]], robot start COUNTRY [STRENGTH], or robot stop COUNTRY"
        )
    strength = strength.lower() or robots.USUAL_STRENGTH
    with game.reach() as access:
        if action.lower() == "add":
            access.call(robots.found_robot, name=name, strength=strength)
        elif action.lower() != "list":
            access.call(hand_over, who=name, strength=strength if action.lower() == "start" else None)
        return str(access.call(describe_robots))


def declare(source: Source, labels: dict[str, str]) -> Rules:
    """Run the top of a script, and note what it declares."""
    rules = Rules(*source)

    def calendar(declared: Any) -> None:
        table = effects.read_table(declared, "calendar", ("start_year", "space_race"))
        if rules.start_year is not None:
            raise EmpireError("there is a calendar already")
        year = effects.whole_number(table.get("start_year", USUAL_START_YEAR), "start_year", FURTHEST_YEAR)
        if year == 0:
            raise EmpireError("there is no year 0: 1 BC is -1, and the next year is 1")
        if not isinstance(space_race := table.get("space_race", True), bool):
            raise EmpireError("space_race must be true or false")
        rules.start_year, rules.space_race = year, space_race

    def effect(declared: Any) -> None:
        if len(rules.effects) == MOST_EFFECTS:
            raise EmpireError(f"house rules may have at most {MOST_EFFECTS} effects")
        rules.effects.append(effects.read_effect(declared, labels))

    def hook(declared: Any) -> None:
        rules.hooks.append(declared)

    services = {"calendar": calendar, "effect": effect, "hook": hook}
    finish(run_script(source, "house", {}, services, house_calls.BUDGET))
    if rules.start_year is None and not rules.effects and not rules.hooks:
        raise EmpireError(f"{source.name}: it has no calendar, no effect and no hook, so it would do nothing")
    return rules


@job
def list_effects(owner: Owner) -> dict[str, str]:
    return effects.effect_labels(owner.game)


@job
def set_house_rules(owner: Owner, rules: dict[str, Any]) -> None:
    """Rules with no text take the house rules off, and all their effects with them."""
    game, new = owner.game, Rules(**rules)
    if not new.text and HOUSE_RULES not in game.settings.extras:
        return
    state = read_state(game)
    if new.start_year is not None:
        state.year = new.start_year if state.year is None else max(state.year, new.start_year)
    if not new.text:
        state.granted, state.memory = {}, None
        house_calls.forget_all(game)
    write(game, new)
    HouseRules(game).store(state)
    keep_turns(game)
    game.set_extra(HOUSE_RULES, {"version": VERSION} if new.text else None)


@job
def describe_house_rules(owner: Owner) -> str:
    game, house = owner.game, HouseRules(owner.game)
    if HOUSE_RULES not in game.settings.extras:
        return "This game has no house rules."
    state, turn = read_state(game), read_progress(game).begun
    date = str(house.date(turn))
    if house.rules.start_year is not None and state.year and (following := house.following_year(state)):
        date = f"{describe_year(state.year)}, and the next is {describe_year(following)}"
    labels, totals = effects.effect_labels(game), house.totals(state)
    in_force = [f"{labels.get(name, name)} {value:+}" for name, value in totals.items() if value]
    return (
        f"House rules: {house.rules.name}\n"
        f"Turn {turn} is {date}.\n"
        f"Effects in force: {', '.join(in_force) or 'none'}\n"
        f"Hooks: {', '.join(house.rules.hooks) or 'none'}"
    )


@job
def hand_over(owner: Owner, who: str, strength: str | None) -> None:
    """With no strength, take the country away from the robot."""
    game = owner.game
    number, playing = require_country(game, who), robots.robots_of(game)
    if number == 0:
        raise EmpireError("The robot cannot play the deity.")
    playing.pop(number, None)
    robots.set_robots(game, playing | {number: strength} if strength else playing)


@job
def describe_robots(owner: Owner) -> str:
    playing = robots.robots_of(owner.game)
    marks = {number: f" ({each})" * (each != robots.USUAL_STRENGTH) for number, each in playing.items()}
    named = [
        each.name + marks[each.number] for each in owner.game.records.countries() if each.number in marks
    ]
    return f"The robot plays {', '.join(named)}." if named else "The robot plays no country."
