"""What ten times the sectors, the ships or the journal costs."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.results import Row, in_turns, timed
from empire_bridge.benchmark.updates import START
from empire_bridge.benchmark.worlds import ETU, settled_world, whole_world
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, check_journal
from empire_formats.errors import EmpireError
from empire_port.events import Line

_Work = Callable[[], object]

_MOST_GROWTH = 12
_NO_SLOWER = 1.2  # leaves room for noise alone
_HISTORY = ("census 0,0", "nation", "realm 1 0:3,0:3", "update 0,1")


def measure(bench: Bench) -> Iterator[Row]:
    sizes = (bench.amount(253, 38), bench.amount(80, 12))
    works = [
        _visit(bench, settled_world(size, START), size**2, f"update {box} terse", f"census {box}")
        for size, box in zip(sizes, map(whole_world, sizes), strict=True)
    ]
    yield from _grown(bench, f"Open, `update` and `census` {sizes[0] ** 2:,} sectors", works)

    ships = bench.amount(30_000, 300)
    works = [_visit(bench, settled_world(16, START, ships=n), n, "ships *") for n in (ships, ships // 10)]
    yield from _grown(bench, f"Open, and list {ships:,} ships", works)

    entries = bench.amount(10_000, 200)
    games = [_with_history(bench, n) for n in (entries, entries // 10)]
    yield from _grown(
        bench, f"Replay {entries:,} journal entries", [partial(_replay, game) for game in games]
    )
    yield from _beside_history(bench, f"{entries:,} journal entries", games)


def _grown(bench: Bench, work: str, large_and_small: list[_Work]) -> Iterator[Row]:
    large, small = in_turns([partial(timed, each) for each in large_and_small], bench.amount(2, 1))
    yield Row(work, large, "a tenth as many", small, _MOST_GROWTH)
    large, small = ([_peak_allocated(each)] for each in large_and_small)
    yield Row("Its peak of allocated memory", large, "a tenth as many", small, _MOST_GROWTH, in_bytes=True)


def _peak_allocated(work: _Work) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _open(path: Path, now: int = START) -> LiveGame:
    return LiveGame.open(path, sync=False, clock=lambda: now)


def _open_and_close(path: Path) -> None:
    _open(path).close()


def _visit(bench: Bench, files: dict[str, bytes], lines: int, *commands: str) -> _Work:
    """Each time, it is a little later. The last command must list at least `lines` things."""
    path, times = bench.new_game(files), count(START + 4 * ETU, 4 * ETU)

    def visit() -> None:
        with _open(path, next(times)) as game:
            seat = LocalSeat(game, 1)
            for command in commands:
                seat.send(Line(command))
            if seat.answer.text.count("\n") < lines:
                raise EmpireError(f"{commands[-1]!r} was answered with only {seat.answer.text[-200:]!r}")

    return visit


def _with_history(bench: Bench, entries: int) -> Path:
    path = bench.new_game(settled_world(16, START))
    with _open(path) as game, game.transaction():
        seat = LocalSeat(game, 1)
        for command in islice(cycle(_HISTORY), entries):
            seat.send(Line(command))
    return path


def _replay(path: Path) -> None:
    Path(f"{path}-checked").unlink(missing_ok=True)  # or it would go on from where the last one ended
    check = check_journal(path)
    if check.problems or check.unchecked or check.earlier:
        raise EmpireError(f"the journal did not replay whole: {check}")


def _beside_history(bench: Bench, history: str, games: list[Path]) -> Iterator[Row]:
    openings = [partial(timed, partial(_open_and_close, path)) for path in games]
    long, short = in_turns(openings, bench.amount(30, 2))
    yield Row(f"Open a game of {history}", long, "a tenth as many", short, _NO_SLOWER)
    with _open(games[0]) as first, _open(games[1]) as second:
        sends = [partial(LocalSeat(game, 1).send, Line("update 0,1")) for game in (first, second)]
        long, short = in_turns([partial(timed, send) for send in sends], bench.amount(200, 2))
    yield Row(f"`update` one sector, after {history}", long, "a tenth as many", short, _NO_SLOWER)
