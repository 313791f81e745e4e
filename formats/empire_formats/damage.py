"""Damage: whatever keeps a file from being read as records. The same pass finds it and works out a repair.

Records that can be read but disagree with each other are the business of `consistency`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from empire_formats import names
from empire_formats.editions import (
    COUNTERS,
    Files,
    SaveLayout,
    fields_of,
    live_end,
    span_of,
    split_numbered,
    telegram_spans,
)
from empire_formats.enums import LoanState, OfferState, SectorType, Status
from empire_formats.errors import EmpireError
from empire_formats.fields import Code
from empire_formats.limits import MAX_WORLD_SIDE
from empire_formats.records import (
    COUNTRY_MAX,
    FLEET_LETTERS,
    FLEET_MAX,
    NO_DEFENDER,
    NO_DELIVERY,
    NO_FLEET,
    TELEGRAM_MAX,
    UNASSIGNED,
    PowerEntry,
    PowerHead,
    TelegramHead,
)

_LAST_COUNTRY = COUNTRY_MAX - 1
_MOST_LISTED = 20


@dataclass(frozen=True)
class Damage:
    problem: str
    remedy: str


def salvage(
    files: Files,
    edition: SaveLayout,
    holes: Mapping[str, Sequence[range]] | None = None,
    counted: bool = True,
    sector_types: int = 0,
) -> tuple[dict[str, bytes], list[Damage]]:
    """The game with its damage mended, and what that took. `holes` are spans known to be unreadable.

    With `counted`, a file that has fewer records than the world counts is taken to have been cut short.
    `sector_types` is how many designations the game's rules have, where that is more than its layout names.
    """
    mender = _Mender(files, edition, holes or {}, sector_types)
    mender.mend(counted)
    return mender.files, mender.damage


def refuse_damage(problems: Sequence[str], advice: str = "") -> None:
    if problems:
        more = [f"and {len(problems) - _MOST_LISTED} more"] if len(problems) > _MOST_LISTED else []
        raise EmpireError("\n  ".join([*problems[:_MOST_LISTED], *more]) + advice)


def forget_missing_telegrams(files: Files, edition: SaveLayout) -> tuple[dict[str, bytes], list[str]]:
    """Reset each country's offsets into a telegram file that is gone, or it could read no new telegram."""
    result, notes = dict(files), []
    for number, country in enumerate(edition.read(files, names.COUNTRIES)):
        if country.telegrams_end and names.telegrams(number) not in files:
            _cut_telegrams(result, edition, number, 0)
            notes.append(f"{names.telegrams(number)} is missing, so that country's telegrams start afresh.")
    return result, notes


def fill_to_counters(files: Files, edition: SaveLayout) -> tuple[dict[str, bytes], list[str]]:
    """A deity can set a counter past the end of its file. The original would stop on reading there."""
    result, notes, world = dict(files), [], edition.read_world(files)
    for name, counter in COUNTERS.items():
        if (missing := getattr(world, counter) - len(edition.read(files, name))) > 0:
            result[name] = files[name] + _stand_in(name, edition.record_type(name))[0] * missing
            notes.append(f"Added {missing} unused records to {name}, to match the world's count.")
    return result, notes


def _cut_telegrams(files: dict[str, bytes], edition: SaveLayout, country: int, end: int) -> None:
    data = bytearray(files[names.COUNTRIES])
    for field in ("telegrams_seen", "telegrams_end"):
        span = span_of(edition.country, field, country * edition.country.codec.size)
        data[span] = min(int.from_bytes(data[span]), end).to_bytes(4)
    files[names.COUNTRIES] = bytes(data)


def _runs(numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    start = 0
    for index, number in enumerate(numbers):
        if index + 1 == len(numbers) or numbers[index + 1] != number + 1:
            yield numbers[start], number
            start = index + 1


def _records(first: int, last: int) -> str:
    return f"record {first}" if first == last else f"records {first} to {last}"


def _stand_in(name: str, record_type: Any) -> tuple[bytes, str]:
    """Records are known by their place in the file, so a lost one leaves a harmless one behind."""
    idle = {"status": Status.IDLE, "fleets": [NO_FLEET] * len(FLEET_LETTERS)}
    sea = {"type": SectorType.SEA, "defender": NO_DEFENDER, "direction": [NO_DELIVERY] * 7}
    stand_ins: dict[str, tuple[dict[str, Any], str]] = {
        names.COUNTRIES: (idle, "replaced by an unclaimed country"),
        names.SECTORS: (sea, "replaced by sea"),
        names.SHIPS: ({"fleet": UNASSIGNED}, "replaced by a sunken ship"),
        names.FLEETS: ({}, "replaced by an empty fleet"),
        names.LOANS: ({"state": LoanState.DECLINED}, "replaced by a declined loan"),
        names.OFFERS: ({"state": OfferState.NONE}, "replaced by a withdrawn offer"),
    }
    if name not in stand_ins:
        return b"", "dropped"
    (values, outcome), blank = stand_ins[name], record_type.blank()
    for field, value in values.items():
        setattr(blank, field, value)
    return record_type.codec.encode(blank), outcome


class _Mender:
    def __init__(
        self, files: Files, edition: SaveLayout, holes: Mapping[str, Sequence[range]], sector_types: int
    ) -> None:
        self.files = dict(files)
        self.damage: list[Damage] = []
        self._edition = edition
        self._holes = holes
        self._sector_types = sector_types
        self._world = self._sound_world()

    def mend(self, counted: bool) -> None:
        world = self._world
        self._mend_array(names.WORLD, 1, exact=True)
        self._mend_array(names.COUNTRIES, COUNTRY_MAX, exact=True)
        self._mend_array(names.SECTORS, world.rows * world.columns, exact=True)
        for name, counter in COUNTERS.items():
            count, present = getattr(world, counter), len(self._edition.read(self.files, name))
            self._mend_array(name, count if counted else min(count, present))
        for name in list(self.files):
            kind = split_numbered(name)[0]
            if kind == "news":
                self._mend_array(name, 0)
            elif kind:
                self._mend_telegrams(name)
        if self.files.get(names.POWER):
            self._mend_power()

    def _sound_world(self) -> Any:
        """Nothing else can be read without the world's record, so it has no repair."""
        size, data = self._edition.world.codec.size, self.files.get(names.WORLD)
        if data is None or len(data) < size or self._holes.get(names.WORLD):
            found = "no file" if data is None else f"{len(data)}" if len(data) < size else "a bad block"
            problem = f"expected {size} bytes, found {found}"
        else:
            world = self._edition.read_world(self.files)
            limits = {
                "rows": (1, MAX_WORLD_SIDE),
                "columns": (1, MAX_WORLD_SIDE),
                "seconds_per_etu": (1, 0xFFFFFFFF),
                "max_countries": (1, COUNTRY_MAX),
                "country_count": (0, COUNTRY_MAX),  # the deity's `edit` allows 0
            }
            for field, (least, most) in limits.items():
                if not least <= (value := getattr(world, field)) <= most:
                    problem = f"expected {field} from {least} to {most}, found {value}"
                    break
            else:
                return world
        raise EmpireError(f"{names.WORLD}, record 0: {problem}. Nothing can be salvaged without this record")

    def _mend_array(self, name: str, count: int, exact: bool = False) -> None:
        """Unless `exact`, records past `count` are allowed: a crash leaves them before the world is saved."""
        record_type = self._edition.record_type(name)
        assert record_type is not None
        size, data = record_type.codec.size, self.files.get(name, b"")
        stand_in, outcome = _stand_in(name, record_type)
        whole, extra = divmod(len(data), size)
        if whole < count:
            found = f"the file ends after {len(data)}" if name in self.files else "the file is missing"
            problem = (
                f"{name}, record {whole}: expected {count} records of {size} bytes ({count * size} bytes)"
            )
            self._note(f"{problem}, but {found}", f"{_records(whole, count - 1)} {outcome}")
            data = data[: whole * size] + stand_in * (count - whole)
        elif exact and len(data) > count * size:
            problem = f"{name}, record {count}: expected the file to end after {count * size} bytes"
            self._note(f"{problem}, found {len(data)}", f"the last {len(data) - count * size} bytes dropped")
            data = data[: count * size]
        elif extra:
            self._note(f"{name}, record {whole}: expected {size} bytes, found {extra}", "that record dropped")
            data = data[: whole * size]
        in_use = count if name in COUNTERS else len(data) // size
        bad = self._bad_records(name, record_type, data[: in_use * size])
        for first, last in _runs(sorted(bad)):
            self._note(f"{name}, record {first}: {bad[first]}", f"{_records(first, last)} {outcome}")
        if bad:
            starts = range(0, len(data), size)
            data = b"".join(stand_in if at // size in bad else data[at : at + size] for at in starts)
        self.files[name] = data

    def _bad_records(self, name: str, record_type: type[Any], data: bytes) -> dict[int, str]:
        size, bad = record_type.codec.size, {}
        for hole in self._holes.get(name, ()):
            for number in range(hole.start // size, min((hole.stop - 1) // size + 1, len(data) // size)):
                bad[number] = "expected a record, found a bad block"
        highest = {
            "owner": _LAST_COUNTRY,
            "lender": _LAST_COUNTRY,
            "borrower": _LAST_COUNTRY,
            "seller": _LAST_COUNTRY,
            "actor": COUNTRY_MAX,
            "victim": COUNTRY_MAX,
            "row": self._world.rows - 1,
            "column": self._world.columns - 1,
            "count": FLEET_MAX,
        }
        for field in fields_of(record_type).values():
            coded = isinstance(field.declared, Code)
            most = len(field.declared.enumeration) - 1 if coded else highest.get(field.name)
            if (name, field.name) == (names.SECTORS, "type"):
                most = max(most or 0, self._sector_types - 1)
            if most is None:
                continue
            values: Sequence[int] = data[field.offset + field.size - 1 :: size]
            if field.size == 2:
                values = [
                    high * 256 + low for high, low in zip(data[field.offset :: size], values, strict=True)
                ]
            if max(values, default=0) > most:
                for number, value in enumerate(values):
                    if value > most:
                        bad.setdefault(number, f"expected {field.name} from 0 to {most}, found {value}")
        return bad

    def _mend_telegrams(self, name: str) -> None:
        data, end = self.files[name], live_end(self.files, self._edition, name)
        readable = min([end, *(hole.start for hole in self._holes.get(name, ()))])
        spans = list(telegram_spans(data, readable))
        sound = spans[-1].stop if spans else 0
        if sound == end:
            return
        head_size = TelegramHead.codec.size
        length = TelegramHead.codec.decode(data, sound).length if sound + head_size <= len(data) else None
        if length is not None and not 0 < length <= TELEGRAM_MAX:
            problem = f"expected a length from 1 to {TELEGRAM_MAX}, found {length}"
        else:
            wanted = head_size if length is None else head_size + length
            problem = f"expected {wanted} bytes at byte {sound}, found {min(readable, len(data)) - sound}"
        self._note(f"{name}, record {len(spans)}: {problem}", f"bytes {sound} to {end - 1} dropped")
        self.files[name] = data[:sound]
        kind, country = split_numbered(name)
        if kind == "telegrams":
            _cut_telegrams(self.files, self._edition, country, sound)

    def _mend_power(self) -> None:
        data, head_size, size = self.files[names.POWER], PowerHead.codec.size, PowerEntry.codec.size
        count = PowerHead.codec.decode(data).count if len(data) >= head_size else 0
        whole = max(0, len(data) - head_size) // size
        listed = [
            PowerEntry.codec.decode(data, head_size + n * size).country for n in range(min(count, whole))
        ]
        if count > COUNTRY_MAX:
            problem = f"head: expected count from 0 to {COUNTRY_MAX}, found {count}"
        elif len(data) < head_size + count * size or self._holes.get(names.POWER):
            problem = f"record {whole}: expected {head_size + count * size} sound bytes, found {len(data)}"
        elif (last := max(listed, default=0)) > _LAST_COUNTRY:
            problem = f"record {listed.index(last)}: expected country from 0 to {_LAST_COUNTRY}, found {last}"
        else:
            return
        self._note(f"{names.POWER}, {problem}", "the file dropped; the power command makes a new one")
        del self.files[names.POWER]

    def _note(self, problem: str, remedy: str) -> None:
        self.damage.append(Damage(problem, remedy))
