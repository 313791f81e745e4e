"""Files of orders that wait: for their turn, for their country to log off, or for the next day's minutes."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from empire_bridge.orders.order_file import EVERYONE, Order, Reading, read_orders
from empire_bridge.seats.bans import why_barred
from empire_bridge.seats.countries import SYSTEM
from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.turns.schedule import current_turn, keep_turns, read_schedule, turn_begins
from empire_formats.clock import SECONDS_PER_DAY, format_time
from empire_formats.errors import EmpireError
from empire_port.discipline import printable
from empire_port.editions.interface import CountryStatus

MOST_WAITING = 20  # files, for one country
MOST_IN_A_TURN = 200  # files from one remote country; their reports are kept on the host's disk
_LAST_PLACE = 256


class TooMany(EmpireError):
    """A country has reached a limit on its files of orders."""


class Correspondent(NamedTuple):
    """Whom to mail a report to, and the message that it answers."""

    address: str
    message_id: str = ""


@dataclass(frozen=True)
class Batch:
    number: int
    country: int
    turn: int  # the first in which it may run
    scheduled: bool
    place: int = _LAST_PLACE  # among the countries, in that turn
    done: int = 0  # orders
    report_size: int = 0
    troubles: list[str] = field(default_factory=list)
    correspondent: Correspondent | None = None
    told_of_delay: bool = False  # the correspondent knows that it waits for minutes


class _FilesSent(NamedTuple):
    turn: int
    files: int


_BATCHES = NoteKind("batches", Batch)
_ORDERS = NoteKind("orders", Reading)
_FILES_SENT = NoteKind("files-sent", _FilesSent)
_LATEST_NUMBER = NoteKind("turns", int), "files"
_ROTA = NoteKind("turns", list[int]), "rota"


def check(game: LiveGame, country: int, text: str) -> Reading:
    countries = game.records.countries()
    if countries[country].status == CountryStatus.DEITY:
        # Its reports could hold everyone's passwords.
        raise EmpireError("The deity can't give orders by file or by mail.")
    if reason := why_barred(game, country):
        raise EmpireError(reason)
    return read_orders(text, game.edition, [each.name for each in countries])


def submit(
    game: LiveGame,
    country: int,
    reading: Reading,
    *,
    remote: bool,
    correspondent: Correspondent | None = None,
) -> Batch:
    scheduled, turn = read_schedule(game).orders_wait, current_turn(game)
    if len(waiting(game, country)) >= MOST_WAITING:
        raise TooMany(f"{MOST_WAITING} files of orders are waiting already, which is the limit.")
    counted_turn, count = game.notes.get(_FILES_SENT, str(country), (turn, 0))
    count = count if counted_turn == turn else 0
    if remote and count >= MOST_IN_A_TURN:
        raise TooMany(f"You have sent {MOST_IN_A_TURN} files of orders in this turn, which is the limit.")
    with game.transaction():
        keep_turns(game)
        number = game.notes.get(*_LATEST_NUMBER, 0) + 1
        game.notes.put(*_LATEST_NUMBER, number)
        game.notes.put(_FILES_SENT, str(country), _FilesSent(turn, count + remote))
        is_delayed = not (scheduled or has_time(game, country))
        batch = Batch(
            number,
            country,
            turn + scheduled,
            scheduled,
            correspondent=correspondent,
            told_of_delay=is_delayed,
        )
        game.notes.put(_ORDERS, str(number), reading)
        store(game, batch)
    return batch


def waiting(game: LiveGame, country: int | None = None) -> list[Batch]:
    """One country's or everybody's, in the order in which they will run."""
    batches = [batch for batch in game.notes.values(_BATCHES) if country in (None, batch.country)]
    return sorted(batches, key=lambda batch: (batch.turn, batch.place, batch.number))


def is_waiting(game: LiveGame, batch: Batch) -> bool:
    return game.notes.get(_BATCHES, str(batch.number)) is not None


def has_time(game: LiveGame, country: int) -> bool:
    return game.records.has_time(country, game.now())


def contents(game: LiveGame, batch: Batch) -> Reading:
    return game.notes.get(_ORDERS, str(batch.number), Reading([], []))


def store(game: LiveGame, batch: Batch) -> None:
    game.notes.put(_BATCHES, str(batch.number), batch)


def discard(game: LiveGame, batch: Batch) -> None:
    game.notes.delete(_BATCHES, str(batch.number))
    game.notes.delete(_ORDERS, str(batch.number))


def draw_places(game: LiveGame, turn: int) -> None:
    """Of the countries with orders for a turn, the one that has gone longest without leading goes first."""
    due = [batch for batch in waiting(game) if batch.scheduled and batch.turn == turn]
    rota = game.notes.get(*_ROTA, list(range(game.records.world().max_countries)))
    rota += sorted({batch.country for batch in due} - set(rota))
    for batch in due:
        store(game, replace(batch, place=rota.index(batch.country)))
    if len({batch.country for batch in due}) > 1:
        leader = min((batch.country for batch in due), key=rota.index)
        game.notes.put(*_ROTA, [*(each for each in rota if each != leader), leader])


def when_it_runs(game: LiveGame, batch: Batch) -> str:
    if batch.turn > current_turn(game):
        return f"at the next turn, on {format_time(turn_begins(game, batch.turn))}"
    if not has_time(game, batch.country):
        midnight = (game.now() // SECONDS_PER_DAY + 1) * SECONDS_PER_DAY
        return f"with the next day's minutes, on {format_time(midnight)}"
    if batch.country in game.playing():
        return printable(f"when {game.records.countries()[batch.country].name} logs off")
    return "in a moment"


def summary(game: LiveGame, batch: Batch) -> str:
    reading = contents(game, batch)
    left = f"The last {len(reading.orders) - batch.done} of " if batch.done else ""
    return f"{left}{count_orders(reading)}, to run {when_it_runs(game, batch)}"


def remainder(game: LiveGame, batch: Batch) -> str:
    """The orders that have yet to run, as they were understood, laid out as a file of orders."""
    lines = []
    for order in contents(game, batch).orders[batch.done :]:
        block = [*(answer or '""' for answer in order.answers), *order.text]
        lines += [as_written(game, order), *(f"  {line}" for line in block), *["end"] * bool(block)]
    return printable("".join(f"{line}\n" for line in lines))


def as_written(game: LiveGame, order: Order) -> str:
    if order.word != "write":
        return order.command
    if order.command in (EVERYONE, SYSTEM):
        return f"write {order.command}"
    return printable(f"write {game.records.countries()[int(order.command)].name}")


def count_orders(reading: Reading) -> str:
    return "1 order" if len(reading.orders) == 1 else f"{len(reading.orders)} orders"
