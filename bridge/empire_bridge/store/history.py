"""What the journal is for: checking the game, going back in time, and finding where to cut it short."""

import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from empire_bridge.store import journal, pages
from empire_bridge.store.bookmark import Bookmark
from empire_bridge.store.database import StrPath, read_settings, reading, verify
from empire_bridge.store.game_file import StoredGame, read_settled
from empire_bridge.store.journal import Entry, Snapshot
from empire_bridge.store.provenance import release
from empire_bridge.store.replay import Diverged, JournalReplay, RestingPoint
from empire_bridge.store.seal import read_seal
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError

ShowProgress = Callable[[Iterable[Entry], int], Iterable[Entry]]  # given some entries, and how many they are


def _show_nothing(entries: Iterable[Entry], count: int) -> Iterable[Entry]:
    return entries


@dataclass
class JournalCheck:
    entries: int = 0  # how many replay
    earlier: int = 0  # of those, how many an earlier check had replayed
    problems: list[str] = field(default_factory=list)
    unchecked: str | None = None  # why some were not


@dataclass
class _Stretch:
    """The entries from one snapshot to the next, or to the present."""

    database: sqlite3.Connection
    start: Snapshot
    following: Snapshot | None
    show_progress: ShowProgress

    @property
    def end(self) -> int:
        return self.following.first_entry if self.following else read_seal(self.database).next_entry

    def begin(self) -> JournalReplay:
        return JournalReplay(RestingPoint(self.start, journal.snapshot_files(self.database, self.start)))

    def advance(self, replay: JournalReplay, until: int | None = None) -> None:
        """To the stretch's end, or to the end of the second `until`."""
        end = self.end
        if until is not None:
            query = "SELECT entry FROM journal WHERE entry >= ? AND entry < ? AND time > ? ORDER BY entry"
            end = next(self.database.execute(query, (replay.next_entry, end, until)), (end,))[0]
        entries = journal.read_entries(self.database, replay.next_entry, end)
        for entry in self.show_progress(entries, end - replay.next_entry):
            replay.take(entry)
        if replay.next_entry != end:
            raise Diverged(f"entry {replay.next_entry} is missing")

    def problems(self, replay: JournalReplay) -> list[str]:
        """Replay the rest, and compare its result with what is stored."""
        from empire_formats.difference import describe_differences

        if self.following:
            stored = journal.snapshot_files(self.database, self.following)
        else:
            stored = pages.read_files(self.database)
        found = []
        try:
            self.advance(replay)
            if (replayed := replay.files()) != stored:
                differences = [str(each) for each in describe_differences(stored, replayed)]
                found = [
                    f"after entry {self.end - 1}, {each}" for each in differences or ["the files differ"]
                ]
        except Diverged as error:
            found = [str(error)]
        return found + [f"entry {number} has been altered" for number in replay.altered]


def _stretches(database: sqlite3.Connection, show_progress: ShowProgress) -> list[_Stretch]:
    snapshots = journal.snapshots(database)
    pairs = zip(snapshots, [*snapshots[1:], None], strict=False)
    return [_Stretch(database, start, following, show_progress) for start, following in pairs]


def check_journal(path: StrPath, show_progress: ShowProgress = _show_nothing) -> JournalCheck:
    """Replay all that this release wrote, from where the last check ended, and compare it with the game."""
    check, skipped, reasons = JournalCheck(), 0, {}
    with reading(path) as database:
        verify(database)
        bookmark = Bookmark(path, database)
        try:
            for stretch in _stretches(database, show_progress):
                try:
                    _check_stretch(stretch, bookmark, check)
                except EmpireError as reason:
                    skipped += stretch.end - stretch.start.first_entry
                    reasons[str(reason)] = True
        finally:  # after ^C too
            bookmark.save()
    if skipped:
        check.unchecked = f"{skipped} entries were not replayed: {'; '.join(reasons)}"
    return check


def _check_stretch(stretch: _Stretch, bookmark: Bookmark, check: JournalCheck) -> None:
    first = stretch.start.first_entry
    journal.snapshot_files(stretch.database, stretch.start)  # for their checksums
    if stretch.start.provenance.release != release():
        raise EmpireError("another release wrote them")
    if bookmark.has_passed(stretch.start):
        check.earlier += stretch.end - first
    else:
        replay = JournalReplay(rest) if (rest := bookmark.place_in(stretch.start)) else stretch.begin()
        check.earlier += replay.next_entry - first
        try:
            problems = stretch.problems(replay)
        except KeyboardInterrupt:
            if not replay.altered:
                bookmark.move_to(stretch.start, replay.earlier_rest)
            raise
        check.problems += problems
        if not problems and stretch.following:
            bookmark.pass_by(stretch.start, stretch.end)
        elif not problems:
            bookmark.move_to(stretch.start, replay.rest())
    check.entries += stretch.end - first


def _stretch_at(database: sqlite3.Connection, path: StrPath, time: int, show: ShowProgress) -> _Stretch:
    stretches = _stretches(database, show)
    if not stretches:
        raise EmpireError(f"{path} has no history yet: nobody has played it.")
    if time < stretches[0].start.time:
        raise EmpireError(f"The history of {path} begins at {format_time(stretches[0].start.time)}.")
    return [each for each in stretches if each.start.time <= time][-1]


def _does_not_replay(path: StrPath, stretch: _Stretch, why: object) -> EmpireError:
    return EmpireError(f"{path}: the journal from {format_time(stretch.start.time)} does not replay: {why}")


def _replay_until(path: StrPath, stretch: _Stretch, time: int) -> JournalReplay:
    replay = stretch.begin()
    try:
        stretch.advance(replay, time)
    except Diverged as error:
        raise _does_not_replay(path, stretch, error) from error
    if replay.altered:
        raise _does_not_replay(path, stretch, f"entry {replay.altered[0]} has been altered")
    return replay


def read_game_at(path: StrPath, time: int, show_progress: ShowProgress = _show_nothing) -> StoredGame:
    """The game as it stood at the end of that second, by its own clock, had everyone hung up just then."""
    with reading(path) as database:
        verify(database)
        stretch = _stretch_at(database, path, time, show_progress)
        if time >= read_seal(database).time:
            return read_settled(database)
        provenance, settings = stretch.start.provenance, read_settings(database)
        # A corrected rule would change the past, so another release's stretch must still end as it did.
        if provenance.release != release() and stretch.problems(stretch.begin()):
            raise _does_not_replay(path, stretch, "this release's rules differ. Use the one that wrote it.")
        files = _replay_until(path, stretch, time).hang_up_everyone()
    stops_at = None if settings.stops_at is None else time
    return StoredGame(
        files, replace(settings, rules=provenance.rules, fixes=provenance.fixes, stops_at=stops_at)
    )


def find_cut(path: StrPath, time: int, show_progress: ShowProgress = _show_nothing) -> RestingPoint:
    """The last moment up to `time` from which the journal can do without its past."""
    with reading(path) as database:
        verify(database)
        stretch = _stretch_at(database, path, time, show_progress)
        try:
            cut = _replay_until(path, stretch, time).rest()
            if problems := stretch.problems(JournalReplay(cut)):
                raise _does_not_replay(path, stretch, problems[0])
        except EmpireError:
            if stretch.start.provenance.release == release():
                raise
            return RestingPoint(stretch.start, journal.snapshot_files(database, stretch.start))
        return cut
