"""The table of `/` commands. The code of each is imported when it is first used."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from empire_bridge.games.guidance import guide_command
from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.pager import page_command
from empire_bridge.seats.wiring import SeatCommand


def _help(_seat: AttendedSeat, _rest: str) -> Iterator[str]:
    rows = [f"  {f'/{word} {each.arguments}':24} {each.purpose}\n" for word, each in COMMANDS.items()]
    yield "".join(["These cost no BTUs themselves. The game's own commands have no slash.\n", *rows])


def _imported(module: str, name: str) -> Callable[[AttendedSeat, str], Iterable[str]]:
    return lambda seat, rest: getattr(import_module(f"empire_bridge.{module}"), name)(seat, rest)


COMMANDS = {
    "help": SeatCommand("", "list these commands", _help),
    "map": SeatCommand(
        "[BOX]", "draw all that your country knows, with ships", _imported("seats.text_map", "map_command")
    ),
    "page": SeatCommand("[on|off|N]", "stop long replies at each screenful, or N lines", page_command),
    "guide": SeatCommand("[on|off]", "suggest the next step, now or at every prompt", guide_command),
    "run": SeatCommand(
        "[SCRIPT]", "list the scripts, or run one", _imported("scripting.library", "run_command")
    ),
    "standing": SeatCommand(
        "[run|add|off]",
        "have a script or orders run while you are away",
        _imported("games.standing", "standing_command"),
    ),
    "skip": SeatCommand(
        "N", "in a solo game, let N time units (ETUs) pass", _imported("games.solo", "skip_command")
    ),
}
