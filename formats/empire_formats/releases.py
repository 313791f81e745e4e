"""One release of the original, out of a copy that may hold several in folders such as `2.0` and `2.2w`."""

import re
from pathlib import Path
from typing import NamedTuple

from empire_formats.containers import Member, list_container, open_nested
from empire_formats.errors import EmpireError

PORTED = "2.0"
_NAME = r"\d\.\d+[A-Za-z]?"
_FOLDER = re.compile(rf"(?:empire[-_ ]?)?v?({_NAME})(?:\.(?:lha|lzh|zip|adf))?", re.IGNORECASE)


class ChosenRelease(NamedTuple):
    name: str | None  # None if no folder names one
    members: list[Member]


def open_release(path: Path) -> ChosenRelease | None:
    """The files of 2.0 in a folder, archive or disk image; None for any other file.

    `Empire.lha/2.2w` chooses another release, at whatever depth it lies. Without 2.0, the earliest is taken.
    """
    wanted = None
    if path.parent.is_file() or (re.fullmatch(_NAME, path.name) and not path.exists()):
        path, wanted = path.parent, path.name.lower()
    listing = list_container(path)
    members = sorted(open_nested(listing).members, key=lambda member: member.path) if listing else []
    found = sorted({name for member in members if (name := _named_in(member.path[:-1]))})
    own_name = _named_in((path.name,))
    if wanted and wanted not in (found or [own_name or ""]):
        raise EmpireError(
            f"{path} has no release {wanted}; it has {', '.join(found) or 'no folder named for one'}"
        )
    if len(found) < 2:
        return ChosenRelease(found[0] if found else own_name, members) if listing else None
    name = wanted or (PORTED if PORTED in found else found[0])
    return ChosenRelease(name, [member for member in members if _named_in(member.path[:-1]) == name])


def _named_in(folders: tuple[str, ...]) -> str | None:
    return next((found[1].lower() for each in reversed(folders) if (found := _FOLDER.fullmatch(each))), None)
