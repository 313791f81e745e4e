"""The hub takes each visitor's lines in turn, has them stored, and only then shows the replies."""

import asyncio
import hmac
import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from empire_bridge.server.admission import LOCKED_OUT, Admission, network_of
from empire_bridge.server.limits import Limits
from empire_bridge.server.scheduler import Timekeeper
from empire_bridge.server.visitors import Origin, Screen, TurnedAway, Typed
from empire_bridge.store import LiveGame, NotSaved
from empire_bridge.store.plain_text import plain_line, printable_output, prompt_words
from empire_port.events import Connect, HangUp, Interrupt, Line, Output, Pause, Prompt, Reply, Request

log = logging.getLogger("empire")

_Input = Connect | Typed | HangUp

# Steps share a commit until they have taken this long. Whoever alone takes longer then rests for as long
# again, so that the others' lines are read and answered before that visitor's next one.
_BATCH_SECONDS = 0.005
_RETRY_SECONDS = 1.0


class Visit:
    """One connection, from its greeting to its last word."""

    def __init__(self, hub: "Hub", screen: Screen, origin: Origin, client: int, trusted: bool) -> None:
        self.origin = origin
        self.client = client
        self.trusted = trusted  # the game's owner, who has no time limits
        self.country: int | None = None
        self.prompt: Prompt | None = None
        self.opened = self.last_heard = time.monotonic()
        self._hub = hub
        self._screen: Screen | None = screen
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
        """Hang up, after the lines already sent. The screen is shown nothing more."""
        self._screen = None
        self.hang_up()

    def dismiss(self, reason: str) -> None:
        """Tell the visitor why, and log them off as a hang-up would."""
        if not self._leaving:
            log.info("client %d (%s) dismissed: %s", self.client, self.origin, reason)
            self.notice(reason)
            self.hang_up()

    def notice(self, text: str) -> None:
        self._use_screen(lambda screen: screen.notice(plain_line(text)))

    def hang_up(self) -> None:
        """Log off, but still show the screen the game's last words."""
        if not self._leaving:
            self._leaving = True
            self._hub._enqueue(self, HangUp())

    def _show(self, output: Sequence[Output], prompt: Prompt | None, refused: bool = False) -> None:
        # Files and programs are for the owner's own terminal, at the far end of the control socket.
        shown: list[Any] = [part for part in output if self.trusted or isinstance(part, str | Pause)]
        self.prompt, self._prompt_words = prompt, prompt_words(shown)
        self._use_screen(lambda screen: screen.show(shown, prompt, refused))

    def _use_screen(self, action: Callable[[Screen], None]) -> None:
        if self._screen is not None:
            try:
                action(self._screen)
            except Exception:
                log.exception("client %d (%s): its terminal failed", self.client, self.origin)
                self.close()


class Hub:
    """Serves one game on the running event loop."""

    def __init__(self, game: LiveGame, limits: Limits | None = None) -> None:
        self.game = game
        self.limits = limits or Limits()
        self.visits: dict[int, Visit] = {}
        self.doorkeeper: Callable[[bool], None] | None = None  # given `local`; may turn away
        self.timekeeper = Timekeeper(game)
        self._loop = asyncio.get_running_loop()
        self._admission = Admission(self.limits)
        self._turns: deque[Visit] = deque()
        self._batch_is_due = False
        self._hashers = ThreadPoolExecutor(2, thread_name_prefix="passwords")
        self._doors_shut = False
        self._finished = asyncio.Event()

    def open(
        self,
        screen: Screen,
        origin: Origin,
        *,
        country: int | None = None,
        local: bool = False,
    ) -> Visit:
        """Begin a visit, or raise TurnedAway. The screen is first used after this returns.

        Only the game's owner may be given `country` (no password is asked) or `local` (may keep a log).
        """
        if self._doors_shut:
            raise TurnedAway("The server is shutting down. Try again later.")
        if self.doorkeeper:
            self.doorkeeper(local)
        visit = Visit(self, screen, origin, self.game.new_client(), trusted=local or country is not None)
        self._admission.enter(visit._network)
        self.visits[visit.client] = visit
        log.info("client %d (%s) connected", visit.client, origin)
        self._enqueue(visit, Connect(self.game.new_seed(), country, local))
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
        self.timekeeper.stop()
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
            visit._inputs[0] = Line(hashing.result())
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
        results: list[tuple[Reply, float]] = []
        try:
            with self.game.transaction():
                deadline = time.perf_counter() + _BATCH_SECONDS
                while True:
                    visit, event = taken[-1]
                    began = time.perf_counter()
                    reply = self.game.step(visit.client, event)
                    ended = time.perf_counter()
                    results.append((reply, ended - began))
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
            for (visit, event), (reply, cost) in zip(taken, results, strict=True):
                self._deliver(visit, event, reply, cost)
        self._plan_batch()

    def _deliver(self, visit: Visit, event: _Input, reply: Reply, cost: float) -> None:
        if reply.error is not None:
            log.error("client %d met an internal error", visit.client, exc_info=reply.error)
        for _ in range(reply.login_failures):
            log.warning("client %d (%s) gave a wrong password", visit.client, visit.origin)
            self._admission.note_failure(visit._network)
        for part in reply.output:
            if isinstance(part, Request) and part.action == "message":
                log.warning("%s", plain_line(part.subject))
        logged_in = visit.country is None and reply.country is not None
        visit.country = reply.country
        if reply.prompt is None:
            self._forget(visit)
        elif logged_in:
            log.info("client %d (%s) is country %d", visit.client, visit.origin, reply.country)
        if not isinstance(event, Interrupt):
            visit._show(printable_output(reply.output), reply.prompt)
        if cost > _BATCH_SECONDS:
            self._loop.call_later(cost, self._advance, visit)
        else:
            self._advance(visit)

    def _refuse(self, visit: Visit, event: _Input) -> None:
        if isinstance(event, Connect) or (isinstance(event, HangUp) and self._doors_shut):
            # A player left logged on in the file is logged off when the game is next opened.
            self._forget(visit)
            visit._show(
                [f"{NotSaved.FOR_PLAYERS}\n"] if isinstance(event, Connect) else [], None, refused=True
            )
        elif isinstance(event, HangUp):
            visit._show([], None, refused=True)
            visit._screen = None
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
