"""Founding and resigning for somebody who is not at a terminal, by the edition's own dialogue."""

from empire_bridge.seats.dialogue import run_command
from empire_bridge.seats.seat import LocalSeat, Seat
from empire_bridge.store import LiveGame
from empire_formats.errors import EmpireError
from empire_port.editions.interface import Errand
from empire_port.events import HOST

_MOST_QUESTIONS = 4


def found_country(game: LiveGame, name: str, stored_password: str) -> LocalSeat:
    """Return the new country's seat, which the caller closes. For use inside a transaction."""
    errand = game.records.founding(name, stored_password)
    for event in errand.events:
        game.step(HOST, event)
    names = [country.name for country in game.records.countries()]
    seat = LocalSeat(game, None if errand.opening else names.index(name))
    said = _agree(seat, errand) if errand.opening else seat.answer.text
    if seat.country is None:
        raise EmpireError(f"The game would not found that country. It said:\n{said.strip()}")
    return seat


def resign(game: LiveGame, seat: Seat, country: int) -> str:
    """Returns what the game said."""
    errand = game.records.resignation(country)
    if not errand.opening:
        seat.close()
    for event in errand.events:
        game.step(HOST, event)
    return _agree(seat, errand) if errand.opening else "You have resigned.\n"


def _agree(seat: Seat, errand: Errand) -> str:
    passwords = [*errand.passwords, *errand.passwords[-1:]]
    return run_command(seat, errand.opening or "", ["y"] * _MOST_QUESTIONS, passwords).text
