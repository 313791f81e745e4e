"""Founding a country for somebody who has asked by mail."""

from contextlib import closing

from empire_bridge.seats.dialogue import run_command
from empire_bridge.seats.founding import found_country
from empire_bridge.store import LiveGame


def join(game: LiveGame, name: str, stored_password: str) -> tuple[int, str]:
    """Gives the new country's number, and a first look at it."""
    with closing(found_country(game, name, stored_password)) as seat:
        number = seat.country
        assert number is not None
        looks = [
            f"> {each}\n{run_command(seat, each).text}\n"
            for each in game.edition.first_look
            if seat.answer.prompt
        ]
    welcome = (
        f"Welcome, {name}. Your country is founded.\n"
        f"Begin each message with the line `country {name}` and your `secret` line.\n\n"
    )
    return number, welcome + "".join(looks)
