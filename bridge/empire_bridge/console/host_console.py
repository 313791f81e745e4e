"""The host's commands, typed at a running server's standard input."""

import os
import re
import subprocess
import sys
import threading
from contextlib import suppress

from empire_bridge.admin.commands import run_command
from empire_bridge.seats.access import GameFile
from empire_bridge.system.signals import fail_reads_in_background
from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed
from empire_port.discipline import printable

_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')  # no other quoting, so that an apostrophe is just that
# These get a process of their own. A replay would compete with the players for the interpreter, and `set`,
# if pointed at the game file, would drop this process's locks on it as it closed it.
_RUN_APART = ("check", "history", "prune", "backup", "backups", "restore", "set", "house-rules")
_LONGEST_COMMAND = 8192


def start_console(game: GameFile) -> None:
    """Serve the console from a thread until standard input ends. It is a client of the control socket."""
    fail_reads_in_background()
    if sys.stdin and sys.stdout:
        threading.Thread(target=_read_commands, args=(game,), daemon=True).start()


def _read_commands(game: GameFile) -> None:
    # Files of its own, since the interpreter cannot shut down while a thread holds sys.stdin or sys.stdout.
    with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as typed:
        while line := typed.readline(_LONGEST_COMMAND):
            if answer := _answer(game, line):
                said = f"{printable(answer)}\n".encode(sys.stdout.encoding, "replace")
                while said:
                    said = said[os.write(1, said) :]


def _answer(game: GameFile, line: bytes) -> str:
    try:
        if not (words := [quoted or bare for quoted, bare in _WORD.findall(decode_typed(line))]):
            return ""
        if words[0].lower() not in _RUN_APART:
            return run_command(game, words)
        command = [sys.executable, "-P", "-m", "empire_bridge", "host", os.path.abspath(game), *words]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        return (done.stdout + done.stderr).rstrip()
    except (EmpireError, OSError, ValueError) as error:
        return str(error)
