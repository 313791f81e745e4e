"""Takes the visitors' inputs in turn, has them stored, and only then delivers the replies.

A visit has at most one input on its way, so a flood from one holds up nobody else. A long command runs a
slice at a time, and goes to the back of the queue after each.
"""

import asyncio
import time
from collections import deque
from contextlib import nullcontext
from typing import Protocol

from empire_bridge.seats.seat import Answer, StoredPassword
from empire_bridge.server.visit import Claim, Visit, VisitInput, log
from empire_bridge.store import LiveGame, NotSaved
from empire_bridge.store.plain_text import prompt_words
from empire_port.events import Connect, Continue, HangUp, Interrupt, Line

# Steps share a commit until they have taken this long. Whoever alone takes longer then rests for as long
# again, so that the others' lines are read and answered before that visitor's next one.
_BATCH_SECONDS = 0.005
_RETRY_SECONDS = 1.0


class Host(Protocol):
    """What the hub does for each input."""

    game: LiveGame
    is_closing: bool

    def run(self, visit: Visit, event: VisitInput) -> Answer: ...

    def deliver(self, visit: Visit, event: VisitInput, answer: Answer) -> None: ...

    def pass_on_messages(self) -> None: ...

    def forget(self, visit: Visit) -> None: ...

    async def digest_for(self, visit: Visit, password: str) -> str | None: ...


class TurnTaking:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._loop = asyncio.get_running_loop()
        self._queue: deque[Visit] = deque()
        self._batch_is_due = False
        self._hashing: set[asyncio.Task[None]] = set()

    def enqueue(self, visit: Visit, event: VisitInput) -> None:
        visit.inputs.append(event)
        if not visit.is_queued:
            self.advance(visit)

    def withdraw(self, visit: Visit) -> None:
        visit.inputs.clear()
        if visit in self._queue:
            self._queue.remove(visit)

    def advance(self, visit: Visit) -> None:
        """Queue the visit for its next input, if it has one."""
        inputs = visit.inputs
        is_busy = visit.prompt and visit.prompt.busy and not visit.asks_for_each_part
        if is_busy and not (inputs and isinstance(inputs[0], Continue | Interrupt | HangUp)):
            inputs.appendleft(Continue())
        visit.is_queued = bool(inputs)
        if inputs and type(inputs[0]) is Line and visit.prompt and visit.prompt.secret:
            self._hashing.add(task := self._loop.create_task(self._hash(visit, inputs[0].text)))
            task.add_done_callback(self._hashing.discard)
        elif inputs:
            self._queue.append(visit)
            self._plan_batch()

    async def _hash(self, visit: Visit, password: str) -> None:
        stored = await self._host.digest_for(visit, password)
        if visit.inputs and stored is None:
            visit.inputs = deque([HangUp()])
        elif visit.inputs and stored is not None:
            visit.inputs[0] = StoredPassword(stored)
        self.advance(visit)

    def _plan_batch(self) -> None:
        if self._queue and not self._batch_is_due:
            self._batch_is_due = True
            self._loop.call_soon(self._run_batch)

    def _next_runs_alone(self) -> bool:
        visit = self._queue[0]
        event = visit.inputs[0]
        # A slice shares no batch, or the others' replies would wait for it.
        return isinstance(event, Claim | Continue) or (
            visit.seat is not None and visit.seat.runs_alone(event)
        )

    def _next_turn(self) -> tuple[Visit, VisitInput]:
        visit = self._queue.popleft()
        return visit, visit.inputs.popleft()

    def _run_batch(self) -> None:
        self._batch_is_due = False
        if not self._queue:
            return
        alone = self._next_runs_alone()
        taken = [self._next_turn()]  # first, so that someone is told if the transaction cannot even begin
        results: list[tuple[Answer, float]] = []
        try:
            with nullcontext() if alone else self._host.game.transaction():
                deadline = time.perf_counter() + _BATCH_SECONDS
                while True:
                    began = time.perf_counter()
                    answer = self._host.run(*taken[-1])
                    ended = time.perf_counter()
                    results.append((answer, ended - began))
                    if alone or ended > deadline or not self._queue or self._next_runs_alone():
                        break
                    taken.append(self._next_turn())
        except Exception as error:
            if isinstance(error, NotSaved):
                log.error("%s", error)
            else:
                log.exception("a step failed, and was undone")
            for visit, event in taken:
                self._refuse(visit, event, (error if isinstance(error, NotSaved) else NotSaved).FOR_PLAYERS)
        else:
            for (visit, event), (answer, cost) in zip(taken, results, strict=True):
                self._host.deliver(visit, event, answer)
                if answer.is_busy:
                    self._loop.call_later(0, self.advance, visit)  # behind the lines that came meanwhile
                elif cost > _BATCH_SECONDS and not isinstance(event, Continue):
                    self._loop.call_later(cost, self.advance, visit)
                else:
                    self.advance(visit)
            self._host.pass_on_messages()
        self._plan_batch()

    def _refuse(self, visit: Visit, event: VisitInput, why: str) -> None:
        apology = f"{why}\n"
        if isinstance(event, Connect | Claim) or (isinstance(event, HangUp) and self._host.is_closing):
            # A player left logged on in the file is logged off when the game is next opened.
            self._host.forget(visit)
            visit.show([apology] if isinstance(event, Connect | Claim) else [], None, refused=True)
        elif isinstance(event, HangUp | Continue):
            if isinstance(event, HangUp):
                visit.show([], None, refused=True)
            visit.inputs.appendleft(event)
            if isinstance(event, Continue) and visit.is_leaving:
                visit.inputs = deque([HangUp()])
            self._loop.call_later(_RETRY_SECONDS, self.advance, visit)
        else:
            if visit.seat and (visit.asks_for_each_part or not isinstance(event, Interrupt)):
                visit.show([apology + prompt_words(visit.seat.answer.output)], visit.prompt, refused=True)
            self.advance(visit)
