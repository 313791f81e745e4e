"""Reading a source of any kind, which is told by its content."""

from pathlib import Path

from empire_bridge.saves.save import AnyGame, Capture, LangstonSave, Save, StrPath
from empire_bridge.store import Settings, is_game
from empire_bridge.store.database import reading
from empire_bridge.store.game_file import read_settled
from empire_bridge.store.notes import AllNotes, read_notes
from empire_formats import damage
from empire_formats.capture import read_capture
from empire_formats.containers import list_container, read_file
from empire_formats.editions import AMIGA_2_0, EDITIONS, SaveLayout, detect_edition
from empire_formats.errors import EmpireError, reporting_os_errors
from empire_formats.finding import FoundGame, find_game
from empire_formats.json_text import looks_like_json
from empire_formats.langston_1980.folder import is_data_folder
from empire_formats.limits import MAX_CAPTURE_BYTES, MAX_JSON_BYTES
from empire_formats.logins import log_everyone_off
from empire_port import editions
from empire_port.discipline import printable

_SALVAGE_ADVICE = "\n--salvage recovers the rest, and lists what it drops."


def load(source: StrPath, *, game: str | None = None, salvage: bool = False) -> AnyGame | Capture:
    """Read a folder, disk image, archive, live game, JSON document or terminal capture.

    `game` is the folder to take where the source holds several games. With `salvage`, damaged records
    are dropped and listed instead of refused.
    """
    try:
        return _load(Path(source), game, salvage)
    except EmpireError as error:
        # The message may quote names that the source's author chose.
        raise EmpireError(printable(str(error))) from None


def _load(path: Path, game: str | None, salvage: bool) -> AnyGame | Capture:
    if path.is_file() and is_game(path):
        return _salvage_live(path) if salvage else _load_live(path)
    listing = list_container(path)
    if listing is not None:
        found = find_game(listing, game)
        save = checked(
            found, None if is_data_folder(found.files) else detect_edition(found.files), str(path), salvage
        )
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


def _salvage_live(path: Path) -> AnyGame:
    from empire_bridge.store.salvage import salvage_game

    files, settings, notes, dropped, is_exact = salvage_game(path)
    if not (is_exact or is_data_folder(files)):
        repaired = checked(FoundGame(".", files), AMIGA_2_0, str(path), salvage=True, settings=settings)
        files, dropped = log_everyone_off(repaired.files)[0], dropped + repaired.dropped
    save = _live_save(path, files, settings, notes)
    save.dropped = dropped
    return save


def _load_live(path: Path) -> AnyGame:
    with reading(path) as database:
        return _live_save(path, *read_settled(database), read_notes(database))


def _live_save(path: Path, files: dict[str, bytes], settings: Settings, notes: AllNotes) -> AnyGame:
    if is_data_folder(files):
        return LangstonSave(files, settings, path, stored_notes=notes)
    return Save(files, AMIGA_2_0, settings, path, stored_notes=notes)


def checked(
    found: FoundGame, edition: SaveLayout | None, label: str, salvage: bool, settings: Settings | None = None
) -> AnyGame:
    """With no `edition` it is Langston's, whose programs play on with a file of any length."""
    if edition is None:
        damage.refuse_damage([] if salvage else found.damage, _SALVAGE_ADVICE)
        return LangstonSave(found.files, settings, notes=found.notes, dropped=found.damage)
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


def _load_json(path: Path, salvage: bool) -> AnyGame | Capture:
    from empire_formats.json_documents import parse_document  # jsonschema is slow to import

    found = parse_document(read_file(path, MAX_JSON_BYTES), str(path))
    if isinstance(found, list):
        return Capture(found)
    settings = None
    if found.settings is not None:
        times = {key: int(value) for key, value in found.settings.items() if isinstance(value, float)}
        settings = Settings.from_json(found.settings | times)
    save = checked(FoundGame(".", found.files), EDITIONS.get(found.layout), str(path), salvage, settings)
    save.stored_notes = found.notes or {}
    return save
