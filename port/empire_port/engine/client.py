"""A connected player's dialogue, moved on one input at a time."""

from collections.abc import Coroutine, Iterator
from typing import Any

from empire_port import visit
from empire_port.engine.trail import Trail
from empire_port.events import Cancel, Connect, EndOfFile, Event, HangUp, Interrupt, Line, Prompt
from empire_port.state.player import Player
from empire_port.state.roster import Roster

_LONGEST_READ = 499


class Client:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.prompt: Prompt | None = None
        self._dialogue: Coroutine[Any, Any, None] | None = None

    @classmethod
    def rebuilt(cls, player: Player, trail: Trail) -> "Client":
        """Bring a client to where its trail ends, leaving the game as it is."""
        client = cls(player)
        game = player.game
        roster, now = game.roster, game.now
        if trail.checkpoint:
            trail.checkpoint.apply(player)
            client._begin(visit.resume(player))
        for step in trail.steps():
            game.roster, game.now = Roster.from_view(player.client, step.roster), step.now
            restored = game.files.begin_step()
            game.files.restore(step.excerpts)
            written = game.files.begin_step()
            try:
                client.take(step.event)
            finally:
                game.files.undo(restored + written)
                game.files.begin_step()
                game.roster, game.now = roster, now
        player.screen.take_sent()
        return client

    def take(self, event: Event) -> None:
        player = self.player
        match event:
            case Connect():
                self._begin(visit.begin(player))
            case Line(text):
                for line in _reads(text):
                    self._send(line)
            case Interrupt():
                player.interrupt_pending = not player.rules.interrupt_cancels
            case Cancel() if self.prompt and self.prompt.cancellable:
                # Every command already knows how to put things back when the line goes dead.
                player.cancelling = player.hung_up = player.interrupt_pending = True
                self._send(None)
            case EndOfFile():
                self._send(None)
            case HangUp():
                player.hung_up = True
                self._send(None)
        player.earlier_request_time = player.request_time

    def _begin(self, dialogue: Coroutine[Any, Any, None]) -> None:
        self._dialogue = dialogue
        self._send(None)

    def _send(self, line: str | None) -> None:
        if self._dialogue is not None:
            try:
                self.prompt = self._dialogue.send(line)
            except StopIteration:
                self.prompt = self._dialogue = None
            if self.player.rules.interrupt_cancels and self.player.logged_in and self.prompt:
                self.prompt = self.prompt._replace(cancellable=not self.prompt.at_command)


def _reads(text: str) -> Iterator[str]:
    """A long line arrives as several, and the game sees each only up to a NUL."""
    text = text.encode("latin-1", "replace").decode("latin-1")
    for start in range(0, len(text) + 1, _LONGEST_READ):
        yield text[start : start + _LONGEST_READ].partition("\0")[0]
