"""Moving every stored time, so that a game taken up years later carries on where it stopped."""

import struct
from collections.abc import Collection, Iterator

from empire_formats import names
from empire_formats.codec import Record
from empire_formats.editions import Files, SaveLayout, fields_of, live_end, split_numbered, telegram_spans
from empire_formats.errors import EmpireError
from empire_formats.records import PowerHead, TelegramHead

TIME_FIELDS = frozenset({"last_run", "created", "last_update", "last_on", "last_payment", "due", "time"})

_MAY_LIE_AHEAD = ("due", "weather.last_update")
_TIME = struct.Struct(">I")
# Zero means "never" and stays zero. The other values turn like a dial, so any shift can be undone.
_OTHER_TIMES = 0xFFFFFFFF


def day_length(files: Files, edition: SaveLayout) -> int:
    """The seconds in one of this game's days."""
    return int(edition.read_world(files).seconds_per_etu) * names.ETUS_PER_DAY


def last_activity(files: Files, edition: SaveLayout) -> int:
    """The latest time at which anything happened. A crash leaves the world's own record behind the rest."""
    return max(
        int(_TIME.unpack_from(data, offset)[0])
        for name, data in files.items()
        for offset in _time_offsets(files, edition, name, except_for=_MAY_LIE_AHEAD)
    )


def shift_days(files: Files, edition: SaveLayout, days: int) -> dict[str, bytes]:
    """The game moved by whole game days, with its news and propaganda files renamed to match."""
    seconds = days * day_length(files, edition)
    shifted = {}
    for name, stored in files.items():
        data = bytearray(stored)
        for offset in _time_offsets(files, edition, name):
            if time := _TIME.unpack_from(data, offset)[0]:
                _TIME.pack_into(data, offset, (time - 1 + seconds) % _OTHER_TIMES + 1)
        shifted[_renamed(name, days)] = bytes(data)
    return shifted


def _renamed(name: str, days: int) -> str:
    kind, day = split_numbered(name)
    if kind not in ("news", "prop"):
        return name
    renamed = f"{kind}.{day + days}"
    if not split_numbered(renamed)[0]:
        raise EmpireError(f"{name} cannot be moved by {days} days; --time keep leaves the times as they are")
    return renamed


def _time_offsets(
    files: Files, edition: SaveLayout, name: str, except_for: Collection[str] = ()
) -> Iterator[int]:
    data = files[name]
    record_type: type[Record] | None = edition.record_type(name)
    if record_type:
        starts = list(range(0, len(data) - record_type.codec.size + 1, record_type.codec.size))
    elif split_numbered(name)[0]:
        record_type = TelegramHead
        starts = [span.start for span in telegram_spans(data, live_end(files, edition, name))]
    elif name == names.POWER and len(data) >= PowerHead.codec.size:
        record_type, starts = PowerHead, [0]
    else:
        return
    for field in fields_of(record_type).values():
        if field.name.rpartition(".")[2] in TIME_FIELDS and field.name not in except_for:
            yield from (start + field.offset for start in starts)
