"""Carrying out one order at a country's seat."""

import textwrap
from collections.abc import Iterator, Sequence

from empire_bridge.orders.order_file import EVERYONE, Order
from empire_bridge.seats.countries import SYSTEM
from empire_bridge.seats.dialogue import run_command, run_command_paced
from empire_bridge.seats.founding import resign
from empire_bridge.seats.pacing import Paced
from empire_bridge.seats.seat import Seat
from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import LONGEST_LINE
from empire_bridge.turns.hooks import Hooks
from empire_port.discipline import printable
from empire_port.editions.interface import CountryStatus


def perform(game: LiveGame, seat: Seat, country: int, order: Order, hooks: Hooks) -> Paced[tuple[str, str]]:
    """What the game said, and what went wrong, if anything did."""
    if order.word == "write":
        return _write(game, seat, country, order, hooks), ""
    if order.word == "resign":
        return resign(game, seat, country), ""
    answers = game.edition.text_answers(order.text) if order.text else order.answers
    text, unanswered, unused = yield from run_command_paced(seat, order.command, answers)
    # Left alone, `read` shows every telegram, and neither answers nor deletes one.
    if unanswered is not None and not (order.word == "read" and not order.answers):
        return text, f'abandoned, with no answer for "{unanswered}"'
    if unused and order.answers:
        return text, f"nothing asked for the last {unused} of its answers"
    return text, ""


def _write(game: LiveGame, seat: Seat, country: int, order: Order, hooks: Hooks) -> str:
    if order.command == SYSTEM:
        answer = hooks.on_message(country, "\n".join(order.text))
        if answer is None:
            return "This game has no house rule that reads messages.\n"
        return f"From the system: {printable(answer).rstrip()}\n"
    edition, records = game.edition, game.records
    countries = records.countries()
    if order.command == EVERYONE:
        active = (each.number for each in countries if each.status == CountryStatus.ACTIVE)
        addressees = [number for number in active if number != country]
    else:
        addressees = [int(order.command)]
    said = ""
    for number in addressees:
        before = records.mailbox(number)
        for part in _telegrams(order.text, edition.telegram_room):
            if seat.answer.prompt is None:
                return said
            outcome = run_command(seat, f"telegram {number}", edition.text_answers(part))
            if records.mailbox(number) == before:
                said += outcome.text
                break
        else:
            said += printable(f"Sent to {countries[number].name}.\n")
    return said or "There is no other country to write to.\n"


def _telegrams(text: Sequence[str], size: int) -> Iterator[list[str]]:
    """A long text goes as several."""
    part: list[str] = []
    room = size
    for paragraph in text:
        for line in textwrap.wrap(paragraph, min(LONGEST_LINE, size - 2)) or [""]:
            if len(line) + 2 > room:
                yield part
                part, room = [], size
            part.append(line)
            room -= len(line) + 2
    yield part
