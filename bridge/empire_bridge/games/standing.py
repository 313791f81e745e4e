"""`/standing`: a script and orders that run once in each turn which begins while their player is away."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from empire_bridge.orders import queue
from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.pacing import Paced
from empire_bridge.store import LiveGame, NoteKind, NotSaved
from empire_bridge.turns.schedule import current_turn, keep_turns, turn_begins
from empire_bridge.turns.telegrams import send_telegram
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError
from empire_port.editions.interface import CountryStatus

MOST_ORDERS = 20

_USAGE = "Use: /standing run SCRIPT [NAME=VALUE]..., /standing add ORDER, or /standing off."


class StandingOrders(NamedTuple):
    turn: int  # the latest that has been dealt with
    script: str = ""  # as `/run` takes it
    orders: tuple[str, ...] = ()


_STANDING = NoteKind("standing orders", StandingOrders)  # by country


def standing_command(seat: AttendedSeat, words: str) -> Iterator[str]:
    game, country = seat.game, seat.country
    assert country is not None
    standing = game.notes.get(_STANDING, str(country), StandingOrders(0))
    action, _, rest = words.partition(" ")
    match action.lower(), rest.strip():
        case "", _:
            pass
        case "off", "":
            standing = StandingOrders(0)
            game.notes.delete(_STANDING, str(country))
        case "run", call if call:
            standing = _keep(game, country, standing._replace(script=call))
        case "add", order if order:
            standing = _keep(game, country, standing._replace(orders=(*standing.orders, order)))
        case _:
            raise EmpireError(_USAGE)
    yield _describe(game, standing)


def _keep(game: LiveGame, country: int, standing: StandingOrders) -> StandingOrders:
    from empire_bridge.scripting.library import read_call

    if standing.script:
        read_call(game, country, standing.script)
    if len(standing.orders) > MOST_ORDERS:
        raise EmpireError(f"A country may have {MOST_ORDERS} standing orders. /standing off clears them.")
    if problems := queue.check(game, country, "\n".join(standing.orders)).problems:
        raise EmpireError("\n".join([*problems, "That order was not added."]))
    with game.transaction():
        keep_turns(game)
        game.notes.put(_STANDING, str(country), standing._replace(turn=current_turn(game)))
    return standing


def _describe(game: LiveGame, standing: StandingOrders) -> str:
    lines = [*[f"/run {standing.script}"] * bool(standing.script), *standing.orders]
    if not lines:
        return f"Nothing runs while you are away.\n{_USAGE}\n"
    begins = format_time(turn_begins(game, current_turn(game) + 1))
    listing = "".join(f"  {line}\n" for line in lines)
    return f"In each turn that begins while you are away:\n{listing}The next turn begins on {begins}.\n"


def run_standing(game: LiveGame) -> Paced[None]:
    """Turns that passed while no program had the game open count as one. The orders are only queued."""
    for key, _ in game.notes.items(_STANDING):
        country, turn = int(key), current_turn(game)
        standing = game.notes.get(_STANDING, key)  # it may have changed while another's script ran
        if standing is None or standing.turn >= turn:
            continue
        is_active = game.records.countries()[country].status == CountryStatus.ACTIVE
        is_away = is_active and country not in game.playing()
        with game.transaction():
            game.notes.put(_STANDING, key, standing._replace(turn=turn))
            if is_away and standing.orders:
                _queue_orders(game, country, standing.orders)
        if is_away and standing.script:
            yield from _run_script(game, country, standing.script)


def _queue_orders(game: LiveGame, country: int, orders: tuple[str, ...]) -> None:
    """For this turn, even where files wait for the next. A full queue goes without them."""
    with suppress(queue.TooMany):
        batch = queue.submit(game, country, queue.check(game, country, "\n".join(orders)), remote=False)
        queue.store(game, replace(batch, turn=current_turn(game)))


def _run_script(game: LiveGame, country: int, call: str) -> Paced[None]:
    """What it prints, and what stops it, go to the player by telegram."""
    from empire_bridge.scripting.library import run_call
    from empire_bridge.scripting.playing import unattended_seat

    printed: list[str] = []
    try:
        with unattended_seat(game, country) as seat:
            yield from run_call(seat, country, call, printed.append)
    except NotSaved:
        raise
    except EmpireError as error:
        printed.insert(0, f"{error}\n")
    if printed:
        send_telegram(game, country, f"Your standing script {call.split()[0]}:\n{''.join(printed)}")
