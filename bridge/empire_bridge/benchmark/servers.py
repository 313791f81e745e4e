"""Our server and the baseline, each in a process of its own on loopback."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from empire_bridge.benchmark import baseline
from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.client import Address, LineClient
from empire_bridge.benchmark.worlds import PASSWORD, country_name
from empire_formats.errors import EmpireError

# What the installed `empire` script does.
EMPIRE = (sys.executable, "-c", "import sys; from empire_bridge.cli.main import main; sys.exit(main())")

_COMMAND_PROMPT = baseline.PROMPT + rb"\Z"


def our_server(bench: Bench, game: Path, *, sync: bool) -> AbstractContextManager[Address]:
    flags = [] if sync else ["--no-sync"]
    return _running(bench, [*EMPIRE, "serve", str(game), "--telnet", "127.0.0.1:0", *flags])


def baseline_server(bench: Bench) -> AbstractContextManager[Address]:
    return _running(bench, [sys.executable, "-m", baseline.__name__])


@contextmanager
def our_client(address: Address, country: int) -> Iterator[LineClient]:
    with closing(LineClient(address, _COMMAND_PROMPT)) as client:
        client.ask(f"{country_name(country)}\r\n{PASSWORD}")
        yield client


def baseline_client(address: Address) -> AbstractContextManager[LineClient]:
    return closing(LineClient(address, _COMMAND_PROMPT))


@contextmanager
def _running(bench: Bench, command: list[str]) -> Iterator[Address]:
    log = bench.new_path()
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, env=bench.environment
        ) as server,
    ):
        try:
            assert server.stdout is not None
            if not (listening := re.search(rb"127\.0\.0\.1:(\d+)", server.stdout.readline())):
                raise EmpireError(f"a server did not start:\n{log.read_text()}")
            yield "127.0.0.1", int(listening[1])
        finally:
            server.terminate()
