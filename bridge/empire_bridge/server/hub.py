"""The hub takes each visitor's lines in turn, has them stored, and only then shows the replies."""

import asyncio
import hmac
import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from empire_bridge.seats.access import Wiring
from empire_bridge.seats.seat import Answer, LocalSeat, StoredPassword
from empire_bridge.server.admission import LOCKED_OUT, Admission, network_of
from empire_bridge.server.limits import Limits
from empire_bridge.server.scheduler import Scheduler
from empire_bridge.server.visitors import Display, Origin, TurnedAway, Typed
from empire_bridge.store import LiveGame, NotSaved
from empire_bridge.store.plain_text import plain_line, prompt_words
from empire_port.events import HangUp, Interrupt, Line, Output, Pause, Prompt, Request

log = logging.getLogger("empire")


class _Arrival(NamedTuple):
    country: int | None
    local: bool


_Input = _Arrival | Typed | HangUp

# Steps share a commit until they have taken this long. Whoever alone takes longer then rests for as long
# again, so that the others' lines are read and answered before that visitor's next one.
_BATCH_SECONDS = 0.005
_RETRY_SECONDS = 1.0


class Visit:
    """One connection, from its greeting to its last word."""

    def __init__(self, hub: "Hub", display: Display, origin: Origin, client: int, trusted: bool) -> None:
        self.origin = origin
        self.client = client
        self.trusted = trusted  # the game's owner, who has no time limits
        self.country: int | None = None
        self.prompt: Prompt | None = None
        self._seat: LocalSeat | None = None
        self.opened = self.last_heard = time.monotonic()
        self._hub = hub
        self._display: Display | None = display
        self._network = network_of(origin)
        self._inputs: deque[_Input] = deque()
        self._busy = False  # waiting for its turn, for a digest, or resting
        self._leaving = False
        self._interrupted = False
        self._prompt_words = ""
        self._timer: asyncio.TimerHandle | None = None

    def send(self, event: Typed) -> None:
        """Pass on one Line or EndOfFile for each prompt shown. An Interrupt may come at any time."""
        if self._leaving or (isinstance(event, Interrupt) and self._interrupted):
            return
        self._interrupted = isinstance(event, Interrupt)
        self.last_heard = time.monotonic()
        if isinstance(event, Line):
            event = Line(plain_line(event.text)[: self._hub.limits.line_length])
        self._hub._enqueue(self, event)

    def close(self) -> None:
        """Hang up, after the lines already sent. The display is shown nothing more."""
        self._display = None
        self.hang_up()

    def dismiss(self, reason: str) -> None:
        """Tell the visitor why, and log them off as a hang-up would."""
        if not self._leaving:
            log.info("client %d (%s) dismissed: %s", self.client, self.origin, reason)
            self.notice(reason)
            self.hang_up()

    def notice(self, text: str) -> None:
        self._use_display(lambda display: display.notice(plain_line(text)))

    def hang_up(self) -> None:
        """Log off, but still show the display the game's last words."""
        if not self._leaving:
            self._leaving = True
            self._hub._enqueue(self, HangUp())

    def _take(self, event: _Input) -> Answer:
        if isinstance(event, _Arrival):
            self._seat = LocalSeat(self._hub.game, event.country, local=event.local, client=self.client)
            return self._seat.answer
        assert self._seat is not None
        if isinstance(event, Interrupt):
            self._seat.interrupt()
            return Answer([], self.prompt)
        return self._seat.close() if isinstance(event, HangUp) else self._seat.send(event)

    def _show(self, output: Sequence[Output], prompt: Prompt | None, refused: bool = False) -> None:
        # Files and programs are for the owner's own terminal, at the far end of the control socket.
        shown: list[Any] = [part for part in output if self.trusted or isinstance(part, str | Pause)]
        self.prompt, self._prompt_words = prompt, prompt_words(shown)
        self._use_display(lambda display: display.show(shown, prompt, refused))

    def _use_display(self, action: Callable[[Display], None]) -> None:
        if self._display is not None:
            try:
                action(self._display)
            except Exception:
                log.exception("client %d (%s): its terminal failed", self.client, self.origin)
                self.close()


class Hub:
    """Serves one game on the running event loop."""

    def __init__(self, game: LiveGame, wiring: Wiring, limits: Limits | None = None) -> None:
        self.game = game
        self.limits = limits or Limits()
        self.visits: dict[int, Visit] = {}
        self.doorkeeper: Callable[[bool], None] | None = None  # given `local`; may turn away
        self._scheduler = Scheduler(game, wiring)
        self._loop = asyncio.get_running_loop()
        self._admission = Admission(self.limits)
        self._turns: deque[Visit] = deque()
        self._batch_is_due = False
        self._hashers = ThreadPoolExecutor(2, thread_name_prefix="passwords")
        self._doors_shut = False
        self._finished = asyncio.Event()

    def open(
        self,
        display: Display,
        origin: Origin,
        *,
        country: int | None = None,
        local: bool = False,
    ) -> Visit:
        """Begin a visit, or raise TurnedAway. The display is first used after this returns.

        Only the game's owner may be given `country` (no password is asked) or `local` (may keep a log).
        """
        if self._doors_shut:
            raise TurnedAway("The server is shutting down. Try again later.")
        if self.doorkeeper:
            self.doorkeeper(local)
        visit = Visit(self, display, origin, self.game.new_client(), trusted=local or country is not None)
        self._admission.enter(visit._network)
        self.visits[visit.client] = visit
        log.info("client %d (%s) connected", visit.client, origin)
        self._enqueue(visit, _Arrival(country, local))
        self._watch_time(visit)
        return visit

    async def digest(self, password: str) -> str:
        """The password as this game stores it, worked out without holding up the players."""
        return await self._loop.run_in_executor(self._hashers, self.game.digest, password)

    async def check_password(self, origin: Origin, typed: str, stored: str | None) -> bool:
        """For a visitor with no terminal, under the same limits, or TurnedAway. Nothing matches None."""
        network = network_of(origin)
        self._admission.enter(network)
        try:
            given = await self.digest(typed)
        finally:
            self._admission.leave(network)
        if self._admission.locked_out(network):
            raise TurnedAway(LOCKED_OUT)
        if stored == "" or (stored and hmac.compare_digest(given.encode(), stored.encode())):
            return True
        log.warning("a request (%s) gave a wrong password", origin)
        self._admission.note_failure(network)
        return False

    def wake(self) -> None:
        self._scheduler.wake()

    def shut_down(self, *, wait: bool = False) -> None:
        """Let nobody else in. Log the players off now or, with `wait`, leave them to go."""
        self._doors_shut = True
        for visit in list(self.visits.values()):
            if not wait or visit.country is None:
                visit.dismiss("The server is shutting down. All that you have done is saved.")
        self._check_finished()

    async def finished(self) -> None:
        """Wait until the hub has been shut down and the last visitor has gone."""
        await self._finished.wait()

    async def close(self) -> None:
        self.shut_down()
        await self.finished()
        self._scheduler.stop()
        self._hashers.shutdown(wait=False, cancel_futures=True)

    # Taking turns. A visit has at most one input on its way, so a flood from one holds up nobody else.

    def _enqueue(self, visit: Visit, event: _Input) -> None:
        visit._inputs.append(event)
        if not visit._busy:
            self._advance(visit)

    def _advance(self, visit: Visit) -> None:
        visit._busy = bool(visit._inputs) and visit.client in self.visits
        if not visit._busy:
            return
        event = visit._inputs[0]
        if not (isinstance(event, Line) and visit.prompt and visit.prompt.secret):
            self._await_turn(visit)
        elif self._admission.locked_out(visit._network):
            self._drop_inputs(visit, LOCKED_OUT)
        else:
            hashing = self._loop.run_in_executor(self._hashers, self.game.digest, event.text)
            hashing.add_done_callback(lambda done: self._take_digest(visit, done))

    def _take_digest(self, visit: Visit, hashing: "asyncio.Future[str]") -> None:
        if hashing.cancelled() or hashing.exception():
            self._drop_inputs(visit, "The server could not check your password. Try again later.")
        elif self._admission.locked_out(visit._network):
            # Guesses sent side by side get no further than guesses sent one by one.
            self._drop_inputs(visit, LOCKED_OUT)
        else:
            visit._inputs[0] = StoredPassword(hashing.result())
            self._await_turn(visit)

    def _drop_inputs(self, visit: Visit, reason: str) -> None:
        visit.dismiss(reason)
        visit._inputs = deque([HangUp()])
        self._await_turn(visit)

    def _await_turn(self, visit: Visit) -> None:
        self._turns.append(visit)
        self._plan_batch()

    def _plan_batch(self) -> None:
        if self._turns and not self._batch_is_due:
            self._batch_is_due = True
            self._loop.call_soon(self._run_batch)

    def _next_turn(self) -> tuple[Visit, _Input]:
        visit = self._turns.popleft()
        return visit, visit._inputs.popleft()

    def _run_batch(self) -> None:
        self._batch_is_due = False
        taken = [self._next_turn()]  # first, so that someone is told if the transaction cannot even begin
        results: list[tuple[Answer, float]] = []
        try:
            with self.game.transaction():
                deadline = time.perf_counter() + _BATCH_SECONDS
                while True:
                    visit, event = taken[-1]
                    began = time.perf_counter()
                    answer = visit._take(event)
                    ended = time.perf_counter()
                    results.append((answer, ended - began))
                    if ended > deadline or not self._turns:
                        break
                    taken.append(self._next_turn())
        except Exception as error:
            if isinstance(error, NotSaved):
                log.error("%s", error)
            else:
                log.exception("a step failed, and was undone")
            for visit, event in taken:
                self._refuse(visit, event)
        else:
            for (visit, event), (answer, cost) in zip(taken, results, strict=True):
                self._deliver(visit, event, answer, cost)
        self._plan_batch()

    def _deliver(self, visit: Visit, event: _Input, answer: Answer, cost: float) -> None:
        for _ in range(answer.login_failures):
            log.warning("client %d (%s) gave a wrong password", visit.client, visit.origin)
            self._admission.note_failure(visit._network)
        for part in answer.output:
            if isinstance(part, Request) and part.action == "message":
                log.warning("%s", plain_line(part.subject))
        assert visit._seat is not None
        logged_in = visit.country is None and visit._seat.country is not None
        visit.country = visit._seat.country
        if answer.prompt is None:
            self._forget(visit)
        elif logged_in:
            log.info("client %d (%s) is country %d", visit.client, visit.origin, visit.country)
        if not isinstance(event, Interrupt):
            visit._show(answer.output, answer.prompt)
        if cost > _BATCH_SECONDS:
            self._loop.call_later(cost, self._advance, visit)
        else:
            self._advance(visit)

    def _refuse(self, visit: Visit, event: _Input) -> None:
        if isinstance(event, _Arrival) or (isinstance(event, HangUp) and self._doors_shut):
            # A player left logged on in the file is logged off when the game is next opened.
            self._forget(visit)
            visit._show(
                [f"{NotSaved.FOR_PLAYERS}\n"] if isinstance(event, _Arrival) else [], None, refused=True
            )
        elif isinstance(event, HangUp):
            visit._show([], None, refused=True)
            visit._display = None
            visit._inputs.appendleft(event)
            self._loop.call_later(_RETRY_SECONDS, self._advance, visit)
        else:
            if not isinstance(event, Interrupt):
                visit._show([f"{NotSaved.FOR_PLAYERS}\n{visit._prompt_words}"], visit.prompt, refused=True)
            self._advance(visit)

    def _forget(self, visit: Visit) -> None:
        log.info("client %d (%s) left", visit.client, visit.origin)
        del self.visits[visit.client]
        self._admission.leave(visit._network)
        visit._leaving = True
        if visit._timer:
            visit._timer.cancel()
        self._check_finished()

    def _check_finished(self) -> None:
        if self._doors_shut and not self.visits:
            self._finished.set()

    def _watch_time(self, visit: Visit) -> None:
        if visit.trusted:
            return
        due, reason = visit.last_heard + self.limits.idle_seconds, "The line has been idle for too long."
        if visit.country is None and visit.opened + self.limits.login_seconds < due:
            due, reason = visit.opened + self.limits.login_seconds, "You took too long to log in."
        left = due - time.monotonic()
        if left > 0:
            visit._timer = self._loop.call_later(left, self._watch_time, visit)
        else:
            visit.dismiss(reason)
