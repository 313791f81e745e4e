"""Years that pass more slowly as the game goes on, by the rules of Freeciv's calendar."""

SLOWDOWN = "Slow_Down_Timeline"
SECOND_SLOWDOWN = "Slow_Down_Timeline_2"
USUAL_START_YEAR = -4000
FURTHEST_YEAR = 32000

# For each amount of slowdown: the years in a turn, and the multiple that the year is rounded up to.
_PACES = ((50, 10), (25, 5), (20, 5), (10, 5), (5, 1), (2, 1), (1, 1))
_SECOND_BEGINS_AFTER = 3  # so 1, 2 and 3 of the second slowdown give 5, 2 and 1 years a turn


def next_year(year: int, slowdown: int, second_slowdown: int = 0) -> int:
    """Always later than `year`, and never 0. The second slowdown takes over wherever it is the slower."""
    amount = max(0, slowdown, second_slowdown + _SECOND_BEGINS_AFTER if second_slowdown > 0 else 0)
    years, multiple = _PACES[min(amount, len(_PACES) - 1)]
    # The year 1 stands in for the year 0, so that later years stay round.
    later = max(years, 2) if year == 1 else year + years
    return later + -later % multiple or 1


def describe_year(year: int) -> str:
    return f"{-year} BC" if year < 0 else f"{year} AD"
