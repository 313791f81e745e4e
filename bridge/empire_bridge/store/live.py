"""A game in play. No reply leaves it before what caused the reply is on the disk."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from typing import Any, Self

from empire_bridge.store import journal, pages, passwords
from empire_bridge.store.database import (
    NotSaved,
    StrPath,
    connect_to_write,
    naming_damage,
    read_recoveries,
    read_settings,
    require_file,
    write_recovery,
    write_settings,
)
from empire_bridge.store.notes import Notes
from empire_bridge.store.ownership import Ownership
from empire_bridge.store.provenance import Provenance, read_wording
from empire_bridge.store.settings import Settings
from empire_formats import names
from empire_formats.clock import from_datetime
from empire_formats.errors import EmpireError
from empire_formats.records import Country
from empire_formats.world import World
from empire_port.chance import live_seed
from empire_port.events import HOST, Event, HangUp, HostEvent, Recover, Reply, Start
from empire_port.text import Wording


def local_time() -> int:
    return from_datetime(datetime.now())


class LiveGame:
    """Owns a game file, and the engine that runs it. For one thread, apart from `digest`."""

    def __init__(
        self, path: StrPath, database: sqlite3.Connection, original: str | None, clock: Callable[[], int]
    ) -> None:
        self.path = os.fspath(path)
        self.settings = read_settings(database)
        self.notes = Notes(database, self.transaction)
        self.remarks: list[str] = []  # for the host, about the opening
        self.cache: dict[type, Any] = {}  # for what other rooms keep in memory while the game is open
        self._database = database
        self._clock = clock
        self._resources = ExitStack()
        self._uncommitted: list[tuple[int, int, Reply]] | None = None
        self._if_undone: list[Callable[[], object]] = []
        self._recoveries = read_recoveries(database)
        self._last_client = max(self._recoveries, default=HOST)
        self._countries: dict[int, int | None] = {}  # of each connected client

        files = pages.read_files(database)
        self._sizes = {name: len(data) for name, data in files.items()}
        provenance = self._choose_wording(original)
        self.engine = provenance.engine(files, self.wording)
        self.edition, self.records = self.engine.rules, self.engine.records
        self._latest_time = max(journal.end(database)[1], self.records.world().last_run)
        if (lag := self._latest_time - self._clock() - self.settings.time_shift) > 60:
            self.remarks.append(f"The clock is {lag // 60} minutes behind the game, which will wait for it.")

        now = self.now()
        with self.transaction():
            if journal.latest_provenance(database) != provenance:
                journal.take_snapshot(database, files, now, provenance)
            self._step(HOST, Start(), now)
            for client, recovery in self._recoveries.items():
                if self._step(client, Recover(recovery), now).error is not None:
                    self.remarks.append(f"The unfinished command of client {client} could not be completed.")

    @classmethod
    def open(
        cls,
        path: StrPath,
        *,
        original: StrPath | None = None,
        sync: bool = True,
        clock: Callable[[], int] = local_time,
    ) -> Self:
        """Take the game over, or raise GameInUse, and finish whatever a crash left half done.

        The wording comes from the copy at `original`, else $EMPIRE_ORIGINAL, else the game's saved one.
        Without `sync`, a power cut (but no crash of the program) may lose the latest commands.
        """
        require_file(path)
        original = original or os.environ.get("EMPIRE_ORIGINAL")
        with ExitStack() as resources, naming_damage(path):
            resources.enter_context(closing(Ownership(path)))
            database = resources.enter_context(closing(connect_to_write(path, sync=sync)))
            game = cls(path, database, os.path.abspath(original) if original else None, clock)
            game._resources = resources.pop_all()
        return game

    def _choose_wording(self, original: str | None) -> Provenance:
        copy = original or self.settings.original
        try:
            self.wording = read_wording(self.settings.rules, copy)
        except EmpireError as error:
            if original:
                raise
            self.remarks.append(f"Using our own wording, for want of the game's saved one: {error}")
            copy, self.wording = None, Wording()
        if copy:
            self.remarks.append(f"Using {self.wording.found} of {self.wording.total} messages from {copy}.")
        return Provenance.current(self.settings, copy, self.wording)

    def close(self) -> None:
        """Hang up on whoever is left, and let the game go."""
        with self._resources, suppress(NotSaved):  # if it fails, the next opening does the same
            if self._countries:
                with self.transaction():
                    for client in list(self._countries):
                        self.step(client, HangUp())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now(self) -> int:
        """The game's time. When the host's clock steps back, this stands still until that catches up."""
        self._latest_time = max(self._latest_time, self._clock() + self.settings.time_shift)
        return self._latest_time

    def new_client(self) -> int:
        self._last_client += 1
        return self._last_client

    def new_seed(self) -> int:
        return live_seed(lambda limit: int.from_bytes(os.urandom(8)) % limit)

    def digest(self, password: str) -> str:
        """What to step with in place of a line typed at a secret prompt. Slow, on purpose."""
        return passwords.stored_form(password, self.settings)

    def step(self, client: int, event: Event) -> Reply:
        """Run one event and commit it, or raise NotSaved. In a transaction, the commit comes at its end."""
        with self.transaction():
            return self._step(client, event, self.now())

    def apply(self, events: Iterable[HostEvent]) -> None:
        """Make the changes that one of the methods of `records` has returned, all together."""
        with self.transaction():
            for event in events:
                self.step(HOST, event)

    def _step(self, client: int, event: Event, now: int) -> Reply:
        assert self._uncommitted is not None
        reply = self.engine.step(client, event, now)
        self._uncommitted.append((now, client, reply))
        return reply

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the steps and notes made inside together, or undo them all if anything is raised.

        Show nobody a reply until this has ended. One inside another is merely part of the outer one.
        """
        if self._uncommitted is not None:
            yield
            return
        steps = self._uncommitted = []
        try:
            self._database.execute("BEGIN IMMEDIATE")
            yield
            self._commit(steps)
        except BaseException as error:
            for _, _, reply in reversed(steps):
                self.engine.revert(reply)
            for go_back in reversed(self._if_undone):
                go_back()
            with suppress(sqlite3.Error):  # SQLite may have rolled back by itself
                self._database.execute("ROLLBACK")
            if isinstance(error, sqlite3.Error):
                raise NotSaved(f"{self.path}: cannot save ({error}). Nothing earlier is lost.") from error
            raise
        finally:
            self._uncommitted, self._if_undone = None, []

    def if_undone(self, go_back: Callable[[], object]) -> None:
        """Call this if the present transaction is undone, so that state in memory goes back with it."""
        self._if_undone.append(go_back)

    def _commit(self, steps: list[tuple[int, int, Reply]]) -> None:
        database = self._database
        latest = {client: reply for _, client, reply in steps if client != HOST}
        changes = (change for _, _, reply in steps for change in reply.changes)
        sizes = pages.write_changes(database, changes, self._sizes, self.engine.files.peek)
        journal.append(database, [journal.Entry(now, client, r.event, r.seed) for now, client, r in steps])
        for client, reply in latest.items():
            write_recovery(database, client, self._recoveries.get(client, ()), reply.recovery)
        database.execute("COMMIT")
        self._sizes.update(sizes)
        for client, reply in latest.items():
            self._recoveries[client], self._countries[client] = reply.recovery, reply.country
            if reply.prompt is None:
                del self._recoveries[client], self._countries[client]

    def save_settings(self, settings: Settings) -> None:
        """Commit new settings. A change of rules, fixes or wording takes effect at the next opening."""
        with self.transaction():
            write_settings(self._database, settings)
        self.settings = settings

    def read_file(self, name: str) -> bytes:
        """One of the game's files, which is empty if there is none."""
        return self.engine.files.peek(name)

    def world(self) -> World:
        return World.codec.decode(self.read_file(names.WORLD))

    def countries(self) -> list[Country]:
        """The countries founded so far, by number, starting with the deity."""
        data, size = self.read_file(names.COUNTRIES), Country.codec.size
        count = min(max(1, self.world().country_count), len(data) // size)
        return [Country.codec.decode(data, number * size) for number in range(count)]

    def playing(self) -> set[int]:
        """The countries that are logged in, as of the last commit."""
        return {country for country in self._countries.values() if country is not None}
