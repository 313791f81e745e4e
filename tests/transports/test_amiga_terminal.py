"""An emulated Amiga, running amiga_terminal.c, plays over its serial port."""

import shutil
from pathlib import Path

import pytest
from pexpect.socket_pexpect import SocketSpawn

from empire_emu.amiga.build import COMPILER, build
from empire_emu.emulator import Emulator
from support.terminals import PASSWORD, SETTLED, empire_serving, founding, new_game, wait_for


@pytest.mark.skipif(
    not (shutil.which("fs-uae") and shutil.which(COMPILER)), reason=f"needs fs-uae and {COMPILER}"
)
def test_an_amiga_founds_a_country_and_moves(tmp_path):
    drive = tmp_path / "Terminal"
    (drive / "S").mkdir(parents=True)
    (drive / "S" / "Startup-Sequence").write_text("SYS:Terminal\n")
    (drive / "Terminal").write_bytes(build([Path(__file__).with_name("amiga_terminal.c")]))
    steps = [*founding("Amigaland"), ("Command: ", "bye"), ("Amigaland off at", "")]
    (tmp_path / "script").write_text("".join(f"{prompt}\n{answer}\n" for prompt, answer in steps))
    game = new_game(tmp_path)

    with Emulator.find().booted(drive, tmp_path / "emulator") as (line, _):
        # Take the ROM's boot messages off the line, then hand the emulator's socket to the server.
        SocketSpawn(line).expect_exact(b"<terminal>\r", timeout=90)
        url = "socket://{}:{}".format(*line.getpeername())
        line.close()
        with empire_serving(game, "--serial", url):
            (tmp_path / "script").rename(drive / "script")
            wait_for((drive / "finished").exists)

    screen = (drive / "capture").read_bytes()
    assert b"name: Amigaland\r\n" in screen
    assert b"Command: move c 0,1 20 r\r\n" in screen
    assert f":0,2> e\r\n{SETTLED}\r\n".encode() in screen
    assert PASSWORD.encode() not in screen
