"""Cues for the stand-in Amiga program (tests/emu/stand_in/), which tests the harness and is not Empire.

Rebuild the program with `PYTHONPATH=tests python -m support.stand_in`.
"""

import struct
from pathlib import Path

from empire_emu import built_in
from empire_emu.amiga.build import build
from empire_emu.programs import CLIENT, CREATOR, LIBRARY, SERVER
from empire_emu.recording import Action
from empire_emu.serial_script import SerialPortRun
from empire_port.text import Wording

SOURCE = Path(__file__).parents[1] / "emu/stand_in/stand_in.c"
PROGRAM = SOURCE.with_suffix(".hunk")


def cue(kind, data=b""):
    return struct.pack(">2L", ord(kind), len(data)) + data + bytes(len(data) % 2)


READ_LINE, ECHO_OFF, ECHO_ON, TELL_TIME, HANG, DIVIDE_BY_ZERO, OVERRUN = map(cue, "LHETZ/V")
LOCK_SECTOR, UNLOCK_SECTOR = cue("Q", b"\x25"), cue("Q", b"\x26")
INTERRUPTED = b"Interrupt!!!\r\n"


def send(data):
    return cue("S", data)


def set_seed(seed):
    return cue("R", seed.to_bytes(2))


def write_file(name, content):
    return cue("W", name.encode() + b"\0" + content)


def install(folder, cues_by_seed):
    """Make `folder` look like a copy of the programs, which passes the boot checks."""
    (folder / "Doc").mkdir(parents=True)
    for name in (SERVER, CLIENT, LIBRARY, CREATOR):
        (folder / name).write_bytes(PROGRAM.read_bytes())
    for seed, cues in (mimic(built_in.BOOT_CHECK, built_in.world()) | cues_by_seed).items():
        (folder / f"Doc/cues-{seed:04x}").write_bytes(len(cues).to_bytes(4) + cues)
    return folder


def mimic(script, world, tamper=lambda number, text, files: (text, files), before=None):
    """Cues that repeat what the port does with a script, but for what `tamper` changes in a step.

    `before` has more cues, by the number of the step that they begin. A ^C or a hang-up is not merely
    repeated: the line differs unless the harness delivers it.
    """
    port, seeds, cues_by_seed, written = SerialPortRun(script, world, Wording()), {}, {}, world
    for step in script.steps:
        outcome = port.play(step).outcome
        if step.action in (Action.WAIT, Action.INTERRUPT):
            continue
        cues = cues_by_seed.setdefault(seeds.setdefault(step.client, step.amount), bytearray())
        cues += (before or {}).get(step.number, b"")
        if step.action in (Action.HANGUP, Action.DROP):
            cues += cue("F", b"still there") * 2
        text = outcome.text.replace("\n", "\r\n").encode("latin-1")
        text, files = tamper(step.number, text, dict(port.port.files()))
        cues += b"".join(write_file(name, data) for name, data in files.items() if written.get(name) != data)
        cues += cue("I", INTERRUPTED).join(map(send, text.split(INTERRUPTED))) + set_seed(outcome.rng)
        if not outcome.ended:
            cues += (ECHO_OFF if outcome.hidden else ECHO_ON) + READ_LINE
        written = files
    return cues_by_seed


if __name__ == "__main__":
    PROGRAM.write_bytes(build([SOURCE]))
