"""What a transport and the hub know of each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from empire_bridge.server.limits import Limits
from empire_port.events import EndOfFile, HangUp, Interrupt, Line, Pause, Prompt

Typed = Line | Interrupt | EndOfFile


@dataclass(frozen=True)
class Origin:
    """Where a visitor comes from. `address` is a bare IP address, or the name of a port."""

    transport: str
    address: str = ""
    serial: bool = False
    user: str = ""  # the caller's name on a BBS, only if the host trusts that BBS
    is_original: bool = False  # by the original's line discipline: no `/` commands, and no seat that waits

    def __str__(self) -> str:
        return f"{self.transport} {self.address}".strip()


class TurnedAway(Exception):
    """A limit keeps this visitor out. The message is for them."""


class Display(Protocol):
    """One visitor's terminal. Neither method may block. Text is Latin-1, with no controls but \\n."""

    columns: int  # 0 if unknown
    rows: int

    def show(self, output: Sequence[str | Pause], prompt: Prompt | None, refused: bool = False) -> None:
        """Show a reply, which ends with the words of its prompt. A prompt of None ends the visit.

        After a `busy` prompt more of the reply will come, and only an Interrupt may be sent.
        If the line was `refused`, the prompt is the last one again, which no line typed ahead was meant for.
        """

    def notice(self, text: str) -> None:
        """Show one line from the host, out of turn. It has no line end."""


class Keyboard(Protocol):
    """A visit, as its transport holds it."""

    def send(self, event: Typed) -> None:
        """Pass on one Line or EndOfFile for each prompt shown. An Interrupt may come at any time."""

    def close(self, event: HangUp | None = None, *, may_wait: bool = True) -> None:
        """The line has gone, and the display is shown nothing more. The seat waits, or is hung up."""


class Gate(Protocol):
    """A way into a game: a hub in this process or in another."""

    @property
    def limits(self) -> Limits: ...

    def open(self, display: Display, origin: Origin) -> Keyboard:
        """Begin a visit, or raise TurnedAway. The display is first used after this returns."""
