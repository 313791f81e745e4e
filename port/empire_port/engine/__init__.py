"""The game's one entrance: an event and the time go in; text, a prompt and changes come out."""

from collections.abc import Mapping
from typing import NamedTuple

from empire_port.editions import ruleset
from empire_port.editions.interface import Client, Edition
from empire_port.engine.trail import Trail, TrailStep
from empire_port.events import (
    Abort,
    Connect,
    Continue,
    Event,
    HangUp,
    HostEvent,
    HostWrite,
    Interrupt,
    Recover,
    Reply,
    ShowMessages,
    Start,
)
from empire_port.state.files import Overwritten
from empire_port.state.roster import Roster
from empire_port.text import Wording


class _Undo(NamedTuple):
    overwritten: list[Overwritten]
    roster: Roster
    trails: dict[int, Trail | None]


class Engine:
    def __init__(
        self, files: Mapping[str, bytes], rules: Edition | None = None, wording: Wording | None = None
    ) -> None:
        self.rules = rules or ruleset()
        self.wording = wording or Wording()
        self._referee = self.rules.referee(files, self.wording)
        self._game = self._referee.game
        self.files = self._game.files
        self.records = self.rules.records(self.files)
        self._trails: dict[int, Trail] = {}
        self._clients: dict[int, Client] = {}  # one that is missing here is rebuilt from its trail

    def step(self, client: int, event: Event, now: int) -> Reply:
        """Run a client until it waits for a line or has left. No two clients share a number."""
        self._game.now = now
        if isinstance(event, HostEvent):
            return self._host_step(event)
        if isinstance(event, Abort):
            return self._abort(client, None)
        if isinstance(event, Recover):
            return self._recover(client, event)
        trail = self._trails.get(client)
        if (trail is not None) == isinstance(event, Connect):
            raise ValueError(f"client {client} is {'already' if trail else 'not'} connected")
        if trail and trail.is_sliced and client not in self._clients:
            return self._abort(client, None)  # a slice has been reverted, and its scan cannot be rebuilt
        if isinstance(event, ShowMessages):
            return self._show_messages(client)
        if trail and not isinstance(event, HangUp | Interrupt):
            is_busy = trail.is_sliced and (prompt := self._clients[client].prompt) is not None and prompt.busy
            if is_busy != isinstance(event, Continue):
                raise ValueError(f"client {client} is {'' if is_busy else 'not '}between slices")
        try:
            return self._run(client, event)
        except Exception as error:
            return self._abort(client, error)

    def revert(self, reply: Reply) -> None:
        """Take back the latest step, as if it had never come. Earlier ones may follow, newest first.

        A command that has run in slices cannot go on after that: its client's next step is an `Abort`.
        """
        self._revert(reply.undo)

    def with_messages(self) -> list[int]:
        """The clients to whom `ShowMessages` would show something."""
        return [number for number in self._game.roster.messages if self._client(number).country is not None]

    def _run(self, number: int, event: Event, *, apologise: bool = False) -> Reply:
        """One step of a client. If it raises, the game is as it was."""
        if isinstance(event, Connect):
            trail, client = Trail(event), self._referee.client(number, event)
        else:
            trail, client = self._trails[number], self._client(number)
        undo = self._begin(number)
        try:
            if apologise:
                client.apologise()
            client.take(event)
            if client.prompt is None:
                self._forget(number)
            else:
                self._clients[number] = client
                if (checkpoint := client.checkpoint()) is None:
                    roster = undo.roster.as_seen_by(number)
                    trail = trail.then(TrailStep(event, self._game.now, roster, self.files.excerpts()))
                elif client.prompt.at_command:
                    trail = trail.at(checkpoint, client.idle_checkpoint(checkpoint))
                else:
                    trail = trail.in_slices(checkpoint)
                self._trails[number] = trail
        except BaseException:
            self._revert(undo)
            raise
        return self._reply(number, event, client, undo)

    def _client(self, number: int) -> Client:
        if number not in self._clients:
            trail = self._trails[number]
            client = trail.rebuild(self._referee.client(number, trail.connection), number, self._game)
            if trail.is_sliced:
                return client  # good only for hanging up
            self._clients[number] = client
        return self._clients[number]

    def _show_messages(self, number: int) -> Reply:
        """The dialogue is not touched, and a trail has the queue as each of its steps found it."""
        client = self._client(number)
        undo = self._begin()
        reply = self._reply(number, ShowMessages(), client, undo)
        if client.country is not None:
            reply.output = [*self._game.roster.take_messages(number)]
        return reply

    def _recover(self, number: int, event: Recover) -> Reply:
        self._trails[number] = Trail.load(event.recovery)
        self._clients.pop(number, None)
        # The crash lost any word that others had changed what this client holds copies of.
        self._game.roster.stale_country.add(number)
        self._game.roster.stale_world.add(number)
        reply = self._cut_off(number, apologise=False)
        reply.event = event
        reply.undo.trails[number] = None
        return reply

    def _abort(self, number: int, error: Exception | None) -> Reply:
        self._clients.pop(number, None)  # as it has gone after an error, so that a replay does the same
        reply = self._cut_off(number, apologise=True)
        reply.event, reply.error = Abort(), error
        return reply

    def _cut_off(self, number: int, *, apologise: bool) -> Reply:
        """Hang up. If even that fails, the client is logged off with its command left where it stood."""
        trail = self._trails.get(number)
        try:
            return self._run(number, HangUp(), apologise=apologise)
        except Exception as error:
            undo = self._begin(number)
            client = self._referee.client(number, trail.connection if trail else Connect(0))
            if apologise:
                client.apologise()
            client.drop(trail.checkpoint if trail else None)
            self._forget(number)
            reply = self._reply(number, HangUp(), client, undo)
            reply.error = error
            return reply

    def _host_step(self, event: HostEvent) -> Reply:
        undo = self._begin(*self._trails) if isinstance(event, Start) else self._begin()
        match event:
            case Start():
                self._game.roster, self._trails, self._clients = Roster(), {}, {}
            case HostWrite(name, data, None):
                self.files.replace(name, data)
            case HostWrite(name, data, int(offset)):
                self.files.write(name, offset, data)
        self._referee.after_host(event)
        return Reply(event, [], None, self.files.changes(), (), 0, None, 0, None, undo, [], [])

    def _begin(self, *clients: int) -> _Undo:
        trails = {client: self._trails.get(client) for client in clients}
        return _Undo(self.files.begin_step(), self._game.roster.copy(), trails)

    def _revert(self, undo: _Undo) -> None:
        self.files.undo(undo.overwritten)
        self._game.roster = undo.roster
        for client, trail in undo.trails.items():
            self._forget(client)
            if trail is not None:
                self._trails[client] = trail

    def _forget(self, client: int) -> None:
        self._trails.pop(client, None)
        self._clients.pop(client, None)

    def _reply(self, number: int, event: Event, client: Client, undo: _Undo) -> Reply:
        shown = client.take_shown()
        trail = self._trails.get(number)
        return Reply(
            event,
            shown.output,
            client.prompt,
            self.files.changes(),
            trail.stored if trail else (),
            client.seed,
            client.country,
            shown.login_failures,
            None,
            undo,
            shown.sightings,
            shown.filed,
        )
