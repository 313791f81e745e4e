"""A game for one player against robots: its settings, and `/skip`."""

import secrets
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from empire_bridge.games.creation import world_order
from empire_bridge.scripting.robots import found_robot
from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.founding import found_country
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import LiveGame, Settings, create_game
from empire_bridge.store.plain_text import whole_number
from empire_bridge.store.settings import SOLO
from empire_bridge.turns import victory
from empire_bridge.turns.schedule import current_turn
from empire_formats.errors import EmpireError
from empire_port.editions import ruleset
from empire_port.events import Line

RIVALS = ("Cogsmark", "Ferrum", "Gearland", "Pistonia", "Rivetia", "Tinland")
MOST_ETUS_SKIPPED = 480

_NO_LIMIT = 24 * 60  # minutes a day


def create_solo_game(path: Path, rivals: int) -> None:
    """Its clock stands still until `begin`. Nobody knows its passwords, since its player needs none."""
    if not 0 < rivals <= len(RIVALS):
        raise EmpireError(f"A solo game has from 1 to {len(RIVALS)} robots.")
    rules = ruleset()
    order = world_order(rules)._replace(
        countries=2 + rivals,
        minutes=_NO_LIMIT,
        quick=True,
        deity_password=secrets.token_hex(7),
        creation_password=secrets.token_hex(7),
    )
    settings = Settings(stops_at=order.now, extras={SOLO: {"version": 1}})
    create_game(path, rules.make_world(order).files, settings)


@job
def begin(owner: Owner, name: str, strength: str) -> int:
    """Found the player's country, and give every other place in the world to a robot."""
    game = owner.game
    with closing(found_country(game, name, secrets.token_hex(15))) as seat:
        country = seat.country
    assert country is not None
    unused = (each for each in (*RIVALS, "Robot") if each.casefold() != name.casefold())
    for _ in range(game.records.world().vacancies):
        found_robot(owner, next(unused), strength)
    game.set_extra(SOLO, {"version": 1, "country": country})
    victory.play_for_conquest(game)
    return country


def skip_command(seat: AttendedSeat, count: str) -> Iterator[str]:
    """An ETU at a time, so that every turn and every robot's visit comes when it would have come."""
    game = seat.game
    if seat.country != game.settings.solo_country:
        raise EmpireError("Time can be skipped only in a solo game, by its player.")
    if not (etus := whole_number(count, 1, MOST_ETUS_SKIPPED)):
        raise EmpireError(f"Use: /skip N, for 1 to {MOST_ETUS_SKIPPED} ETUs. A turn is 48.")
    won_before, passed = victory.victory_notice(game), 0
    while passed < etus and victory.victory_notice(game) == won_before:
        game.skip(game.records.world().seconds_per_etu)
        passed += 1
        with closing(seat.wiring.timed_tasks(game)) as tasks:
            yield from ("" for _ in tasks)
    yield f"{passed} {'ETU has' if passed == 1 else 'ETUs have'} passed. It is turn {current_turn(game)}.\n"
    yield _describe_lead(game)
    yield seat.player.send(Line("")).before_prompt  # for the game to announce its telegrams


def _describe_lead(game: LiveGame) -> str:
    if victory.victory_notice(game) or not (lead := victory.current_lead(game)):
        return ""
    name = game.records.countries()[lead.country].name
    return f"{name} has held enough land to win for {lead.turns} of {victory.TURNS_TO_HOLD} turns.\n"
