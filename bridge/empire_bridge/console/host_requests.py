"""The files and programs that the older editions let the local player use: >, >>, |, execute and shell."""

import os
import sys
from collections import deque
from typing import IO, NamedTuple

from empire_bridge.console.player_log import is_part_of_game
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_bridge.system.processes import users_shell
from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed
from empire_port.events import Cancel, EndOfFile, Line, Request

_LARGEST_FILE = 1 << 20
_DEEPEST_EXECUTE = 8
_MOST_LINES_EXECUTED = 100_000  # for one typed line, since files that execute each other multiply
_MOST_SENT = 1000  # characters: more than any telegram holds


class Queued(NamedTuple):
    event: Line | EndOfFile
    depth: int
    is_echoed: bool


class HostRequests:
    """Only text goes back to the game, as typed lines, so its journal replays without these files."""

    def __init__(self, game: str) -> None:
        self._game = game
        self._file: IO[str] | None = None
        self._program = ""
        self._piped: list[str] = []
        self._queue: deque[Queued] = deque()
        self._depth = 0
        self._lines_executed = 0

    @property
    def is_diverting(self) -> bool:
        return bool(self._file or self._program)

    def write(self, text: str) -> None:
        """The game's output. What a file won't take is shown instead."""
        if self._program:
            self._piped.append(text)
            return
        if self._file:
            try:
                self._file.write(text)
                self._file.flush()
                return
            except OSError:
                self.end_diversion()  # closing fails the same way, and says so
        sys.stdout.write(text)

    def carry_out(self, request: Request) -> None:
        action, subject = request
        try:
            if action in ("write", "append"):
                self._open(subject, "w" if action == "write" else "a")
            elif action == "pipe":
                self._program = subject
            elif action == "screen":
                self.end_diversion()
            elif action == "execute":
                self._execute(subject)
            elif action == "send":
                self._send(subject)
            elif action == "shell":
                _run([users_shell()])
        except (OSError, EmpireError) as error:
            _complain(subject or action, error)

    def end_diversion(self) -> None:
        file, program, text = self._file, self._program, "".join(self._piped)
        self._file, self._program, self._piped = None, "", []
        try:
            if file:
                file.close()
            elif program:
                _run(program, text.encode())
        except OSError as error:
            _complain(file.name if file else program, error)

    def next_queued(self) -> Queued | None:
        if not self._queue:
            self._depth = self._lines_executed = 0
            return None
        self._depth = self._queue[0].depth
        return self._queue.popleft()

    def drop_commands(self) -> None:
        """A telegram that is being sent is finished first."""
        sending = deque[Queued]()
        while self._queue and not self._queue[0].is_echoed:
            sending.append(self._queue.popleft())
        self._queue = sending

    def cancel_command(self) -> None:
        """The next answer is a Cancel, and nothing that was waiting follows it."""
        self._queue = deque([Queued(Cancel(), 0, False)])

    def _open(self, name: str, mode: str) -> None:
        if is_part_of_game(name, self._game):
            raise EmpireError("it is part of the game itself")
        self._file = open(os.path.expanduser(name), mode, encoding="utf-8")  # noqa: SIM115

    def _execute(self, name: str) -> None:
        lines = _read_text(name).splitlines()
        self._lines_executed += len(lines)
        if self._depth >= _DEEPEST_EXECUTE or self._lines_executed > _MOST_LINES_EXECUTED:
            self._queue.clear()
            raise EmpireError(
                f"it stops at {_DEEPEST_EXECUTE} files deep or {_MOST_LINES_EXECUTED} lines in all"
            )
        for number, line in enumerate(lines, 1):
            if len(line) > LONGEST_LINE:
                raise EmpireError(
                    f"line {number} is longer than {LONGEST_LINE} characters, so nothing was run"
                )
        self._queue.extendleft(Queued(Line(line), self._depth + 1, True) for line in reversed(lines))

    def _send(self, name: str) -> None:
        self._queue.appendleft(Queued(EndOfFile(), self._depth, False))  # even if the file can't be read
        pieces = [
            line[start : start + LONGEST_LINE]
            for line in _read_text(name)[:_MOST_SENT].splitlines()
            for start in range(0, len(line) or 1, LONGEST_LINE)
        ]
        self._queue.extendleft(Queued(Line(piece), self._depth, False) for piece in reversed(pieces))


def _run(command: list[str] | str, piped: bytes | None = None) -> None:
    import subprocess  # slow to import, and not needed before the first prompt

    sys.stdout.flush()
    subprocess.run(command, shell=isinstance(command, str), input=piped, check=False)


def _read_text(name: str) -> str:
    path = os.path.expanduser(name)
    if os.path.exists(path) and not os.path.isfile(path):
        raise EmpireError("it is not a plain file")
    with open(path, "rb") as file:
        data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise EmpireError(f"it has more than {_LARGEST_FILE} bytes")
    return decode_typed(data)


def _complain(subject: str, error: Exception) -> None:
    print(plain_line(f"*** {subject}: {getattr(error, 'strerror', None) or error} ***"))
