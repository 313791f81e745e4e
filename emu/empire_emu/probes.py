"""What the programs did in the three scripts that settle what the port only assumes."""

import re
from collections.abc import Callable
from typing import NamedTuple

from empire_emu import built_in
from empire_emu.recording import Recording
from empire_emu.transcript import Transcript
from empire_formats import names
from empire_formats.enums import Item
from empire_formats.records import Sector
from empire_formats.world import World
from empire_port.arithmetic import s32


class Probe(NamedTuple):
    question: str
    assumed: str
    script: Recording
    read: Callable[[Transcript], str | None]

    def answer(self, transcript: Transcript) -> "ProbeAnswer":
        if transcript.breakdown:
            return ProbeAnswer(self.question, self.assumed, f"unknown: {transcript.breakdown.reason}")
        return ProbeAnswer(self.question, self.assumed, self.read(transcript) or "unknown")


class ProbeAnswer(NamedTuple):
    question: str
    assumed: str
    found: str

    def __str__(self) -> str:
        remark = "as the port assumes" if self.found == self.assumed else f"the port assumes: {self.assumed}"
        return f"{self.question} {self.found[:1].upper()}{self.found[1:]} ({remark})."


def _sectors(transcript: Transcript) -> list[Sector]:
    files, size = transcript.moments[-1].files, Sector.codec.size
    return [Sector.codec.decode(files[names.SECTORS], at) for at in range(0, len(files[names.SECTORS]), size)]


def _quotient(transcript: Transcript) -> str | None:
    """The sector's time is put back by that many ETUs."""
    etu = World.codec.decode(built_in.world()[names.WORLD]).seconds_per_etu
    now = built_in.CLOCK + 7200
    entered = [each for each in _sectors(transcript) if each.bundles[Item.MILITARY] == 3]
    return str(s32(now - now % etu - entered[0].last_update) // etu) if entered else None


def _padding(transcript: Transcript) -> str | None:
    found = re.search(rb"Mar ([ 0]?)5 \d\d:", b"".join(each.data for each in transcript.moments))
    return {b" ": "a space", b"0": "a zero", b"": "nothing"}[found[1]] if found else None


def _plague(transcript: Transcript) -> str:
    infected = any(each.plague_stage for each in _sectors(transcript))
    return "plague, in at least one of 18 moves" if infected else _NO_PLAGUE


_NO_PLAGUE = "no plague, in 18 moves"
PROBES = (
    Probe("What is 0 / 0?", "0", built_in.ZERO_BY_ZERO, _quotient),
    Probe("What pads days 1 to 9 in a date?", "a space", built_in.DATE_PADDING, _padding),
    Probe("What does `move` find in unset memory?", _NO_PLAGUE, built_in.MOVE_GARBAGE, _plague),
)
