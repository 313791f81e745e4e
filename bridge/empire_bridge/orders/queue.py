"""Files of orders that wait for their turn, or for their country to log off."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from empire_bridge.orders.order_file import Reading, read_orders
from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.turns.schedule import current_turn, keep_turns, read_schedule, turn_begins
from empire_formats.clock import format_time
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


class _FilesSent(NamedTuple):
    turn: int
    files: int


_BATCHES = NoteKind("batches", Batch)
_ORDERS = NoteKind("orders", Reading)
_FILES_SENT = NoteKind("files-sent", _FilesSent)
_LATEST_NUMBER = NoteKind("turns", int), "files"
_ROTA = NoteKind("turns", list[int]), "rota"


def check(game: LiveGame, country: int, text: str) -> Reading:
    countries = game.engine.records.countries()
    if countries[country].status == CountryStatus.DEITY:
        # Its reports could hold everyone's passwords.
        raise EmpireError("The deity can't give orders by file or by mail.")
    return read_orders(text, game.engine.rules, [each.name for each in countries])


def submit(
    game: LiveGame,
    country: int,
    reading: Reading,
    *,
    remote: bool,
    correspondent: Correspondent | None = None,
) -> tuple[Batch, bool]:
    """Store orders. Also says whether they replace an earlier file for that turn, as mail never does."""
    scheduled, turn = read_schedule(game).orders_wait, current_turn(game)
    own = [each for each in waiting(game) if each.country == country]
    replaced = [
        each for each in own if scheduled and each.turn > turn and not (correspondent or each.correspondent)
    ]
    if len(own) - len(replaced) >= MOST_WAITING:
        raise TooMany(f"{MOST_WAITING} files of orders are waiting already, which is the limit.")
    counted_turn, count = game.notes.get(_FILES_SENT, str(country), (turn, 0))
    count = count if counted_turn == turn else 0
    if remote and count >= MOST_IN_A_TURN:
        raise TooMany(f"You have sent {MOST_IN_A_TURN} files of orders in this turn, which is the limit.")
    with game.transaction():
        keep_turns(game)
        for each in replaced:
            discard(game, each)
        number = game.notes.get(*_LATEST_NUMBER, 0) + 1
        game.notes.put(*_LATEST_NUMBER, number)
        game.notes.put(_FILES_SENT, str(country), _FilesSent(turn, count + remote))
        batch = Batch(number, country, turn + scheduled, scheduled, correspondent=correspondent)
        game.notes.put(_ORDERS, str(number), reading)
        store(game, batch)
    return batch, bool(replaced)


def waiting(game: LiveGame) -> list[Batch]:
    """In the order in which they will run."""
    return sorted(game.notes.values(_BATCHES), key=lambda batch: (batch.turn, batch.place, batch.number))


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
    rota = game.notes.get(*_ROTA, list(range(game.engine.records.world().max_countries)))
    rota += sorted({batch.country for batch in due} - set(rota))
    for batch in due:
        store(game, replace(batch, place=rota.index(batch.country)))
    if len({batch.country for batch in due}) > 1:
        leader = min((batch.country for batch in due), key=rota.index)
        game.notes.put(*_ROTA, [*(each for each in rota if each != leader), leader])


def when_it_runs(game: LiveGame, batch: Batch) -> str:
    if batch.turn > current_turn(game):
        return f"at the next turn, on {format_time(turn_begins(game, batch.turn))}"
    return printable(f"when {game.engine.records.countries()[batch.country].name} logs off")


def count_orders(reading: Reading) -> str:
    return "1 order" if len(reading.orders) == 1 else f"{len(reading.orders)} orders"
