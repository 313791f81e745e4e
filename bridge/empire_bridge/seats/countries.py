"""Naming a country, knowing whether it takes orders from afar, and altering it from outside the game."""

from collections.abc import Sequence

from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import LiveGame
from empire_formats import names
from empire_formats.enums import Status
from empire_formats.errors import EmpireError
from empire_formats.records import Country
from empire_port.events import HOST, HostWrite
from empire_port.state.game import Game

SYSTEM = "system"  # whom an order writes to, to reach the house rules. No country may take the name.


def country_number(countries: Sequence[str], typed: str) -> int | None:
    """From its number, its name, or its name in another case."""
    if typed.isascii() and typed.isdigit() and len(typed) < 4 and int(typed) < len(countries):
        return int(typed)
    if typed in countries:
        return countries.index(typed)
    alike = [number for number, name in enumerate(countries) if name.casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else None


def find_country(game: LiveGame, typed: str) -> int | None:
    return country_number([country.name for country in game.countries()], typed)


def require_country(game: LiveGame, typed: str) -> int:
    if (number := find_country(game, typed)) is None:
        raise EmpireError(f"There is no country {typed!r}. `empire host GAME countries` lists them.")
    return number


@job
def identify(owner: Owner, who: str) -> int:
    return require_country(owner.game, who)


@job
def country_names(owner: Owner) -> list[str]:
    return [country.name for country in owner.game.countries()]


def find_remote_country(game: LiveGame, typed: str) -> int | None:
    """Never the deity, nor a country that Langston's `change user` has tied to the host's terminal."""
    from empire_port.editions.langston.state import LOCAL_ONLY, read_local_only

    number, tied = find_country(game, typed), game.read_file(LOCAL_ONLY)
    if number is None or game.countries()[number].status == Status.DEITY:
        return None
    if tied and number in read_local_only(Game(dict.fromkeys(names.REQUIRED, b"") | {LOCAL_ONLY: tied})):
        return None
    return number


def write_field(game: LiveGame, country: int, name: str, value: int) -> None:
    """Only that field's bytes change, and the journal has it."""
    field = next(field for field in Country.codec.fields() if field.name == name)
    place = country * Country.codec.size + field.offset
    game.step(HOST, HostWrite(names.COUNTRIES, value.to_bytes(field.size, signed=value < 0), place))
