"""The original's programs, found in a user's copy. The copy is only ever read."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from empire_formats.containers import Member
from empire_formats.errors import EmpireError
from empire_formats.releases import open_release

SERVER, CLIENT, LIBRARY, CREATOR = "EmpServ", "SEREmp", "Empire.library", "EmpCre"
_EXECUTABLE = b"\0\0\x03\xf3"
_STAND_IN = b"a stand-in, not Amiga Empire"
_PAGE_FOLDERS = ("Help", "Doc")


@dataclass(frozen=True)
class Programs:
    executables: dict[str, bytes]
    pages: dict[tuple[str, str], bytes]  # by folder and name
    release: str | None = None  # if the copy says

    @property
    def are_stand_ins(self) -> bool:
        """Whether these are the test suite's programs, which must never pass for the original."""
        return any(_STAND_IN in content for content in self.executables.values())

    def hashes(self) -> dict[str, str]:
        return {name: hashlib.sha256(content).hexdigest() for name, content in self.executables.items()}


def find_programs(path: Path) -> Programs:
    if (release := open_release(path)) is None:
        raise EmpireError(f"{path} is not a folder, an archive or an Amiga disk image")
    members = release.members
    executables = {}
    for name in (SERVER, CLIENT, LIBRARY, CREATOR):
        if (content := _executable(path, name, members)) is not None:
            executables[name] = content
    if missing := [name for name in (SERVER, CLIENT, LIBRARY) if name not in executables]:
        raise EmpireError(
            f"{path} has no Amiga program named {' or '.join(missing)}. They are part of Chris Gray's "
            "Amiga Empire 2.0, which is not included here: give Aminet's game/strat/Empire.lha, or another "
            "binary release (its source alone will not run)"
        )
    pages = {
        (folder, member.name): member.read()
        for folder in _PAGE_FOLDERS
        for member in members
        if [part.casefold() for part in member.path[-2:-1]] == [folder.casefold()] and _is_plain(member.name)
    }
    return Programs(executables, pages, release.name)


def _executable(path: Path, name: str, members: list[Member]) -> bytes | None:
    named = {member.read(): member for member in members if member.name.casefold() == name.casefold()}
    versions = [content for content in named if content.startswith(_EXECUTABLE)]
    if len(versions) > 1:
        places = " and ".join(str(named[content]) for content in versions)
        raise EmpireError(f"{path} has more than one version of {name} ({places}); give just one release")
    return versions[0] if versions else None


def _is_plain(name: str) -> bool:
    return name.isprintable() and not name.startswith(".") and "/" not in name and len(name) <= 100
