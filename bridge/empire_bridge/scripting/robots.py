"""Robot opponents: countries that the game's owner plays by the shipped script, every so often."""

import logging
import secrets
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from empire_bridge.seats.founding import found_country
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, NoteKind, NotSaved
from empire_bridge.store.plain_text import plain_line
from empire_bridge.store.settings import ROBOTS
from empire_formats.errors import EmpireError
from empire_port import editions
from empire_port.editions.interface import CountryStatus
from empire_port.events import HOST, HostLog

VERSION = 1
ETUS_BETWEEN_VISITS = 12

_NEW = NoteKind("new robots", bool)  # which play at once
_LEAST_SECONDS_BETWEEN_VISITS = 60  # however fast the world runs


def robots_of(game: LiveGame) -> list[int]:
    match game.settings.extras.get(ROBOTS, {"version": VERSION, "countries": []}):
        case {"version": 1, "countries": list(numbers)} if all(type(each) is int for each in numbers):
            return numbers
    raise EmpireError(f"{game.path}: its list of robots is damaged, or is from a later release.")


def set_robots(game: LiveGame, numbers: list[int]) -> None:
    if numbers and not game.edition.has_robots:
        raise EmpireError(f"The robot knows only the {editions.DEFAULT} rules.")
    extras = {key: value for key, value in game.settings.extras.items() if key != ROBOTS}
    if numbers:
        extras[ROBOTS] = {"version": VERSION, "countries": sorted(set(numbers))}
    game.save_settings(replace(game.settings, extras=extras))


@job
def found_robot(owner: Owner, name: str = "") -> int:
    """Found a country as a player would, for the robot to play from now on. Nobody knows its password."""
    game = owner.game
    taken = {country.name.casefold() for country in game.records.countries()}
    usual = ("Robot" if count == 1 else f"Robot{count}" for count in range(1, len(taken) + 2))
    name = name or next(each for each in usual if each.casefold() not in taken)
    with closing(found_country(game, name, secrets.token_hex(15))) as seat:
        number = seat.country
    assert number is not None
    game.notes.put(_NEW, str(number), True)
    set_robots(game, [*robots_of(game), number])
    return number


@job
def found_robots_up_to(owner: Owner, count: int) -> list[str]:
    """See that the game has this many, and name the new ones. A place is left for a newcomer."""
    game = owner.game
    robots = len(robots_of(game))
    has_a_person = len(game.records.countries()) - 1 > robots
    most = robots + game.records.world().vacancies - (not has_a_person)
    if count > max(most, robots):
        raise EmpireError(f"This world has room for {most} robots at most.")
    founded = [found_robot(owner) for _ in range(count - robots)]
    return [game.records.countries()[number].name for number in founded]


def due_visits(game: LiveGame) -> Generator[None, None, None]:
    """A robot that has missed several visits makes just one, as a player who has been away does."""
    for number in robots_of(game):
        countries = game.records.countries()
        if not 0 < number < len(countries):
            continue
        country = countries[number]
        rest = max(ETUS_BETWEEN_VISITS * game.records.world().seconds_per_etu, _LEAST_SECONDS_BETWEEN_VISITS)
        is_due = game.now() >= country.last_on + rest or game.notes.get(_NEW, str(number))
        if is_due and country.status == CountryStatus.ACTIVE and number not in game.playing():
            game.notes.delete(_NEW, str(number))
            yield from _visit(game, number)


def _visit(game: LiveGame, number: int) -> Generator[None, None, None]:
    from empire_bridge.scripting.playing import brief, remember, visit
    from empire_bridge.scripting.sources import shipped

    owner, source = Owner(game, None), shipped("robot")
    try:
        with closing(LocalSeat(game, number)) as seat:
            memory = yield from visit(seat, brief(owner, str(number), source.name), source)
        remember(owner, number, source.name, memory)
    except NotSaved:
        raise
    except EmpireError as error:
        logging.getLogger("empire").warning("the robot of country %d failed: %s", number, error)
        game.step(HOST, HostLog(plain_line(f"The robot of country {number} failed: {error}")))
