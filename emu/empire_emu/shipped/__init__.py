"""The recordings that ship with the program: an archive for each edition, made by tools/pack_recordings.py.

An archive holds `recordings/` and `worlds/`, as `empire replay` takes them from a disk.
"""

import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from empire_emu.collection import read_scripts, read_worlds
from empire_emu.file_changes import Files
from empire_emu.recording import Recording
from empire_formats.errors import EmpireError

FOLDER = Path(__file__).parent
SUFFIX = ".tar.xz"


def shipped_editions() -> list[str]:
    return sorted(path.name.removesuffix(SUFFIX) for path in FOLDER.glob(f"*{SUFFIX}"))


def read_archive(edition: str) -> dict[str, bytes]:
    with tarfile.open(FOLDER / f"{edition}{SUFFIX}") as archive:
        return {member.name: file.read() for member in archive if (file := archive.extractfile(member))}


def read_shipped(names: Sequence[Path] = ()) -> tuple[list[Recording], dict[str, Files]]:
    """The scripts at or below `names`, such as amiga-2.0/war, or else all of them; and their worlds."""
    editions = [each for each in shipped_editions() if not names or (each,) in (n.parts[:1] for n in names)]
    with tempfile.TemporaryDirectory() as scratch:
        scripts, worlds = Path(scratch, "recordings"), Path(scratch, "worlds")
        for edition in editions:
            for name, content in read_archive(edition).items():
                kind, _, rest = name.partition("/")
                path = worlds / rest if kind == "worlds" else scripts / edition / rest
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        for each in names:
            if each.anchor or ".." in each.parts or not (scripts / each).exists():
                raise EmpireError(
                    f"{each}: a script of your own needs --worlds. "
                    f"Those that ship with the program are under {', '.join(shipped_editions())}"
                )
        recordings = read_scripts([scripts / each for each in names] or [scripts])
        recordings = [replace(each, path=each.path.relative_to(scripts)) for each in recordings]
        return recordings, read_worlds(worlds, recordings)
