"""The JSON Schema of our two kinds of document, derived from the layouts."""

from typing import Any

from empire_formats import dump_json, game_json
from empire_formats.editions import EDITIONS, SaveLayout
from empire_formats.json_values import HEX, LATIN_1, Schema, Time, object_schema, record_json
from empire_formats.langston_1980 import folder_json
from empire_formats.langston_1980.folder import TABLES
from empire_formats.langston_1980.names import EDITION as LANGSTON_1980
from empire_formats.langston_1980.records import TELEGRAM_SIZE, PowerDate, PowerRecord, TelegramRecord
from empire_formats.records import TELEGRAM_MAX, PowerEntry, PowerHead, TelegramHead

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_DAY = "0|[1-9][0-9]{0,9}", "a key that is a day's number"
_COUNTRY = "[0-3][0-9]|4[0-4]", "a key that is a day's number, or a country's two digits"
_MAILBOX = folder_json.MAILBOX.pattern, "the name of a mailbox, such as emptel01"
_FILE = "[^/\\\\:]+", "a plain file name"
_TEXT: Schema = {"type": "string"}

LAYOUTS = (*EDITIONS, LANGSTON_1980)
SETTINGS = object_schema(
    {},
    {
        "rules": _TEXT,
        "fixes": {"type": "array", "items": _TEXT},
        "clear_passwords": {"type": "boolean"},
        "salt": HEX,
        "original": {"type": ["string", "null"]},
        "time_shift": {"type": "integer", "minimum": -(2**32), "maximum": 2**32},
        "utc_offset": {"type": ["integer", "null"], "minimum": -(2**33), "maximum": 2**33},
        "stops_at": {"type": ["integer", "null"], "minimum": 0, "maximum": 2**32},
        "extras": {"type": "object"},
    },
)


def game_schema() -> Schema:
    return {
        "$schema": _DIALECT,
        "title": "A game of Amiga Empire",
        "type": "object",
        "required": ["layout"],
        "properties": {"layout": {"enum": [*LAYOUTS]}},
        "allOf": [
            {"if": {"properties": {"layout": {"const": name}}}, "then": layout_schema(name)}
            for name in LAYOUTS
        ],
    }


def dump_schema() -> Schema:
    sector = {"anyOf": [dump_json.PLAYER_SECTOR.schema(), dump_json.DEITY_SECTOR.schema()]}
    dump = object_schema({"time": Time().schema(), "sectors": _list(sector)})
    members = {
        "format": {"const": dump_json.FORMAT},
        "version": {"const": dump_json.VERSION},
        "dumps": _list(dump),
    }
    return {
        "$schema": _DIALECT,
        "title": "Output of the dump command",
        **object_schema(members, {"$schema": _TEXT}),
    }


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _keyed(keys: tuple[str, str], values: Schema) -> Schema:
    names = {"pattern": f"^({keys[0]})$(?!\\n)", "description": keys[1]}
    return {"type": "object", "propertyNames": names, "additionalProperties": values}


def layout_schema(layout: str) -> Schema:
    required: Schema = {
        "format": {"const": game_json.FORMAT},
        "version": {"const": game_json.VERSION},
        "layout": {"const": layout},
    }
    if layout in EDITIONS:
        required["world"] = record_json(EDITIONS[layout].world).schema()
    sections = _amiga_sections(EDITIONS[layout]) if layout in EDITIONS else _langston_sections()
    other = [object_schema({"lines": _list(LATIN_1)}), object_schema({"base64": _TEXT})]
    sections["files"] = _keyed(_FILE, {"oneOf": other})
    sections["notes"] = {"type": "object", "additionalProperties": {"type": "object"}}
    return object_schema(required, {"$schema": _TEXT, "settings": SETTINGS} | sections)


def _table(key: str, record_type: Any) -> Schema:
    label = {"at": _TEXT} if key == "sectors" else {"number": {"type": "integer"}}
    return _list(record_json(record_type).schema(**label))


def _langston_sections() -> Schema:
    sections = {key: _table(key, record_type) for key, (_, record_type) in TABLES.items()}
    date, head = (record_json(kind).schema()["properties"] for kind in (PowerDate, TelegramRecord))
    sections["power"] = object_schema(
        {"time": date["time"], "entries": _list(record_json(PowerRecord).schema())}
    )
    members = {key: head[key] for key in ("sender", "spare", "time")}
    telegrams = _list(object_schema(members | {"text": LATIN_1 | {"maxLength": TELEGRAM_SIZE - 1}}))
    return sections | {"telegrams": _keyed(_MAILBOX, telegrams)}


def _amiga_sections(edition: SaveLayout) -> Schema:
    sections = {key: _table(key, edition.record_type(name)) for key, name in game_json.TABLES.items()}
    power, head = (record_json(kind).schema()["properties"] for kind in (PowerHead, TelegramHead))
    entries = _list(record_json(PowerEntry).schema())
    sections["power"] = object_schema({"time": power["time"], "count": power["count"], "entries": entries})
    text = LATIN_1 | {"maxLength": TELEGRAM_MAX - 1}
    members = {key: head[key] for key in ("recipient", "sender", "time")} | {"text": text}
    telegrams = _list(object_schema(members, {"last_byte": HEX}))
    sections["news"] = _keyed(_DAY, _list(record_json(edition.news).schema()))
    sections["propaganda"] = _keyed(_DAY, telegrams)
    sections["telegrams"] = _keyed(_COUNTRY, object_schema({"messages": telegrams}, {"dead": HEX}))
    return sections
