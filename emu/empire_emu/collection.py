"""Finds scripts and the worlds they start from, and saves what was made of them."""

from collections.abc import Iterable
from pathlib import Path

from empire_emu import langston
from empire_emu.file_changes import Files
from empire_emu.recording import Recording
from empire_emu.recording_reader import read_recording
from empire_formats.errors import EmpireError
from empire_formats.folder import canonical, read_folder


def read_scripts(paths: Iterable[Path]) -> list[Recording]:
    """Every named file, and every *.jsonl anywhere in a named folder, once each."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = [path]
        if path.is_dir():
            files = sorted(each for each in path.rglob("*") if _is_script(each))
            if not files:
                raise EmpireError(f"{path}: this folder holds no scripts (*.jsonl)")
        for file in files:
            found.setdefault(file.resolve(), file)
    return [read_recording(file) for file in found.values()]


def _is_script(path: Path) -> bool:
    return path.suffix.lower() == ".jsonl" and not path.name.startswith(".") and not path.is_dir()


def read_worlds(folder: Path, recordings: Iterable[Recording]) -> dict[str, Files]:
    if not folder.is_dir():
        raise EmpireError(f"{folder}: there is no such folder of worlds")
    worlds = {}
    for recording in recordings:
        if recording.world not in worlds:
            if not (folder / recording.world).is_dir():
                raise EmpireError(f"{recording.path}: its world, {recording.world}, is not in {folder}")
            path = folder / recording.world
            worlds[recording.world] = (
                langston.read_world(path) if recording.is_unix else canonical(read_folder(path))
            )
    return worlds


def prepare_record_folder(folder: Path, recordings: Iterable[Recording]) -> None:
    """Make the folder, first making sure that no file would take the place of a script or of another."""
    taken: dict[str, Path] = {}
    for recording in recordings:
        path, target = recording.path, folder / recording.path.name
        if (other := taken.setdefault(path.name.casefold(), path)) != path:
            raise EmpireError(f"{other} and {path} would both be recorded as {target}")
        if target.resolve() == path.resolve():
            raise EmpireError(
                f"{path}: recording to {folder} would replace this script; choose another folder"
            )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EmpireError(f"{folder}: cannot make this folder: {error.strerror}") from None
