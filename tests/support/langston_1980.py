"""Langston's game of 1980 in the worlds of the shipped recordings, at a live site."""

import re
from functools import cache
from pathlib import Path

from empire_emu.recording import Action
from empire_emu.shipped import read_shipped
from empire_formats.langston_1980 import names
from empire_formats.langston_1980.folder import TABLES
from empire_port.editions import ruleset
from empire_port.engine import Engine
from empire_port.events import HOST, Connect, EndOfFile, HostWrite, Line, Start
from support.monkey import Monkey

RULES = names.EDITION
_KINDS = dict(TABLES.values())


@cache
def shipped():
    return read_shipped([Path(RULES)])


def recordings_in(world):
    return [each for each in shipped()[0] if each.world == world]


class PdpTable:
    def __init__(self, world, fixes=(), wording=None):
        rules, recording = ruleset(RULES).with_fixes(fixes), recordings_in(world)[0]
        files = shipped()[1][world]
        self.world, self.now, self._clients = world, recording.clock - rules.clock_offset, 1000
        self.engine = Engine(
            files | names.size_files(recording.size, len(files[names.SECTORS])), rules, wording
        )
        self.engine.step(HOST, Start(), self.now)

    def wait(self, seconds):
        self.now += seconds

    def sit(self, country, **connection):
        """Gives a function that types lines, or None for an end of file, and gives what was said."""
        self._clients += 1
        client = self._clients
        self.engine.step(client, Connect(0, country, **connection), self.now)

        def type_lines(*lines):
            events = [EndOfFile() if line is None else Line(line) for line in lines]
            replies = [self.engine.step(client, event, self.now) for event in events]
            assert not any(reply.error for reply in replies)
            return "".join(reply.text for reply in replies)

        return type_lines

    def record(self, name, number):
        codec = _KINDS[name].codec
        return codec.decode(self.engine.files.peek(name), number * codec.size)

    def put(self, name, number, /, **fields):
        codec = _KINDS[name].codec
        exists = len(self.engine.files.peek(name)) > number * codec.size
        record = self.record(name, number) if exists else _KINDS[name].blank()
        for field, value in fields.items():
            setattr(record, field, value)
        self.engine.step(HOST, HostWrite(name, codec.encode(record), number * codec.size), self.now)

    def index(self, country, x, y):
        vantage = self.engine.records.vantage(country)
        row, column = vantage.absolute(y, x)
        return row * vantage.columns + column


class PdpMonkey(Monkey):
    """Besides its own inventions, it types stretches of the recordings of its world, as any country."""

    def __init__(self, table, seed):
        super().__init__(table, seed)
        steps = [step for each in recordings_in(table.world) for step in each.steps]
        self._lines = [step.text for step in steps if step.action is Action.SEND]
        words = {word[:3] for word in self.commands}
        self._openings = [at for at, line in enumerate(self._lines) if line[:3] in words]
        self._at = 0

    def _command(self):
        """An `update` that finds no land makes realm 0 the largest there is, so that is seldom named."""
        self._at = self.chance.choice(self._openings)
        line = super()._command() if self.chance.random() < 0.4 else self._lines[self._at]
        return re.sub(r" #0?(?!\d)", " -4:4,-4:4", line) if self.chance.random() < 0.97 else line

    def _answer(self, last):
        self._at += 1
        return (
            self._lines[self._at % len(self._lines)] if self.chance.random() < 0.6 else super()._answer(last)
        )
