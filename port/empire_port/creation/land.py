"""Growing terrain and ore from a fractal of heights."""

from collections.abc import Callable
from enum import IntEnum

from empire_port.arithmetic import divide, s16, u16
from empire_port.chance import Generator
from empire_port.creation.plan import Plan

# How rough the heights are at each halving of the grid, by the world's power of two.
_TERRAIN_ROUGHNESS = {
    4: (14, 18, 8, 2),
    5: (28, 14, 18, 8, 2),
    6: (20, 28, 14, 18, 8, 2),
    7: (28, 20, 28, 14, 18, 8, 2),
    8: (20, 20, 18, 16, 14, 12, 8, 2),
}
_ORE_ROUGHNESS = {
    4: (4, 4, 4, 2),
    5: (4, 4, 4, 4, 2),
    6: (4, 4, 4, 4, 4, 2),
    7: (8, 8, 8, 8, 4, 4, 2),
    8: (8, 8, 8, 8, 8, 4, 4, 2),
}
_HIGHEST = 127
_LOWEST = -128
_TERRAIN_RETRIES = 100
_ORE_TRIES = 10_000

Say = Callable[..., None]


class Ground(IntEnum):
    SEA = 0
    WILDERNESS = 1
    MOUNTAIN = 2
    SANCTUARY = 3


class Land:
    """Cells are numbered row * size + column."""

    def __init__(self, plan: Plan, chance: Generator) -> None:
        self.plan = plan
        self.size = plan.size
        self.area = plan.size**2
        self.chance = chance
        self.terrain = [Ground.SEA] * self.area
        self.rich_iron: set[int] = set()
        self.rich_gold: set[int] = set()

    def cell(self, row: int, column: int) -> int:
        return row % self.size * self.size + column % self.size

    def random_cell(self) -> int:
        return self.cell(self.chance.below(self.size), self.chance.below(self.size))

    def is_wild(self, cell: int) -> bool:
        return self.terrain[cell] == Ground.WILDERNESS

    def grow_terrain(self, say: Say) -> bool:
        """Try until mountain and wilderness are each within 1% of the plan. The last try never counts."""
        for _ in range(_TERRAIN_RETRIES):
            if self._try_terrain(say):
                return True
            say("creation.terrain_again")
        self._try_terrain(say)
        return False

    def grow_ore(self, share: int) -> set[int]:
        """The rich cells: the highest wilderness of a new fractal, made up to half of `share` by chance."""
        heights = self._heights(_ORE_ROUGHNESS)
        wanted = self.area * (share // 2) // 1000
        level, _ = _descend(_histogram(heights), _HIGHEST, wanted)
        rich = {cell for cell, height in enumerate(heights) if height >= level and self.is_wild(cell)}
        if len(rich) > wanted:
            for _ in range(_ORE_TRIES):
                rich.discard(self.random_cell())
                if len(rich) == wanted:
                    break
        else:
            self._scatter(rich, wanted)
        self._scatter(rich, self.area * share // 2000)
        return rich

    def picture(self) -> str:
        marks = [self._mark(cell) for cell in range(self.area)]
        return "".join(
            "".join(marks[start : start + self.size]) + "\n" for start in range(0, self.area, self.size)
        )

    def _mark(self, cell: int) -> str:
        if self.is_wild(cell):
            return "-IGX"[(cell in self.rich_iron) + 2 * (cell in self.rich_gold)]
        return ".-^s"[self.terrain[cell]]

    def _scatter(self, rich: set[int], wanted: int) -> None:
        for _ in range(_ORE_TRIES):
            if len(rich) >= wanted:
                return
            if self.is_wild(cell := self.random_cell()):
                rich.add(cell)

    def _try_terrain(self, say: Say) -> bool:
        heights = self._heights(_TERRAIN_ROUGHNESS)
        counts = _histogram(heights)
        mountains = self.area * self.plan.mountain // 100
        wilderness = self.area * self.plan.wilderness // 100
        tree_line = _nearest_level(counts, _HIGHEST, mountains)
        shore = _nearest_level(counts, tree_line, wilderness)
        self.terrain = [
            Ground.SEA if height <= shore else Ground.MOUNTAIN if height > tree_line else Ground.WILDERNESS
            for height in heights
        ]
        mountain_error = s16(self.terrain.count(Ground.MOUNTAIN) - mountains)
        wilderness_error = s16(self.terrain.count(Ground.WILDERNESS) - wilderness)
        allowed = self.area // 100
        say("creation.terrain_error", mountain=mountain_error, wilderness=wilderness_error, allowed=allowed)
        return abs(mountain_error) <= allowed and abs(wilderness_error) <= allowed

    def _heights(self, roughness: dict[int, tuple[int, ...]]) -> list[int]:
        """Midpoint displacement on a grid that wraps."""
        heights = [0] * self.area
        size, below = self.size, self.chance.below
        step = size
        for spread in roughness[self.plan.power]:
            half, centre = step // 2, (spread + 1) // 2
            for row in range(0, size, step):
                top, middle, bottom = row * size, (row + half) * size, (row + step) % size * size
                for left in range(0, size, step):
                    right = (left + step) % size
                    corner, across, down = heights[top + left], heights[top + right], heights[bottom + left]
                    corners = corner + across + down + heights[bottom + right]
                    heights[top + left + half] = divide(corner + across + 1, 2) + below(spread) - centre
                    heights[middle + left] = divide(corner + down + 1, 2) + below(spread) - centre
                    heights[middle + left + half] = divide(corners + 2, 4) + below(spread) - centre
            step = half
        return heights


def _histogram(heights: list[int]) -> dict[int, int]:
    counts = dict.fromkeys(range(_LOWEST, _HIGHEST + 1), 0)
    for height in heights:
        counts[height] += 1
    return counts


def _descend(counts: dict[int, int], level: int, wanted: int) -> tuple[int, int]:
    """The first level down that has `wanted` cells between it and the start, and how many there are."""
    total = 0
    while level != _LOWEST and total < wanted:
        total = u16(total + counts[level])
        level -= 1
    return level, total


def _nearest_level(counts: dict[int, int], start: int, wanted: int) -> int:
    level, total = _descend(counts, start, wanted)
    # The original weighs the level below the one it means to, and without signs.
    overshot = u16(total - wanted) > u16(wanted - (total - counts[level]))
    return level + 1 if overshot and level != _HIGHEST else level
