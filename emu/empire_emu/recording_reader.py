"""Reads a script or recording, strictly: anything doubtful is an error that names the file and line."""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from empire_emu import langston
from empire_emu.digests import DIGEST_DIGITS, DIGEST_NAMES
from empire_emu.file_changes import FileChanges, Run
from empire_emu.recording import FORMAT, USUAL_EDITION, Action, Recording, Results, Step
from empire_formats.errors import EmpireError
from empire_formats.langston_1980.names import LARGEST_SIDE
from empire_formats.typed_text import decode_typed

LARGEST_RECORDING = 64 << 20
LARGEST_GAME_FILE = 16 << 20
LAST_SECOND = 0xFFFFFFFF
LARGEST_SEED = 0xFFFF
LAST_CLIENT = 0x7FFFFFFF

_HEADER_KEYS = {"format", "world", "clock", "about", "client", "wording", "provenance", "edition"}
_INPUT_KEYS = {action.value for action in Action}
_STEP_KEYS = _INPUT_KEYS | {"c", "out", "rng", "hidden", "ended", "files", "digests", "stopped"}
_UNIX_STEP_KEYS = _STEP_KEYS | {"tty", "args", "clock", "hash"}
_DIGEST = re.compile(f"[0-9a-f]{{{DIGEST_DIGITS}}}")

_Object = dict[str, Any]


def read_recording(path: Path) -> Recording:
    lines = [(number, text) for number, text in enumerate(_read(path).split("\n"), 1) if text.strip()]
    if not lines:
        raise EmpireError(f"{path}: the file is empty; a script starts with a header line")
    number, text = lines[0]
    try:
        header = _header(_object(text))
        steps, clients, now = [], set[int](), header["clock"]
        is_unix = header["edition"] == langston.EDITION
        for count, (number, text) in enumerate(lines[1:], 1):
            _known(line := _object(text), _UNIX_STEP_KEYS if is_unix else _STEP_KEYS)
            step = _step(line, count, number, clients)
            if is_unix and step.action is Action.CONNECT:
                step = _with_terminal(step, line)
            if step.action is Action.WAIT and (now := now + step.amount) > LAST_SECOND:
                raise ValueError("this wait takes the clock past the Amiga's last second")
            if line.get("clock", now) != now:
                raise ValueError(f'"clock" must be {now}, since only a wait moves it')
            steps.append(step)
    except ValueError as error:
        raise EmpireError(f"{path}:{number}: {error}") from None
    return Recording(path, steps=tuple(steps), **header)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_RECORDING + 1)
    except OSError as error:
        raise EmpireError(f"{path}: {error.strerror}") from None
    if len(data) > LARGEST_RECORDING:
        raise EmpireError(f"{path}: a script or recording may hold {LARGEST_RECORDING >> 20} MB at most")
    return decode_typed(data, path)


def _without_repeats(pairs: list[tuple[str, Any]]) -> _Object:
    found = dict(pairs)
    if len(found) != len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f'"{max(found, key=keys.count)}" is given twice')
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _object(text: str) -> _Object:
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON, at column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise ValueError("brackets are nested too deeply") from None
    return _mapping(value, "each line")


def _header(line: _Object) -> _Object:
    for key in ("format", "world", "clock"):
        if key not in line:
            raise ValueError(f'the first line is the header, and needs "{key}"')
    if type(line["format"]) is not int or line["format"] != FORMAT:
        raise ValueError(f"this release reads format {FORMAT}, not {_shown(line['format'])}")
    is_unix = _choice(line, "edition", USUAL_EDITION, langston.EDITION)
    _known(line, _HEADER_KEYS | {"size"} if is_unix else _HEADER_KEYS)
    if not isinstance(line.get("about", ""), str):
        raise ValueError('"about" must be a string')
    return {
        "world": _plain_name(line["world"], '"world"'),
        "clock": _number(line["clock"], '"clock"', LAST_SECOND),
        "about": line.get("about"),
        "serial": _choice(line, "client", "local", "serial"),
        "own_wording": _choice(line, "wording", "original", "ours"),
        "provenance": _mapping(line["provenance"], '"provenance"') if "provenance" in line else None,
        "edition": line.get("edition", USUAL_EDITION),
        "size": _size(line["size"]) if "size" in line else None,
    }


def _size(value: Any) -> tuple[int, int]:
    if not (
        isinstance(value, list)
        and len(value) == 2
        and all(type(side) is int and 1 < side <= LARGEST_SIDE for side in value)
    ):
        raise ValueError(f'"size" must be a width and a height, each from 2 to {LARGEST_SIDE}')
    return value[0], value[1]


def _with_terminal(step: Step, line: _Object) -> Step:
    terminal, arguments = _latin_1(line.get("tty", "a"), '"tty"'), line.get("args", [])
    if len(terminal) != 1 or not isinstance(arguments, list):
        raise ValueError('"tty" must be one letter, and "args" a list of strings')
    return replace(
        step,
        terminal=terminal,
        arguments=tuple(_latin_1(each, 'each of "args"') for each in arguments) or None,
    )


def _step(line: _Object, number: int, line_number: int, clients: set[int]) -> Step:
    inputs = _INPUT_KEYS.intersection(line)
    if len(inputs) != 1:
        raise ValueError(f"a step needs exactly one of {', '.join(Action)}")
    action = Action(inputs.pop())
    argument, client, text, amount = line[action], _client(line, action, clients), "", 0
    if action in (Action.SEND, Action.DROP):
        text = _latin_1(argument, f'"{action}"')
        if "\n" in text:
            raise ValueError(f'"{action}" is one line, and cannot hold a newline')
    elif action is Action.WAIT:
        amount = _number(argument, '"wait"', LAST_SECOND)
    elif action is Action.CONNECT:
        amount = _number(argument, 'the seed after "connect"', LARGEST_SEED)
    elif argument is not True:
        raise ValueError(f'"{action}" must be true')
    return Step(number, line_number, action, client, text, amount, _results(line))


def _client(line: _Object, action: Action, clients: set[int]) -> int:
    if action is Action.WAIT:
        if stray := sorted({"c", "rng", "hidden", "ended"}.intersection(line)):
            raise ValueError(f'a wait belongs to no client, so it has no "{stray[0]}"')
        return 0
    if "c" not in line:
        raise ValueError(f'"{action}" needs "c", the number of the client')
    client = _number(line["c"], '"c"', LAST_CLIENT)
    if action is Action.CONNECT:
        if client in clients:
            raise ValueError(f"client {client} has connected before; each visit needs a new number")
        clients.add(client)
    elif client not in clients:
        raise ValueError(f"client {client} has not connected")
    return client


def _results(line: _Object) -> Results:
    # The flags are written only when true, so beside a random state their absence means false.
    absent = False if "rng" in line else None
    return Results(
        out=_out(line["out"]) if "out" in line else None,
        rng=_number(line["rng"], '"rng"', LARGEST_SEED) if "rng" in line else None,
        hidden=_flag(line, "hidden", absent),
        ended=_flag(line, "ended", absent),
        files=_changes(line["files"]) if "files" in line else None,
        digests=_digests(line.get("digests", {})),
        stopped=_latin_1(line["stopped"], '"stopped"') if "stopped" in line else None,
        folder_hash=_latin_1(line["hash"], '"hash"') if "hash" in line else None,
    )


def _out(value: Any) -> dict[int, str]:
    out = {}
    for client, text in _mapping(value, '"out"').items():
        if not client.isdecimal():
            raise ValueError(f'the keys of "out" are client numbers, not {_shown(client)}')
        if _latin_1(text, 'each text in "out"'):
            out[int(client)] = text
    return out


def _changes(value: Any) -> FileChanges:
    files = dict(_mapping(value, '"files"'))
    sizes = _mapping(files.pop("sizes", {}), '"sizes"')
    if not isinstance(deleted := files.pop("deleted", []), list):
        raise ValueError('"deleted" must be a list of names')
    for name in (*sizes, *files, *deleted):
        _plain_name(name, 'each file in "files"')
    return FileChanges(
        {name: _number(size, f"the size of {name}", LARGEST_GAME_FILE) for name, size in sizes.items()},
        {name: _runs(runs, name) for name, runs in files.items()},
        tuple(deleted),
    )


def _runs(value: Any, name: str) -> list[Run]:
    try:
        if isinstance(value, list):
            return [(_number(at, "", LARGEST_GAME_FILE), bytes.fromhex(data)) for at, data in value]
    except (TypeError, ValueError):
        pass
    raise ValueError(f"the changes to {name} must be a list of [offset, hex]")


def _digests(value: Any) -> dict[str, str]:
    digests = _mapping(value, '"digests"')
    _known(digests, DIGEST_NAMES)
    for name, digest in digests.items():
        if not isinstance(digest, str) or not _DIGEST.fullmatch(digest):
            raise ValueError(f'the digest "{name}" must be {DIGEST_DIGITS} lower-case hex digits')
    return digests


def _known(line: _Object, keys: Iterable[str]) -> None:
    if unknown := line.keys() - keys:
        raise ValueError(f"unknown key {_shown(min(unknown))}; the keys here are {', '.join(sorted(keys))}")


def _mapping(value: Any, what: str) -> _Object:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be a JSON object, not {_shown(value)}")
    return value


def _number(value: Any, what: str, most: int) -> int:
    if type(value) is not int or not 0 <= value <= most:
        raise ValueError(f"{what} must be a whole number from 0 to {most}, not {_shown(value)}")
    return value


def _flag(line: _Object, key: str, absent: bool | None) -> bool | None:
    if key not in line:
        return absent
    if not isinstance(flag := line[key], bool):
        raise ValueError(f'"{key}" must be true or false, not {_shown(flag)}')
    return flag


def _choice(line: _Object, key: str, usual: str, other: str) -> bool:
    if (value := line.get(key, usual)) not in (usual, other):
        raise ValueError(f'"{key}" must be "{usual}" or "{other}", not {_shown(value)}')
    return bool(value == other)


def _latin_1(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{what} must be a string, not {_shown(value)}")
    if value.isascii():
        return value
    text = unicodedata.normalize("NFC", value)  # some editors save an accent apart from its letter
    if (highest := ord(max(text))) > 0xFF:
        raise ValueError(f"{what} holds U+{highest:04X}, which is not a Latin-1 character")
    return text


def _plain_name(value: Any, what: str) -> str:
    if not isinstance(value, str) or value in ("", ".", "..") or re.search(r"[/\\]", value):
        raise ValueError(f"{what} must be a name with no path, not {_shown(value)}")
    if not value.isprintable():
        raise ValueError(f"{what} must be a printable name, not {_shown(value)}")
    return value


def _shown(value: Any) -> str:
    text = json.dumps(value)
    return text if len(text) <= 40 else text[:37] + "..."
