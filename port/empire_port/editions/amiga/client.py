"""A connected player's dialogue, moved on one input at a time."""

from collections.abc import Coroutine, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

from empire_formats import names
from empire_formats.records import Country
from empire_formats.world import World
from empire_port import visit
from empire_port.editions.interface import Checkpoint, Client, Contents, Referee, Shown
from empire_port.events import (
    Cancel,
    CarrierLoss,
    Connect,
    Continue,
    EndOfFile,
    Event,
    HangUp,
    HostEvent,
    HostLog,
    HostMessage,
    HostWrite,
    Interrupt,
    Line,
    Start,
)
from empire_port.state.game import Game
from empire_port.state.player import Accounts, Player
from empire_port.state.post import HOST_HEADER
from empire_port.state.ruleset import Ruleset
from empire_port.text import Wording

_LONGEST_READ = 499


class AmigaReferee(Referee):
    game: Game

    def __init__(self, contents: Contents, rules: Ruleset, wording: Wording) -> None:
        self.game = Game(contents)
        self._rules = rules
        self._wording = wording

    def client(self, number: int, connection: Connect) -> Client:
        return AmigaClient(Player(number, connection, self.game, self._rules, self._wording))

    def after_host(self, event: HostEvent) -> None:
        roster = self.game.roster
        match event:
            case Start():
                self.game.log("Empire server started up.")
            case HostLog(text):
                self.game.log(text)
            case HostMessage(text, country):
                for client, its_country in roster.countries.items():
                    if country in (None, its_country):
                        roster.queue(client, HOST_HEADER + text.removesuffix("\n") + "\n")
            case HostWrite(names.WORLD):
                roster.stale_world.update(roster.countries)
            case HostWrite(names.COUNTRIES, data, offset):
                start, size = offset or 0, Country.codec.size
                for number in range(start // size, (start + len(data) - 1) // size + 1):
                    roster.mark_country_stale(number)


class PlayerState(NamedTuple):
    """A checkpoint. Without its own copies of the records, in hexadecimal, a client takes the game's."""

    number: int
    seed: int = 0
    interrupt_pending: bool = False
    checks_messages: bool = True
    held: bool = False
    request_time: int = 0
    world: str | None = None
    country: str | None = None
    owed: Sequence[int] | None = None  # by a command in slices: whether it is billed, then its accounts


class AmigaClient(Client):
    def __init__(self, player: Player) -> None:
        self.player = player
        self._dialogue: Coroutine[Any, Any, None] | None = None

    @property
    def country(self) -> int | None:
        return self.player.number if self.player.logged_in else None

    @property
    def seed(self) -> int:
        return self.player.generator.seed

    def take(self, event: Event) -> None:
        player = self.player
        match event:
            case Connect():
                self._begin(visit.begin(player))
            case Line(text):
                *earlier, last = _reads(text)
                player.may_slice = False
                for line in earlier:
                    self._send(line)
                player.may_slice = player.connection.sliced
                self._send(last)
            case Interrupt():
                is_busy = self.prompt is not None and self.prompt.busy
                player.interrupt_pending = is_busy or not player.rules.interrupt_cancels
            case Cancel() if self.prompt and self.prompt.cancellable:
                # Every command already knows how to put things back when the line goes dead.
                player.cancelling = player.hung_up = player.interrupt_pending = True
                self._send(None)
            case EndOfFile() | Continue():
                self._send(None)
            case CarrierLoss(typed):
                player.hung_up = player.carrier_lost = True
                self._send(_reads(typed)[0])
            case HangUp():
                player.hung_up = True
                self._send(None)
        player.earlier_request_time = player.request_time

    def take_shown(self) -> Shown:
        player = self.player
        shown = Shown(player.screen.take_sent(), player.sightings, player.filed, player.login_failures)
        player.sightings, player.filed, player.login_failures = [], [], 0
        return shown

    def checkpoint(self) -> Checkpoint | None:
        player = self.player
        if not (self.prompt and (self.prompt.at_command or player.is_sliced)):
            return None
        return PlayerState(
            player.number,
            player.generator.seed,
            player.interrupt_pending,
            player.checks_messages,
            player.screen.held,
            player.earlier_request_time,
            World.codec.encode(player.world).hex(),
            Country.codec.encode(player.country).hex(),
            (player.is_billed, *astuple(player.accounts)) if player.is_sliced else None,
        )

    def idle_checkpoint(self, checkpoint: Checkpoint) -> Checkpoint:
        return PlayerState(self.player.number)

    def resume(self, checkpoint: Checkpoint) -> None:
        player, game, state = self.player, self.player.game, PlayerState(*checkpoint)
        player.logged_in = True
        player.number = state.number
        player.generator.seed = state.seed
        player.interrupt_pending = state.interrupt_pending
        player.checks_messages = state.checks_messages
        player.screen.held = state.held
        player.earlier_request_time = state.request_time
        if state.world and state.country:
            player.world = World.codec.decode(bytes.fromhex(state.world))
            player.country = Country.codec.decode(bytes.fromhex(state.country))
        else:
            player.world, player.country = game.read_world(), game.countries[state.number]
        if state.owed:
            player.is_billed, player.accounts = bool(state.owed[0]), Accounts(*state.owed[1:])
        self._begin(visit.resume(player, in_scan=bool(state.owed)))

    def apologise(self) -> None:
        player = self.player
        player.say("frame.internal_error")
        player.game.log(player.text("frame.log_internal_error", client=player.client))

    def drop(self, checkpoint: Checkpoint | None) -> None:
        if checkpoint:
            self.player.number, self.player.logged_in = PlayerState(*checkpoint).number, True
        visit.disconnect(self.player)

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
                self.prompt = self.prompt._replace(
                    cancellable=not (self.prompt.at_command or self.prompt.busy)
                )


def _reads(text: str) -> list[str]:
    """A long line arrives as several, and the game sees each only up to a NUL."""
    text = text.encode("latin-1", "replace").decode("latin-1")
    starts = range(0, len(text) + 1, _LONGEST_READ)
    return [text[start : start + _LONGEST_READ].partition("\0")[0] for start in starts]
