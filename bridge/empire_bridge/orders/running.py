"""Running stored files of orders. Each order commits with its report, so that it runs exactly once."""

import logging
from dataclasses import replace

from empire_bridge.orders import outbox, queue, reports
from empire_bridge.orders.order_file import Order, Reading
from empire_bridge.orders.performing import perform
from empire_bridge.orders.queue import Batch
from empire_bridge.seats.pacing import Paced
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, NotSaved
from empire_bridge.turns.hooks import Hooks, HooksOf
from empire_bridge.turns.schedule import current_turn, read_progress
from empire_formats.clock import format_time
from empire_port.discipline import printable

LARGEST_REPORT = 512 * 1024  # characters of the game's replies to one file

_CUT_SHORT = "stopped midway, as ^C would stop it"
_LEAVING = ("bye", "quit", "resign")
_seats: dict[tuple[LiveGame, int], LocalSeat] = {}  # of the countries whose orders are running


class WaitingOrders:
    """The queue of files, as the turn clock runs it."""

    def __init__(self, game: LiveGame, hooks_of: HooksOf) -> None:
        self._game, self._hooks_of = game, hooks_of
        for seated_game, country in list(_seats):
            if seated_game is game:
                _leave_seat(game, country)

    def begin_turn(self, turn: int) -> None:
        queue.draw_places(self._game, turn)

    def next_run(self, turn: int) -> Paced[None] | None:
        """Files that were held for a turn run whole, in their drawn order. The others take turns."""
        if not (ready := self._ready(turn)):
            return None
        return self._run(ready[0]) if ready[0].scheduled else self._take_turns(turn, ready[0])

    def _run(self, batch: Batch) -> Paced[None]:
        return _run_batch(self._game, batch, self._hooks_of(self._game))

    def _ready(self, turn: int) -> list[Batch]:
        playing = self._game.playing()
        due = [
            each for each in queue.waiting(self._game) if each.turn <= turn and each.country not in playing
        ]
        return [batch for batch in due if self._has_time(batch)]

    def _has_time(self, batch: Batch) -> bool:
        """Somebody who mailed orders is told, once, that they must wait for the next day."""
        game, to = self._game, batch.correspondent
        if has_time := queue.has_time(game, batch.country):
            return has_time
        if to and not batch.told_of_delay:
            with game.transaction():
                queue.store(game, replace(batch, told_of_delay=True))
                outbox.post(
                    game, to.address, "your orders", f"{queue.summary(game, batch)}.\n", to.message_id
                )
        return False

    def _take_turns(self, turn: int, first: Batch) -> Paced[None]:
        """One order from each country in turn, until the first file is done and all that joined it."""
        runs = {first.country: self._run(first)}
        try:
            while runs:
                for country, run in list(runs.items()):
                    try:
                        next(run)
                    except StopIteration:
                        del runs[country]
                    yield
                for batch in self._ready(turn) if runs else ():
                    if not batch.scheduled and batch.country not in runs:
                        runs[batch.country] = self._run(batch)
        finally:
            for run in runs.values():
                run.close()


def is_held(game: LiveGame, batch: Batch) -> bool:
    """Whether it waits for more than the other files ahead of it."""
    if batch.turn > current_turn(game):
        return True
    is_running = (game, batch.country) in _seats
    return not is_running and (batch.country in game.playing() or not queue.has_time(game, batch.country))


def withdraw(game: LiveGame, batch: Batch) -> None:
    """If it has begun, its report says where it stopped."""
    if reports.batch_date(game, batch.country, batch.number):
        _finish(game, batch, queue.contents(game, batch), "the file was withdrawn")
    else:
        queue.discard(game, batch)


def _leave_seat(game: LiveGame, country: int) -> None:
    """If the disk refuses this, the next `WaitingOrders` tries again."""
    _seats[game, country].close()
    del _seats[game, country]


def _run_batch(game: LiveGame, batch: Batch, hooks: Hooks) -> Paced[None]:
    """Go on from wherever it was left, pausing after each order."""
    if batch.country in game.playing() or not queue.is_waiting(game, batch):
        return  # it has been overtaken while others had their turns
    reading = queue.contents(game, batch)
    if reports.batch_date(game, batch.country, batch.number) is None:
        _open_report(game, batch, reading, hooks)
    seat = _seats[game, batch.country] = LocalSeat(game, batch.country, sliced=True)
    try:
        if batch.done == 0:
            reports.add_to_report(game, batch.number, 1, seat.answer.before_prompt)
        order = None
        while batch.done < len(reading.orders) and seat.answer.prompt:
            order = reading.orders[batch.done]
            batch = yield from _run_next(game, seat, batch, order, hooks)
            yield
            if not queue.is_waiting(game, batch):
                return
        is_over = batch.done == len(reading.orders) or (order and order.word in _LEAVING)
        if is_over or queue.has_time(game, batch.country):
            _finish(game, batch, reading, "the country had left the game")
    finally:
        _leave_seat(game, batch.country)


def _open_report(game: LiveGame, batch: Batch, reading: Reading, hooks: Hooks) -> None:
    date, name = hooks.date(read_progress(game).begun), game.records.countries()[batch.country].name
    heading = printable(f"Orders for {name}: {date} ({format_time(game.now())})")
    with game.transaction():
        reports.open_report(game, batch.country, batch.number, date)
        reports.add_to_report(game, batch.number, 0, "\n".join([heading, *reading.problems, "", ""]))


def _run_next(game: LiveGame, seat: LocalSeat, batch: Batch, order: Order, hooks: Hooks) -> Paced[Batch]:
    """A long order counts as run from its first slice. Its last one puts the report right."""
    performing, has_begun = perform(game, seat, batch.country, order, hooks), False
    try:
        while True:
            with game.transaction():
                try:
                    next(performing)
                except StopIteration as done:
                    return _record(game, batch, order, *done.value)
                if not has_begun:
                    _record(game, batch, order, "", _CUT_SHORT)
            has_begun = True
            yield
            if not queue.is_waiting(game, batch):
                return batch
    except NotSaved:
        raise
    except Exception:
        logging.getLogger("empire").exception("an order of country %d failed", batch.country)
    with game.transaction():
        if has_begun:
            seat.close()
        outcome = _CUT_SHORT if has_begun else "undone"
        return _record(game, batch, order, "", f"{outcome}, after an error that the host's log describes")


def _record(game: LiveGame, batch: Batch, order: Order, said: str, trouble: str) -> Batch:
    room = max(0, LARGEST_REPORT - batch.report_size)
    shown = said if len(said) <= room else f"{said[:room]}\n(It ran, but the report is too long for more.)\n"
    text = f"\nLine {order.line}> {queue.as_written(game, order)}\n{shown}"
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


def _finish(game: LiveGame, batch: Batch, reading: Reading, why_cut_short: str) -> None:
    troubles = list(batch.troubles)
    if rest := reading.orders[batch.done :]:
        troubles.append(f"Line {rest[0].line}: not run, nor any after it, since {why_cut_short}.")
    ending = ["", f"Ran {batch.done} of {queue.count_orders(reading)}.", *troubles, ""]
    with game.transaction():
        reports.add_to_report(game, batch.number, 2 + batch.done, "\n".join(ending))
        queue.discard(game, batch)
        if to := batch.correspondent:
            subject = f"report for {reports.batch_date(game, batch.country, batch.number)}"
            outbox.post(game, to.address, subject, reports.batch_report(game, batch.number), to.message_id)
