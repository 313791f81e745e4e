"""The control socket's messages: one JSON object to a line.

A connection opens with {"version", "visit"} or {"version", "job", "arguments"}. A visit goes on with
{"event", "window"} one way, and {"output", "prompt", "refused", "sightings"} or {"notice"} the other. A job
ends with {"result"}, and either may end with {"error"}.
"""

import json
from typing import Any

from empire_bridge.seats.seat import Answer, Art
from empire_port.events import LogTo, Output, Pause, Prompt, Request
from empire_port.sightings import sighting_from_json, sighting_to_json

VERSION = 2
LONGEST_MESSAGE = 64 * 1024 * 1024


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
