"""JSON as text: read within limits, and written with one record to a line so that it diffs well."""

import json
import re
from collections import Counter
from typing import Any

from empire_formats.errors import EmpireError
from empire_formats.limits import (
    MAX_JSON_BYTES,
    MAX_JSON_CONTAINERS,
    MAX_JSON_KEYS,
    MAX_JSON_VALUES,
    MAX_WORLD_SIDE,
    check_count,
    check_size,
)
from empire_formats.typed_text import decode_typed

_START_OF_JSON = re.compile(rb'\A[\s\xbb\xbf\xef\xfe\xff]*\{\s*"|"format"\s*:\s*"empire-')


class OneLine(dict[str, Any]):
    """An object to be written on one line, however long."""


def looks_like_json(head: bytes) -> bool:
    """In any encoding: without its NULs, UTF-16 looks like the others."""
    return _START_OF_JSON.search(head.replace(b"\0", b"")) is not None


def check_json_limits(data: bytes, label: str) -> None:
    """Each value costs far more memory than its text, so they are counted before any is built."""
    check_size(label, len(data), MAX_JSON_BYTES)
    check_count(label, data.count(b","), MAX_JSON_VALUES, "values")
    check_count(label, data.count(b'":'), MAX_JSON_KEYS, "keys")
    check_count(label, data.count(b"[") + data.count(b"{"), MAX_JSON_CONTAINERS, "lists and objects")
    check_count(label, data.count(b'"bundles":'), MAX_WORLD_SIDE**2, "sectors")


def parse_json(data: bytes, label: str) -> Any:
    check_json_limits(data, label)
    try:
        return json.loads(decode_typed(data, label), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise EmpireError(f"{label}, line {error.lineno}, column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise EmpireError(f"{label}: its lists and objects are nested too deeply") from None
    except ValueError as error:
        raise EmpireError(f"{label}: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {json.dumps(key)} is given twice in one object")
    return members


def format_json(value: Any) -> bytes:
    return (_format(value, "") + "\n").encode("ascii")


def _format(value: Any, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict) and value and not isinstance(value, OneLine):
        lines = [f"{inner}{json.dumps(key)}: {_format(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and any(map(_wants_a_line, value)):
        items = (OneLine(item) if isinstance(item, dict) and _is_small(item) else item for item in value)
        return "[\n" + ",\n".join(inner + _format(item, inner) for item in items) + f"\n{indent}]"
    return json.dumps(value)


def _is_small(members: dict[str, Any]) -> bool:
    return len(members) <= 4 and all(isinstance(value, int) for value in members.values())


def _wants_a_line(item: Any) -> bool:
    return isinstance(item, dict | list) or (isinstance(item, str) and "\n" in item)
