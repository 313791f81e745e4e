"""Which country a person means."""

from collections.abc import Sequence

from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import whole_number
from empire_formats.errors import EmpireError
from empire_port.editions.interface import RESERVED_NAME

SYSTEM = RESERVED_NAME  # whom an order writes to, to reach the house rules


def country_number(countries: Sequence[str], typed: str) -> int | None:
    """From its number, its name, or its name in another case."""
    if (number := whole_number(typed, 0, len(countries) - 1)) is not None:
        return number
    if typed in countries:
        return countries.index(typed)
    alike = [number for number, name in enumerate(countries) if name.casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else None


def find_country(game: LiveGame, typed: str) -> int | None:
    return country_number([country.name for country in game.records.countries()], typed)


def country_meant(game: LiveGame, typed: str) -> str | None:
    """The name that this differs from only in case or spaces. None if it is a name as it stands."""
    names = [country.name for country in game.records.countries()]
    squeezed = "".join(typed.casefold().split())
    if not squeezed or typed.lstrip() in names:
        return None
    return next((name for name in names if "".join(name.casefold().split()) == squeezed), None)


def require_country(game: LiveGame, typed: str) -> int:
    if (number := find_country(game, typed)) is None:
        raise EmpireError(f"There is no country {typed!r}. `empire host GAME countries` lists them.")
    return number


@job
def identify(owner: Owner, who: str) -> int:
    return require_country(owner.game, who)


@job
def country_names(owner: Owner) -> list[str]:
    return [country.name for country in owner.game.records.countries()]


def find_remote_country(game: LiveGame, typed: str) -> int | None:
    """Never the deity, nor a country that is tied to the host's terminal."""
    number = find_country(game, typed)
    return None if number is None or game.records.countries()[number].local_only else number
