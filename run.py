#!/usr/bin/env python3
"""Run Empire from a clone, with nothing installed but Python 3.11.

    python3 run.py play       or any other `empire` command
    python3 run.py test       with any of pytest's arguments
    python3 run.py setup      only install, development tools included

The first run installs the locked libraries into .venv, beside this file.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.lock"


def install(extras: str) -> None:
    """Do nothing if .venv already has this, or more, from the same lock."""
    wanted = hashlib.sha256(
        bytes(ROOT) + LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    ).hexdigest()
    stamp = VENV / "installed"
    if stamp.exists() and stamp.read_text() in (wanted + extras, wanted + "[dev]"):
        return
    print(f"Installing Empire into {VENV}. This happens once.", file=sys.stderr, flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    for command in (
        [sys.executable, "-m", "venv", str(VENV)],
        [*pip, "--constraint", str(LOCK), "--editable", f"{ROOT}{extras}"],
    ):
        if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
            sys.exit(f"Empire could not be installed: this failed: {' '.join(command)}")
    stamp.write_text(wanted + extras)


def become(*arguments: str) -> NoReturn:
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # On Windows, exec would hand the console back to the shell at once, and would not quote the arguments.
    signal.signal(signal.SIGINT, lambda *_: None)  # the child gets ^C too
    sys.exit(subprocess.run(command).returncode)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Empire needs Python 3.11 or later.")
    task = arguments[0] if arguments else ""
    install("[dev]" if task in ("test", "setup") else "")
    if task == "test":
        os.chdir(ROOT)
        become("-m", "pytest", "-q", "--numprocesses=auto", *arguments[1:])
    elif task != "setup":
        become("-m", "empire_bridge", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
