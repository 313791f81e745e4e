"""Founding a country for somebody who has asked by mail."""

from contextlib import closing

from empire_bridge.orders.order_file import SYSTEM
from empire_bridge.orders.performing import OrderSeat
from empire_bridge.seats.dialogue import run_command
from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import plain_line
from empire_formats.errors import EmpireError
from empire_formats.records import NAME_MAX

_FIRST_LOOK = ("nation", "census #", "map -4:4,-4:4")


def found_country(game: LiveGame, name: str, stored_password: str) -> tuple[int, str]:
    """Go through the game's own dialogue. Gives the country's number, and a first look at it."""
    world = game.world()
    if plain_line(name) != name:
        raise EmpireError("The game has only Western letters (Latin-1). Try another name.")
    if not name[:1].isalpha() or len(name) > NAME_MAX or name.lower() == SYSTEM or '"' in name:
        raise EmpireError(f"A name begins with a letter and has at most {NAME_MAX} characters. Try another.")
    if world.country_count >= world.max_countries:
        raise EmpireError("This world has no room for another country.")
    with closing(OrderSeat(game)) as seat:
        said = seat.agree(name, [world.password, stored_password] if world.password else [stored_password])
        if game.world().country_count == world.country_count:
            raise EmpireError(f"The game would not found that country. It said:\n{said.strip()}")
        looks = [f"> {each}\n{run_command(seat, each).text}\n" for each in _FIRST_LOOK if seat.answer.prompt]
    welcome = (
        f"Welcome, {name}. Your country is founded.\n"
        f"Begin each message with the line `country {name}` and your `secret` line.\n\n"
    )
    return world.country_count, welcome + "".join(looks)
