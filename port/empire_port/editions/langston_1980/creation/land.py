"""The lie of the land: volcanoes raise it, rivers run down from them, and gold lies round its strikes."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate, product

from empire_formats.langston_1980.enums import Designation
from empire_formats.langston_1980.records import SectorRecord
from empire_port.arithmetic import divide, s16
from empire_port.editions.langston_1980.pdp11 import Real, sine, to_int
from empire_port.editions.langston_1980.rules.geography import AROUND
from empire_port.editions.langston_1980.state.player import next_seed, wrap
from empire_port.editions.langston_1980.tables import MOST, kind_numbered

Place = tuple[int, int]

# From the top down: what lies above the height that so many per cent of the world are below.
_LEVELS = ((92, Designation.WILDERNESS), (82, Designation.MOUNTAIN), (40, Designation.WILDERNESS))
_TRACE: dict[int, str] = {Designation.SEA: "  ", Designation.MOUNTAIN: "^ ", Designation.WILDERNESS: "- "}
_HEIGHT_BANDS = 1024


class Landscape:
    def __init__(self, width: int, height: int, seed: int, write: Callable[[str], object]) -> None:
        self._width, self._height, self._seed, self._write = width, height, seed & 0xFFFF, write
        self._volcanoes: list[Place] = []  # the last in the original's numbering comes first
        self._strikes: list[Place] = []
        self._heights: list[int] = []
        self.sectors = [SectorRecord.blank() for _ in range(width * height)]

    def place_volcanoes_and_gold(self) -> None:
        """Volcanoes keep apart, by a distance that shrinks whenever ten tries fail."""
        self._write("Volcanos\n")
        apart = (self._width + self._height) // 4
        for number in reversed(range(len(self.sectors) // 166 + 2)):
            tries = 10
            while self._is_near(place := self._any_place(), apart):
                tries -= 1
                if tries < 0:
                    apart, tries = apart - 1, 9
            self._volcanoes.append(place)
            self._write(f"V{number}\t{place[0]:2},{place[1]} [sep = {apart}]\n")
        self._strikes = [self._any_place() for _ in range(len(self.sectors) // 333 + 2)]
        self._write("gold strikes\n" + "".join(f"{x:2},{y:2}\n" for x, y in self._strikes))

    def raise_land(self, *, is_traced: bool) -> None:
        self._write("Determine sector types" + "..." * 4)
        for sector, (y, x) in zip(
            self.sectors, product(range(self._height), range(self._width)), strict=True
        ):
            height = self._random() % 10 + self._pull((x, y), self._volcanoes, 4)
            sector.minerals = self._random() % 11 + to_int(sine(height * 166) * 45) + 45
            lode = self._random() % 3 + self._pull((x, y), self._strikes, 2)
            sector.gold = min(MOST, lode // 12 + self._random() % 29)
            self._heights.append(height)
        levels = self._levels()
        for index, (sector, height) in enumerate(zip(self.sectors, self._heights, strict=True), 1):
            sector.designation = next((kind for level, kind in levels if height > level), Designation.SEA)
            if sector.designation != Designation.WILDERNESS:
                sector.minerals = sector.gold = 0
            if is_traced:
                self._write(_TRACE[sector.designation] + "\n" * (index % self._width == 0))

    def run_rivers(self) -> None:
        self._write("\nRivers\n")
        springs = {}
        for number in reversed(range(len(self.sectors) // 100 + 2)):
            while not self._is_near(place := self._any_place(), 5):
                pass
            springs[number] = place
            self._write(f"R{number}\t{place[0]:2},{place[1]}\n")
        for number, spring in springs.items():
            self._write(f"River {number} is {self._carve(spring)} long\n")

    def show_shares(self) -> None:
        for designation, count in sorted(Counter(sector.designation for sector in self.sectors).items()):
            share = Real(count * 100) / len(self.sectors)
            self._write(f"{count:3} {kind_numbered(designation).name:16} ({share:.1f}%)\n")

    def _random(self) -> int:
        self._seed = next_seed(self._seed)
        return self._seed & 0x7FFF

    def _any_place(self) -> Place:
        return (self._random() >> 2) % self._width, (self._random() >> 2) % self._height

    def _distance(self, first: Place, second: Place) -> int:
        across, down = (
            abs(wrap(first[0] - second[0], self._width)),
            abs(wrap(first[1] - second[1], self._height)),
        )
        return max(across, down) + min(across, down) // 2

    def _is_near(self, place: Place, limit: int) -> bool:
        return any(self._distance(place, volcano) < limit for volcano in self._volcanoes)

    def _pull(self, place: Place, centres: list[Place], scatter: int) -> int:
        """The loop runs one past the last centre, onto one at 0,0."""
        return sum(
            1500 // (self._distance(place, centre) + self._random() % scatter + 2)
            for centre in [*reversed(centres), (0, 0)]
        )

    def _levels(self) -> list[tuple[int, Designation]]:
        lowest = min(self._heights)
        band = (max(self._heights) - lowest) // _HEIGHT_BANDS + 1
        counts = Counter((height - lowest) // band for height in self._heights)
        below = list(accumulate(counts[each] for each in range(_HEIGHT_BANDS)))
        levels = []
        for percent, kind in _LEVELS:
            wanted = divide(s16(percent * self._width // 10 * self._height), 10)
            levels.append(
                (lowest + band * next(each for each, count in enumerate(below) if count >= wanted), kind)
            )
        return levels

    def _carve(self, place: Place) -> int:
        """To the lowest land beside it, while that is no higher than the last. Gives its length."""
        lowest, length, previous = 9999, 0, None
        while place != previous:
            x, y = previous = place
            self.sectors[self._index(x, y)].designation = Designation.SEA
            length += 1
            for across, down in AROUND:
                index = self._index(x + across, y + down)
                if self._heights[index] <= lowest and self.sectors[index].designation != Designation.SEA:
                    lowest, place = self._heights[index], (x + across, y + down)
        return length

    def _index(self, x: int, y: int) -> int:
        return y % self._height * self._width + x % self._width
