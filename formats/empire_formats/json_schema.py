"""The JSON Schema of our two kinds of document, derived from the layouts."""

from empire_formats import dump_json, game_json
from empire_formats.editions import EDITIONS, SaveLayout
from empire_formats.json_values import HEX, LATIN_1, Schema, Time, object_schema, record_json
from empire_formats.records import TELEGRAM_MAX, PowerEntry, PowerHead, TelegramHead

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_DAY = "^(0|[1-9][0-9]{0,9})$"
_COUNTRY = "^([0-3][0-9]|4[0-4])$"
_TEXT: Schema = {"type": "string"}

SETTINGS = object_schema(
    {},
    {
        "rules": _TEXT,
        "fixes": {"type": "array", "items": _TEXT},
        "clear_passwords": {"type": "boolean"},
        "salt": HEX,
        "original": {"type": ["string", "null"]},
        "time_shift": {"type": "integer", "minimum": -(2**32), "maximum": 2**32},
        "extras": {"type": "object"},
    },
)


def game_schema() -> Schema:
    return {
        "$schema": _DIALECT,
        "title": "A game of Amiga Empire",
        "type": "object",
        "required": ["layout"],
        "properties": {"layout": {"enum": [*EDITIONS]}},
        "allOf": [
            {"if": {"properties": {"layout": {"const": name}}}, "then": _edition_schema(edition)}
            for name, edition in EDITIONS.items()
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


def _keyed(pattern: str, values: Schema) -> Schema:
    return {"type": "object", "propertyNames": {"pattern": pattern}, "additionalProperties": values}


def _edition_schema(edition: SaveLayout) -> Schema:
    sections: Schema = {"$schema": _TEXT, "settings": SETTINGS}
    for key, name in game_json.TABLES.items():
        label = {"at": _TEXT} if key == "sectors" else {"number": {"type": "integer"}}
        sections[key] = _list(record_json(edition.record_type(name)).schema(**label))
    power, head = (record_json(kind).schema()["properties"] for kind in (PowerHead, TelegramHead))
    entries = _list(record_json(PowerEntry).schema())
    sections["power"] = object_schema({"time": power["time"], "count": power["count"], "entries": entries})
    text = LATIN_1 | {"maxLength": TELEGRAM_MAX - 1}
    members = {key: head[key] for key in ("recipient", "sender", "time")} | {"text": text}
    telegrams = _list(object_schema(members, {"last_byte": HEX}))
    sections["news"] = _keyed(_DAY, _list(record_json(edition.news).schema()))
    sections["propaganda"] = _keyed(_DAY, telegrams)
    sections["telegrams"] = _keyed(_COUNTRY, object_schema({"messages": telegrams}, {"dead": HEX}))
    other = [object_schema({"lines": _list(LATIN_1)}), object_schema({"base64": _TEXT})]
    sections["files"] = _keyed("^[^/\\\\:]+$", {"oneOf": other})
    required = {
        "format": {"const": game_json.FORMAT},
        "version": {"const": game_json.VERSION},
        "layout": {"const": edition.name},
        "world": record_json(edition.world).schema(),
    }
    return object_schema(required, sections)
