"""Founding a country for somebody who is not at a terminal: a mail player, or a robot."""

from empire_bridge.seats.countries import SYSTEM
from empire_bridge.seats.dialogue import run_command
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import plain_line
from empire_formats.errors import EmpireError
from empire_formats.records import NAME_MAX


def found_country(game: LiveGame, name: str, stored_password: str) -> LocalSeat:
    """Go through the game's own dialogue, and return the new country's seat. The caller closes it."""
    world = game.world()
    if plain_line(name) != name:
        raise EmpireError("The game has only Western letters (Latin-1). Try another name.")
    if not name[:1].isalpha() or name != name.strip() or len(name) > NAME_MAX or '"' in name:
        raise EmpireError(f"A name begins with a letter and has at most {NAME_MAX} characters. Try another.")
    if name.lower() == SYSTEM:
        raise EmpireError(f"The name {name} is reserved. Try another.")
    if name.casefold() in (country.name.casefold() for country in game.countries()):
        raise EmpireError(f"There is a country called {name} already.")
    if world.country_count >= world.max_countries:
        raise EmpireError("This world has no room for another country.")
    seat = LocalSeat(game)
    # The engine only compares passwords, so the stored creation password is the right answer.
    passwords = [world.password] * bool(world.password) + [stored_password] * 2
    said = run_command(seat, name, ["y"], passwords).text
    if seat.country is None:
        raise EmpireError(f"The game would not found that country. It said:\n{said.strip()}")
    return seat
