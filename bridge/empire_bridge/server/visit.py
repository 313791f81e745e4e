"""One connection to a server, and the seat that it holds."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.seat import Answer, Window
from empire_bridge.server.admission import network_of
from empire_bridge.server.visitors import Display, Origin, Typed
from empire_bridge.store.plain_text import plain_line
from empire_port.events import Connect, Continue, HangUp, Interrupt, Line, Output, Pause, Prompt
from empire_port.sightings import Sighting

if TYPE_CHECKING:
    from empire_bridge.server.hub import Hub

log = logging.getLogger("empire")


class Claim(NamedTuple):
    """Take over the seat of a country that the visitor has proved is theirs, or the one with this token."""

    country: int | None
    token: str = ""


VisitInput = Connect | Claim | Typed | Continue | HangUp


class Visit:
    """From the greeting to the last word. When a person's line drops, it goes on waiting with no display."""

    def __init__(self, hub: "Hub", display: Display, origin: Origin, *, local: bool, program: bool) -> None:
        self.origin = origin
        self.client = hub.game.new_client()
        self.is_local = local
        self.is_program = program
        self.token = secrets.token_urlsafe(24)  # whoever shows this may take the seat over
        self.taken_over = False
        self.opened = self.last_heard = time.monotonic()
        self.network = network_of(origin)
        self.seat: AttendedSeat | None = None
        self.country: int | None = None  # as of the last commit, like the prompt
        self.prompt: Prompt | None = None
        self.missed: list[Output] = []  # the latest reply, if there was no display for it
        self.sightings: Sequence[Sighting] = ()  # of the latest reply
        self.asks_for_each_part = False  # it sends its own `Continue`, and wants a reply to every input
        self.inputs: deque[VisitInput] = deque()
        self.is_queued = False  # for its turn, for a digest, or resting
        self.is_leaving = False
        self.is_waiting = False
        self.timer: asyncio.TimerHandle | None = None
        self._hub = hub
        self._display: Display | None = display
        self._interrupted = False

    @property
    def trusted(self) -> bool:
        """The game's owner, who has no time limits."""
        return self.is_local or self.is_program

    @property
    def hears_messages(self) -> bool:
        is_listening = self._display is not None and self.prompt is not None and not self.prompt.busy
        return is_listening and not (self.is_program or self.is_leaving or self.origin.is_original)

    def send(self, event: Typed | Continue) -> None:
        """Pass on one Line or EndOfFile for each prompt shown. An Interrupt may come at any time."""
        is_repeat = isinstance(event, Interrupt) and self._interrupted and not self.asks_for_each_part
        if self.is_leaving or self.is_waiting or is_repeat:
            return
        self._interrupted = isinstance(event, Interrupt)
        self.last_heard = time.monotonic()
        if isinstance(event, Line):
            event = Line(plain_line(event.text)[: self._hub.limits.line_length])
        self._hub.turns.enqueue(self, event)

    def close(self, event: HangUp | None = None, *, may_wait: bool = True) -> None:
        """The line has gone. The lines already sent still run, and the display is shown nothing more."""
        self._display = None
        if not (may_wait and self._hub.keep_waiting(self)):
            self.hang_up(event)

    def dismiss(self, reason: str) -> None:
        """Tell the visitor why, and log them off as a hang-up would."""
        if not self.is_leaving:
            log.info("client %d (%s) dismissed: %s", self.client, self.origin, reason)
            self.notice(reason)
            self.hang_up()

    def hang_up(self, event: HangUp | None = None) -> None:
        """Log off, but still show the display the game's last words."""
        if not self.is_leaving:
            self.is_leaving = True
            self._hub.turns.enqueue(self, event or HangUp())

    def notice(self, text: str) -> None:
        self._use_display(lambda display: display.notice(plain_line(text)))

    def show(self, output: Sequence[Output], prompt: Prompt | None, refused: bool = False) -> None:
        # Files and programs are for the owner's own terminal, at the far end of the control socket.
        shown: list[Any] = [part for part in output if self.trusted or isinstance(part, str | Pause)]
        if self._display is None:
            self.missed = shown
        self.prompt = prompt
        self._use_display(lambda display: display.show(shown, prompt, refused))
        if prompt is None:
            self._display = None

    def take(self, event: Typed | Continue | HangUp) -> Answer:
        """Give the seat one input."""
        assert self.seat is not None
        if isinstance(event, HangUp):
            return self.seat.close(event)
        if display := self._display:
            self.seat.window = Window(display.columns, display.rows)
        return self.seat.take(event)

    def _use_display(self, action: Callable[[Display], None]) -> None:
        if self._display is not None:
            try:
                action(self._display)
            except Exception:
                log.exception("client %d (%s): its terminal failed", self.client, self.origin)
                self.close()
