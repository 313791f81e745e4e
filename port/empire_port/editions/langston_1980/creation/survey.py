"""`empchk`: how rich a world is, and how its land hangs together."""

from collections import Counter
from collections.abc import Iterator

from empire_formats.langston_1980.enums import Designation
from empire_formats.langston_1980.records import SectorRecord
from empire_port.arithmetic import divide
from empire_port.editions.langston_1980.pdp11 import Real
from empire_port.editions.langston_1980.rules.geography import AROUND, STRAIGHT_STEPS
from empire_port.editions.langston_1980.state.player import plural

_SMALLEST_CONTINENT = 128


def survey(stored: bytes, size: tuple[int, int]) -> str:
    """Of the bytes of a sector file."""
    width, height = size
    sectors = {
        (index % width, index // width): SectorRecord.codec.decode(stored, index * SectorRecord.codec.size)
        for index in range(width * height)
    }
    land = {place for place, sector in sectors.items() if sector.designation != Designation.SEA}
    plains = {place for place in land if sectors[place].designation != Designation.MOUNTAIN}
    lines = [
        *_assay("mineral", [sectors[place].minerals for place in plains]),
        *_assay("gold", [sectors[place].gold for place in plains]),
    ]
    for title, places, steps in (
        ("only rural", plains, list(STRAIGHT_STEPS.values())),
        ("only rural & mount", land, list(STRAIGHT_STEPS.values())),
        ("only rural & diagonal", plains, AROUND),
        ("rural, mount & diagonal", land, AROUND),
    ):
        lines += [f"Counting {title}...", *_count_islands(list(_islands(places, steps, size)))]
    return "".join(line + "\n" for line in lines)


def _assay(name: str, samples: list[int]) -> Iterator[str]:
    for tens, count in sorted(Counter(divide(sample, 10) for sample in samples).items(), reverse=True):
        yield f"{count:3} with {name} assay {tens:2}0% - {tens:2}9%"
    yield f"Average {name} assay is {Real(sum(samples)) / max(len(samples), 1):.2f}"


def _islands(
    places: set[tuple[int, int]], steps: list[tuple[int, int]], size: tuple[int, int]
) -> Iterator[int]:
    """The size of each, from the bottom right of the world."""
    unseen = set(places)
    for start in sorted(places, key=lambda place: place[::-1], reverse=True):
        if start not in unseen:
            continue
        unseen.remove(start)
        island = [start]
        for x, y in island:
            beside = {((x + across) % size[0], (y + down) % size[1]) for across, down in steps} & unseen
            unseen -= beside
            island += beside
        yield len(island)


def _count_islands(sizes: list[int]) -> Iterator[str]:
    yield from (f"One with {size:3} sectors" for size in sizes if size >= _SMALLEST_CONTINENT)
    for size, count in sorted(Counter(sizes).items(), reverse=True):
        if size < _SMALLEST_CONTINENT:
            yield f"{'One' if count == 1 else count:>3} with {size:3} sector{plural(size)}"
