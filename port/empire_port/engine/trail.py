"""How a half-done command is brought back after a crash or a failed step.

A waiting command is a coroutine, which cannot be stored. But it is decided wholly by where it began and by
what it has read since. So a trail keeps the client's state at its last Command prompt, and for each step
since, the input and the bytes that the step read. Running those steps again, on those bytes, rebuilds the
coroutine. No command needs recovery code of its own.

A scan that runs in slices reads too much for that, and has nothing in transit. Its trail is only a
checkpoint of what it owes so far, from which it can be ended as ^C would end it.
"""

import json
from typing import Any, NamedTuple

from empire_formats.errors import EmpireError
from empire_port.editions.interface import Checkpoint, Client
from empire_port.events import Connect, Event, event_from_json, event_to_json
from empire_port.state.files import Excerpt
from empire_port.state.roster import Roster
from empire_port.state.shared import SharedState

VERSION = 1


class TrailStep(NamedTuple):
    event: Event
    now: int
    roster: dict[str, Any]
    excerpts: list[Excerpt]


class Trail(NamedTuple):
    connection: Connect
    checkpoint: Checkpoint | None = None  # None until the first Command prompt
    stored: tuple[bytes, ...] = ()  # JSON: the two fields above, then each step
    idle: Checkpoint | None = None  # what is stored in place of the checkpoint, at the Command prompt
    is_sliced: bool = False

    def at(self, checkpoint: Checkpoint, idle: Checkpoint) -> "Trail":
        """Start again from a Command prompt."""
        stored = self.stored if idle == self.idle else (_head(self.connection, idle),)
        return Trail(self.connection, checkpoint, stored, idle)

    def in_slices(self, checkpoint: Checkpoint) -> "Trail":
        return Trail(self.connection, checkpoint, (_head(self.connection, checkpoint),), is_sliced=True)

    def then(self, step: TrailStep) -> "Trail":
        earlier = self.stored if len(self.stored) > 1 else (_head(self.connection, self.checkpoint),)
        parts = [event_to_json(step.event), step.now, step.roster, step.excerpts]
        return Trail(self.connection, self.checkpoint, (*earlier, _dump(parts)))

    def rebuild(self, client: Client, number: int, game: SharedState) -> Client:
        """Bring a new client to where the trail ends, leaving the game as it is."""
        roster, now = game.roster, game.now
        if self.checkpoint:
            client.resume(self.checkpoint)
        for event, then, view, excerpts in map(json.loads, self.stored[1:]):
            game.roster, game.now = Roster.from_view(number, view), then
            restored = game.files.begin_step()
            game.files.restore([Excerpt(name, at, _bytes(data)) for name, at, data in excerpts])
            written = game.files.begin_step()
            try:
                client.take(event_from_json(event))
            finally:
                game.files.undo(restored + written)
                game.files.begin_step()
                game.roster, game.now = roster, now
        client.take_shown()
        return client

    @classmethod
    def load(cls, stored: tuple[bytes, ...]) -> "Trail":
        version, event, checkpoint = json.loads(stored[0])
        connection = event_from_json(event)
        if version != VERSION or not isinstance(connection, Connect):
            raise EmpireError(f"a half-done command is stored in format {version}, which this release lacks")
        return cls(connection, checkpoint, stored)


def _head(connection: Connect, checkpoint: Checkpoint | None) -> bytes:
    return _dump([VERSION, event_to_json(connection), checkpoint])


def _dump(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=bytes.hex).encode("ascii")


def _bytes(stored: str | None) -> bytes | None:
    return None if stored is None else bytes.fromhex(stored)
