"""The control socket's address and messages: one JSON object to a line.

A connection opens with {"version", "visit"} or {"version", "job", "arguments"}. A visit goes on with
{"event", "window"} one way, and {"output", "prompt", "refused", "sightings"} or {"notice"} the other. A job
ends with {"result"}, and either may end with {"error"}.
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from typing import Any

from empire_bridge.seats.seat import Answer, Art
from empire_bridge.store.database import StrPath
from empire_port.events import LogTo, Output, Pause, Prompt, Request
from empire_port.sightings import sighting_from_json, sighting_to_json

VERSION = 2
LONGEST_MESSAGE = 64 * 1024 * 1024

# A socket's address has room for about a hundred bytes, whatever the system allows in a path.
_LONGEST_ADDRESS = 100
_LONGEST_NAME = 70


def socket_path(game: StrPath) -> str:
    folder, name = os.path.split(os.path.realpath(game))
    if len(os.fsencode(name)) > _LONGEST_NAME:
        name = f"empire-{zlib.crc32(os.fsencode(name)):08x}"
    return os.path.join(folder, f"{name}-socket")


@contextmanager
def socket_address(game: StrPath) -> Iterator[str]:
    """A spelling of the socket's path that is short enough to bind or connect to, inside the block."""
    path = socket_path(game)
    folder, name = os.path.split(path)
    if len(os.fsencode(path)) <= _LONGEST_ADDRESS:
        yield path
    elif os.path.isdir("/proc/self/fd"):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            yield f"/proc/self/fd/{descriptor}/{name}"
        finally:
            os.close(descriptor)
    else:
        with chdir(folder):
            yield name


def encode(**message: Any) -> bytes:
    return json.dumps(message).encode() + b"\n"


def encode_answer(answer: Answer, refused: bool) -> bytes:
    return encode(
        output=[_encode_part(part) for part in answer.output],
        prompt=answer.prompt,
        sightings=[sighting_to_json(each) for each in answer.sightings],
        refused=refused,
    )


def _encode_part(part: Output) -> Any:
    if isinstance(part, str):
        return {"art": [part, part.ansi]} if isinstance(part, Art) else part
    if isinstance(part, Request):
        return {"request": part}
    return {"pause": part.tenths} if isinstance(part, Pause) else {"log": part.name}


def decode_answer(message: dict[str, Any]) -> Answer:
    return Answer(
        [_decode_part(part) for part in message["output"]],
        message["prompt"] and Prompt(*message["prompt"]),
        [sighting_from_json(each) for each in message["sightings"]],
    )


def _decode_part(part: Any) -> Output:
    if isinstance(part, str):
        return part
    if "art" in part:
        return Art(*part["art"])
    if "request" in part:
        return Request(*part["request"])
    return Pause(part["pause"]) if "pause" in part else LogTo(part["log"])
