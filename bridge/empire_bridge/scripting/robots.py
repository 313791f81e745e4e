"""Robot opponents: countries that the game's owner plays by the shipped script, every so often."""

import logging
import secrets
from collections.abc import Mapping
from contextlib import closing

from empire_bridge.seats.founding import found_country
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.seats.pacing import Paced
from empire_bridge.store import LiveGame, NoteKind, NotSaved
from empire_bridge.store.plain_text import plain_line
from empire_bridge.store.settings import ROBOTS
from empire_formats.errors import EmpireError
from empire_port import editions
from empire_port.editions.interface import CountryStatus
from empire_port.events import HOST, HostLog

VERSION = 1
STRENGTHS = ("easy", "normal", "hard")
USUAL_STRENGTH = "normal"
ETUS_BETWEEN_VISITS = 12
ETUS_UNTIL_IDLE = 96  # after the last person has left

_NEW = NoteKind("new robots", bool)  # which play at once
_LEAST_SECONDS_BETWEEN_VISITS = 60  # however fast the world runs


def robots_of(game: LiveGame) -> dict[int, str]:
    """The strength of each, by its country's number."""
    stored = game.settings.extras.get(ROBOTS, {"version": VERSION, "countries": []})
    match isinstance(stored, dict) and {"strengths": {}} | stored:
        case {"version": 1, "countries": list(numbers), "strengths": dict(strengths)}:
            if all(type(each) is int for each in numbers):
                return {number: strengths.get(str(number), USUAL_STRENGTH) for number in numbers}
    raise EmpireError(f"{game.path}: its list of robots is damaged, or is from a later release.")


def set_robots(game: LiveGame, robots: Mapping[int, str]) -> None:
    if robots and not game.edition.has_robots:
        raise EmpireError(f"The robot knows only the {editions.DEFAULT} rules.")
    if not set(robots.values()) <= set(STRENGTHS):
        raise EmpireError("A robot's strength is easy, normal or hard.")
    strengths = {str(number): strength for number, strength in robots.items()}
    stored = {"version": VERSION, "countries": sorted(robots), "strengths": strengths}
    game.set_extra(ROBOTS, stored if robots else None)


@job
def found_robot(owner: Owner, name: str = "", strength: str = USUAL_STRENGTH) -> int:
    """Found a country as a player would, for the robot to play from now on. Nobody knows its password."""
    game = owner.game
    taken = {country.name.casefold() for country in game.records.countries()}
    usual = ("Robot" if count == 1 else f"Robot{count}" for count in range(1, len(taken) + 2))
    name = name or next(each for each in usual if each.casefold() not in taken)
    with closing(found_country(game, name, secrets.token_hex(15))) as seat:
        number = seat.country
    assert number is not None
    game.notes.put(_NEW, str(number), True)
    set_robots(game, robots_of(game) | {number: strength})
    return number


@job
def found_robots_up_to(owner: Owner, count: int, strength: str = USUAL_STRENGTH) -> list[str]:
    """See that the game has this many, and name the new ones. A place is left for a newcomer."""
    game = owner.game
    robots = len(robots_of(game))
    has_a_person = len(game.records.countries()) - 1 > robots
    most = robots + game.records.world().vacancies - (not has_a_person)
    if count > max(most, robots):
        raise EmpireError(f"This world has room for {most} robots at most.")
    founded = [found_robot(owner, strength=strength) for _ in range(count - robots)]
    return [game.records.countries()[number].name for number in founded]


def due_visits(game: LiveGame) -> Paced[None]:
    """A robot that has missed several visits makes just one, as a player who has been away does."""
    for number, strength in robots_of(game).items():
        if _is_due(game, number) and not _is_idle(game):
            game.notes.delete(_NEW, str(number))
            yield from _visit(game, number, strength)


def _is_due(game: LiveGame, number: int) -> bool:
    countries = game.records.countries()
    if not 0 < number < len(countries) or countries[number].status != CountryStatus.ACTIVE:
        return False
    rest = max(ETUS_BETWEEN_VISITS * game.records.world().seconds_per_etu, _LEAST_SECONDS_BETWEEN_VISITS)
    has_rested = game.now() >= countries[number].last_on + rest or game.notes.get(_NEW, str(number), False)
    return has_rested and number not in game.playing()


def _is_idle(game: LiveGame) -> bool:
    """Whether the people have all stopped playing. The deity is not one, so may `tickle` in peace."""
    robots, playing = robots_of(game), game.playing()
    people = [each for each in game.records.countries()[1:] if each.number not in robots]
    since = game.now() - ETUS_UNTIL_IDLE * game.records.world().seconds_per_etu
    return bool(people) and not any(each.number in playing or each.last_on >= since for each in people)


def _visit(game: LiveGame, number: int, strength: str) -> Paced[None]:
    from empire_bridge.scripting.playing import run_at_seat, unattended_seat
    from empire_bridge.scripting.sources import shipped

    try:
        with unattended_seat(game, number) as seat:
            yield from run_at_seat(seat, number, shipped("robot"), {"strength": strength})
    except NotSaved:
        raise
    except EmpireError as error:
        logging.getLogger("empire").warning("the robot of country %d failed: %s", number, error)
        game.step(HOST, HostLog(plain_line(f"The robot of country {number} failed: {error}")))
