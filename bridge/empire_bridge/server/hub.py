"""The hub lets visitors in, gives each a seat, and sees them out."""

import asyncio
import hmac
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.seat import Answer, LocalSeat
from empire_bridge.seats.wiring import Wiring
from empire_bridge.server.admission import LOCKED_OUT, Admission, network_of
from empire_bridge.server.known_callers import known_country, remember_caller
from empire_bridge.server.limits import Limits
from empire_bridge.server.scheduler import Scheduler
from empire_bridge.server.turn_taking import TurnTaking
from empire_bridge.server.visit import Claim, Visit, VisitInput, log
from empire_bridge.server.visitors import Display, Origin, TurnedAway
from empire_bridge.store import LiveGame, NotSaved
from empire_bridge.store.plain_text import plain_line
from empire_port.events import Connect, Interrupt, Request
from empire_port.sightings import Reason, Refusal

_RESUMED = "You are back where you left off.\n"
_TAKEN_OVER = "You have logged in from somewhere else, so this connection ends."


class Hub:
    """Serves one game on the running event loop."""

    def __init__(self, game: LiveGame, wiring: Wiring, limits: Limits | None = None) -> None:
        self.game = game
        self.wiring = wiring
        self.limits = limits or Limits()
        self.visits: dict[int, Visit] = {}
        self.doorkeeper: Callable[[bool], None] | None = None  # given `local`; may turn away
        self.is_closing = False
        self.turns = TurnTaking(self)
        self._scheduler = Scheduler(game, wiring, self.pass_on_messages)
        self._loop = asyncio.get_running_loop()
        self.admission = Admission(game, self.limits)
        self._hashers = ThreadPoolExecutor(2, thread_name_prefix="passwords")
        self._finished = asyncio.Event()

    def open(
        self,
        display: Display,
        origin: Origin,
        *,
        country: int | None = None,
        local: bool = False,
        program: bool = False,
        resume: str = "",
    ) -> Visit:
        """Begin a visit, or raise TurnedAway. The display is first used after this returns.

        Give `country` only for somebody who has already proved that it is theirs. Only the game's owner may
        be `local` (and use the host's files) or a `program` (which takes no seat over, and does not wait).
        `resume` is the token of an earlier visit. If that is over, this one begins with a login.
        """
        if self.is_closing:
            raise TurnedAway("The server is shutting down. Try again later.")
        if self.doorkeeper:
            self.doorkeeper(local)
        if country is None:
            country = known_country(self.game, origin)
        visit = Visit(self, display, origin, local=local, program=program)
        self.admission.enter(visit.network)
        self.visits[visit.client] = visit
        log.info("client %d (%s) connected", visit.client, origin)
        self.turns.enqueue(visit, Claim(country, resume) if resume else Connect(0, country))
        self._watch_time(visit)
        return visit

    # Passwords.

    async def digest(self, password: str) -> str:
        """The password as this game stores it, worked out without holding up the players."""
        return await self._loop.run_in_executor(self._hashers, self.game.digest, password)

    async def digest_for(self, visit: Visit, password: str) -> str | None:
        """Or dismiss the visitor. Guesses sent side by side get no further than guesses sent one by one."""
        reason = LOCKED_OUT
        if not self.admission.locked_out(visit.network):
            try:
                stored = await self.digest(password)
                if not self.admission.locked_out(visit.network):
                    return stored
            except Exception:
                reason = "The server could not check your password. Try again later."
        visit.dismiss(reason)
        return None

    async def check_password(self, origin: Origin, typed: str, stored: str | None) -> bool:
        """For a visitor with no terminal, under the same limits, or TurnedAway. Nothing matches None."""
        network = network_of(origin)
        self.admission.enter(network)
        try:
            given = await self.digest(typed)
        finally:
            self.admission.leave(network)
        if self.admission.locked_out(network):
            raise TurnedAway(LOCKED_OUT)
        if stored == "" or (stored and hmac.compare_digest(given.encode(), stored.encode())):
            return True
        log.warning("a request (%s) gave a wrong password", origin)
        self.admission.note_failure(network)
        return False

    # Each input, when its turn has come.

    def run(self, visit: Visit, event: VisitInput) -> Answer:
        if isinstance(event, Claim):
            return self._claim(visit, event)
        if isinstance(event, Connect):
            return self._connect(visit, event.country)
        return visit.take(event) if visit.seat else Answer([], None)

    def _connect(self, visit: Visit, country: int | None) -> Answer:
        player = LocalSeat(self.game, country, local=visit.is_local, sliced=True, client=visit.client)
        visit.seat = AttendedSeat(player, self.wiring, is_person=not visit.is_program)
        visit.seat.is_bare = visit.origin.is_original
        return visit.seat.greet()

    def deliver(self, visit: Visit, event: VisitInput, answer: Answer) -> None:
        if visit.client not in self.visits:
            return
        for _ in range(answer.login_failures):
            log.warning("client %d (%s) gave a wrong password", visit.client, visit.origin)
            self.admission.note_failure(visit.network)
        for part in answer.output:
            if isinstance(part, Request) and part.action == "message":
                log.warning("%s", plain_line(part.subject))
        is_refused = answer.prompt is None and not isinstance(event, Claim)
        if is_refused and (claimed := self._may_claim(visit, answer)) is not None:
            visit.inputs.appendleft(Claim(claimed))
            return
        country = visit.seat.country if visit.seat else None
        if answer.prompt is None:
            self.forget(visit)
        elif visit.country is None and country is not None:
            log.info("client %d (%s) is country %d", visit.client, visit.origin, country)
            remember_caller(self.game, visit.origin, country)
        visit.country, visit.sightings = country, answer.sightings
        is_silent = isinstance(event, Interrupt) and not answer.output and answer.prompt == visit.prompt
        if visit.asks_for_each_part or not is_silent:
            visit.show(answer.output, answer.prompt)

    def pass_on_messages(self) -> None:
        """Show chat and other players' messages now, and not after their reader's next line."""
        if waiting := self.game.engine.with_messages():
            for visit in list(self.visits.values()):
                if visit.seat and visit.seat.player.client in waiting and visit.hears_messages:
                    with suppress(NotSaved):  # then they wait, as in the original
                        for line in visit.seat.player.take_messages():
                            visit.notice(line)

    # Seats that wait.

    def keep_waiting(self, visit: Visit) -> bool:
        """Let the seat of a line that has dropped wait at its prompt, if it may."""
        may_wait = self.limits.seat_wait_seconds and not (self.is_closing or visit.origin.is_original)
        if visit.is_waiting or visit.is_leaving:
            return True
        if not may_wait or visit.trusted or visit.country is None:
            return False
        for other in self._holders(visit.country):
            if other.is_waiting:  # only the deity can be on twice
                other.hang_up()
        log.info("client %d (%s) dropped, and its seat waits", visit.client, visit.origin)
        self._release(visit)
        visit.is_waiting = True
        visit.timer = self._loop.call_later(self.limits.seat_wait_seconds, visit.hang_up)
        return True

    def end_wait(self, country: int) -> bool:
        waiting = [visit for visit in self._holders(country) if visit.is_waiting]
        for visit in waiting:
            if visit.seat:
                visit.seat.close()
            visit.hang_up()
        return bool(waiting)

    def _holders(self, country: int) -> list[Visit]:
        return [visit for visit in self.visits.values() if visit.country == country and not visit.is_program]

    def _may_claim(self, visit: Visit, answer: Answer) -> int | None:
        """The country of a person who has proved who they are, and was refused only for being on already."""
        if visit.is_program or visit.is_leaving or visit.origin.is_original:
            return None
        for seen in answer.sightings:
            if isinstance(seen, Refusal) and seen.reason is Reason.ALREADY_PLAYING:
                country = int(seen.subject)
                # Orders and scripts keep their seats. They will soon be done.
                if self._holders(country) or country not in self.game.playing():
                    return country
        return None

    def _claim(self, visit: Visit, claim: Claim) -> Answer:
        holders = self._holders(claim.country) if claim.country is not None else []
        token = claim.token.encode(errors="replace")
        for each in self.visits.values():
            if (
                each.country is not None
                and not each.trusted
                and hmac.compare_digest(each.token.encode(), token)
            ):
                holders = [each]
        if not (holders and (seat := (holder := holders[0]).seat)):
            return self._connect(visit, claim.country)
        if holder.is_local or holder.is_leaving or seat.answer.prompt is None:
            # The seat of the host's own terminal may use the host's files, so it is never handed on.
            seat.close()
            holder.dismiss(_TAKEN_OVER)
            return self._connect(visit, claim.country)
        log.info("client %d (%s) took over country %s", visit.client, visit.origin, holder.country)
        visit.seat, shown = seat, holder.missed or seat.repeat_prompt()
        visit.inputs.extendleft(reversed(holder.inputs))
        holder.taken_over = True
        self.forget(holder)
        holder.show([f"\n{_TAKEN_OVER}\n"], None)
        return Answer([_RESUMED, *shown], seat.answer.prompt)

    # Leaving.

    def wake(self) -> None:
        self._scheduler.wake()

    def shut_down(self, *, wait: bool = False) -> None:
        """Let nobody else in. Log the players off now or, with `wait`, leave them to go."""
        self.is_closing = True
        for visit in list(self.visits.values()):
            if not wait or visit.country is None or visit.is_waiting:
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

    def forget(self, visit: Visit) -> None:
        log.info("client %d (%s) left", visit.client, visit.origin)
        del self.visits[visit.client]
        self.turns.withdraw(visit)
        if not visit.is_waiting:
            self._release(visit)
        elif visit.timer:
            visit.timer.cancel()
        visit.is_leaving = True
        self._check_finished()

    def _release(self, visit: Visit) -> None:
        self.admission.leave(visit.network)
        if visit.timer:
            visit.timer.cancel()

    def _check_finished(self) -> None:
        if self.is_closing and not self.visits:
            self._finished.set()

    def _watch_time(self, visit: Visit) -> None:
        if visit.trusted:
            return
        due, reason = visit.last_heard + self.limits.idle_seconds, "The line has been idle for too long."
        if visit.country is None and visit.opened + self.limits.login_seconds < due:
            due, reason = visit.opened + self.limits.login_seconds, "You took too long to log in."
        left = due - time.monotonic()
        if left > 0:
            visit.timer = self._loop.call_later(left, self._watch_time, visit)
        else:
            visit.dismiss(reason)
