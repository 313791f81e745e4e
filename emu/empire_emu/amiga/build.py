"""Builds our Amiga programs. Only a change to their source needs this: `python -m empire_emu.amiga.build`."""

import struct
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).parent
HARNESS = HERE / "harness.hunk"
HARNESS_SOURCES = tuple(HERE / name for name in ("hooks.s", "harness.c", "device.c", "folder.c"))

COMPILER = "m68k-linux-gnu-gcc"
COMPILER_VERSION = "12.2.0"  # Debian 12's, which built the binaries that we keep

_FLAGS = "-m68000 -mpcrel -Os -Wall -Werror -ffreestanding -fomit-frame-pointer -nostdlib -static"
_HUNK_HEADER, _HUNK_CODE, _HUNK_END = 0x3F3, 0x3E9, 0x3F2


def build(sources: Sequence[Path]) -> bytes:
    """An AmigaDOS executable."""
    code = _image(sources, address=0)
    if code != _image(sources, address=0x4000):
        raise ValueError("the program holds an absolute address, and would need relocating")
    longs = len(code) // 4
    header = struct.pack(">8L", _HUNK_HEADER, 0, 1, 0, 0, longs, _HUNK_CODE, longs)
    return header + code + struct.pack(">L", _HUNK_END)


def _image(sources: Sequence[Path], address: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "image")
        link = f"-Wl,--oformat=binary,--build-id=none,-z,noexecstack,-Ttext={address:#x}"
        inputs = ["-I", HERE, "-T", HERE / "program.ld", HERE / "start.s", *sources]
        subprocess.run([COMPILER, *_FLAGS.split(), link, "-o", image, *map(str, inputs)], check=True)
        return image.read_bytes()


if __name__ == "__main__":
    HARNESS.write_bytes(build(HARNESS_SOURCES))
