"""The original, running in the emulator under our harness (amiga/harness.c), one step at a time."""

import struct
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pexpect import EOF, TIMEOUT

from empire_emu.amiga.build import HARNESS
from empire_emu.emulator import Emulator
from empire_emu.file_changes import Files
from empire_emu.programs import CLIENT, LIBRARY, SERVER, Programs
from empire_emu.serial_line import SerialLine
from empire_formats import names
from empire_formats.clock import SECONDS_PER_DAY
from empire_formats.errors import EmpireError

_ORDER = struct.Struct(">3L2H")  # day, minute, tick, visit, seed
_REPORT = struct.Struct(">c?H2L")
_END_OF_BOOT = b"\r\n<harness>\r\n"
_TICKS_PER_SECOND = 50
_LEAST_BOOT_TIME = 60

_READY, _WAITING, _LEFT = b"R", b"W", b"L"
_TROUBLE = {
    b"S": f"{SERVER} did not start",
    b"C": f"{CLIENT} ended without holding a visit",
    b"O": f"{CLIENT} is not laid out as 2.0's is, so its random seed cannot be set",
}


class _Report(NamedTuple):
    state: bytes
    hidden: bool
    seed: int
    sent: int
    received: int


@dataclass(frozen=True)
class Answer:
    """What the line carried in one step, and how the client stood afterwards."""

    data: bytes
    rng: int
    hidden: bool
    ended: bool


class GuestFailure(Exception):
    """The Amiga hung, crashed or would not run the game. `data` is what it had sent in that step."""

    def __init__(self, message: str, data: bytes = b"") -> None:
        super().__init__(message)
        self.data = data


class GuestHung(GuestFailure):
    pass


@contextmanager
def running(
    emulator: Emulator, programs: Programs, world: Files, now: int, timeout: float
) -> Iterator["Guest"]:
    with tempfile.TemporaryDirectory(prefix="empire-compare-") as folder:
        drive = Path(folder, "Empire")
        _lay_out(drive, programs, world)
        _write_order(drive, now, visit=0, seed=0)
        boot_time = max(timeout, _LEAST_BOOT_TIME)
        with emulator.booted(drive, Path(folder, "emulator"), boot_time) as line:
            guest = Guest(drive, line, timeout)
            guest.await_server(boot_time)
            yield guest


class Guest:
    def __init__(self, drive: Path, line: SerialLine, timeout: float) -> None:
        self._drive = drive
        self._line = line
        self._timeout = timeout
        self._visit = self._reports = self._sent = self._received = 0

    def await_server(self, timeout: float) -> None:
        if self._line.expect_exact([_END_OF_BOOT, TIMEOUT, EOF], timeout=timeout) != 0:
            raise EmpireError("the emulated Amiga did not boot as far as our harness")
        self._await_report(timeout)

    def connect(self, seed: int, now: int) -> Answer:
        self._visit += 1
        _write_order(self._drive, now, self._visit, seed)
        return self._answer(b"")

    def type(self, keys: bytes, now: int) -> Answer:
        _write_order(self._drive, now, self._visit, seed=0)
        return self._answer(keys)

    def files(self) -> Files:
        """The game folder, which the harness has the server write out after every step."""
        paths = (self._drive / "Game").iterdir()
        return {path.name: path.read_bytes() for path in paths if path.suffix != ".uaem"}

    def _answer(self, keys: bytes) -> Answer:
        try:
            self._line.send(keys)
            report, data = self._await_report(self._timeout)
            data += self._line.take(max(0, report.sent - self._received - len(data)), self._timeout)
        except EOF:
            raise GuestFailure("the emulator stopped") from None
        self._sent += len(keys)
        self._received += len(data)
        if (report.received, report.sent) != (self._sent, self._received):
            raise GuestFailure(
                f"the line is faulty: the Amiga got {report.received} bytes of {self._sent}, "
                f"and {self._received} came back where it sent {report.sent}",
                data,
            )
        return Answer(data, report.seed, report.hidden, report.state == _LEFT)

    def _await_report(self, timeout: float) -> tuple[_Report, bytes]:
        data, deadline = b"", time.monotonic() + timeout
        while (report := self._next_report()) is None:
            if time.monotonic() > deadline:
                raise GuestHung(f"the Amiga hung: it had not finished after {timeout:g} seconds", data)
            try:
                data += self._line.take_all(0)
            except EOF:
                raise GuestFailure("the emulator stopped", data) from None
        if report.state in _TROUBLE:
            raise GuestFailure(f"{_TROUBLE[report.state]}{self._last_words()}", data)
        return report, data

    def _next_report(self) -> _Report | None:
        with (self._drive / "reports").open("rb") as file:
            file.seek(self._reports * _REPORT.size)
            data = file.read(_REPORT.size)
        if len(data) < _REPORT.size:
            return None
        self._reports += 1
        return _Report(*_REPORT.unpack(data))

    def _last_words(self) -> str:
        consoles = b" ".join(path.read_bytes() for path in sorted(self._drive.glob("*-console")))
        words = " ".join(consoles.decode("latin-1").split())
        return f"; it said {words[-300:]!a}" if words else ""


def _lay_out(drive: Path, programs: Programs, world: Files) -> None:
    contents: dict[tuple[str, ...], bytes] = {
        ("S", "Startup-Sequence"): b"Stack 40000\nSYS:Harness\n",
        ("Harness",): HARNESS.read_bytes(),
        ("reports",): b"",
        (SERVER,): programs.executables[SERVER],
        (CLIENT,): programs.executables[CLIENT],
        ("Libs", LIBRARY): programs.executables[LIBRARY],
        # A list of other paths would send the server outside this folder.
        **{("Game", name): content for name, content in world.items() if name != names.PATHS},
    }
    for parts, content in [*contents.items(), *programs.pages.items()]:
        path = drive.joinpath(*parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _write_order(drive: Path, now: int, visit: int, seed: int) -> None:
    day, second = divmod(now, SECONDS_PER_DAY)
    draft = drive.parent / "order"
    draft.write_bytes(_ORDER.pack(day, second // 60, second % 60 * _TICKS_PER_SECOND, visit & 0xFFFF, seed))
    draft.replace(drive / "order")
