"""Writing a save in another format."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from empire_bridge.saves import adapting
from empire_bridge.saves.adapting import Draft
from empire_bridge.saves.fitting import trim_to_limits
from empire_bridge.saves.loading import checked, load
from empire_bridge.saves.save import AnyGame, Capture, LangstonSave, Save, StrPath, TimeChoice
from empire_bridge.store import create_game
from empire_formats.damage import refuse_damage
from empire_formats.destination import refuse_existing, write_file, write_folder
from empire_formats.dump import dump_game, format_dumps
from empire_formats.dump_json import dumps_to_json
from empire_formats.editions import EDITIONS
from empire_formats.errors import EmpireError
from empire_formats.finding import FoundGame
from empire_formats.json_text import check_json_limits, format_json
from empire_formats.langston_1980.names import EDITION as LANGSTON_1980
from empire_formats.limits import LimitExceeded
from empire_formats.tables import TABLES, dump_table, game_table

FORMATS = ("game", *EDITIONS, LANGSTON_1980, "json", "adf", "dump", "csv")

_BY_SUFFIX = {".json": "json", ".adf": "adf", ".dump": "dump", ".csv": "csv"}
_TOO_LARGE = "the result, which could not be read back"
_MISLEADING_SUFFIXES = (".adz", ".hdf", ".lha", ".lzh", ".png", ".svg", ".txt", ".zip")
# What a live game keeps beside its files, by the first part of a note's kind.
_WORTH_TELLING = {
    "batches": "orders that are waiting",
    "reports": "reports",
    "mail-players": "the mail players' addresses",
    "outbox": "mail not yet sent",
    "house calls": "calls of the house rules that are waiting",
    "victory": "the standing of the contest for victory",
    "atlas sectors": "what each country has seen",
    "script memory": "what scripts and robots remember",
}


class Choices(NamedTuple):
    to: str | None
    allow_loss: bool
    clear_passwords: bool
    time: TimeChoice
    country: str | None
    table: str | None


@dataclass
class Conversion:
    """What `convert` did."""

    format: str
    notes: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)  # by `salvage`
    lost: list[str] = field(default_factory=list)  # by `allow_loss`
    new_passwords: dict[str, str] = field(default_factory=dict)  # by whose they are


def convert(
    source: StrPath,
    destination: StrPath,
    to: str | None = None,
    *,
    game: str | None = None,
    salvage: bool = False,
    allow_loss: bool = False,
    clear_passwords: bool = False,
    time: TimeChoice = "auto",
    country: str | None = None,
    table: str | None = None,
) -> Conversion:
    """Write `source` to `destination`, whole or not at all, and never over anything.

    `to` is one of FORMATS; without it the destination's suffix decides. The other arguments are the flags of
    `empire convert`.
    """
    loaded = load(source, game=game, salvage=salvage)
    return _write(loaded, destination, Choices(to, allow_loss, clear_passwords, time, country, table))


def write_save(save: AnyGame, destination: StrPath, choices: Choices) -> Conversion:
    """An edit may have made a value impossible, such as an owner that no country could be."""
    if isinstance(save, Save):
        mended = checked(FoundGame(".", save.files), save.edition, "the edited game", True, save.settings)
        refuse_damage([f"the edited game: {each.rpartition('; ')[0]}" for each in mended.dropped])
    return _write(save, destination, choices)


def _write(loaded: AnyGame | Capture, destination: StrPath, choices: Choices) -> Conversion:
    path, to = Path(destination), choices.to or _format_for(destination, loaded)
    _check_choices(to, choices)
    if isinstance(loaded, Capture):
        _write_capture(loaded, path, to)
        return Conversion(to, loaded.notes, loaded.dropped)
    if isinstance(loaded, LangstonSave) and to not in ("game", "json", LANGSTON_1980):
        raise EmpireError(f"a game of {LANGSTON_1980} converts to game, json or {LANGSTON_1980}, not {to}")
    if loaded.origin and path.absolute().parent.resolve() == loaded.origin.resolve():
        raise EmpireError(f"{path} is in the game's own folder, which is never changed; write it elsewhere")
    if not path.is_dir():
        refuse_existing(path)
    draft = _adapted(loaded, to, choices)
    document = _json(loaded, draft) if to == "json" else b""
    if draft.lost and not choices.allow_loss:
        raise EmpireError(
            "\n  ".join([f"{to} cannot hold all of this game. --allow-loss gives up:", *draft.lost])
        )
    if to == "json":
        write_file(path, document)
    elif to == "game":
        create_game(path, draft.files, draft.settings, loaded.stored_notes)
    elif to == "dump" and isinstance(loaded, Save):
        _refuse_unlettered(loaded)
        viewer = 0 if choices.country is None else _country_number(loaded, choices.country)
        write_file(path, format_dumps([dump_game(draft.files, draft.edition, viewer)]))
    else:
        _write_files(draft, path, to, choices.table)
    return Conversion(to, loaded.notes + draft.notes, loaded.dropped, draft.lost, draft.new_passwords)


def _adapted(save: AnyGame, to: str, choices: Choices) -> Draft:
    draft = Draft.of(save)
    if to == "game":
        adapting.for_live_game(draft, choices.time, choices.clear_passwords)
    elif to in ("json", "dump", "csv"):
        adapting.set_time_for_export(draft, choices.time)
    else:
        if to == LANGSTON_1980:
            adapting.for_langston(draft)
        else:
            adapting.for_amiga(draft, EDITIONS.get(to), choices.time)
        if held := _notes_held(save):
            draft.notes.append(f"These stay with the source, and only go to game or json: {held}.")
    if to not in ("game", "dump", "csv"):
        trim_to_limits(draft, _TOO_LARGE)
    return draft


def _notes_held(save: AnyGame) -> str:
    kinds = {kind.partition("/")[0] for kind in save.stored_notes}
    return ", ".join(words for kind, words in _WORTH_TELLING.items() if kind in kinds)


def _json(save: AnyGame, draft: Draft) -> bytes:
    from empire_formats.json_documents import JsonGame, format_game  # jsonschema is slow to import

    layout = LANGSTON_1980 if isinstance(save, LangstonSave) else draft.edition.name
    game = JsonGame(
        draft.files, layout, draft.settings.to_json() if save.settings else None, save.stored_notes
    )
    try:
        return format_game(game, _TOO_LARGE)
    except LimitExceeded as limit:
        if not save.stored_notes:
            raise
        draft.lost.append(f"{_notes_held(save) or 'its notes'} ({limit})")
    return format_game(game._replace(notes=None), _TOO_LARGE)


def _format_for(destination: StrPath, loaded: AnyGame | Capture) -> str:
    path = Path(destination)
    suffix = path.suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    is_live = not isinstance(loaded, Capture) and loaded.origin is not None and loaded.origin.is_file()
    is_folder = path.is_dir() or str(destination).endswith("/")
    if is_live or isinstance(loaded, Capture) or suffix in _MISLEADING_SUFFIXES or is_folder:
        raise EmpireError(f"say what {path} is to be with --to: {', '.join(FORMATS)}")
    return "game"


def _check_choices(to: str, chosen: Choices) -> None:
    for flag, value, choices in (
        ("to", to, FORMATS),
        ("time", chosen.time, adapting.TIMES),
        ("table", chosen.table, TABLES),
    ):
        if value is not None and value not in choices:
            raise EmpireError(f"--{flag} is one of {', '.join(choices)}, not {value}")
    for flag, value, needed in (("country", chosen.country, "dump"), ("table", chosen.table, "csv")):
        if value is not None and to != needed:
            raise EmpireError(f"--{flag} only applies to --to {needed}")


def _refuse_unlettered(save: Save) -> None:
    if any(sector.type >= len(save.edition.sector_letters) for sector in save.sectors):
        raise EmpireError("a dump is an Amiga's, and has no letter for an agribusiness. --to csv keeps them")


def _country_number(save: Save, wanted: str) -> int:
    for key in (str, str.lower):
        for number, country in enumerate(save.countries):
            if key(wanted) in (key(country.name), str(number)):
                return number
    raise EmpireError(f"the game has no country {wanted}; `empire inspect` lists them")


def _write_files(draft: Draft, path: Path, to: str, table: str | None) -> None:
    if to == "adf":
        from empire_formats.containers.disk import make_floppy

        write_file(path, make_floppy(draft.files))
    elif to != "csv":
        write_folder(path, draft.files)
    elif _is_one_table(path):
        write_file(path, game_table(draft.files, draft.edition, table or "sectors"))
    else:
        wanted = [table] if table else TABLES
        write_folder(path, {f"{name}.csv": game_table(draft.files, draft.edition, name) for name in wanted})


def _is_one_table(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _write_capture(capture: Capture, path: Path, to: str) -> None:
    if to == "json":
        check_json_limits(document := format_json(dumps_to_json(capture.dumps)), _TOO_LARGE)
        write_file(path, document)
    elif to == "dump":
        write_file(path, format_dumps(capture.dumps))
    elif to != "csv":
        raise EmpireError(
            "a dump shows only some sectors, not a whole game: it converts to json, csv or dump"
        )
    elif _is_one_table(path):
        write_file(path, dump_table(capture.dumps))
    else:
        write_folder(path, {"sectors.csv": dump_table(capture.dumps)})
