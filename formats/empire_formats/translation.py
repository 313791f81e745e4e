"""Between the layouts of 2.2w and 2.0. What 2.0 has no room for is set aside, so that it can be put back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from empire_formats import enums, names, records_2_2w
from empire_formats.editions import AMIGA_2_0, AMIGA_2_2W, Files, fields_of, span_of, split_numbered
from empire_formats.errors import EmpireError
from empire_formats.fields import Text
from empire_formats.records import COUNTRY_MAX, News, Sector

_BOOT_CAMP = records_2_2w.SectorType.BOOT_CAMP
# A boot camp counts both civilians and military in tens; an urban sector, only its civilians.
_STAND_IN = enums.SectorType.URBAN
_BUNDLE, _MOST_BUNDLES = 10, 127
_TYPE = span_of(Sector, "type").start
_MILITARY = span_of(Sector, f"bundles[{enums.Item.MILITARY}]").start
_VERB = span_of(News, "type").start
_TO_2_2W = {
    verb: records_2_2w.NewsType[verb.name.replace("BY_HURRICANE", "BY_WEATHER")] for verb in enums.NewsType
}
_TO_2_0 = {later: earlier for earlier, later in _TO_2_2W.items()}
_RELAID = {
    names.WORLD: (AMIGA_2_0.world, AMIGA_2_2W.world, 1),
    names.COUNTRIES: (AMIGA_2_0.country, AMIGA_2_2W.country, COUNTRY_MAX),
}


@dataclass
class SetAside:
    """What only 2.2w holds. Its world and countries are here with every field of 2.0's made zero."""

    shells: dict[str, bytes] = field(default_factory=dict)
    boot_camps: dict[int, int] = field(default_factory=dict)  # sector number -> bundles of military
    news: dict[str, dict[int, bytes]] = field(default_factory=dict)  # file -> place in it -> item

    def to_json(self) -> dict[str, Any]:
        return {
            "shells": {name: data.hex() for name, data in self.shells.items()},
            "boot_camps": {str(sector): military for sector, military in self.boot_camps.items()},
            "news": {
                name: {str(at): item.hex() for at, item in day.items()} for name, day in self.news.items()
            },
        }

    @classmethod
    def from_json(cls, value: Any) -> "SetAside":
        try:
            aside = cls(
                {name: bytes.fromhex(value["shells"][name]) for name in _RELAID},
                {int(sector): int(military) % 256 for sector, military in value["boot_camps"].items()},
                {
                    name: {int(at): bytes.fromhex(item) for at, item in day.items()}
                    for name, day in value["news"].items()
                },
            )
            sizes = [(len(aside.shells[name]), kind.codec.size * n) for name, (_, kind, n) in _RELAID.items()]
            sizes += [(len(item), News.codec.size) for day in aside.news.values() for item in day.values()]
            if all(have == want for have, want in sizes) and min(aside.boot_camps, default=0) >= 0:
                return aside
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            pass
        raise EmpireError(
            f'settings.extras."{AMIGA_2_2W.name}" is not as it was written; restore or remove it'
        )

    def settings(self) -> list[str]:
        """The fields that are in use and that 2.0 lacks. It plays the same without them."""
        found = []
        for name, (earlier, later, _) in _RELAID.items():
            for number, shell in enumerate(AMIGA_2_2W.read(self.shells, name)):
                owner = "the world's" if name == names.WORLD else f"country {number}'s"
                extra = (key for key in fields_of(later) if key not in fields_of(earlier))
                found += [f"{owner} {key} ({value!r})" for key in extra if (value := getattr(shell, key))]
        return found

    def changes_to_play(self) -> list[str]:
        changes = []
        if self.boot_camps:
            changes.append(
                f"boot camps ({len(self.boot_camps)}): they become urban sectors, with at most 127 military"
            )
        if items := [News.codec.decode(item) for day in self.news.values() for item in day.values()]:
            kinds = sorted({_verb_name(item.type) for item in items})
            changes.append(f"news items ({len(items)}) of kinds that 2.0 lacks: {', '.join(kinds)}")
        return changes


def _verb_name(verb: int) -> str:
    return str(records_2_2w.NewsType(verb).name).lower() if verb < len(records_2_2w.NewsType) else str(verb)


def to_2_0(files: Files) -> tuple[dict[str, bytes], SetAside]:
    result, aside = dict(files), SetAside()
    for name, (earlier, later, count) in _RELAID.items():
        blank = bytes(count * earlier.codec.size)
        result[name] = _overlay(files[name], later, blank, earlier)
        aside.shells[name] = _overlay(blank, earlier, files[name], later)
    sectors = bytearray(files[names.SECTORS])
    for start in range(0, len(sectors), Sector.codec.size):
        if sectors[start + _TYPE] == _BOOT_CAMP:
            aside.boot_camps[start // Sector.codec.size] = military = sectors[start + _MILITARY]
            sectors[start + _TYPE], sectors[start + _MILITARY] = _STAND_IN, _unbundled(military)
    result[names.SECTORS] = bytes(sectors)
    for name, items in _news(files):
        if foreign := {place: item for place, item in enumerate(items) if item[_VERB] not in _TO_2_0}:
            aside.news[name] = foreign
        result[name] = b"".join(_renumbered(item, _TO_2_0) for item in items if item[_VERB] in _TO_2_0)
    return result, aside


def to_2_2w(files: Files, aside: SetAside) -> tuple[dict[str, bytes], list[str]]:
    """The game in the later layout, and what that loses."""
    result, losses = dict(files), []
    for name, (earlier, later, count) in _RELAID.items():
        shell = aside.shells.get(name, bytes(count * later.codec.size))
        data = bytearray(_overlay(files[name], earlier, shell, later))
        for number, record in enumerate(AMIGA_2_0.read(files, name)):
            if len(record.password) > records_2_2w.PASSWORD_MAX:
                data[span_of(later, "password", number * later.codec.size).stop - 1] = 0
                whose = "the creation password" if name == names.WORLD else f"country {number}'s password"
                losses.append(f"the end of {whose}: it is cut to {records_2_2w.PASSWORD_MAX} characters")
        result[name] = bytes(data)
    sectors = bytearray(files[names.SECTORS])
    for number, military in aside.boot_camps.items():
        start = number * Sector.codec.size
        now = (sectors[start + _TYPE], sectors[start + _MILITARY]) if start < len(sectors) else None
        if now == (_STAND_IN, _unbundled(military)):
            sectors[start + _TYPE], sectors[start + _MILITARY] = _BOOT_CAMP, military
    result[names.SECTORS] = bytes(sectors)
    for name, items in _news(files):
        items = [_renumbered(item, _TO_2_2W) for item in items]
        for place, item in sorted(aside.news.get(name, {}).items()):
            items.insert(min(max(place, 0), len(items)), item)
        result[name] = b"".join(items)
    return result, losses


def _overlay(source: bytes, source_type: Any, target: bytes, target_type: Any) -> bytes:
    """The target's records, with the bytes of each field that both layouts have copied into them."""
    data, theirs = bytearray(target), fields_of(source_type)
    for number in range(len(target) // target_type.codec.size):
        for ours in fields_of(target_type).values():
            if ours.name in theirs:
                stored = source[span_of(source_type, ours.name, number * source_type.codec.size)]
                if isinstance(ours.declared, Text):
                    stored = stored[: ours.size].ljust(ours.size, b"\0")
                data[span_of(target_type, ours.name, number * target_type.codec.size)] = stored
    return bytes(data)


def _unbundled(military: int) -> int:
    return min(military * _BUNDLE, _MOST_BUNDLES)


def _news(files: Files) -> Iterator[tuple[str, list[bytes]]]:
    size = News.codec.size
    for name, data in files.items():
        if split_numbered(name)[0] == "news":
            yield name, [data[start : start + size] for start in range(0, len(data), size)]


def _renumbered(item: bytes, verbs: dict[Any, Any]) -> bytes:
    return item[:_VERB] + bytes([verbs[item[_VERB]]]) + item[_VERB + 1 :]
