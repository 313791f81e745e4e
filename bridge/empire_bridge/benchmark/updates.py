"""Bringing 2,048 owned sectors through one of Wolfpack's turns."""

import time
from collections.abc import Iterator

from empire_bridge.benchmark import langston
from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.results import Row, in_turns, timed
from empire_bridge.benchmark.worlds import ETU, settled_world
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame
from empire_formats import names
from empire_formats.errors import EmpireError
from empire_formats.records import Sector
from empire_port.events import Line

START = 1_514_797_200  # a fixed time, so that every run has the same weather

_WORK = "`update` of 2,048 sectors, with its commit, CPU"
_SECTORS = 2048
_TURN = 60 * ETU


def measure(bench: Bench) -> Iterator[Row]:
    now = START
    files = settled_world(64, now)
    with (
        LiveGame.open(bench.new_game(files), sync=False, clock=lambda: now) as game,
        langston.updating(bench, START, _TURN) as his_update,
    ):
        seat = LocalSeat(game, 1)

        def update() -> float:
            nonlocal now
            now += _TURN
            seat.send(Line(""))  # the weather catches up here
            seconds = timed(lambda: seat.send(Line("update 0:31,0:63 terse")), time.process_time)
            _check_updated(game.read_file(names.SECTORS), now)
            return seconds

        def copy() -> float:
            return timed(lambda: [sector.copy() for sector in sectors], time.process_time)

        sectors = [Sector.codec.decode(files[names.SECTORS], n * Sector.codec.size) for n in range(_SECTORS)]
        rival = []
        if bench.wolfpack:
            bench.wolfpack.start_afresh()
            rival.append(bench.wolfpack.time_update)
        samples = in_turns([update, copy, his_update, *rival], bench.amount(5, 1), bench.amount(5, 2))
    yield Row(_WORK, samples[0], "encoding and decoding them", samples[1])
    if bench.wolfpack:
        other = f"Wolfpack's update, {'CPU' if bench.wolfpack.log else 'elapsed'}"
        yield Row(_WORK, samples[0], other, samples[3], most=20)
    yield Row(
        "`update` of 2,048 sectors in `langston-1980`, CPU", samples[2], "`amiga-2.0`", samples[0], most=10
    )


def _check_updated(data: bytes, now: int) -> None:
    if any(Sector.codec.decode(data, n * Sector.codec.size).last_update != now for n in range(_SECTORS)):
        raise EmpireError("the update passed over some sectors, so its time would mean nothing")
