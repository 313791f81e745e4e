"""Playing the journal again: to check it, or to go back in time."""

import sqlite3
from dataclasses import dataclass, field, replace

from empire_bridge.store import journal, pages
from empire_bridge.store.database import Damage, StrPath, read_settings, reading
from empire_bridge.store.game_file import StoredGame, read_settled
from empire_bridge.store.provenance import release
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError
from empire_port.events import HangUp, Start


@dataclass
class JournalCheck:
    entries: int = 0  # how many were replayed
    problems: list[str] = field(default_factory=list)
    unchecked: str | None = None  # why some were not


class _Diverged(Exception):
    """The replay no longer does what the journal says was done."""


class _Stretch:
    """The entries from one snapshot to the next, or to the present."""

    def __init__(
        self, database: sqlite3.Connection, start: journal.Snapshot, following: journal.Snapshot | None
    ) -> None:
        self._database = database
        self._following = following
        self.start = start
        self.end = following.first_entry if following else journal.end(database)[0]

    def replay(self, until: int | None = None) -> dict[str, bytes]:
        """The files at the stretch's end or, with everyone hung up, at the time `until`."""
        provenance, now = self.start.provenance, self.start.time
        wording = provenance.wording()
        engine = provenance.engine(journal.snapshot_files(self._database, self.start), wording)
        connected: dict[int, None] = {}
        for number, entry in journal.read_entries(self._database, self.start.first_entry, self.end):
            if until is not None and entry.time > until:
                break
            if isinstance(entry.event, Start) and number != self.start.first_entry:
                engine, connected = provenance.engine(engine.files.snapshot(), wording), {}
            now = entry.time
            place = f"entry {number} ({format_time(now)}, client {entry.client})"
            try:
                reply = engine.step(entry.client, entry.event, now)
            except Exception as error:
                raise _Diverged(f"{place} cannot be replayed: {error!r}") from error
            if reply.seed != entry.seed:
                raise _Diverged(f"{place} leaves the random generator at {reply.seed}, not {entry.seed}")
            if reply.prompt is None:
                connected.pop(entry.client, None)
            else:
                connected[entry.client] = None
        if until is not None:
            for client in connected:
                engine.step(client, HangUp(), now)
        return engine.files.snapshot()

    def problems(self) -> list[str]:
        from empire_formats.difference import describe_differences

        if self._following:
            stored = journal.snapshot_files(self._database, self._following)
        else:
            stored = pages.read_files(self._database)
        try:
            replayed = self.replay()
        except _Diverged as error:
            return [str(error)]
        if replayed == stored:
            return []
        differences = [str(each) for each in describe_differences(stored, replayed)] or ["the files differ"]
        return [f"after entry {self.end - 1}, {difference}" for difference in differences]


def _stretches(database: sqlite3.Connection) -> list[_Stretch]:
    snapshots = journal.snapshots(database)
    return [_Stretch(database, *pair) for pair in zip(snapshots, [*snapshots[1:], None], strict=False)]


def check_journal(path: StrPath) -> JournalCheck:
    """Replay all that this release wrote, and compare the result with what is stored."""
    check, skipped, reasons = JournalCheck(), 0, {}
    with reading(path) as database:
        if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise Damage(verdict.splitlines()[-1])
        pages.read_files(database)
        for stretch in _stretches(database):
            count = stretch.end - stretch.start.first_entry
            try:
                if stretch.start.provenance.release != release():
                    raise EmpireError("another release wrote them")
                check.problems += stretch.problems()
                check.entries += count
            except EmpireError as reason:
                skipped += count
                reasons[str(reason)] = True
    if skipped:
        check.unchecked = f"{skipped} entries were not replayed: {'; '.join(reasons)}"
    return check


def read_game_at(path: StrPath, time: int) -> StoredGame:
    """The game as it stood at the end of that second, in Amiga time, had everyone hung up just then."""
    with reading(path) as database:
        stretches = _stretches(database)
        if not stretches:
            raise EmpireError(f"{path} has no history yet: nobody has played it.")
        if time < stretches[0].start.time:
            raise EmpireError(f"The history of {path} begins at {format_time(stretches[0].start.time)}.")
        if time >= journal.end(database)[1]:
            return read_settled(database)
        stretch = [each for each in stretches if each.start.time <= time][-1]
        provenance = stretch.start.provenance
        cannot = f"{path}: the journal from {format_time(stretch.start.time)} does not replay"
        # A corrected rule would change the past, so another release's stretch must still end as it did.
        if provenance.release != release() and stretch.problems():
            raise EmpireError(f"{cannot} under this release's rules. Use the release that wrote it.")
        try:
            files = stretch.replay(time)
        except _Diverged as error:
            raise EmpireError(f"{cannot}: {error}") from error
        return StoredGame(
            files, replace(read_settings(database), rules=provenance.rules, fixes=provenance.fixes)
        )
