"""The project's own scripts and world, and small scripts made for one test."""

import json
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"
WORLDS = SCRIPTS / "worlds"
WORLD = "small-16"
CLOCK = 384771600


def visit(client, seed, *lines):
    """A connection and what it types. A number among the lines is a wait."""
    steps = ({"c": client, "send": line} if isinstance(line, str) else {"wait": line} for line in lines)
    return [{"c": client, "connect": seed}, *steps]


FOUNDING = visit(
    1, 7, "Aurora", "y", "newcomer", "dawn", "dawn", "census #", "move c 0,0 9 re", 7200, "update #"
)
TWO_VISITS = [*FOUNDING, {"c": 1, "eof": True}, *visit(2, 8, "Aurora", "dawn", "nation", "bye")]


def write_script(path, steps, **header):
    write_lines(path, [{"format": 1, "world": WORLD, "clock": CLOCK} | header, *steps])
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
