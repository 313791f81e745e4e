"""The longest commands on the largest world: how long another player waits, and what the slices cost."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from empire_bridge.benchmark import servers
from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.results import Row, timed
from empire_bridge.benchmark.worlds import ETU, settled_world, whole_world
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame
from empire_bridge.store.live import local_time
from empire_port.events import Line

# Each word, and the country that types it. The deity gets a line for every sector.
_COMMANDS = (("census", 0), ("update", 1), ("spy", 1))
_BYSTANDER = 2
_OVERDUE = 100 * ETU  # enough for foreign sectors to be updated too
_PAUSE_SECONDS = 0.002


def measure(bench: Bench) -> Iterator[Row]:
    size = bench.amount(256, 64)
    files = settled_world(size, local_time() - _OVERDUE, countries=2)
    lines = [(f"{word} {whole_world(size)}", country) for word, country in _COMMANDS]
    works = [f"`{word}` of {size} x {size}" for word, _ in _COMMANDS]

    with ExitStack() as stack:
        address = stack.enter_context(servers.our_server(bench, bench.new_game(files), sync=True))
        clients = [stack.enter_context(servers.our_client(address, number)) for number in range(3)]
        thread = stack.enter_context(ThreadPoolExecutor(1))
        for work, (line, country) in zip(works, lines, strict=True):
            command = thread.submit(clients[country].time, line)
            waits: list[float] = []
            while not (command.done() and waits):
                waits.append(clients[_BYSTANDER].time(""))
                time.sleep(_PAUSE_SECONDS)
            yield Row(f"Longest wait beside {work}", [max(waits)], "that command", [command.result()], 0.1)

    with LiveGame.open(bench.new_game(files)) as first, LiveGame.open(bench.new_game(files)) as second:
        seats = [[LocalSeat(first, n, sliced=True), LocalSeat(second, n)] for n in range(2)]
        for work, (line, country) in zip(works, lines, strict=True):
            sliced, whole = ([timed(partial(seat.send, Line(line)))] for seat in seats[country])
            yield Row(f"{work} in slices, durable", sliced, "the same run whole", whole, 1.3)
