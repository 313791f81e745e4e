"""The short scripts that `compare` brings with it. They start from one small world that the port makes."""

from functools import cache
from pathlib import Path

from empire_emu.file_changes import Files
from empire_emu.recording import Action, Recording, Step
from empire_formats.clock import SECONDS_PER_DAY
from empire_port.creation.create import game_files, grow
from empire_port.creation.plan import Plan

WORLD = "built-in"
CLOCK = 384771600  # 9 o'clock on 12 March 1990
_FOUNDING = ("Aurora", "y", "newcomer", "dawn", "dawn")

_Input = str | int | tuple[Action, str]  # a line, a wait, or something else that the client does


@cache
def world() -> Files:
    grown = grow(Plan(power=4, countries=3, minutes=1440), range(11, 99, 2))
    return game_files(grown, CLOCK - 30 * SECONDS_PER_DAY, "divine", "newcomer")


def _script(name: str, about: str, *visits: tuple[_Input, ...], clock: int = CLOCK) -> Recording:
    steps: list[Step] = []

    def add(action: Action, client: int, text: str = "", amount: int = 0) -> None:
        steps.append(Step(len(steps) + 1, len(steps) + 2, action, client, text, amount))

    for client, inputs in enumerate(visits, 1):
        add(Action.CONNECT, client, amount=1000 + client)
        for each in inputs:
            if isinstance(each, int):
                add(Action.WAIT, 0, amount=each)
            else:
                action, text = (Action.SEND, each) if isinstance(each, str) else each
                add(action, client, text)
    return Recording(Path(name), WORLD, clock, tuple(steps), about)


def _drop(*lines: _Input, typed: str = "") -> tuple[_Input, ...]:
    return ("Aurora", "dawn", *lines, (Action.DROP, typed))


BOOT_CHECK = _script(
    "boot-check",
    "A password, a date and a random number.",
    (*_FOUNDING, "move c 0,1 9 re", "designate 0,2 g", "contract 0,2", "n", 3723, "bye"),
)
ZERO_BY_ZERO = _script(
    "probes/zero-by-zero",
    "Three soldiers enter land with no civilians.",
    (*_FOUNDING, 7200, "move m 0,0 3 le", "bye"),
)
DATE_PADDING = _script(
    "probes/date-padding",
    "A visit on the fifth of the month.",
    (*_FOUNDING, "bye"),
    clock=CLOCK - 7 * SECONDS_PER_DAY,
)
MOVE_GARBAGE = _script(
    "probes/move-garbage",
    "Moves, each after a command that leaves something else on the stack.",
    (
        *_FOUNDING,
        *(
            line
            for before in (
                "",
                "census #",
                "map #",
                "nation",
                "weather #",
                "update #",
                "country",
                "power",
                "news",
            )
            for line in (before, "move c 0,0 1 re", "move m 0,1 5 le")
        ),
        "bye",
    ),
)
CARRIER = _script(
    "carrier/lost",
    "The carrier drops at every kind of prompt, with and without an unfinished line.",
    (*_FOUNDING, "move c 0,1 9 re", "designate 0,2 g", (Action.DROP, "")),
    ((Action.DROP, ""),),
    ("Aurora", (Action.DROP, "da")),
    ("Aurora", (Action.DROP, "dawn")),
    _drop(7200, typed="update -2:2,-2:2"),
    _drop(7200, typed="census -2:2,-2:2"),
    _drop(typed="designate 0,2 m"),
    _drop("move c 0,0 7 l"),
    _drop("move c 0,0 7 l", typed="e"),
    _drop("contract 0,2", typed="y"),
    _drop("telegram 0", "One line.", typed="Half of anoth"),
    _drop((Action.INTERRUPT, ""), "map"),
    ("Aurora", "dawn", "census -2:2,-2:2", "bye"),
)
