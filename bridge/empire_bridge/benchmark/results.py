"""Samples, and the table that compares them."""

import math
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

MEGABYTE = 1_000_000

HEADING = "| Work | Ours | Compared with | Theirs | Ratio | Range | Target |\n|---|--:|---|--:|--:|--:|---|"


def percentile_99(samples: list[float]) -> float:
    """By nearest rank, so with under 100 samples it is the worst."""
    return sorted(samples)[math.ceil(len(samples) * 99 / 100) - 1]


class Row(NamedTuple):
    """Our samples beside another's in one run, in seconds or in bytes."""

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


def table_line(runs: Sequence[Row]) -> str:
    """One row as several runs found it. Each figure is the median of theirs."""
    row, ratios = runs[0], [run.ratio for run in runs]
    ratio, verdict = statistics.median(ratios), ""
    if row.most is not None:
        verdict = f"{_figure(row.most)}: {'met' if ratio <= row.most else 'MISSED'}"
    scale, unit = (1 / MEGABYTE, "MB") if row.in_bytes else (1000, "ms")
    ours, theirs = (
        f"{_figure(statistics.median(map(row.ratio_of, samples)) * scale)} {unit}"
        for samples in ([run.ours for run in runs], [run.theirs for run in runs])
    )
    spread = f"{_figure(min(ratios))}-{_figure(max(ratios))}"
    return f"| {' | '.join((row.work, ours, row.other, theirs, _figure(ratio), spread, verdict))} |"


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
