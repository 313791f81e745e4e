"""Writing a save in another format."""

from dataclasses import dataclass, field
from pathlib import Path

from empire_bridge.saves import adapting
from empire_bridge.saves.adapting import Draft, TimeChoice
from empire_bridge.saves.left_behind import left_behind
from empire_bridge.saves.loading import Capture, Save, StrPath, load
from empire_bridge.store import create_game
from empire_formats.destination import refuse_existing, write_file, write_folder
from empire_formats.dump import dump_game, format_dumps
from empire_formats.dump_json import dumps_to_json
from empire_formats.editions import EDITIONS
from empire_formats.errors import EmpireError
from empire_formats.game_json import game_to_json
from empire_formats.json_text import format_json
from empire_formats.tables import TABLES, dump_table, game_table

FORMATS = ("game", *EDITIONS, "json", "adf", "dump", "csv")

_BY_SUFFIX = {".json": "json", ".adf": "adf", ".dump": "dump", ".csv": "csv"}
_MISLEADING_SUFFIXES = (".adz", ".hdf", ".lha", ".lzh", ".png", ".svg", ".txt", ".zip")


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
    path = Path(destination)
    loaded = load(source, game=game, salvage=salvage)
    to = to or _format_for(destination, loaded)
    _check_choices(to, time, country, table)
    if isinstance(loaded, Capture):
        _write_capture(loaded, path, to)
        return Conversion(to, loaded.notes, loaded.dropped)
    if loaded.origin and path.absolute().parent.resolve() == loaded.origin.resolve():
        raise EmpireError(f"{path} is in the game's own folder, which is never changed; write it elsewhere")
    if not path.is_dir():
        refuse_existing(path)
    draft = Draft.of(loaded)
    if to == "game":
        adapting.for_live_game(draft, time, clear_passwords)
    elif to in ("json", "dump", "csv"):
        adapting.set_time_for_export(draft, time)
    else:
        adapting.for_amiga(draft, EDITIONS.get(to), time)
    if loaded.origin and loaded.origin.is_file() and to not in ("dump", "csv"):
        draft.notes += left_behind(loaded.origin)
    if draft.lost and not allow_loss:
        raise EmpireError(
            "\n  ".join([f"{to} cannot hold all of this game. --allow-loss gives up:", *draft.lost])
        )
    if to == "json":
        settings = draft.settings.to_json() if loaded.settings else None
        write_file(path, format_json(game_to_json(draft.files, draft.edition, settings)))
    elif to == "dump":
        _refuse_unlettered(loaded)
        viewer = 0 if country is None else _country_number(loaded, country)
        write_file(path, format_dumps([dump_game(draft.files, draft.edition, viewer)]))
    else:
        _write_game(draft, path, to, table)
    return Conversion(to, loaded.notes + draft.notes, loaded.dropped, draft.lost, draft.new_passwords)


def _format_for(destination: StrPath, loaded: Save | Capture) -> str:
    path = Path(destination)
    suffix = path.suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    is_live = isinstance(loaded, Save) and loaded.origin is not None and loaded.origin.is_file()
    is_folder = path.is_dir() or str(destination).endswith("/")
    if is_live or isinstance(loaded, Capture) or suffix in _MISLEADING_SUFFIXES or is_folder:
        raise EmpireError(f"say what {path} is to be with --to: {', '.join(FORMATS)}")
    return "game"


def _check_choices(to: str, time: str, country: str | None, table: str | None) -> None:
    for flag, value, choices in (
        ("to", to, FORMATS),
        ("time", time, adapting.TIMES),
        ("table", table, TABLES),
    ):
        if value is not None and value not in choices:
            raise EmpireError(f"--{flag} is one of {', '.join(choices)}, not {value}")
    for flag, value, needed in (("country", country, "dump"), ("table", table, "csv")):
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


def _write_game(draft: Draft, path: Path, to: str, table: str | None) -> None:
    if to == "game":
        create_game(path, draft.files, draft.settings)
    elif to == "adf":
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
        write_file(path, format_json(dumps_to_json(capture.dumps)))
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
