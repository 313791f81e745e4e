"""A Windows Python, under Wine. `.ci/windows-python FOLDER` makes it, and EMPIRE_WINE names the folder."""

import os
import re
import subprocess
from pathlib import Path

import pexpect
import pytest

from support.terminals import PASSWORD, PATIENCE, Caller, founding, new_game

ROOT = Path(__file__).resolve().parents[2]
FOLDER = Path(os.environ.get("EMPIRE_WINE", "")).absolute()
PYTHON = ["/usr/lib/wine/wine64", str(FOLDER / "python" / "python.exe")]

pytestmark = pytest.mark.skipif("EMPIRE_WINE" not in os.environ, reason="EMPIRE_WINE is not set")


@pytest.fixture
def environment():
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("COV", "PYTEST"))}
    return inherited | {
        "WINEPREFIX": str(FOLDER / "prefix"),
        "WINEDEBUG": "-all",
        "LC_ALL": "C.UTF-8",
        "PYTHONIOENCODING": "utf-8",
        "PYTHONPATH": ";".join(f"Z:{ROOT / package}" for package in ("formats", "port", "emu", "bridge")),
    }


@pytest.mark.timeout(600)
def test_the_commands_work(environment):
    command = [*PYTHON, "-m", "pytest", "-q", "--noconftest", "-p", "no:cacheprovider"]
    done = subprocess.run(
        [*command, "tests/windows/on_windows.py"], cwd=ROOT, env=environment, input=b"", capture_output=True
    )
    printed = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == 0 and re.search(r"\n\d+ passed(, \d+ warnings?)? in", printed), printed


def test_the_console_hides_passwords_and_survives_control_c(environment, tmp_path):
    command = [*PYTHON, "-m", "empire_bridge", "play", new_game(tmp_path).name]
    console = pexpect.spawn(command[0], command[1:], cwd=tmp_path, env=environment, timeout=PATIENCE)
    try:
        caller = Caller(os.fdopen(console.child_fd, "r+b", buffering=0, closefd=False))
        # Wine's console draws a prompt with escape codes, and only then turns the terminal's own echo off.
        prompts = (
            "country name:",
            "(y/n)?",
            "world's creation password:",
            "new country password:",
            "again:",
            "Command:",
            "0,2>",
        )
        for prompt, (_, answer) in zip(prompts, founding("Avalon"), strict=True):
            caller.until(prompt.encode())
            assert console.waitnoecho()
            caller.send(f"{answer}\r".encode())
        caller.until(b"yours.")
        caller.until(b"Command:")
        caller.send(b"\x03\r")  # Wine does not end the read at a ^C
        caller.converse([("Command:", "bye")])
        caller.until_closed()
        assert console.wait() == 0 and PASSWORD.encode() not in caller.heard
    finally:
        console.close(force=True)
