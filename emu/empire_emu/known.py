"""The differences that docs/comparing.md knows: unset memory, and what is assumed of the lost library.

Each rule takes out of a pair of results just what its cause can explain. A difference is known only if
nothing is left of it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from empire_emu.boot_checks import is_ahead
from empire_emu.digests import without_wording
from empire_emu.file_changes import Files
from empire_formats import names
from empire_formats.enums import Item
from empire_formats.records import Loan, Sector

_PADDED_DAY = r"(?<=[A-Z][a-z]{2} [A-Z][a-z]{2} )[ 0]?(?=\d \d\d:\d\d:\d\d )"
# The first or second argument ends the line where a value is due.
_SHORT_CONDITION = re.compile(r"\A\s*[a-z]+(\s+\S+)?\s+\S*(/|[?&](\w+[<>=#])?)\Z")
_DISASTER = re.compile(rb"(?i)plague|hurricane")
_ROW = re.compile(rb"-?\d+(?=,-?\d)")
_TEXT = re.compile(rb"[ -~]{12,}")


class Side(NamedTuple):
    """What is compared of one step. None is for what cannot be."""

    line: str
    rng: int | None
    hidden: bool | None
    ended: bool
    files: Files | None


@dataclass(frozen=True)
class Circumstances:
    command: str  # the line that began the command under way; empty while the client logs in
    recent_commands: tuple[str, ...]  # of any client, since the files were last compared
    earlier_files: Files  # as they were then

    def ran(self, name: str) -> bool:
        return any(_is_command(line, name) for line in self.recent_commands)


_Pair = tuple[Side, Side]


def _is_command(line: str, name: str) -> bool:
    return any(name.startswith(word) for word in line.split()[:1])


def _date_padding(amiga: Side, port: Side, _: Circumstances) -> _Pair:
    def padded(side: Side) -> Side:
        files = side.files and side.files | {
            name: re.sub(_PADDED_DAY.encode(), b" ", content)
            for name, content in side.files.items()
            if name == names.LOG or name.startswith("telegrams.")
        }
        return side._replace(line=re.sub(_PADDED_DAY, " ", side.line), files=files)

    return padded(amiga), padded(port)


def _zero_by_zero(amiga: Side, port: Side, around: Circumstances) -> _Pair:
    def arrived_among_no_workers(at: int, _: Sector, ours: Sector) -> bool:
        before = Sector.codec.decode(around.earlier_files[names.SECTORS], at)
        workers = ours.bundles[Item.CIVILIANS] + ours.bundles[Item.MILITARY] // 5
        return not workers and ours.bundles != before.bundles

    fields = ("mobility", "last_update")
    return amiga, _excused(amiga, port, names.SECTORS, Sector, fields, arrived_among_no_workers)


def _plague_in_move(amiga: Side, port: Side, around: Circumstances) -> _Pair:
    if amiga.rng is None or port.rng is None or not _is_command(around.command, "move"):
        return amiga, port
    if not is_ahead(amiga.rng, port.rng):
        return amiga, port
    fields = ("plague_stage", "plague_time")
    port = _excused(
        amiga, port, names.SECTORS, Sector, fields, lambda _, theirs, __: theirs.plague_stage == 1
    )
    return amiga, port._replace(rng=amiga.rng)


def _last_payment(amiga: Side, port: Side, around: Circumstances) -> _Pair:
    return amiga, _excused(
        amiga, port, names.LOANS, Loan, ("last_payment",), lambda *_: around.ran("collect")
    )


def _remarks_at_login(amiga: Side, port: Side, around: Circumstances) -> _Pair:
    """The update of the capital speaks on one side, and is quiet on the other."""
    greeting = re.compile(r"(?m)^.* on at \w{3} \w{3} ")
    theirs, ours = greeting.search(amiga.line), greeting.search(port.line)
    if around.command or not theirs or not ours:
        return amiga, port
    shorter, longer = sorted((amiga.line[: theirs.start()], port.line[: ours.start()]), key=len)
    remaining = iter(longer.splitlines())
    if not all(line in remaining for line in shorter.splitlines()):
        return amiga, port
    return amiga, port._replace(line=amiga.line[: theirs.start()] + port.line[ours.start() :])


def _row_in_telegram(amiga: Side, port: Side, around: Circumstances) -> _Pair:
    def new_texts(files: Files) -> list[bytes]:
        posts = sorted(name for name in files if name.startswith("telegrams."))
        added = b"\0".join(files[name][len(around.earlier_files.get(name, b"")) :] for name in posts)
        return _TEXT.findall(_ROW.sub(b"", added))

    if not amiga.files or not port.files or not _DISASTER.search(b"".join(ours := new_texts(port.files))):
        return amiga, port
    if new_texts(amiga.files) != ours:
        return amiga, port

    def emptied(side: Side) -> Side:
        assert side.files
        return side._replace(files=without_wording(side.files) | {names.LOG: side.files[names.LOG]})

    return emptied(amiga), emptied(port)


def _short_condition(amiga: Side, port: Side, around: Circumstances) -> _Pair:
    """The original reads on into an earlier line, and so may choose any sectors or ships."""
    if not _SHORT_CONDITION.search(around.command):
        return amiga, port
    return amiga, port._replace(line=amiga.line, rng=amiga.rng, files=amiga.files)


_RULES: dict[str, Callable[[Side, Side, Circumstances], _Pair]] = {
    "the padding of dates": _date_padding,
    "0 / 0, where goods arrive among no workers": _zero_by_zero,
    "unset memory: plague in a move": _plague_in_move,
    "unset memory: a loan's last payment, after collect": _last_payment,
    "unset memory: remarks at login": _remarks_at_login,
    "unset memory: the row in a telegram about plague or a hurricane": _row_in_telegram,
    "unset memory: a condition that stops short": _short_condition,
}


def known_causes(amiga: Side, port: Side, around: Circumstances) -> list[str]:
    """What explains all that differs; nothing, if something is left over."""
    causes = []
    for cause, rule in _RULES.items():
        before = list(_disagreements(amiga, port))
        amiga, port = rule(amiga, port, around)
        if len(list(_disagreements(amiga, port))) < len(before):
            causes.append(cause)
        if amiga == port:
            return causes
    return []


def _disagreements(amiga: Side, port: Side) -> Iterator[object]:
    theirs, ours = amiga.files or {}, port.files or {}
    yield from (name for name in theirs.keys() | ours.keys() if theirs.get(name) != ours.get(name))
    yield from (one for one, other in zip(amiga[:-1], port[:-1], strict=True) if one != other)


def _excused(
    amiga: Side, port: Side, name: str, kind: Any, fields: tuple[str, ...], when: Callable[..., bool]
) -> Side:
    """The port's side, with the Amiga's `fields` in each record for which `when(offset, theirs, ours)`."""
    if not amiga.files or not port.files or len(amiga.files[name]) != len(port.files[name]):
        return port
    records = []
    for at in range(0, len(port.files[name]), kind.codec.size):
        theirs, ours = (kind.codec.decode(files[name], at) for files in (amiga.files, port.files))
        if theirs != ours and when(at, theirs, ours):
            ours = replace(ours, **{field: getattr(theirs, field) for field in fields})
        records.append(kind.codec.encode(ours))
    return port._replace(files=port.files | {name: b"".join(records)})
