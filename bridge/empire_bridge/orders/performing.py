"""Carrying out one order at a country's seat."""

import textwrap
from collections.abc import Iterator, Sequence

from empire_bridge.orders.order_file import EVERYONE, Order
from empire_bridge.seats.countries import SYSTEM, write_field
from empire_bridge.seats.dialogue import run_command
from empire_bridge.seats.seat import Seat
from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import LONGEST_LINE
from empire_bridge.turns.hooks import Hooks
from empire_formats.enums import Status
from empire_port.discipline import printable

_TELEGRAM_ROOM = 510  # which every ruleset has


def perform(game: LiveGame, seat: Seat, country: int, order: Order, hooks: Hooks) -> tuple[str, str]:
    """What the game said, and what went wrong, if anything did."""
    if order.word == "write":
        return _write(game, seat, country, order, hooks), ""
    if order.word == "resign":
        if "dissolve" not in game.engine.rules.commands:
            seat.close()
            write_field(game, country, "status", Status.RESIGNED)
            return "You have resigned.\n", ""
        return run_command(seat, "dissolve", ["y"], [game.countries()[country].password]).text, ""
    text, unanswered, unused = run_command(seat, order.command, order.answers or _as_typed(order.text))
    # Left alone, `read` shows every telegram, and neither answers nor deletes one.
    if unanswered is not None and not (order.word == "read" and not order.answers):
        return text, f'abandoned, with no answer for "{unanswered}"'
    if unused and order.answers:
        return text, f"nothing asked for the last {unused} of its answers"
    return text, ""


def _as_typed(text: Sequence[str]) -> list[str]:
    """For the game's editor, in which a full stop alone ends the text and an empty line then sends it."""
    return [". " if line == "." else line for line in text] + [".", ""] if text else []


def _write(game: LiveGame, seat: Seat, country: int, order: Order, hooks: Hooks) -> str:
    if order.command == SYSTEM:
        answer = hooks.on_message(country, "\n".join(order.text))
        if answer is None:
            return "This game has no house rule that reads messages.\n"
        return f"From the system: {printable(answer).rstrip()}\n"
    countries = game.countries()
    if order.command == EVERYONE:
        addressees = [n for n, each in enumerate(countries) if each.status == Status.ACTIVE and n != country]
    else:
        addressees = [int(order.command)]
    said = ""
    for number in addressees:
        for part in _telegrams(order.text):
            if seat.answer.prompt is None:
                return said
            outcome = run_command(seat, f"telegram {number}", _as_typed(part))
            if game.countries()[number].telegrams_end == countries[number].telegrams_end:
                said += outcome.text
                break
        else:
            said += printable(f"Sent to {countries[number].name}.\n")
    return said or "There is no other country to write to.\n"


def _telegrams(text: Sequence[str]) -> Iterator[list[str]]:
    """A long text goes as several."""
    part: list[str] = []
    room = _TELEGRAM_ROOM
    for paragraph in text:
        for line in textwrap.wrap(paragraph, LONGEST_LINE) or [""]:
            if len(line) + 2 > room:
                yield part
                part, room = [], _TELEGRAM_ROOM
            part.append(line)
            room -= len(line) + 2
    yield part
