"""Playing the journal again."""

from collections.abc import Mapping
from typing import NamedTuple

from empire_bridge.store.journal import Entry, Snapshot
from empire_formats.clock import format_time
from empire_port.events import Connect, HangUp, Start


class Diverged(Exception):
    """The replay no longer does what the journal says was done."""


class RestingPoint(NamedTuple):
    """A moment at which nobody is connected, so that the files are the whole state."""

    snapshot: Snapshot
    files: Mapping[str, bytes]


class JournalReplay:
    def __init__(self, start: RestingPoint) -> None:
        """Raises EmpireError if the wording that was in use can't be had."""
        self.next_entry, self.time, self._provenance = start.snapshot
        self.altered: list[int] = []  # entries whose checksums are wrong
        self._latest_rest = start
        self._wording = self._provenance.wording()
        self._engine = self._provenance.engine(start.files, self._wording)
        self._connected: dict[int, None] = {}

    def take(self, entry: Entry) -> None:
        if entry.number != self.next_entry:
            raise Diverged(f"entry {self.next_entry} is missing")
        if isinstance(entry.event, Start):
            self._engine, self._connected = self._provenance.engine(self.files(), self._wording), {}
        elif isinstance(entry.event, Connect):
            self.rest()
        if not entry.is_intact:
            self.altered.append(entry.number)
        try:
            reply = self._engine.step(entry.client, entry.event, entry.time)
        except Exception as error:
            raise Diverged(f"{_place(entry)} cannot be replayed: {error!r}") from error
        if reply.seed != entry.seed:
            raise Diverged(f"{_place(entry)} leaves the random generator at {reply.seed}, not {entry.seed}")
        self.next_entry, self.time = entry.number + 1, entry.time
        if reply.prompt is None:
            self._connected.pop(entry.client, None)
        else:
            self._connected[entry.client] = None

    def files(self) -> dict[str, bytes]:
        return self._engine.files.snapshot()

    def rest(self) -> RestingPoint:
        """The latest one. For use between two entries."""
        if not self._connected:
            self._latest_rest = RestingPoint(
                Snapshot(self.next_entry, self.time, self._provenance), self.files()
            )
        return self._latest_rest

    @property
    def earlier_rest(self) -> RestingPoint:
        """The latest that has been noted. For use after a step was cut short."""
        return self._latest_rest

    def hang_up_everyone(self) -> dict[str, bytes]:
        for client in self._connected:
            self._engine.step(client, HangUp(), self.time)
        return self.files()


def _place(entry: Entry) -> str:
    return f"entry {entry.number} ({format_time(entry.time)}, client {entry.client})"
