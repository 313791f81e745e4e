"""Finding a game among the files of a folder, archive or disk image."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from empire_formats import names
from empire_formats.containers import DamagedMember, Listing, Member, open_nested
from empire_formats.destination import is_plain_name
from empire_formats.editions import COUNTERS, detect_edition, split_numbered
from empire_formats.errors import EmpireError
from empire_formats.langston_1980.folder import is_data_folder
from empire_formats.limits import check_game_size
from empire_formats.typed_text import decode_typed

_Folder = tuple[str, ...]

_KNOWN = {
    name.lower(): name for name in (*names.REQUIRED, *names.HOST_TEXTS, names.POWER, names.LOG, names.PATHS)
}
# The files that the first lines of empire.files give paths for, in its order.
_MOVABLE = (names.LOG, *names.REQUIRED)
_RETIRED_PATHS = names.PATHS + ".old"


@dataclass
class FoundGame:
    """A game's files under their usual names, not yet checked."""

    folder: str
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    holes: dict[str, Sequence[range]] = field(default_factory=dict)


def usual_name(name: str) -> str:
    """AmigaDOS ignores letter case, so a copied game may have its names in any."""
    lower = name.lower()
    return lower if split_numbered(lower)[0] else _KNOWN.get(lower, name)


def find_game(listing: Listing, wanted: str | None = None) -> FoundGame:
    """The one game in a listing, or the one in the folder `wanted`."""
    folders = _game_folders(listing)
    if not folders:
        listing = open_nested(listing)
        folders = _game_folders(listing)
    if not folders:
        raise _no_game(listing)
    folder = _choose(folders, wanted, listing.label)
    found = FoundGame("/".join(folder) or ".", damage=list(listing.damage))
    members = _members_of(folder, listing, found)
    if names.PATHS in members:
        _follow_paths(members, folder, listing, found)
    check_game_size({str(each): each.size for each in members.values()}, listing.label)
    for name, member in sorted(members.items()):
        try:
            found.files[name] = member.read()
        except DamagedMember as damage:
            found.files[name], found.holes[name] = damage.data, damage.holes
            found.damage.append(str(damage))
    if not is_data_folder(found.files):
        _restore_empty_files(found)
    return found


def _is_clutter(member: Member) -> bool:
    """Icons, and what emulators and other systems keep beside a file."""
    name = member.name.lower()
    return (
        "__MACOSX" in member.path
        or name.endswith((".info", ".uaem"))
        or name.startswith("._")
        or name in (".ds_store", "_uaefsdb.___", "thumbs.db", "desktop.ini")
    )


def _game_folders(listing: Listing) -> list[_Folder]:
    members = [member for member in listing.members if not _is_clutter(member)]
    worlds = [member for member in members if usual_name(member.name) == names.WORLD]
    lists = [member for member in members if usual_name(member.name) == names.PATHS]
    # A world file that an empire.files points to belongs to that game, wherever it lies.
    claimed = set()
    if len(lists) < 100:
        for member in lists:
            path = _read_paths(member).get(names.WORLD, "")
            claimed |= {world.path for world in _resolve(path, member.path[:-1], worlds)}
    langstons = [member for member in members if is_data_folder([member.name])]
    return sorted({member.path[:-1] for member in worlds + lists + langstons if member.path not in claimed})


def _no_game(listing: Listing) -> EmpireError:
    if causes := listing.unreadable + listing.damage:
        return EmpireError("\n  ".join([f"no game can be read from {listing.label}:", *causes[:10]]))
    seen = [member for member in listing.members if not _is_clutter(member)]
    if any(usual_name(member.name) in names.REQUIRED for member in seen):
        return EmpireError(f"{listing.label}: expected {names.WORLD} beside the game's other files")
    if any(member.name.lower().startswith(("empire.dat", "empire.sect", "telegrams.")) for member in seen):
        return EmpireError(
            f"{listing.label} has no {names.WORLD}. It looks like a save of Amiga Empire 1.x, "
            "whose layout is not known"
        )
    return EmpireError(f"{listing.label} holds no game: there is no {names.WORLD} or {names.PATHS} in it")


def _choose(folders: list[_Folder], wanted: str | None, label: str) -> _Folder:
    by_name = {"/".join(folder) or ".": folder for folder in folders}
    if wanted is None and len(folders) == 1:
        return folders[0]
    if wanted is not None:
        for spelling in (str, str.lower):
            for name, folder in by_name.items():
                if spelling(name) == spelling(wanted.replace("\\", "/").strip("/")):
                    return folder
    problem = f"holds {len(folders)} games" if wanted is None else f"has no game in {wanted}"
    raise EmpireError("\n  ".join([f"{label} {problem}; choose one with --game:", *by_name]))


def _members_of(folder: _Folder, listing: Listing, found: FoundGame) -> dict[str, Member]:
    members: dict[str, Member] = {}
    clutter = 0
    for member in listing.members:
        if member.path[:-1] != folder:
            continue
        name = usual_name(member.name)
        if _is_clutter(member):
            clutter += 1
        elif not is_plain_name(name):
            found.notes.append(f"Left out {name!r}, which is not a plain file name.")
        elif name in members:
            raise EmpireError(f"{listing.label}: {members[name]} and {member} are both {name}; remove one")
        else:
            members[name] = member
    if clutter:
        found.notes.append(f"Left out {clutter} icon or file-attribute files, which are no part of the game.")
    return members


def _read_paths(member: Member) -> dict[str, str]:
    if member.size > 10_000:
        raise EmpireError(f"{member}: expected ten short lines, found {member.size:,} bytes")
    lines = filter(None, map(str.strip, decode_typed(member.read(), member).split("\n")))
    return dict(zip(_MOVABLE, lines, strict=False))


def _follow_paths(members: dict[str, Member], folder: _Folder, listing: Listing, found: FoundGame) -> None:
    paths = _read_paths(members[names.PATHS])
    moved = []
    for line, (name, path) in enumerate(paths.items(), 1):
        matches = _resolve(path, folder, listing.members)
        place = f"{members[names.PATHS]}, line {line}"
        if len(matches) > 1:
            raise EmpireError(f"{place}: {path} could be {matches[0]} or {matches[1]}; remove one")
        if matches and matches[0] is not members.get(name):
            if matches[0].path[:-1] == folder:
                members.pop(matches[0].name, None)
            if name in members:
                members[name + ".old"] = members[name]
            members[name] = matches[0]
            moved.append(name)
        elif not matches and name not in members and name in (names.WORLD, names.COUNTRIES, names.SECTORS):
            raise EmpireError(
                f"{place}: {path} is not in {listing.label}. Give a folder that holds all of the game's "
                "folders or disk images"
            )
    if moved:
        members[_RETIRED_PATHS] = members.pop(names.PATHS)
        found.notes.append(
            f"Gathered {', '.join(moved)} from where {names.PATHS} puts them. Its paths no longer apply, "
            f"so it is kept as {_RETIRED_PATHS}."
        )


def _resolve(amiga_path: str, base: _Folder, members: list[Member]) -> list[Member]:
    """The files that best fit an AmigaDOS path. Which folder stood for which device is not known."""
    device, _, rest = amiga_path.lower().rpartition(":")
    parts = [part for part in rest.split("/") if part]
    if not parts:
        return []
    # Each leading slash goes up one folder.
    start = base[: max(0, len(base) - (len(rest) - len(rest.lstrip("/"))))]
    exact = None if ":" in amiga_path else [*map(str.lower, start), *parts]

    def fit(member: Member) -> tuple[bool, int, bool, bool]:
        path = [part.lower() for part in member.path]
        pairs = zip(reversed(path), reversed([device, *parts]), strict=False)
        alike = [have.removesuffix(".adf") == want for have, want in pairs]
        beside = member.path[:-1] == base
        return path == exact, [*alike, False].index(False), beside, member.path[: len(base)] == base

    named = [member for member in members if member.name.lower() == parts[-1] and not _is_clutter(member)]
    best = max(map(fit, named), default=None)
    return [member for member in named if fit(member) == best]


def _restore_empty_files(found: FoundGame) -> None:
    """Some archivers and transfer programs leave out files of no length."""
    edition = detect_edition(found.files)
    if len(found.files.get(names.WORLD, b"")) >= edition.world.codec.size:
        world = edition.read_world(found.files)
        for name, counter in COUNTERS.items():
            if name not in found.files and not getattr(world, counter):
                found.files[name] = b""
                found.notes.append(f"{name} was missing; the world says that it was empty.")
