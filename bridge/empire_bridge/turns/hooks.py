"""Where house rules take part, and the date, which their calendar may set."""

from collections.abc import Callable, Generator
from typing import NamedTuple

from empire_bridge.store import LiveGame


class Date(NamedTuple):
    year: int
    quarter: int

    def __str__(self) -> str:
        year = f"{-self.year} BC" if self.year < 0 else f"year {self.year}"
        return f"{year}, quarter {self.quarter}"


class Hooks:
    """A game without house rules. Each hook is called in the game's owner, inside a transaction."""

    def date(self, turn: int) -> Date:
        """The date of the latest turn to have begun. It changes nothing."""
        year, quarter = divmod(turn - 1, 4)
        return Date(year + 1, quarter + 1)

    def on_turn(self, turn: int) -> None:
        """A turn begins, and its orders have yet to run."""

    def on_message(self, country: int, text: str) -> str | None:
        """Answer what a country has written to the system. None if nothing listens."""
        return None

    def choose_winner(self, turn: int, winner: int | None) -> int | None:
        """After each turn's orders, until somebody has won. `winner` is by the host's standard check."""
        return winner

    def on_victory(self, turn: int, winner: int) -> None:
        """The victory has been announced."""

    def settle(self) -> Generator[None, None, None]:
        """Finish, in small steps and outside any transaction, what the other hooks have left for later."""
        yield from ()


HooksOf = Callable[[LiveGame], Hooks]  # house rules may be set or taken off at any time
