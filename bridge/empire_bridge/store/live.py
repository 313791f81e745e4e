"""A game in play. No reply leaves it before what caused the reply is on the disk."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from typing import Any, Self

from empire_bridge.store import journal, pages, passwords, tables
from empire_bridge.store.database import (
    connect_to_write,
    read_recoveries,
    read_settings,
    require_file,
    verify,
    write_recovery,
    write_settings,
)
from empire_bridge.store.errors import GameMoved, NotSaved, StrPath, naming_damage, not_saved
from empire_bridge.store.host_time import local_time as local_time
from empire_bridge.store.host_time import utc_time, zone_offset
from empire_bridge.store.notes import Notes
from empire_bridge.store.ownership import Ownership
from empire_bridge.store.provenance import Provenance, read_wording
from empire_bridge.store.seal import read_seal, write_seal
from empire_bridge.store.settings import Settings
from empire_formats.errors import EmpireError
from empire_port.chance import live_seed
from empire_port.events import HOST, Event, HangUp, HostEvent, Recover, Reply, Start
from empire_port.text import Wording

SOLO_PATIENCE_SECONDS = 300  # for how long a solo game's clock runs on after its player's last line


class LiveGame:
    """Owns a game file, and the engine that runs it. For one thread, apart from `digest`."""

    def __init__(
        self,
        path: StrPath,
        ownership: Ownership,
        database: sqlite3.Connection,
        original: str | None,
        utc: Callable[[], int],
    ) -> None:
        files = verify(database)
        self.path = os.fspath(path)
        self.settings = self._stored_settings = read_settings(database)
        self.notes = Notes(database, self.transaction)
        self.remarks: list[str] = []  # for the host, about the opening
        self.cache: dict[type, Any] = {}  # for what other rooms keep in memory while the game is open
        self.resources = ExitStack()  # closed with the game
        self._ownership, self._database, self._utc = ownership, database, utc
        self._seal = read_seal(database)
        self._open_as = os.fsencode(ownership.path)
        self._sizes = {name: len(data) for name, data in files.items()}
        self._uncommitted: list[tuple[int, int, Reply]] | None = None
        self._if_undone: list[Callable[[], object]] = []
        self._recoveries = read_recoveries(database)
        self._last_client = max(self._recoveries, default=HOST)
        self._countries: dict[int, int | None] = {}  # of each connected client

        provenance = self._choose_wording(original)
        self.engine = provenance.engine(files, self.wording)
        self.edition, self.records = self.engine.rules, self.engine.records
        self._latest_time = max(self._seal.time, self.records.world().last_run)
        self._start(files, provenance)

    def _start(self, files: Mapping[str, bytes], provenance: Provenance) -> None:
        database, last_commit = self._database, self._latest_time
        self.settings = self.settings.with_own_clock()
        if self.settings.solo_country is not None and self._seal.time:
            self._set_clock(last_commit, stops_at=last_commit)
        if (lag := last_commit - self.settings.game_time(self._utc())) > 60:
            self.remarks.append(
                f"The host's clock is {lag // 60} minutes behind the game's, which goes on all the same."
            )
        with self.transaction():
            tables.migrate(database)
            # Whoever a crash cut off is hung up as of then, and so pays no minutes for the time since.
            now = last_commit if self._recoveries else self.now()
            if journal.latest_provenance(database) != provenance:
                snapshot = journal.Snapshot(self._seal.next_entry, now, provenance)
                journal.add_snapshot(database, snapshot, journal.pack_files(files), self.settings)
            self._step(HOST, Start(), now)
            for client, recovery in self._recoveries.items():
                if self._step(client, Recover(recovery), now).error is not None:
                    self.remarks.append(f"The unfinished command of client {client} could not be completed.")
            if self._recoveries:
                self._step(HOST, Start(), self.now())
        database.execute("PRAGMA busy_timeout = 0")  # to wait for another program would hold up every player
        self._empty_log()  # the file itself now says that it is open, in case it is parted from its log

    @classmethod
    def open(
        cls,
        path: StrPath,
        *,
        original: StrPath | None = None,
        sync: bool = True,
        clock: Callable[[], int] | None = None,
    ) -> Self:
        """Take the game over, or raise GameInUse, and finish whatever a crash left half done.

        The wording comes from the copy at `original`, else $EMPIRE_ORIGINAL, else the game's saved one.
        Without `sync`, a power cut (but no crash of the program) may lose the latest commands.
        `clock` stands in for the host's local time.
        """
        require_file(path)
        original = original or os.environ.get("EMPIRE_ORIGINAL")
        utc = utc_time if clock is None else lambda: clock() - zone_offset()
        with ExitStack() as resources, naming_damage(path):
            ownership = resources.enter_context(closing(Ownership(path)))
            database = resources.enter_context(closing(connect_to_write(path, sync=sync)))
            game = cls(path, ownership, database, os.path.abspath(original) if original else None, utc)
            game.resources.push(resources.pop_all())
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
        with self.resources, suppress(NotSaved):  # if it fails, the next opening does the same
            if self._open_as:
                self._open_as = b""
                with self.transaction():
                    for client in list(self._countries):
                        self.step(client, HangUp())
                self._empty_log()

    def _empty_log(self) -> None:
        """Move its commits into the file, as far as readers and the disk allow."""
        with suppress(sqlite3.Error):
            self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now(self) -> int:
        """The game's time. If the host's clock steps back, this goes on from where it stands."""
        time = self.settings.game_time(self._utc())
        if time < self._latest_time:
            stops_at = self.settings.stops_at
            self._set_clock(self._latest_time, None if stops_at is None else max(stops_at, self._latest_time))
        self._latest_time = max(time, self._latest_time)
        return self._latest_time

    @property
    def is_paused(self) -> bool:
        return self.now() == self.settings.stops_at

    def run_clock(self, seconds: int | None) -> None:
        """Let the clock run for so long from now: 0 pauses it, and None lets it run for good."""
        with self.transaction():
            now = self.now()
            self._set_clock(now, None if seconds is None else now + seconds)

    def skip(self, seconds: int) -> None:
        """Move the clock forward."""
        with self.transaction():
            now, stops_at = self.now(), self.settings.stops_at
            self._set_clock(now + seconds, None if stops_at is None else stops_at + seconds)

    def _set_clock(self, time: int, stops_at: int | None) -> None:
        self.settings = self.settings.with_clock_at(time, self._utc(), stops_at)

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
            reply = self._step(client, event, self.now())
            if reply.country is not None and reply.country == self.settings.solo_country:
                self.run_clock(SOLO_PATIENCE_SECONDS if reply.prompt else 0)
            return reply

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
        before = self.settings, self._latest_time
        rows_changed = self._database.total_changes
        try:
            self._database.execute("BEGIN")
            yield
            has_changed = (
                steps or self.settings is not before[0] or self._database.total_changes != rows_changed
            )
            if has_changed or self._open_as != self._seal.open_as:
                self._commit(steps)
            else:
                self._database.execute("COMMIT")
        except BaseException as error:
            for _, _, reply in reversed(steps):
                self.engine.revert(reply)
            for go_back in reversed(self._if_undone):
                go_back()
            self.settings, self._latest_time = before
            with suppress(sqlite3.Error):  # SQLite may have rolled back by itself
                self._database.execute("ROLLBACK")
            if isinstance(error, GameMoved):
                self._empty_log()  # so that the file is whole, wherever it is
            if isinstance(error, sqlite3.Error):
                raise not_saved(self.path, error) from error
            raise
        finally:
            self._uncommitted, self._if_undone = None, []

    def if_undone(self, go_back: Callable[[], object]) -> None:
        """Call this if the present transaction is undone, so that state in memory goes back with it."""
        self._if_undone.append(go_back)

    def _commit(self, steps: list[tuple[int, int, Reply]]) -> None:
        database, first = self._database, self._seal.next_entry
        if self._open_as and not (self._ownership.is_in_place() and os.path.exists(self._open_as + b"-wal")):
            raise GameMoved(
                f"{self.path} or its -wal has been renamed, replaced or deleted, so no command is taken. "
                "Nothing earlier is lost. Put it back, or shut down and serve it by its new name."
            )
        latest = {client: reply for _, client, reply in steps if client != HOST}
        changes = (change for _, _, reply in steps for change in reply.changes)
        sizes = pages.write_changes(database, changes, self._sizes, self.engine.files.peek)
        numbered = enumerate(steps, first)
        journal.append(
            database, (journal.Entry(n, now, each, r.event, r.seed) for n, (now, each, r) in numbered)
        )
        for client, reply in latest.items():
            write_recovery(database, client, self._recoveries.get(client, ()), reply.recovery)
        time = self.now()
        seal = self._seal.following()._replace(
            next_entry=first + len(steps), time=time, open_as=self._open_as
        )
        write_seal(database, seal)
        if self.settings is not self._stored_settings:
            write_settings(database, self.settings)
        database.execute("COMMIT")
        self._seal, self._stored_settings = seal, self.settings
        self._sizes.update(sizes)
        for client, reply in latest.items():
            self._recoveries[client], self._countries[client] = reply.recovery, reply.country
            if reply.prompt is None:
                del self._recoveries[client], self._countries[client]

    def save_settings(self, settings: Settings) -> None:
        """Commit new settings. A change of rules, fixes or wording takes effect at the next opening."""
        with self.transaction():
            self.settings = settings

    def set_extra(self, key: str, value: Mapping[str, Any] | None) -> None:
        """Commit one of the settings' `extras`, or with None its removal."""
        others = {name: each for name, each in self.settings.extras.items() if name != key}
        self.save_settings(replace(self.settings, extras=others | ({key: value} if value else {})))

    def begin_history_at(self, snapshot: journal.Snapshot, packed_files: Mapping[str, bytes]) -> None:
        with self.transaction():
            journal.add_snapshot(self._database, snapshot, packed_files, self.settings)
            journal.drop_snapshots_before(self._database, snapshot)

    def drop_old_entries(self) -> int:
        """Drop a few of those from before the history begins, and say how many."""
        with self.transaction():
            return journal.drop_old_entries(self._database)

    def compact(self) -> None:
        """Give unused room back to the disk, if it has room for the copy that this takes. It is slow."""
        with suppress(sqlite3.Error):
            self._database.execute("VACUUM")

    def read_file(self, name: str) -> bytes:
        """One of the game's files, which is empty if there is none."""
        return self.engine.files.peek(name)

    def playing(self) -> set[int]:
        """The countries that are logged in, as of the last commit."""
        return {country for country in self._countries.values() if country is not None}
