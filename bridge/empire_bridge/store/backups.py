"""Keeping a few backups of a served game, and putting one back."""

import os
import re
import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from empire_bridge.store.database import StrPath, reading, verify
from empire_bridge.store.game_file import back_up, copy_game, drafted_database
from empire_bridge.store.ownership import GameInUse, Ownership
from empire_bridge.store.settings import Settings
from empire_formats.errors import EmpireError, reporting_os_errors

BACKUPS = "backups"  # in the settings' extras
_STAMP = "%Y%m%dT%H%M%SZ"
_ABANDONED_SECONDS = 24 * 3600


def restore(path: StrPath, backup: StrPath) -> str | None:
    """Put a copy of a backup in a game's place. Returns the name under which the old game is kept."""
    if os.path.exists(path) and os.path.exists(backup) and os.path.samefile(path, backup):
        raise EmpireError(f"{backup} is the game itself.")
    try:
        ownership = Ownership(path)
    except GameInUse:
        raise GameInUse(f"{path} is in use. Stop its server first: `empire host {path} shutdown`.") from None
    real = ownership.path
    kept = f"{real}-replaced-{datetime.now(UTC):{_STAMP}}"
    while os.path.lexists(kept):
        kept += "+"
    with closing(ownership), reading(backup) as source:
        verify(source)
        with drafted_database(real, make_room=lambda: _set_aside(ownership, kept)) as copy:
            copy_game(source, copy)
    return kept if os.path.exists(kept) else None


def _set_aside(ownership: Ownership, name: str) -> None:
    ownership.release_file()  # Windows renames no open file
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            os.rename(ownership.path + suffix, name + suffix)


@dataclass(frozen=True)
class Rotation:
    """The automatic backups of a served game."""

    seconds: int = 24 * 3600  # between two; 0 for none
    keep: int = 7
    folder: str | None = None  # by default, one beside the game

    @classmethod
    def of(cls, settings: Settings) -> "Rotation":
        match settings.extras.get(BACKUPS):
            case None:
                return cls()
            case {"version": 1, "seconds": int(seconds), "keep": int(keep), "folder": str() | None as folder}:
                return cls(seconds, max(1, keep), folder)
        raise EmpireError("The game's settings for backups are damaged, or are from a later release.")

    def make_place(self, game: StrPath) -> Path:
        with reporting_os_errors("write", folder := self.place(game)):
            folder.mkdir(0o700, exist_ok=True)
        return folder

    def place(self, game: StrPath) -> Path:
        return Path(self.folder or f"{os.path.realpath(game)}-backups")

    def existing(self, game: StrPath) -> dict[datetime, Path]:
        """Oldest first. Only files with names that `run` gives are counted, and so ever deleted."""
        pattern, found = re.escape(Path(game).resolve().stem) + r"-(\d{8}T\d{6}Z)\.db", {}
        for file in sorted(self.place(game).glob("*.db")):
            if named := re.fullmatch(pattern, file.name):
                with suppress(ValueError):
                    found[datetime.fromisoformat(named[1])] = file
        return found

    def is_due(self, game: StrPath, now: datetime) -> bool:
        interval = timedelta(seconds=self.seconds)
        return bool(interval) and all(abs(now - time) >= interval for time in self.existing(game))

    def run(self, game: StrPath, now: datetime) -> Path:
        """Make one, and only then delete the oldest."""
        folder, earlier = self.make_place(game), list(self.existing(game).values())
        new = folder / f"{Path(game).resolve().stem}-{now:{_STAMP}}.db"
        with reporting_os_errors("write", folder):
            back_up(game, new)
            for old in earlier[: max(0, len(earlier) + 1 - self.keep)]:
                if not os.path.exists(f"{old}-wal"):  # or else somebody is playing it
                    old.unlink()
            for unfinished in folder.glob(".empire-*"):  # left by a crash in the middle of a backup
                if now.timestamp() - unfinished.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(unfinished, ignore_errors=True)
        return new
