"""Samples, and the table that compares them."""

import math
import statistics
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

MEGABYTE = 1_000_000

HEADING = (
    "| Work | Samples | Median | 99th | Compared with | Median | 99th | Ratio | Target |\n"
    "|---|--:|--:|--:|---|--:|--:|--:|---|"
)


def percentile_99(samples: list[float]) -> float:
    """By nearest rank, so with under 100 samples it is the worst."""
    return sorted(samples)[math.ceil(len(samples) * 99 / 100) - 1]


class Row(NamedTuple):
    """Our samples beside another's, in seconds or in bytes."""

    work: str
    ours: list[float]
    other: str
    theirs: list[float]
    most: float | None = None  # the target for the ratio
    ratio_of: Callable[[list[float]], float] = statistics.median
    in_bytes: bool = False

    @property
    def ratio(self) -> float:
        return self.ratio_of(self.ours) / self.ratio_of(self.theirs)

    def __str__(self) -> str:
        verdict = ""
        if self.most is not None:
            verdict = f"{_figure(self.most)}: {'met' if self.ratio <= self.most else 'MISSED'}"
        ours, theirs = self._summary(self.ours), self._summary(self.theirs)
        cells = (self.work, str(len(self.ours)), *ours, self.other, *theirs, _figure(self.ratio), verdict)
        return f"| {' | '.join(cells)} |"

    def _summary(self, samples: list[float]) -> tuple[str, str]:
        scale, unit = (1 / MEGABYTE, "MB") if self.in_bytes else (1000, "ms")
        worst = f"{_figure(percentile_99(samples) * scale)} {unit}" if len(samples) > 1 else ""
        return f"{_figure(statistics.median(samples) * scale)} {unit}", worst


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def timed(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    began = clock()
    work()
    return clock() - began


def in_turns(measures: Iterable[Callable[[], float]], rounds: int, each: int = 1) -> list[list[float]]:
    """The samples of each measure. They take turns, so that a busy moment falls on all of them alike."""
    taken: list[tuple[Callable[[], float], list[float]]] = [(measure, []) for measure in measures]
    for measure, _ in taken:
        measure()  # imports and caches are not what is measured
    for _ in range(rounds):
        for measure, samples in taken:
            samples += [measure() for _ in range(each)]
    return [samples for _, samples in taken]
