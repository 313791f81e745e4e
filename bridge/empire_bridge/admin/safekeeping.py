"""The host's commands for the game's file: backups, and its history."""

import base64
import os
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from empire_bridge.admin.times import describe_length, parse_length, parse_moment
from empire_bridge.seats.access import GameFile, LocalAccess
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import back_up, backups, check_journal, create_game, read_game_at, read_settings_of
from empire_bridge.store.backups import BACKUPS, Rotation
from empire_bridge.store.game_file import refuse_to_overwrite
from empire_bridge.store.history import find_cut
from empire_bridge.store.journal import Entry, Snapshot, pack_files
from empire_bridge.store.plain_text import whole_number
from empire_bridge.store.provenance import Provenance
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError
from empire_port.discipline import printable

_MOST_BACKUPS = 1000


class CheckFailed(Exception):
    """The journal does not replay to the stored game. The message lists the differences."""


def _with_progress(entries: Iterable[Entry], count: int) -> Iterable[Entry]:
    from tqdm import tqdm

    return tqdm(entries, "Replaying", count, unit=" entries", delay=0.5, mininterval=0.5)


def backup(game: GameFile, destination: str) -> str:
    back_up(game, os.path.expanduser(destination))
    return f"Backed up to {destination}."


def restore(game: GameFile, source: str) -> str:
    kept = backups.restore(game, os.path.expanduser(source))
    return f"Restored {game} from {source}." + (f" The game that it replaced is now {kept}." if kept else "")


def rotate(
    game: GameFile, every: str | None = None, keep: str | None = None, folder: str | None = None
) -> str:
    rotation = Rotation.of(read_settings_of(game))
    if every is None:
        return describe_backups(game, rotation, with_files=True)
    if every.lower() == "now":
        return f"Backed up to {rotation.run(game, datetime.now(UTC))}."
    seconds = (
        0 if every.lower() == "off" else Rotation.seconds if every.lower() == "on" else parse_length(every)
    )
    rotation = replace(rotation, seconds=seconds)
    if keep is not None:
        if not (count := whole_number(keep, 1, _MOST_BACKUPS)):
            raise EmpireError(f"The number of backups to keep is from 1 to {_MOST_BACKUPS}, not {keep!r}.")
        rotation = replace(rotation, keep=count)
    if folder is not None:
        rotation = replace(rotation, folder=os.path.abspath(os.path.expanduser(folder)))
        rotation.make_place(game)
    game.call(set_rotation, seconds=rotation.seconds, keep=rotation.keep, folder=rotation.folder)
    return describe_backups(game, rotation)


def describe_backups(game: os.PathLike[str] | str, rotation: Rotation, *, with_files: bool = False) -> str:
    plan = "Automatic backups are off."
    if rotation.seconds:
        plan = (
            f"While it is served, the game is backed up every {describe_length(rotation.seconds)} "
            f"to {rotation.place(game)}, and the last {rotation.keep} are kept."
        )
    return "\n".join([plan, *(f"  {file}" for file in rotation.existing(game).values() if with_files)])


@job
def set_rotation(owner: Owner, seconds: int, keep: int, folder: str | None) -> None:
    owner.game.set_extra(BACKUPS, {"version": 1, "seconds": seconds, "keep": keep, "folder": folder})


def history(game: GameFile, moment: str, destination: str) -> str:
    time = parse_moment(moment, read_settings_of(game))
    refuse_to_overwrite(path := os.path.expanduser(destination))  # before the long wait
    create_game(path, *read_game_at(game, time, _with_progress))
    return f"Wrote {destination}: the game as it stood at {format_time(time)}."


def check(game: GameFile) -> str:
    found = check_journal(game, _with_progress)
    if found.problems:
        raise CheckFailed(printable("\n".join(["The journal does not replay to the game:", *found.problems])))
    earlier = f"An earlier check had replayed {found.earlier} of them." if found.earlier else ""
    return " ".join(
        filter(
            None, [f"{found.entries} journal entries replay to the stored game.", earlier, found.unchecked]
        )
    )


def prune(game: GameFile, moment: str) -> str:
    (first_entry, time, provenance), files = find_cut(
        game, parse_moment(moment, read_settings_of(game)), _with_progress
    )
    packed = {name: base64.b64encode(data).decode() for name, data in pack_files(files).items()}
    dropped = 0
    with game.reach() as access:
        access.call(
            begin_history_at,
            first_entry=first_entry,
            time=time,
            provenance=provenance.to_json(),
            packed=packed,
        )
        while count := access.call(drop_old_entries):  # a few at a time, between the players' lines
            dropped += count
        if isinstance(access, LocalAccess):
            access.game.compact()
    return f"Dropped {dropped} journal entries. The history now begins at {format_time(time)}."


@job
def begin_history_at(
    owner: Owner, first_entry: int, time: int, provenance: str, packed: dict[str, str]
) -> None:
    snapshot = Snapshot(first_entry, time, Provenance.from_json(provenance))
    owner.game.begin_history_at(snapshot, {name: base64.b64decode(text) for name, text in packed.items()})


@job
def drop_old_entries(owner: Owner) -> int:
    return owner.game.drop_old_entries()
