"""Finding each country a fair place to start: two sectors side by side."""

from collections import Counter
from typing import NamedTuple

from empire_port.creation.land import Ground, Land, Say

_ROUNDS = 100
_SPOTS_TRIED = 100

CROWDED = "creation.too_crowded"
HEMMED_IN = "creation.too_little_room"


class _Claim(NamedTuple):
    cell: int
    iron: int
    gold: int


class Settler:
    def __init__(self, land: Land, say: Say) -> None:
        self.land = land
        self.plan = land.plan
        self.say = say
        self.failures: Counter[str] = Counter()
        self._taken: set[int] = set()
        # The original clears these marks only as far as a search went, so one can outlive its round.
        self._reached: set[int] = set()

    def place(self) -> list[int] | None:
        """The western cell of each sanctuary. The last round never counts; the one before is not judged."""
        for round_number in range(_ROUNDS + 1):
            claims = self._claim_for_all()
            if claims is not None and (round_number == _ROUNDS - 1 or self._ore_is_fair(claims)):
                return None if round_number == _ROUNDS else [claim.cell for claim in claims]
            self._start_again()
            if round_number < _ROUNDS - 1:
                self.say("creation.placing_again")
        return None

    def _claim_for_all(self) -> list[_Claim] | None:
        claims: list[_Claim] = []
        for _ in range(self.plan.countries - 1):
            cell = self._find_spot([claim.cell for claim in claims])
            claim = None if cell is None else self._claim(cell)
            if claim is None:
                problem = CROWDED if cell is None else HEMMED_IN
                self.failures[problem] += 1
                self.say(problem)
                return None
            claims.append(claim)
        return claims

    def _find_spot(self, others: list[int]) -> int | None:
        land = self.land
        for _ in range(_SPOTS_TRIED):
            cell = land.random_cell()
            if not (land.is_wild(cell) and land.is_wild(self._beside(cell, 0, 1))):
                continue
            # The first country's neighbours are never counted.
            if not others or (all(self._far_apart(cell, other) for other in others) and self._has_room(cell)):
                return cell
        return None

    def _far_apart(self, cell: int, other: int) -> bool:
        size = self.land.size
        rows, columns = (cell // size - other // size) % size, (cell - other) % size
        return min(rows, size - rows) ** 2 + min(columns, size - columns) ** 2 >= self.plan.spacing**2

    def _has_room(self, cell: int) -> bool:
        around = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1, 2) if row or column in (-1, 2)]
        return sum(self.land.is_wild(self._beside(cell, *step)) for step in around) >= self.plan.neighbours

    def _claim(self, cell: int) -> _Claim | None:
        """Spread out square by square over wilderness that nobody has taken, until there is enough."""
        land, east = self.land, self._beside(cell, 0, 1)
        self._reached |= {cell, east}
        found: list[int] = []
        distance, growing = 0, True
        while len(found) + 2 < self.plan.reachable and growing and distance < self.plan.reach:
            distance += 1
            before = len(found)
            for each in self._square(cell, distance):
                is_free = each not in self._reached and each not in self._taken and land.is_wild(each)
                if is_free and not self._reached.isdisjoint(self._square(each, 1)):
                    self._reached.add(each)
                    found.append(each)
            growing = len(found) > before
        searched = self._reached.intersection(self._square(cell, distance))
        self._reached -= searched
        if len(found) + 2 < self.plan.reachable:
            return None
        self._taken |= searched
        land.terrain[cell] = land.terrain[east] = Ground.SANCTUARY
        return _Claim(cell, len(land.rich_iron.intersection(found)), len(land.rich_gold.intersection(found)))

    def _ore_is_fair(self, claims: list[_Claim]) -> bool:
        """Ore that is shared out too unevenly is grown again."""
        land, plan = self.land, self.plan
        iron_is_fair = self._is_even("iron", [claim.iron for claim in claims], plan.iron_fairness)
        if not iron_is_fair:
            land.rich_iron = land.grow_ore(plan.rich_iron)
        gold_is_fair = self._is_even("gold", [claim.gold for claim in claims], plan.gold_fairness)
        if not gold_is_fair:
            land.rich_gold = land.grow_ore(plan.rich_gold)
        return iron_is_fair and gold_is_fair

    def _is_even(self, ore: str, counts: list[int], allowed: int) -> bool:
        if max(counts) - min(counts) <= allowed:
            return True
        message = "creation.iron_uneven" if ore == "iron" else "creation.gold_uneven"
        self.failures[message] += 1
        self.say(message, least=min(counts), most=max(counts))
        return False

    def _start_again(self) -> None:
        self._taken.clear()
        self.land.terrain = [
            Ground.WILDERNESS if terrain == Ground.SANCTUARY else terrain for terrain in self.land.terrain
        ]

    def _beside(self, cell: int, rows: int, columns: int) -> int:
        return self.land.cell(cell // self.land.size + rows, cell + columns)

    def _square(self, cell: int, distance: int) -> list[int]:
        size = self.land.size
        steps = range(-distance, distance + 1)
        columns = [(cell + step) % size for step in steps]
        return [(cell // size + step) % size * size + column for step in steps for column in columns]
