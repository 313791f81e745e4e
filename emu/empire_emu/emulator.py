"""FS-UAE, headless, booting from a folder, with its serial port on a loopback socket."""

import hashlib
import os
import shutil
import signal
import socket
import subprocess
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from empire_formats.errors import EmpireError

_SETTINGS = {
    "amiga_model": "A1200/020",
    "zorro_iii_memory": 32768,  # the largest world, and the harness's copy of it
    "accuracy": 0,
    "uae_cpu_speed": "max",
    "uae_cpu_compatible": "false",  # no model of its pipeline, which only matters to code that alters itself
    "uae_serial_direct": "true",  # bytes leave as fast as they are written
    "uae_sound_output": "none",
    "floppy_drive_volume": 0,
    "automatic_input_grab": 0,
    # Nobody is watching, so draw as little as possible.
    "window_width": 64,
    "window_height": 48,
    "uae_gfx_framerate": 20,
    "video_sync": 0,
}
_HEADLESS = {"SDL_VIDEODRIVER": "offscreen", "SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null"}
_SOFTWARE_RENDERING = {"LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "0"}
_LARGEST_ROM = 2 << 20
_SECONDS_TO_START = 600


@dataclass(frozen=True)
class Emulator:
    program: str
    version: str
    kickstart: Path | None = None

    @classmethod
    def find(cls, kickstart: Path | None = None) -> "Emulator":
        program = shutil.which("fs-uae")
        if program is None:
            raise EmpireError(
                "the emulator fs-uae is not on the PATH; install it with `apt install fs-uae`, "
                "or get it from https://fs-uae.net"
            )
        if kickstart is not None:
            _check_rom(kickstart)
        try:
            answer = subprocess.run([program, "--version"], capture_output=True, timeout=60, check=True)
        except (OSError, subprocess.SubprocessError) as error:
            raise EmpireError(f"{program} does not run: {error}") from None
        return cls(program, answer.stdout.decode(errors="replace").strip(), kickstart)

    def describe(self) -> dict[str, str]:
        facts = {
            "emulator": f"FS-UAE {self.version}, as an {_SETTINGS['amiga_model']}",
            "emulator_sha256": hashlib.sha256(Path(self.program).read_bytes()).hexdigest(),
            "rom": "AROS, built into the emulator",
        }
        if self.kickstart is not None:
            facts["rom"] = self.kickstart.name
            facts["rom_sha256"] = hashlib.sha256(self.kickstart.read_bytes()).hexdigest()
        elif (aros := self._built_in_rom()) is not None:
            facts["rom_sha256"] = hashlib.sha256(aros).hexdigest()
        return facts

    def _built_in_rom(self) -> bytes | None:
        """Both halves of AROS, from the emulator's data file, if that is in one of its usual places."""
        folder = Path(self.program).resolve().parent
        for place in (folder, folder.parent / "share/fs-uae"):
            with (
                suppress(OSError, KeyError, zipfile.BadZipFile),
                zipfile.ZipFile(place / "fs-uae.dat") as data,
            ):
                return b"".join(
                    data.read(f"share/fs-uae/aros-amiga-m68k-{half}.bin") for half in ("rom", "ext")
                )
        return None

    @contextmanager
    def booted(self, drive: Path, home: Path) -> Iterator[tuple[socket.socket, psutil.Process]]:
        """Run from `drive`, keeping its own files in `home`. However the block ends, so does the emulator."""
        port = _free_port()
        settings = _SETTINGS | {
            "base_dir": home,
            "hard_drive_0": drive,
            "serial_port": f"tcp://127.0.0.1:{port}/wait",
            "kickstart_file": self.kickstart.resolve() if self.kickstart else "internal",
        }
        home.mkdir()
        command = [self.program, *(f"--{key}={value}" for key, value in settings.items())]
        if setpriv := shutil.which("setpriv"):
            command = [setpriv, "--pdeathsig", "KILL", *command]  # covers our being killed outright
        environment = os.environ | _HEADLESS | _SOFTWARE_RENDERING | {"HOME": str(home)}
        with (home / "output").open("wb") as output:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=home,
                env=environment,
                start_new_session=True,
            )
        try:
            with _connect(port, process, home / "output") as line:
                line.setblocking(False)
                yield line, psutil.Process(process.pid)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _check_rom(path: Path) -> None:
    # Given a ROM that it cannot use, FS-UAE boots AROS without a word, and the report would be untrue.
    try:
        with path.open("rb") as file:
            rom = file.read(_LARGEST_ROM + 1)
    except OSError as error:
        raise EmpireError(f"{path}: {error.strerror}") from None
    if rom.startswith(b"AMIROMTYPE1"):
        raise EmpireError(f"{path}: this Kickstart is encrypted; give a decrypted copy")
    if len(rom) not in (256 << 10, 512 << 10, 1 << 20) or rom[:1] != b"\x11" or rom[2:4] != b"\x4e\xf9":
        raise EmpireError(f"{path}: this is not a Kickstart ROM")
    if (version := int.from_bytes(rom[12:14])) < 37:
        raise EmpireError(
            f"{path}: this Kickstart is version {version}; release 2.04 (37) or later is needed"
        )


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _connect(port: int, process: subprocess.Popen[bytes], output: Path) -> socket.socket:
    deadline = time.monotonic() + _SECONDS_TO_START
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return socket.create_connection(("127.0.0.1", port))
        except OSError:
            time.sleep(0.05)
    last_words = " ".join(output.read_text(errors="replace").strip().splitlines()[-3:])
    raise EmpireError(f"fs-uae did not open its serial port. It said: {last_words or 'nothing'}")
