"""Boots an Amiga under our harness for each set of orders, and keeps its notes for a run that resumes."""

import gzip
import hashlib
import socket
import tempfile
import threading
from concurrent.futures import CancelledError
from pathlib import Path

import psutil

from empire_emu.amiga.build import HARNESS
from empire_emu.emulator import Emulator
from empire_emu.programs import LIBRARY, Programs
from empire_emu.transcript import EMULATOR_DIED, END, HUNG, STEP_DONE, TROUBLE, trouble_note, whole_notes
from empire_formats.destination import replace_file
from empire_formats.errors import EmpireError

_END_OF_BOOT = b"<harness>"
_BOOT_SECONDS = 15
_BOOTS = 3  # on a busy host FS-UAE can stall while it reads the host's disk, which it does only to boot
_SECONDS_BETWEEN_READS = 0.05  # to wake for each byte would cost more than the emulation does


class Guest:
    """`run` may be called from several threads. Its limits are in processor time, to suit a busy host."""

    def __init__(self, emulator: Emulator, programs: Programs, kept_in: Path | None = None) -> None:
        self._emulator = emulator
        self._drive = {
            "S/Startup-Sequence": b"Stack 40000\nSYS:Harness\n",
            "Harness": HARNESS.read_bytes(),
            f"Libs/{LIBRARY}": programs.executables[LIBRARY],
        }
        self._kept_in = kept_in
        self._setting = b"".join([*self._drive.values(), repr(self.describe()).encode()])
        self._cancelled = threading.Event()

    def describe(self) -> dict[str, str]:
        return self._emulator.describe() | {
            "harness_sha256": hashlib.sha256(self._drive["Harness"]).hexdigest()
        }

    def cancel(self) -> None:
        """Ends every emulator, and makes each `run` raise CancelledError."""
        self._cancelled.set()

    def run(self, orders: bytes, seconds_for_step: int) -> bytes:
        """The harness's notes, which finish with the end or with a trouble."""
        name = hashlib.sha256(self._setting + orders).hexdigest()
        kept = self._kept_in / f"{name}.gz" if self._kept_in else None
        if kept and kept.exists():
            return gzip.decompress(kept.read_bytes())
        for _ in range(_BOOTS):
            if (notes := self._attempt(orders, seconds_for_step)) is not None:
                if kept and notes.endswith(bytes([END, 0, 0])):
                    kept.parent.mkdir(exist_ok=True)
                    replace_file(kept, gzip.compress(notes, 1))
                return notes
        raise EmpireError("the emulated Amiga did not boot as far as our harness")

    def _attempt(self, orders: bytes, seconds_for_step: int) -> bytes | None:
        with tempfile.TemporaryDirectory(prefix="empire-compare-") as folder:
            drive = Path(folder, "Empire")
            for name, content in (self._drive | {"orders": len(orders).to_bytes(4) + orders}).items():
                (drive / name).parent.mkdir(parents=True, exist_ok=True)
                (drive / name).write_bytes(content)
            with self._emulator.booted(drive, Path(folder, "emulator")) as (line, process):
                return self._listen(line, process, seconds_for_step)

    def _listen(self, line: socket.socket, process: psutil.Process, seconds_for_step: int) -> bytes | None:
        stream = bytearray()
        while _END_OF_BOOT not in stream:
            if not self._receive(line, stream) or _seconds_used(process) > _BOOT_SECONDS:
                return None
        del stream[: stream.index(_END_OF_BOOT) + len(_END_OF_BOOT)]
        whole, deadline = 0, _seconds_used(process) + seconds_for_step
        while True:
            used = _seconds_used(process)
            is_open = self._receive(line, stream)
            for kind, _, whole in whole_notes(stream, whole):  # noqa: B020
                if kind in (END, TROUBLE):
                    return bytes(stream[:whole])
                if kind == STEP_DONE:
                    deadline = _seconds_used(process) + seconds_for_step
            if not is_open or used > deadline:
                return bytes(stream[:whole]) + trouble_note(
                    HUNG if is_open else EMULATOR_DIED, seconds_for_step
                )

    def _receive(self, line: socket.socket, stream: bytearray) -> bool:
        """False once the line has closed."""
        if self._cancelled.wait(_SECONDS_BETWEEN_READS):
            raise CancelledError
        try:
            stream += (data := line.recv(1 << 22))
        except BlockingIOError:
            return True
        except OSError:
            return False
        return bool(data)


def _seconds_used(process: psutil.Process) -> float:
    try:
        return sum(process.cpu_times()[:2])
    except psutil.Error:
        return 0  # it has ended, as its line will show
