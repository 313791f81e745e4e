"""Naming a country, knowing whether it takes orders from afar, and altering it from outside the game."""

from empire_bridge.seats.country_names import country_number
from empire_bridge.store import LiveGame
from empire_formats import names
from empire_formats.enums import Status
from empire_formats.records import Country
from empire_port.events import HOST, HostWrite
from empire_port.state.game import Game


def find_country(game: LiveGame, typed: str) -> int | None:
    return country_number([country.name for country in game.countries()], typed)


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
