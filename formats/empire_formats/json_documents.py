"""Our JSON documents. jsonschema checks their outline, and the records' shapes check what is in the lists."""

from contextlib import suppress
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, validators

from empire_formats import dump_json, game_json, json_schema
from empire_formats.dump import Dump
from empire_formats.editions import EDITIONS, collector_paused
from empire_formats.errors import EmpireError
from empire_formats.json_text import OneLine, check_json_limits, format_json, parse_json
from empire_formats.json_values import Schema, Wrong, check_version, inside, reporting_places, take_object
from empire_formats.langston_1980.folder_json import folder_from_json, folder_to_json
from empire_formats.limits import MAX_ENTRIES, check_count, check_game_size

_OUTLINE = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    dict.fromkeys(("items", "minimum", "maximum"), lambda *_: None),
)


class JsonGame(NamedTuple):
    files: dict[str, bytes]
    layout: str
    settings: dict[str, Any] | None = None
    notes: dict[str, dict[str, Any]] | None = None


def format_game(game: JsonGame, label: str) -> bytes:
    """Raises LimitExceeded if the result could not be read back."""
    document: dict[str, Any] = {
        "format": game_json.FORMAT,
        "version": game_json.VERSION,
        "layout": game.layout,
    }
    if game.settings is not None:
        document["settings"] = game.settings
    if game.layout in EDITIONS:
        document |= game_json.game_to_json(game.files, EDITIONS[game.layout])
    else:
        document |= folder_to_json(game.files)
    if game.notes:
        document["notes"] = {
            kind: {key: OneLine(each) if isinstance(each, dict) else each for key, each in notes.items()}
            for kind, notes in game.notes.items()
        }
    data = format_json(document)
    check_json_limits(data, label)
    return data


def parse_document(data: bytes, label: str) -> JsonGame | list[Dump]:
    with suppress(MemoryError):
        return _parse_document(data, label)
    raise EmpireError(f"{label}: there is not enough memory to read it")


def _parse_document(data: bytes, label: str) -> JsonGame | list[Dump]:
    with collector_paused():
        document = parse_json(data, label)
        kind = document.get("format") if isinstance(document, dict) else None
        if kind not in (game_json.FORMAT, dump_json.FORMAT):
            raise EmpireError(
                f'{label}: expected "format" to be "{game_json.FORMAT}" or "{dump_json.FORMAT}"'
            )
        check_version(document, label, game_json.VERSION if kind == game_json.FORMAT else dump_json.VERSION)
        with reporting_places(label):
            if kind == game_json.FORMAT:
                return _game(document, label)
            _check(document, json_schema.dump_schema(), _OUTLINE)
        return dump_json.dumps_from_json(document, label)


def _game(document: dict[str, Any], label: str) -> JsonGame:
    layout = document.get("layout")
    if layout not in json_schema.LAYOUTS:
        raise Wrong(" or ".join(json_schema.LAYOUTS), layout).within("layout")
    for key, section in document.items():
        if isinstance(section, dict) and key != "notes":
            check_count(label, len(section), MAX_ENTRIES, "files")
    outline = json_schema.layout_schema(layout)
    if "world" in outline["properties"]:
        outline["properties"]["world"] = {"type": "object"}  # a record, whose shape has better words
    _check(document, outline, _OUTLINE)
    with inside("settings"):
        _check(document.get("settings", {}), json_schema.SETTINGS, Draft202012Validator)
    files = (
        game_json.game_from_json(document, EDITIONS[layout])
        if layout in EDITIONS
        else folder_from_json(document)
    )
    check_game_size({name: len(data) for name, data in files.items()}, label)
    return JsonGame(files, layout, document.get("settings"), document.get("notes"))


def _check(value: Any, schema: Schema, validator: Any) -> None:
    take_object(value, schema["required"], schema["properties"])  # before any message can list a million keys
    for error in validator(schema).iter_errors(value):
        with inside(*error.path):
            if error.validator in ("required", "additionalProperties"):
                take_object(error.instance, error.schema["required"], error.schema["properties"])
            if "description" in error.schema:
                raise Wrong(error.schema["description"], error.instance)
            raise Wrong.saying(error.message)
