"""Reading a source of any kind, which is told by its content."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from empire_bridge.store import Settings, is_game, read_game
from empire_formats import damage, dump_json, game_json, names
from empire_formats.capture import read_capture
from empire_formats.containers import list_container, read_file
from empire_formats.dump import Dump
from empire_formats.editions import AMIGA_2_0, SaveLayout, detect_edition
from empire_formats.errors import EmpireError, reporting_os_errors
from empire_formats.finding import FoundGame, find_game
from empire_formats.json_text import looks_like_json, parse_json
from empire_formats.limits import MAX_CAPTURE_BYTES, MAX_JSON_BYTES
from empire_formats.records import Country, Sector, Ship
from empire_formats.world import World
from empire_port import editions
from empire_port.discipline import printable

StrPath = str | os.PathLike[str]

_SALVAGE_ADVICE = "\n--salvage recovers the rest, and lists what it drops."


@dataclass
class Save:
    """A game. `files` has the bytes of each file of its folder, and the properties decode them afresh.

    The records of a 2.2w save have that edition's extra fields too.
    """

    files: dict[str, bytes]
    edition: SaveLayout
    settings: Settings | None = None  # only a live game and its JSON have any
    origin: Path | None = None  # the live game, or the folder that the files are in
    notes: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)

    @property
    def world(self) -> World:
        world: World = self.edition.read_world(self.files)
        return world

    @property
    def countries(self) -> list[Country]:
        return self.edition.read(self.files, names.COUNTRIES)[: self.world.max_countries]

    @property
    def sectors(self) -> list[Sector]:
        """Row by row."""
        return self.edition.read(self.files, names.SECTORS)

    @property
    def ships(self) -> list[Ship]:
        return self.edition.read(self.files, names.SHIPS)[: self.world.next_ship]


@dataclass
class Capture:
    """The dumps found in a terminal capture."""

    dumps: list[Dump]
    notes: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)


def load(source: StrPath, *, game: str | None = None, salvage: bool = False) -> Save | Capture:
    """Read a folder, disk image, archive, live game, JSON document or terminal capture.

    `game` is the folder to take where the source holds several games. With `salvage`, damaged records
    are dropped and listed instead of refused.
    """
    try:
        return _load(Path(source), game, salvage)
    except EmpireError as error:
        # The message may quote names that the source's author chose.
        raise EmpireError(printable(str(error))) from None


def _load(path: Path, game: str | None, salvage: bool) -> Save | Capture:
    if path.is_file() and is_game(path):
        files, settings = read_game(path)
        return Save(files, AMIGA_2_0, settings, path)
    listing = list_container(path)
    if listing is not None:
        found = find_game(listing, game)
        save = _checked(found, detect_edition(found.files), str(path), salvage)
        save.origin = path / found.folder if path.is_dir() else None
        return save
    with reporting_os_errors("read", path), path.open("rb") as file:
        head = file.read(4096)
    if not head:
        raise EmpireError(f"{path} is empty")
    if looks_like_json(head):
        return _load_json(path, salvage)
    dumps, problems = read_capture(read_file(path, MAX_CAPTURE_BYTES), str(path))
    if not salvage or not dumps:
        damage.refuse_damage(problems, _SALVAGE_ADVICE if dumps else "")
    if not dumps:
        hint = "give the folder that it is in" if path.name.lower().startswith("empire.") else ""
        raise EmpireError(
            f"{path} is not a game folder, disk image, LHA or ZIP archive, live game or JSON save, "
            f"and has no lines of a dump{hint and '; ' + hint}"
        )
    return Capture(dumps, dropped=problems)


def _checked(
    found: FoundGame, edition: SaveLayout, label: str, salvage: bool, settings: Settings | None = None
) -> Save:
    # In a live game, and so in its JSON, the deity may have set a counter past the end of its file.
    counted, sector_types = settings is None, 0
    if settings and settings.rules in editions.NAMES:
        sector_types = len(editions.ruleset(settings.rules).sector_letters)
    try:
        files, repairs = damage.salvage(found.files, edition, found.holes, counted, sector_types)
    except EmpireError as error:
        raise EmpireError("\n  ".join([f"{label}: {error}", *found.damage[:10]])) from None
    if not salvage:
        damage.refuse_damage(found.damage + [f"{label}: {each.problem}" for each in repairs], _SALVAGE_ADVICE)
    dropped = found.damage + [f"{each.problem}; {each.remedy}" for each in repairs]
    return Save(files, edition, settings, notes=found.notes, dropped=dropped)


def _load_json(path: Path, salvage: bool) -> Save | Capture:
    document = parse_json(read_file(path, MAX_JSON_BYTES), str(path))
    kind = document.get("format") if isinstance(document, dict) else None
    if kind == dump_json.FORMAT:
        return Capture(dump_json.dumps_from_json(document, str(path)))
    if kind != game_json.FORMAT:
        raise EmpireError(f'{path}: expected "format" to be "{game_json.FORMAT}" or "{dump_json.FORMAT}"')
    files, edition, settings = game_json.game_from_json(document, str(path))
    known = None if settings is None else _settings(settings, path)
    return _checked(FoundGame(".", files), edition, str(path), salvage, known)


def _settings(value: Any, path: Path) -> Settings:
    from jsonschema import Draft202012Validator

    from empire_formats.json_schema import SETTINGS

    for error in Draft202012Validator(SETTINGS).iter_errors(value):
        raise EmpireError(f"{path}: {'.'.join(map(str, ['settings', *error.path]))}: {error.message}")
    return Settings.from_json(value | {"time_shift": int(value.get("time_shift", 0))})
