"""The edition as the engine runs it."""

from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from empire_port.editions.interface import Checkpoint, Client, Contents, Referee, Shown
from empire_port.editions.langston_1980.fixes import Mend
from empire_port.editions.langston_1980.state.overlay import Overlay
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.visit.login import visit
from empire_port.events import Connect, Event, HostEvent, HostMessage, Prompt
from empire_port.state.post import HOST_HEADER
from empire_port.state.shared import SharedState
from empire_port.text import Wording

_NEEDED_TO_HANG_UP = ("btus", "btus_spent", "minutes", "minutes_counted")


class PdpReferee(Referee):
    def __init__(self, contents: Contents, mends: frozenset[Mend], wording: Wording) -> None:
        self.game = SharedState(contents)
        self._mends = mends
        self._wording = wording

    def client(self, number: int, connection: Connect) -> Client:
        return PdpClient(Representative(number, connection, self.game, self._mends, self._wording))

    def after_host(self, event: HostEvent) -> None:
        """His game keeps no log, and has no server that holds copies."""
        if isinstance(event, HostMessage):
            for client, country in self.game.roster.countries.items():
                if event.country in (None, country):
                    self.game.roster.queue(client, HOST_HEADER + event.text.removesuffix("\n") + "\n")


class PdpClient(Client):
    def __init__(self, player: Representative) -> None:
        self.player = player
        self._dialogue: Coroutine[Any, Any, None] | None = None

    @property
    def country(self) -> int | None:
        return self.player.number if self.player.is_logged_on and self.prompt else None

    @property
    def seed(self) -> int:
        return self.player.overlay.seed

    def take(self, event: Event) -> None:
        if isinstance(event, Connect):
            self._dialogue = visit(self.player)
        self._send(None if isinstance(event, Connect) else event)

    def take_shown(self) -> Shown:
        player = self.player
        shown = Shown(player.teletype.take_sent(), player.sightings, player.filed, player.login_failures)
        player.sightings, player.filed, player.login_failures = [], [], 0
        return shown

    def checkpoint(self) -> Checkpoint | None:
        if self.prompt and (self.prompt.at_command or self.player.teletype.has_run_in_slices):
            return [self.player.number, self.player.overlay.to_json()]
        return None

    def idle_checkpoint(self, checkpoint: Checkpoint) -> Checkpoint:
        number, overlay = checkpoint
        return [number, {name: overlay[name] for name in _NEEDED_TO_HANG_UP}]

    def resume(self, checkpoint: Checkpoint) -> None:
        player = self.player
        player.number, player.overlay, player.is_logged_on = (
            checkpoint[0],
            Overlay.from_json(checkpoint[1]),
            True,
        )
        self._dialogue = visit(player, is_at_prompt=True)
        self._send(None)
        player.teletype.take_sent()

    def apologise(self) -> None:
        self.player.write(self.player.wording.render("frame.internal_error"))

    def drop(self, checkpoint: Checkpoint | None) -> None:
        player = self.player
        player.game.roster.remove(player.client)
        if checkpoint and (nation := player.nations.find(checkpoint[0])):
            nation.terminal = 0
            player.nations.store(checkpoint[0], nation)

    def _send(self, event: Event | None) -> None:
        prompt: Prompt | None = None
        if self._dialogue:
            with suppress(StopIteration):
                prompt = self._dialogue.send(event)
        self.prompt = prompt
