"""Packs an edition's reference recordings into the archive that ships with the program.

    .venv/bin/python tools/pack_recordings.py amiga-2.0 RECORDINGS WORLDS

The archive keeps what was typed and the starting worlds. Each text and game folder that the original gave
is replaced by its digest, so none of the original's words is shipped.
"""

import io
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

from empire_emu import shipped
from empire_emu.collection import read_scripts, read_worlds
from empire_emu.evidence import digested

# What the results rest on. `empire replay` prints it.
NOTES = {
    "amiga-2.0": "The results for amiga-2.0 come from Chris Gray's 2.0 source, run on a host and checked on "
    "a 68000 rebuild of it, not from the binaries shipped in 1990.",
    "langston-1980": "The results for langston-1980 come from Peter Langston's object files of 1980, run on "
    "an emulated PDP-11. His C library is lost, and that of Unix V6 stood in for it.",
}


def members(edition: str, recordings_folder: Path, worlds_folder: Path) -> dict[str, bytes]:
    recordings = read_scripts([recordings_folder])
    worlds = read_worlds(worlds_folder, recordings)
    found = {f"worlds/{world}/{name}": data for world in worlds for name, data in worlds[world].items()}
    for recording in recordings:
        packed = replace(digested(recording, worlds[recording.world]), provenance={"note": NOTES[edition]})
        name = recording.path.relative_to(recordings_folder).as_posix()
        found[f"recordings/{name}"] = packed.to_text().encode()
    return found


def main(edition: str, recordings_folder: str, worlds_folder: str) -> None:
    found = members(edition, Path(recordings_folder), Path(worlds_folder))
    path = shipped.FOLDER / f"{edition}{shipped.SUFFIX}"
    with tarfile.open(path, "w:xz") as archive:
        for name, data in sorted(found.items()):
            member = tarfile.TarInfo(name)  # with no date or owner, so that the archive is reproducible
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    print(f"{path}: {len(found)} files in {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in NOTES:
        sys.exit(__doc__)
    main(*sys.argv[1:])
