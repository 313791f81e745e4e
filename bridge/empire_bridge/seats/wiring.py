"""What the game's owner runs, but cannot import. `empire_bridge.games` supplies it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from empire_bridge.seats.pacing import Paced, finish
from empire_bridge.store import LiveGame

if TYPE_CHECKING:
    from empire_bridge.seats.attended import AttendedSeat


class SeatCommand(NamedTuple):
    """A command that begins with `/`.

    `run` is given the seat and the rest of the line, outside any transaction. It yields whole lines of text,
    or "", whenever others may have a turn. It is closed at a ^C or a hang-up. An EmpireError is shown.
    """

    arguments: str
    purpose: str
    run: Callable[["AttendedSeat", str], Iterable[str]]


class Wiring(NamedTuple):
    timed_tasks: Callable[[LiveGame], Paced[None]]
    commands: Mapping[str, SeatCommand]
    # Each may add whole lines above a person's Command prompt. It is called in the transaction of the step.
    remarks: Sequence[Callable[["AttendedSeat"], str]] = ()

    def catch_up(self, game: LiveGame) -> None:
        finish(self.timed_tasks(game))
