"""A live game as a Python program sees it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from empire_bridge.games.wiring import game_file
from empire_bridge.seats import countries
from empire_bridge.seats.access import Access
from empire_bridge.seats.dialogue import run_command
from empire_bridge.seats.seat import Seat
from empire_bridge.store.database import StrPath
from empire_formats.errors import EmpireError


class Response(NamedTuple):
    text: str  # what the game said, without the next Command prompt
    unanswered: str | None  # the question at which the command was abandoned, for want of an answer


class CountrySeat:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self.greeting = seat.answer.before_prompt

    def send(self, command: str, *answers: str) -> Response:
        """Run one command, giving the answers to its questions in turn. It is saved when this returns."""
        outcome = run_command(self._seat, command, answers)
        return Response(outcome.text, outcome.unanswered)


class OpenGame:
    def __init__(self, access: Access) -> None:
        self._access = access

    def countries(self) -> list[str]:
        """Their names, by number. The first is the deity."""
        return list(self._access.call(countries.country_names))

    @contextmanager
    def seat(self, country: str | int) -> Iterator[CountrySeat]:
        """Log in as a country, by name or number, with no password. It logs off at the end of the block."""
        with closing(self._access.sit(self._access.call(countries.identify, who=str(country)))) as seat:
            if seat.answer.prompt is None:
                raise EmpireError(seat.answer.text.strip())
            yield CountrySeat(seat)


@contextmanager
def open_game(path: StrPath, *, original: StrPath | None = None) -> Iterator[OpenGame]:
    """Open a live game, or join the server that has it. `original` is a copy to take the wording from."""
    with game_file(path, original=original).reach() as access:
        yield OpenGame(access)
