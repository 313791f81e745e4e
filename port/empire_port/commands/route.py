"""Routes, as `move`, `fly` and `navigate` read them: a character or two for each step."""

from enum import Enum, auto
from typing import NamedTuple, Protocol

from empire_port.arithmetic import s16
from empire_port.state.cursor import Cursor
from empire_port.state.places import Position
from empire_port.state.player import Player

VIEW = ("v", "5")
END = ("e", ".")


class Heading(NamedTuple):
    rows: int
    columns: int

    def after(self, start: Position) -> Position:
        return Position(s16(start.row + self.rows), s16(start.column + self.columns))

    def cost(self, straight: int) -> int:
        return straight * 141 // 100 if self.rows and self.columns else straight


UP, DOWN, LEFT, RIGHT = Heading(-1, 0), Heading(1, 0), Heading(0, -1), Heading(0, 1)
_HEADINGS = {
    **dict.fromkeys(("u", "8"), UP),
    **dict.fromkeys(("d", "2"), DOWN),
    **dict.fromkeys(("l", "4"), LEFT),
    **dict.fromkeys(("r", "6"), RIGHT),
    **dict.fromkeys(("\\l", "7"), Heading(-1, -1)),
    **dict.fromkeys(("/r", "9"), Heading(-1, 1)),
    **dict.fromkeys(("/l", "1"), Heading(1, -1)),
    **dict.fromkeys(("\\r", "3"), Heading(1, 1)),
}


class Next(Enum):
    STEP = auto()
    ASK = auto()  # drop the rest of the line, and ask for more
    STOP = auto()


class Journey(Protocol):
    def prompt(self) -> str: ...

    async def step(self) -> Next:
        """Carry out the next order on the player's line."""


async def follow(player: Player, journey: Journey) -> None:
    """An empty answer or a failed read ends the journey where it is."""
    while (outcome := await journey.step()) is not Next.STOP:
        if outcome is Next.ASK:
            if not await player.read(journey.prompt()) or player.line.at_end:
                player.line = Cursor(END[0])
            player.line.skip_blanks()


def take_order(line: Cursor, spellings: tuple[str, ...]) -> bool:
    return any(line.take_if(spelling) for spelling in spellings)


def read_heading(player: Player, line: Cursor) -> Heading | None:
    """None at the end of the route, or after a complaint."""
    order = line.take()
    if order in ("", "\0", *END):
        return None
    if order in ("/", "\\"):
        heading, problem = _HEADINGS.get(order + line.take()), player.text("war.bad_diagonal")
    else:
        heading, problem = _HEADINGS.get(order), "illegal direction character"
    if heading is None:
        player.complain(problem)
    return heading
