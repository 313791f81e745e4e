"""How a half-done command is brought back after a crash or a failed step.

A waiting command is a coroutine, which cannot be stored. But it is decided wholly by where it began and by
what it has read since. So a trail keeps the client's state at its last Command prompt, and for each step
since, the input and the bytes that the step read. Running those steps again, on those bytes, rebuilds the
coroutine. No command needs recovery code of its own.
"""

import json
from typing import Any, NamedTuple

from empire_formats.errors import EmpireError
from empire_formats.records import Country
from empire_formats.world import World
from empire_port.events import Connect, Event, event_from_json, event_to_json
from empire_port.state.files import Excerpt
from empire_port.state.player import Player

VERSION = 1


class Checkpoint(NamedTuple):
    """A client at the Command prompt. Without its own copies of the records, it takes the game's."""

    number: int
    seed: int = 0
    interrupt_pending: bool = False
    checks_messages: bool = True
    held: bool = False
    request_time: int = 0
    world: bytes | None = None
    country: bytes | None = None

    @classmethod
    def of(cls, player: Player) -> "Checkpoint":
        return cls(
            player.number,
            player.generator.seed,
            player.interrupt_pending,
            player.checks_messages,
            player.screen.held,
            player.earlier_request_time,
            World.codec.encode(player.world),
            Country.codec.encode(player.country),
        )

    def apply(self, player: Player) -> None:
        player.logged_in = True
        player.number = self.number
        player.generator.seed = self.seed
        player.interrupt_pending = self.interrupt_pending
        player.checks_messages = self.checks_messages
        player.screen.held = self.held
        player.earlier_request_time = self.request_time
        game = player.game
        player.world = World.codec.decode(self.world) if self.world else game.read_world()
        player.country = Country.codec.decode(self.country) if self.country else game.countries[self.number]


class Step(NamedTuple):
    event: Event
    now: int
    roster: dict[str, Any]
    excerpts: list[Excerpt]


class Trail(NamedTuple):
    connection: Connect
    checkpoint: Checkpoint | None = None  # None until the first Command prompt
    stored: tuple[bytes, ...] = ()  # JSON: the two fields above, then each step

    def at(self, checkpoint: Checkpoint) -> "Trail":
        """Start again from a Command prompt. What is stored then stays the same from command to command."""
        unchanged = self.checkpoint is not None and len(self.stored) == 1
        stored = self.stored if unchanged else (_head(self.connection, Checkpoint(checkpoint.number)),)
        return Trail(self.connection, checkpoint, stored)

    def then(self, step: Step) -> "Trail":
        earlier = self.stored if len(self.stored) > 1 else (_head(self.connection, self.checkpoint),)
        parts = [event_to_json(step.event), step.now, step.roster, step.excerpts]
        return self._replace(stored=(*earlier, _dump(parts)))

    def steps(self) -> list[Step]:
        return [
            Step(
                event_from_json(event),
                now,
                roster,
                [Excerpt(n, at, _bytes(data)) for n, at, data in excerpts],
            )
            for event, now, roster, excerpts in map(json.loads, self.stored[1:])
        ]

    @classmethod
    def load(cls, stored: tuple[bytes, ...]) -> "Trail":
        version, event, fields = json.loads(stored[0])
        connection = event_from_json(event)
        if version != VERSION or not isinstance(connection, Connect):
            raise EmpireError(f"a half-done command is stored in format {version}, which this release lacks")
        if fields is None:
            return cls(connection, None, stored)
        checkpoint = Checkpoint(*fields[:-2])._replace(world=_bytes(fields[-2]), country=_bytes(fields[-1]))
        return cls(connection, checkpoint, stored)


def _head(connection: Connect, checkpoint: Checkpoint | None) -> bytes:
    return _dump([VERSION, event_to_json(connection), checkpoint])


def _dump(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=bytes.hex).encode("ascii")


def _bytes(stored: str | None) -> bytes | None:
    return None if stored is None else bytes.fromhex(stored)
