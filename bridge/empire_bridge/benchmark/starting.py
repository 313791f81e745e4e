"""From typing `empire play` at a terminal to its first prompt."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.results import Row, in_turns, timed
from empire_bridge.benchmark.servers import EMPIRE
from empire_bridge.benchmark.worlds import settled_world
from empire_bridge.store.live import local_time
from empire_formats.errors import EmpireError

_FIRST_PROMPT = b"Enter country name: "


def measure(bench: Bench) -> Iterator[Row]:
    game = bench.new_game(settled_world(32, local_time(), countries=6))
    nothing = partial(subprocess.run, [sys.executable, "-c", "pass"], env=bench.environment, check=True)
    ours, bare = in_turns([partial(_start, bench, game), partial(timed, nothing)], bench.amount(10, 1))
    yield Row("`empire play` to its first prompt", ours, "`python -c pass`", bare, most=10)


def _start(bench: Bench, game: Path) -> float:
    terminal, line = os.openpty()
    began = time.perf_counter()
    with subprocess.Popen(
        [*EMPIRE, "play", str(game)], stdin=line, stdout=line, stderr=line, env=bench.environment
    ) as process:
        os.close(line)
        shown = b""
        with suppress(OSError):  # which is how Linux says that the program has ended
            while _FIRST_PROMPT not in shown and (more := os.read(terminal, 4096)):
                shown += more
        seconds = time.perf_counter() - began
        process.terminate()
        os.close(terminal)
    if _FIRST_PROMPT not in shown:
        raise EmpireError(f"`empire play` gave no prompt:\n{shown.decode(errors='replace')}")
    return seconds
