"""Running a stored file of orders. Each order commits with its report, so that it runs exactly once."""

import logging
from dataclasses import replace

from empire_bridge.orders import outbox, queue, reports
from empire_bridge.orders.order_file import EVERYONE, Order, Reading
from empire_bridge.orders.performing import perform
from empire_bridge.orders.queue import Batch, Correspondent
from empire_bridge.seats.access import Steps
from empire_bridge.seats.countries import SYSTEM
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, NotSaved
from empire_bridge.turns.hooks import Hooks, HooksOf
from empire_bridge.turns.schedule import current_turn, read_progress
from empire_formats.clock import format_time
from empire_port.discipline import printable

LARGEST_REPORT = 512 * 1024  # characters of the game's replies to one file

_seated: dict[LiveGame, tuple[int, LocalSeat]] = {}  # the country whose orders are running


class WaitingOrders:
    """The queue of files, as the turn clock runs it."""

    def __init__(self, game: LiveGame, hooks_of: HooksOf) -> None:
        self._game, self._hooks_of = game, hooks_of
        leave_seat(game)

    def begin_turn(self, turn: int) -> None:
        queue.draw_places(self._game, turn)

    def next_run(self, turn: int) -> Steps | None:
        playing = self._game.playing()
        for batch in queue.waiting(self._game):
            if batch.turn <= turn and batch.country not in playing:
                return run_batch(self._game, batch, self._hooks_of(self._game))
        return None


def is_held(game: LiveGame, batch: Batch) -> bool:
    """Whether it waits for more than the other files ahead of it."""
    is_ours = game in _seated and _seated[game][0] == batch.country
    return batch.turn > current_turn(game) or (batch.country in game.playing() and not is_ours)


def leave_seat(game: LiveGame) -> None:
    """If the disk refuses this, the next call tries again."""
    if game in _seated:
        _seated[game][1].close()
        del _seated[game]


def run_batch(game: LiveGame, batch: Batch, hooks: Hooks) -> Steps:
    """Go on from wherever it was left, pausing after each order."""
    reading = queue.contents(game, batch)
    if reports.batch_date(game, batch.country, batch.number) is None:
        _open_report(game, batch, reading, hooks)
    seat = LocalSeat(game, batch.country)
    _seated[game] = batch.country, seat
    try:
        if batch.done == 0:
            reports.add_to_report(game, batch.number, 1, seat.answer.before_prompt)
        while batch.done < len(reading.orders) and seat.answer.prompt:
            batch = _run_next(game, seat, batch, reading.orders[batch.done], hooks)
            yield
        _finish(game, batch, reading)
    finally:
        leave_seat(game)


def _open_report(game: LiveGame, batch: Batch, reading: Reading, hooks: Hooks) -> None:
    date, name = hooks.date(read_progress(game).begun), game.engine.records.countries()[batch.country].name
    heading = printable(f"Orders for {name}: {date} ({format_time(game.now())})")
    with game.transaction():
        reports.open_report(game, batch.country, batch.number, date)
        reports.add_to_report(game, batch.number, 0, "\n".join([heading, *reading.problems, "", ""]))


def _run_next(game: LiveGame, seat: LocalSeat, batch: Batch, order: Order, hooks: Hooks) -> Batch:
    try:
        with game.transaction():
            return _record(game, batch, order, *perform(game, seat, batch.country, order, hooks))
    except NotSaved:
        raise
    except Exception:
        logging.getLogger("empire").exception("an order of country %d failed", batch.country)
    with game.transaction():
        return _record(game, batch, order, "", "undone, after an error that the host's log describes")


def _record(game: LiveGame, batch: Batch, order: Order, said: str, trouble: str) -> Batch:
    room = max(0, LARGEST_REPORT - batch.report_size)
    shown = said if len(said) <= room else f"{said[:room]}\n(It ran, but the report is too long for more.)\n"
    text = f"\nLine {order.line}> {_as_written(game, order)}\n{shown}"
    troubles = [f"Line {order.line}: {trouble}."] if trouble else []
    batch = replace(
        batch,
        done=batch.done + 1,
        report_size=batch.report_size + len(said),
        troubles=batch.troubles + troubles,
    )
    reports.add_to_report(game, batch.number, 1 + batch.done, text + "".join(f"{t}\n" for t in troubles))
    queue.store(game, batch)
    return batch


def _as_written(game: LiveGame, order: Order) -> str:
    if order.word != "write":
        return order.command
    if order.command in (EVERYONE, SYSTEM):
        return f"write {order.command}"
    return printable(f"write {game.engine.records.countries()[int(order.command)].name}")


def _finish(game: LiveGame, batch: Batch, reading: Reading) -> None:
    troubles = list(batch.troubles)
    if rest := reading.orders[batch.done :]:
        troubles.append(
            f"Line {rest[0].line}: not run, nor any after it, since the country had left the game."
        )
    ending = ["", f"Ran {batch.done} of {queue.count_orders(reading)}.", *troubles, ""]
    with game.transaction():
        reports.add_to_report(game, batch.number, 2 + batch.done, "\n".join(ending))
        queue.discard(game, batch)
        if batch.correspondent:
            to = Correspondent(*batch.correspondent)
            subject = f"report for {reports.batch_date(game, batch.country, batch.number)}"
            outbox.post(game, to.address, subject, reports.batch_report(game, batch.number), to.message_id)
