"""What 2.0's records have no place for. Each is a JSON file of the game, made when first needed."""

import json
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from empire_formats.errors import EmpireError
from empire_formats.records import COUNTRY_MAX
from empire_port.state.game import Game

T = TypeVar("T")

TREATIES = "langston.treaties"
LOCAL_ONLY = "langston.users"
VERSION = 1


class TreatyTerm(StrEnum):
    SHIP_ATTACKS = "no ship attacks"
    SHIP_SHELLING = "no ship shelling"
    SECTOR_ATTACKS = "no sector attacks"
    SECTOR_SHELLING = "no sector shelling"
    SPYING = "no spying"
    ENLISTING = "no enlistments"
    SHIPBUILDING = "no building ships"


class Treaty(NamedTuple):
    number: int
    proposer: int
    other: int
    proposer_terms: list[TreatyTerm]
    other_terms: list[TreatyTerm]
    expires: int
    signed: bool

    def terms_for(self, country: int) -> list[TreatyTerm]:
        return self.proposer_terms if country == self.proposer else self.other_terms

    def partner_of(self, country: int) -> int:
        return self.other if country == self.proposer else self.proposer


def read_treaties(game: Game) -> list[Treaty]:
    """Those that have not expired."""
    return [
        each for each in _decode(TREATIES, game.files.read(TREATIES), _treaty) if each.expires >= game.now
    ]


def write_treaties(game: Game, treaties: list[Treaty]) -> None:
    _write(game, TREATIES, [treaty._asdict() for treaty in treaties])


def read_local_only(game: Game) -> set[int]:
    """The countries that can be played only at the host's own terminal."""
    return local_only_in(game.files.read(LOCAL_ONLY))


def local_only_in(stored: bytes | None) -> set[int]:
    return set(_decode(LOCAL_ONLY, stored, _country))


def write_local_only(game: Game, countries: set[int]) -> None:
    _write(game, LOCAL_ONLY, sorted(countries))


def check_files(files: Mapping[str, bytes]) -> None:
    _decode(TREATIES, files.get(TREATIES), _treaty)
    _decode(LOCAL_ONLY, files.get(LOCAL_ONLY), _country)


def _write(game: Game, name: str, entries: list[Any]) -> None:
    lines = ",\n".join(map(json.dumps, entries))
    game.files.replace(name, f'{{"version": {VERSION}, "entries": [\n{lines}\n]}}\n'.encode())


def _decode(name: str, data: bytes | None, read_entry: Callable[[Any], T]) -> list[T]:
    if not data:
        return []
    try:
        stored = json.loads(data)
        if stored["version"] != VERSION:
            raise EmpireError(f"{name} is in format {stored['version']!r}, which this release lacks")
        return [read_entry(entry) for entry in stored["entries"]]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise EmpireError(f"{name} is damaged: {error}") from None


def _number(value: Any, limit: int) -> int:
    if type(value) is not int or not 0 <= value < limit:
        raise ValueError(f"expected a whole number below {limit}, found {value!r}")
    return value


def _country(value: Any) -> int:
    return _number(value, COUNTRY_MAX)


def _treaty(entry: Any) -> Treaty:
    return Treaty(
        _number(entry["number"], 1 << 16),
        _country(entry["proposer"]),
        _country(entry["other"]),
        [TreatyTerm(each) for each in entry["proposer_terms"]],
        [TreatyTerm(each) for each in entry["other_terms"]],
        _number(entry["expires"], 1 << 32),
        entry["signed"] is True,
    )
