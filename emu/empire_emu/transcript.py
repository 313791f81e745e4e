"""The notes that the harness sends (amiga/harness.h), read back into what the original did."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from empire_emu.file_changes import Files
from empire_emu.programs import CLIENT, SERVER

SAID, STEP_DONE, FILE_SIZE, FILE_PART, FILE_GONE, TROUBLE, END = b"ORFPG!Z"
HUNG, EMULATOR_DIED = b"HD"  # troubles that only the host can see
_KINDS = (SAID, STEP_DONE, FILE_SIZE, FILE_PART, FILE_GONE, TROUBLE, END)
_RESTARTED = ord("B")
_HEAD = struct.Struct(">BH")
_STATE = struct.Struct(">4?H")
_CONSOLE = ".console"
_LONGEST_LAST_WORDS = 4000

_CRASHES = {
    "T": "the processor raised exception {number}",
    "A": "the system raised alert {number:08X}",
    "V": f"{CLIENT} overran its stack",
    "S": f"{SERVER} quit",
    "Q": f"{CLIENT} quit without ending its visit",
    "B": "the Amiga restarted",
}
_FAILURES = {
    "H": "the original hung: it had not finished after {number} seconds of processor time",
    "D": "the emulator stopped",
    "L": "the client had already left",
    "M": "the emulated Amiga has too little memory for this world",
}


@dataclass(frozen=True)
class Moment:
    """What the line carried in one step, and how its client and the folder stood afterwards."""

    data: bytes
    files: Files  # just as the server wrote them; the same object for as long as nothing changes
    ended: bool
    hidden: bool
    holding: bool  # it has locked a record, which it has yet to write back
    has_block: bool  # else the three other fields that come from that block mean nothing
    seed: int


@dataclass(frozen=True)
class Breakdown:
    reason: str
    is_crash: bool
    data: bytes  # what the line had carried in the unfinished step


@dataclass
class Transcript:
    moments: list[Moment] = field(default_factory=list)
    console: str = ""
    breakdown: Breakdown | None = None


def trouble_note(trouble: int, number: int = 0) -> bytes:
    return _HEAD.pack(TROUBLE, 8) + struct.pack(">2L", trouble, number)


def whole_notes(stream: bytes | bytearray, start: int = 0) -> Iterator[tuple[int, bytes, int]]:
    """Each note's kind and content, and where the next one starts."""
    while start + _HEAD.size <= len(stream):
        kind, size = _HEAD.unpack_from(stream, start)
        if kind not in _KINDS:  # the ROM's boot messages
            yield TROUBLE, trouble_note(_RESTARTED)[_HEAD.size :], len(stream)
            return
        if (start := start + _HEAD.size + size) <= len(stream):
            yield kind, bytes(stream[start - size : start]), start


def read_transcript(stream: bytes) -> Transcript:
    transcript, folder, said = Transcript(), _FolderCopy(), bytearray()
    for kind, content, _ in whole_notes(stream):
        if kind == SAID:
            said += content
        elif kind == STEP_DONE:
            transcript.moments.append(Moment(bytes(said), folder.files(), *_STATE.unpack(content)))
            said.clear()
        elif kind == TROUBLE:
            transcript.breakdown = _breakdown(content, bytes(said[:_LONGEST_LAST_WORDS]), folder.console)
        else:
            folder.take(kind, content)
    transcript.console = folder.console
    return transcript


def _breakdown(content: bytes, data: bytes, console: str) -> Breakdown:
    code, number = struct.unpack(">2L", content)
    is_crash = chr(code) in _CRASHES
    reason = f"the original crashed: {_CRASHES[chr(code)]}" if is_crash else _FAILURES[chr(code)]
    words = " ".join(console.split())[-300:]
    return Breakdown(reason.format(number=number) + (f"; it said {words!a}" if words else ""), is_crash, data)


class _FolderCopy:
    def __init__(self) -> None:
        self._contents: dict[str, bytearray] = {}
        self._file = bytearray()
        self._files: Files = {}
        self._changed: set[str] = set()

    @property
    def console(self) -> str:
        return self._contents.get(_CONSOLE, b"").decode("latin-1")

    def take(self, kind: int, content: bytes) -> None:
        number, rest = int.from_bytes(content[:4]), content[4:]
        if kind == FILE_SIZE:
            self._changed.add(name := rest.decode("latin-1"))
            self._file = self._contents[name] = self._contents.get(name, bytearray())[:number].ljust(
                number, b"\0"
            )
        elif kind == FILE_PART:
            self._file[number : number + len(rest)] = rest
        elif kind == FILE_GONE:
            self._changed.add(name := content.decode("latin-1"))
            del self._contents[name]

    def files(self) -> Files:
        if self._changed:
            self._files = {
                name: bytes(content) if name in self._changed else self._files[name]
                for name, content in self._contents.items()
                if name != _CONSOLE
            }
            self._changed.clear()
        return self._files
