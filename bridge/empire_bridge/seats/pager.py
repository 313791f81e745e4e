"""Cutting long replies into pages, and `/page`, by which a country chooses their length."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.store.plain_text import whole_number
from empire_formats.errors import EmpireError
from empire_port.events import Output

if TYPE_CHECKING:
    from empire_bridge.seats.attended import AttendedSeat

_LENGTH = NoteKind("page length", int)  # by country. 0 is the height of the window.
_USUAL_ROWS = 24
_SHORTEST, _LONGEST = 2, 999


def page_length(game: LiveGame, country: int, rows: int) -> int:
    """0 if the pager is off. Of a window's rows, one is for the command and one for the question."""
    length = game.notes.get(_LENGTH, str(country))
    return 0 if length is None else length or max(_SHORTEST, (rows or _USUAL_ROWS) - 2)


def page_command(seat: "AttendedSeat", setting: str) -> Iterator[str]:
    game, country, setting = seat.game, seat.country or 0, setting.lower()
    lines = whole_number(setting, _SHORTEST, _LONGEST)
    if setting in ("off", "0") or (not setting and page_length(game, country, 0)):
        game.notes.delete(_LENGTH, str(country))
        yield "The pager is off.\n"
    elif setting in ("", "on") or lines:
        game.notes.put(_LENGTH, str(country), lines or 0)
        yield f"Long replies will stop every {page_length(game, country, seat.window.rows)} lines.\n"
    else:
        raise EmpireError(f"Use: /page on, /page off, or /page N for {_SHORTEST} to {_LONGEST} lines.")


def split_after(output: Sequence[Output], lines: int) -> tuple[list[Output], list[Output]]:
    for index, part in enumerate(output):
        if isinstance(part, str):
            if (count := part.count("\n")) == lines and part.endswith("\n"):
                return list(output[: index + 1]), list(output[index + 1 :])
            if count >= lines:
                rest = part.split("\n", lines)[-1]
                return [*output[:index], part.removesuffix(rest)], [rest, *output[index + 1 :]]
            lines -= count
    return list(output), []


def above_last_line(output: Sequence[Output], text: str) -> list[Output]:
    """Put whole lines above the words of the prompt."""
    lines = sum(part.count("\n") for part in output if isinstance(part, str))
    before, rest = split_after(output, lines) if lines else ([], list(output))
    return [*before, text, *rest]
