"""What goes into the engine's one call, and what comes out."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, get_args

from empire_port.sightings import FiledSighting, Sighting

HOST = 0  # the client number for events that come from no player


@dataclass(frozen=True, slots=True)
class _Bare:
    """An event with no fields. Making each a dataclass of its own would slow the program's start."""


class Start(_Bare):
    """The server starts, with nobody connected."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Connect:
    seed: int
    country: int | None = None  # a trusted caller names its country, and skips the login dialogue
    local: bool = False  # the player is at the host's own terminal, and may use its files
    serial: bool = False  # logged in the words of the original's serial client
    sliced: bool = False  # a long command may stop at a `busy` prompt, so that others get a turn
    # For an edition that ran under Unix. Where they are not given, it chooses.
    user: int | None = None
    terminal: str | None = None  # its letter
    arguments: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Line:
    text: str


class Interrupt(_Bare):
    """^C. 2.0 only notices it when it next polls, but an edition may run at once, so show the reply."""

    __slots__ = ()


class Continue(_Bare):
    """Run the next slice, at a `busy` prompt. Only this, `Interrupt` and `HangUp` answer one."""

    __slots__ = ()


class ShowMessages(_Bare):
    """Take the messages that would be shown after the next line. The same prompt waits, and is not resent."""

    __slots__ = ()


class EndOfFile(_Bare):
    """The pending read fails. Later reads work."""

    __slots__ = ()


class Cancel(EndOfFile):
    """^C at a `cancellable` prompt. Reads fail until the Command prompt. Elsewhere it is an end of file."""

    __slots__ = ()


class HangUp(_Bare):
    """The pending read and all later ones fail, so the client runs until it has left."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class CarrierLoss(HangUp):
    """A hang-up as the original's serial client meets it.

    The pending read gives what was `typed` so far, later ones fail, and every poll for ^C finds one.
    """

    typed: str = ""


@dataclass(frozen=True, slots=True)
class Recover:
    """Hang up a client that a crash cut off, given the `recovery` of its last reply."""

    recovery: tuple[bytes, ...]


class Abort(_Bare):
    """What a step becomes when it fails: the client is told, and hung up at the prompt it was answering."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class HostMessage:
    """Queue a message for one country's player, or for all."""

    text: str
    country: int | None = None


@dataclass(frozen=True, slots=True)
class HostWrite:
    """Replace one of the game's files, or with an offset, part of it."""

    name: str
    data: bytes
    offset: int | None = None


@dataclass(frozen=True, slots=True)
class HostLog:
    text: str


Input = Line | Interrupt | EndOfFile | Cancel | HangUp | CarrierLoss | Continue
HostEvent = Start | HostMessage | HostWrite | HostLog
Event = HostEvent | Connect | Input | ShowMessages | Recover | Abort


class Pause(NamedTuple):
    tenths: int


class LogTo(NamedTuple):
    """The local player asks for a copy of the screen in this file; None stops it."""

    name: str | None


class Request(NamedTuple):
    """Something that only the host can do. All but a "message" are made for the local player alone.

    "write", "append" and "pipe" divert the text that follows, until "screen". "execute" asks for a file's
    lines as input, and "send" for those and then an end of file. "shell" lends the terminal to a shell.
    """

    action: str
    subject: str = ""


Output = str | Pause | LogTo | Request


class Prompt(NamedTuple):
    secret: bool = False  # the answer is a password
    hidden: bool = False  # and is not echoed
    at_command: bool = False
    cancellable: bool = False  # ^C answers it, with a Cancel
    busy: bool = False  # nothing is asked: the command has more to come


DELETED = -1


class Change(NamedTuple):
    """Bytes of a file that a step wrote, and the size that the file had afterwards, or DELETED."""

    name: str
    offset: int
    size: int
    file_size: int


@dataclass(slots=True)
class Reply:
    event: Event  # as it took effect, for the journal
    output: list[Output]
    prompt: Prompt | None  # None once the client has left
    changes: list[Change]
    recovery: tuple[bytes, ...]
    seed: int
    country: int | None
    login_failures: int  # in this step
    error: Exception | None
    undo: Any  # for `Engine.revert` alone
    sightings: list[Sighting]  # what the text has shown to `country`
    filed: list[FiledSighting]  # and what notices have told others

    @property
    def text(self) -> str:
        return "".join(part for part in self.output if isinstance(part, str))


_KINDS = {kind.__name__: kind for kind in get_args(Event)}
_LEFT_OUT_UNLESS_SET = ("sliced", "user", "terminal", "arguments")  # later than the first journals


def event_to_json(event: Event) -> dict[str, Any]:
    values = {field.name: getattr(event, field.name) for field in fields(event)}
    if isinstance(event, Connect):
        for name in _LEFT_OUT_UNLESS_SET:
            if values[name] is None or values[name] is False:
                del values[name]
    elif isinstance(event, Recover):
        values["recovery"] = [part.decode("ascii") for part in event.recovery]
    elif isinstance(event, HostWrite):
        values["data"] = event.data.hex()
    return {"event": type(event).__name__, **values}


def event_from_json(stored: dict[str, Any]) -> Event:
    values = dict(stored)
    kind = _KINDS[values.pop("event")]
    if kind is Connect and "arguments" in values:
        values["arguments"] = tuple(values["arguments"])
    elif kind is Recover:
        values["recovery"] = tuple(part.encode("ascii") for part in values["recovery"])
    elif kind is HostWrite:
        values["data"] = bytes.fromhex(values["data"])
    event: Event = kind(**values)
    return event
