"""Orders for the harness (amiga/harness.c): everything that one emulated Amiga is to do."""

import struct
from collections.abc import Iterator

from empire_emu.file_changes import Files
from empire_emu.programs import CLIENT, CREATOR, SERVER, Programs
from empire_emu.recording import Action, Recording, Step
from empire_emu.serial_script import keys_for, typable
from empire_formats import names
from empire_formats.clock import SECONDS_PER_DAY

_TICKS_PER_SECOND = 50
_KINDS = {Action.SEND: "L", Action.EOF: "L", Action.HANGUP: "H", Action.DROP: "X", Action.INTERRUPT: "I"}


def to_play(script: Recording, world: Files, programs: Programs, *, set_seeds: bool = True) -> bytes:
    orders = [
        *(_put(f"RAM:{name}", programs.executables[name]) for name in (SERVER, CLIENT)),
        *(_order("D", _path(f"RAM:{folder}")) for folder in sorted({folder for folder, _ in programs.pages})),
        *(_put(f"RAM:{folder}/{name}", page) for (folder, name), page in programs.pages.items()),
        _order("D", _path("RAM:Game")),
        # A list of other paths would send the server outside this folder.
        *(_put(name, content) for name, content in sorted(world.items()) if name != names.PATHS),
        _clock(script.clock),
        _order("S"),
        *_steps(script, set_seeds),
    ]
    return b"".join(orders)


def to_create(answers: bytes, clock: int, seed: int, programs: Programs, *, typed: bool) -> bytes:
    """The world's date will be `creation_time`."""
    orders = [
        _put(f"RAM:{CREATOR}", programs.executables[CREATOR]),
        _put("RAM:answers", answers),
        _order("D", _path("RAM:Game")),
        _clock(creation_time(clock, seed), (*_day_and_minute(clock), _tick_for(clock, seed))),
        _order("E", bytes([typed])),
    ]
    return b"".join(orders)


def creation_time(clock: int, seed: int) -> int:
    """EmpCre takes its seed from the clock, so each seed means its own time, shortly after `clock`."""
    return clock - clock % 60 + _tick_for(clock, seed) // _TICKS_PER_SECOND


def _tick_for(clock: int, seed: int) -> int:
    return _day_and_minute(clock)[1] ^ seed


def _steps(script: Recording, set_seeds: bool) -> Iterator[bytes]:
    now = script.clock
    for step in script.steps:
        if step.action is Action.WAIT:
            now += step.amount
            yield _clock(now)
        elif step.action is Action.CONNECT:
            yield _order("C", struct.pack(">H?", step.amount, set_seeds), step.client)
        else:
            yield _order(_KINDS[step.action], _typing(step), step.client)


def _typing(step: Step) -> bytes:
    keys = keys_for(step)
    if step.action is Action.DROP:
        keys = keys or b"\0"  # the client looks at the carrier only once its read has brought something
    meant = b"" if typable(step.text) == step.text else _path(step.text)
    return len(keys).to_bytes(2) + keys + meant


def _day_and_minute(now: int) -> tuple[int, int]:
    return now // SECONDS_PER_DAY, now % SECONDS_PER_DAY // 60


def _clock(now: int, stamp: tuple[int, int, int] | None = None) -> bytes:
    stamp = stamp or (*_day_and_minute(now), now % 60 * _TICKS_PER_SECOND)
    # The system's own clock is put a second ahead, which shows up a program that reads it.
    return _order("T", struct.pack(">4L", *stamp, (now + 1) & 0xFFFFFFFF))


def _path(name: str) -> bytes:
    return name.encode("latin-1", "replace") + b"\0"


def _put(name: str, content: bytes) -> bytes:
    return _order("W", _path(name) + content)


def _order(kind: str, data: bytes = b"", client: int = 0) -> bytes:
    return struct.pack(">H2L", ord(kind), client, len(data)) + data + bytes(len(data) % 2)
