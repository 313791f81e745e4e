"""One player's input and output, as Unix hands them to the game."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import groupby
from types import coroutine

from empire_port.events import Event, HangUp, Interrupt, Line, Output, Pause, Prompt
from empire_port.state import slices

PLAIN = Prompt()

_MOST_READS_PAST_END = 5000  # of an `execute` file, where some questions are asked again for ever


class Interrupted(Exception):
    """^C abandons the command at once. What it has written stays written."""


class Goodbye(Exception):
    """The player logs off, by `bye` or by hanging up."""


@dataclass(slots=True)
class _Source:
    unread: str = ""
    is_file: bool = False
    reads_past_end: int = 0


@coroutine
def _next_event(prompt: Prompt) -> Generator[Prompt, Event, Event]:
    return (yield prompt)


class Teletype:
    def __init__(self, *, sliced: bool) -> None:
        self.sent: list[Output] = []
        self.copy: Callable[[str], object] | None = None  # where `>` or `|` sends a second copy
        self.ignores_interrupts = False
        self.has_run_in_slices = False  # in this command
        self._sliced = sliced
        self._work = 0
        self._source = _Source()
        self._suspended: _Source | None = None

    def write(self, text: str) -> None:
        self.sent.append(text)
        if self.copy:
            self.copy(text)

    def write_uncopied(self, text: str) -> None:
        self.sent.append(text)

    def pause(self, seconds: int) -> None:
        self.sent.append(Pause(10 * seconds))

    def take_sent(self) -> list[Output]:
        """With each run of text in one piece."""
        sent, self.sent = self.sent, []
        output: list[Output] = []
        for is_text, run in groupby(sent, lambda part: isinstance(part, str)):
            parts = list(run)
            output += filter(None, ["".join(map(str, parts))]) if is_text else parts
        return output

    def begin_command(self) -> None:
        self.ignores_interrupts = self.has_run_in_slices = False
        self._work = 0

    @property
    def is_executing(self) -> bool:
        return self._suspended is not None

    def execute(self, text: str | None) -> None:
        """Read from a file until its end. One source is set aside, so an inner file never returns twice."""
        if text is None:
            self._suspended = None
        else:
            self._source, self._suspended = _Source(text, is_file=True), self._source

    def end_execution(self) -> None:
        self._source, self._suspended = self._suspended or _Source(), None

    async def read(self, most: int, prompt: Prompt = PLAIN) -> str:
        """Empty at an end of file. A terminal gives at most one line, and keeps what is not taken."""
        source = await self._filled(prompt)
        text, source.unread = source.unread[:most], source.unread[most:]
        return text

    async def read_line(self, prompt: Prompt = PLAIN) -> str | None:
        source = await self._filled(prompt)
        if not source.unread:
            return None
        line, _, source.unread = source.unread.partition("\n")
        return line

    async def read_hidden(self, most: int, *, secret: bool = False) -> str:
        """Turning the echo off and on throws away whatever else is waiting."""
        self._discard_typing()
        text = await self.read(most, Prompt(secret=secret, hidden=True))
        self._discard_typing()
        return text

    async def count_work(self, sectors: int = 1) -> None:
        """Where a scan holds no record: after enough work, let other players have a turn."""
        self._work += sectors
        if self._sliced and self._work > slices.SECTORS_IN_A_SLICE:
            self._work, self.has_run_in_slices = 0, True
            await self.wait(Prompt(busy=True))

    async def wait(self, prompt: Prompt) -> str | None:
        """The next line typed, or None for anything else that lets the command go on."""
        while True:
            match await _next_event(prompt):
                case Line(text):
                    return text.encode("latin-1", "replace").decode("latin-1")
                case HangUp():
                    raise Goodbye
                case Interrupt() if self.ignores_interrupts:
                    continue
                case Interrupt():
                    raise Interrupted
            return None

    async def _filled(self, prompt: Prompt) -> _Source:
        source = self._source
        if source.unread:
            return source
        if source.is_file:
            source.reads_past_end += 1
            if source.reads_past_end % _MOST_READS_PAST_END == 0:
                raise Interrupted
        elif (line := await self.wait(prompt)) is not None:
            source.unread = line + "\n"
        return source

    def _discard_typing(self) -> None:
        if not self._source.is_file:
            self._source.unread = ""
