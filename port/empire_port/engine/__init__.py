"""The game's one entrance: an event and the time go in; text, a prompt and changes come out."""

from collections.abc import Mapping
from typing import NamedTuple

from empire_formats import names
from empire_formats.records import Country
from empire_port import visit
from empire_port.editions import ruleset
from empire_port.engine.client import Client
from empire_port.engine.trail import Checkpoint, Step, Trail
from empire_port.events import (
    Abort,
    Connect,
    Event,
    HangUp,
    HostLog,
    HostMessage,
    HostWrite,
    Output,
    Recover,
    Reply,
    Start,
)
from empire_port.state.files import Overwritten
from empire_port.state.game import Game
from empire_port.state.player import Player
from empire_port.state.post import HOST_HEADER
from empire_port.state.roster import Roster
from empire_port.state.ruleset import Ruleset
from empire_port.text import Wording

_HostEvent = Start | HostMessage | HostWrite | HostLog


class _Undo(NamedTuple):
    overwritten: list[Overwritten]
    roster: Roster
    trails: dict[int, Trail | None]


class Engine:
    def __init__(
        self, files: Mapping[str, bytes], rules: Ruleset | None = None, wording: Wording | None = None
    ) -> None:
        self.rules = rules or ruleset()
        self.wording = wording or Wording()
        self._game = Game(files)
        self.files = self._game.files
        self._trails: dict[int, Trail] = {}
        self._clients: dict[int, Client] = {}  # one that is missing here is rebuilt from its trail

    def step(self, client: int, event: Event, now: int) -> Reply:
        """Run a client until it waits for a line or has left. No two clients share a number."""
        self._game.now = now
        if isinstance(event, _HostEvent):
            return self._host_step(event)
        if isinstance(event, Abort):
            return self._abort(client, None)
        if isinstance(event, Recover):
            return self._recover(client, event)
        is_connected = client in self._trails
        if is_connected == isinstance(event, Connect):
            raise ValueError(f"client {client} is {'already' if is_connected else 'not'} connected")
        try:
            return self._run(client, event)
        except Exception as error:
            return self._abort(client, error)

    def revert(self, reply: Reply) -> None:
        """Take back the latest step, as if it had never come. Earlier ones may follow, newest first."""
        self._revert(reply.undo)

    def _run(self, number: int, event: Event, apology: str = "") -> Reply:
        """One step of a client. If it raises, the game is as it was."""
        if isinstance(event, Connect):
            trail, client = Trail(event), Client(self._player(number, event))
        else:
            trail = self._trails[number]
            client = self._clients.get(number) or Client.rebuilt(
                self._player(number, trail.connection), trail
            )
        undo = self._begin(number)
        player = client.player
        player.login_failures = 0
        try:
            self._excuse(player, apology)
            client.take(event)
            if client.prompt is None:
                self._forget(number)
            else:
                self._clients[number] = client
                if client.prompt.at_command:
                    trail = trail.at(Checkpoint.of(player))
                else:
                    roster = undo.roster.as_seen_by(number)
                    trail = trail.then(Step(event, self._game.now, roster, self.files.excerpts()))
                self._trails[number] = trail
        except BaseException:
            self._revert(undo)
            raise
        return self._reply(event, client, undo)

    def _recover(self, number: int, event: Recover) -> Reply:
        self._trails[number] = Trail.load(event.recovery)
        self._clients.pop(number, None)
        # The crash lost any word that others had changed what this client holds copies of.
        self._game.roster.stale_country.add(number)
        self._game.roster.stale_world.add(number)
        reply = self._cut_off(number, "")
        reply.event = event
        reply.undo.trails[number] = None
        return reply

    def _abort(self, number: int, error: Exception | None) -> Reply:
        reply = self._cut_off(number, self.wording.render("frame.internal_error"))
        reply.event, reply.error = Abort(), error
        return reply

    def _cut_off(self, number: int, apology: str) -> Reply:
        """Hang up. If even that fails, the client is logged off with its command left where it stood."""
        trail = self._trails.get(number)
        try:
            return self._run(number, HangUp(), apology)
        except Exception as error:
            undo = self._begin(number)
            player = self._player(number, trail.connection if trail else Connect(0))
            self._excuse(player, apology)
            if trail and trail.checkpoint:
                player.number = trail.checkpoint.number
                player.logged_in = True
            visit.disconnect(player)
            self._forget(number)
            reply = self._reply(HangUp(), Client(player), undo)
            reply.error = error
            return reply

    def _host_step(self, event: _HostEvent) -> Reply:
        game = self._game
        undo = self._begin(*self._trails) if isinstance(event, Start) else self._begin()
        match event:
            case Start():
                game.roster, self._trails, self._clients = Roster(), {}, {}
                game.log("Empire server started up.")
            case HostLog(text):
                game.log(text)
            case HostMessage(text, country):
                for client, its_country in game.roster.countries.items():
                    if country in (None, its_country):
                        game.roster.queue(client, HOST_HEADER + text.removesuffix("\n") + "\n")
            case HostWrite():
                self._host_write(event)
        return Reply(event, [], None, self.files.changes(), (), 0, None, 0, None, undo)

    def _host_write(self, event: HostWrite) -> None:
        roster = self._game.roster
        if event.offset is None:
            self.files.replace(event.name, event.data)
        else:
            self.files.write(event.name, event.offset, event.data)
        if event.name == names.WORLD:
            roster.stale_world.update(roster.countries)
        elif event.name == names.COUNTRIES:
            start, size = event.offset or 0, Country.codec.size
            for country in range(start // size, (start + len(event.data) - 1) // size + 1):
                roster.mark_country_stale(country)

    def _excuse(self, player: Player, apology: str) -> None:
        if apology:
            player.write(apology)
            self._game.log(self.wording.render("frame.log_internal_error", client=player.client))

    def _player(self, number: int, connection: Connect) -> Player:
        return Player(number, connection, self._game, self.rules, self.wording)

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

    def _reply(self, event: Event, client: Client, undo: _Undo) -> Reply:
        player = client.player
        output: list[Output] = player.screen.take_sent()
        trail = self._trails.get(player.client)
        return Reply(
            event,
            output,
            client.prompt,
            self.files.changes(),
            trail.stored if trail else (),
            player.generator.seed,
            player.number if player.logged_in else None,
            player.login_failures,
            None,
            undo,
        )
