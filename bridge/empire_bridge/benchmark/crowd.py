"""A full game of 44 players, with and without one who asks for the whole world every second."""

import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from empire_bridge.benchmark import servers
from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.results import Row, percentile_99
from empire_bridge.benchmark.worlds import settled_world, whole_world
from empire_bridge.store.live import local_time

_Timer = Callable[[], float]

_SIZE = 128
_OTHERS = 43
_COMMANDS = ("census 0:2,0:9", "map -5:5,-10:10", "update 0:2,0:9", "nation")
_REPORT = f"census {whole_world(_SIZE)}"  # by the deity, who gets a line for every sector
_WORK = "43 players' commands beside a reporter, 99th percentile"


def measure(bench: Bench) -> Iterator[Row]:
    game = bench.new_game(settled_world(_SIZE, local_time(), countries=_OTHERS))
    seconds = bench.amount(7, 1)
    with ExitStack() as stack:
        enter = stack.enter_context
        address = enter(servers.our_server(bench, game, sync=True))
        deity, *players = (enter(servers.our_client(address, number)) for number in range(_OTHERS + 1))
        for line in _COMMANDS:
            players[0].ask(line)  # imports are not what is measured
        deity.ask(_REPORT)
        others = [[player.timer(line) for line in _COMMANDS] for player in players]
        calm = _play([], others, seconds)
        beside = _play([deity.timer(_REPORT, _SIZE * _SIZE * 60)], others, seconds)
    yield Row(_WORK, beside, "the same with no reporter", calm, 3, percentile_99)


def _play(reporter: list[_Timer], others: list[list[_Timer]], seconds: int) -> list[float]:
    """Each sends one of its commands at a random moment of every second. Gives the others' times."""
    start = time.perf_counter() + 0.1

    def play(number: int, commands: list[_Timer]) -> list[float]:
        chance, samples = random.Random(number), []
        for second in range(seconds if commands else 0):
            time.sleep(max(0, start + second + chance.random() - time.perf_counter()))
            samples.append(chance.choice(commands)())
        return samples

    everyone = [reporter, *others]
    with ThreadPoolExecutor(len(everyone)) as threads:
        _, *rest = threads.map(play, range(len(everyone)), everyone)
    return [sample for samples in rest for sample in samples]
