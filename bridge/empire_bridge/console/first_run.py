"""What a newcomer is asked and told while the world has no country in it yet."""

from collections.abc import Callable
from contextlib import suppress

from empire_bridge.console.keyboards import Keys
from empire_bridge.console.signals import Disconnected
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store.settings import ROBOTS, SOLO
from empire_formats.errors import EmpireError
from empire_port.events import Line, Prompt


@job
def solo_player(owner: Owner) -> tuple[bool, int | None]:
    """Whether the game is a solo one, and its player's country once that has been founded."""
    return SOLO in owner.game.settings.extras, owner.game.settings.solo_country


def ask_name(keyboard: Keys, found: Callable[[str], int]) -> int | None:
    """Ask until `found` takes a name, and return the country. None if the player leaves instead."""
    with suppress(Disconnected):
        while isinstance(typed := keyboard.read("What is your country called? ", Prompt()), Line):
            try:
                return found(typed.text.strip())
            except EmpireError as error:
                print(error)
    return None


@job
def advice(owner: Owner) -> tuple[str, str]:
    """How to found a country, and the first steps after that. Robots do not count as countries."""
    game, robots = owner.game, owner.game.settings.extras.get(ROBOTS, {}).get("countries", ())
    if len(game.records.countries()) > 1 + len(robots):
        return "", ""
    return game.edition.how_to_found, game.edition.first_steps
