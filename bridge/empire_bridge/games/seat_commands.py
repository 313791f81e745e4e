"""The table of `/` commands. The code of each is imported when it is first used."""

from collections.abc import Iterator

from empire_bridge.games.guidance import guide_command
from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.pager import page_command
from empire_bridge.seats.wiring import SeatCommand


def _help(_seat: AttendedSeat, _rest: str) -> Iterator[str]:
    rows = [f"  {f'/{word} {each.arguments}':24} {each.purpose}\n" for word, each in COMMANDS.items()]
    yield "".join(["These cost no BTUs themselves. The game's own commands have no slash.\n", *rows])


def _map(seat: AttendedSeat, box: str) -> Iterator[str]:
    from empire_bridge.seats.text_map import map_command

    return map_command(seat, box)


def _run(seat: AttendedSeat, call: str) -> Iterator[str]:
    from empire_bridge.scripting.library import run_command

    return run_command(seat, call)


def _standing(seat: AttendedSeat, words: str) -> Iterator[str]:
    from empire_bridge.games.standing import standing_command

    return standing_command(seat, words)


def _skip(seat: AttendedSeat, count: str) -> Iterator[str]:
    from empire_bridge.games.solo import skip_command

    return skip_command(seat, count)


COMMANDS = {
    "help": SeatCommand("", "list these commands", _help),
    "map": SeatCommand("[BOX]", "draw all that your country knows, with ships", _map),
    "page": SeatCommand("[on|off|N]", "stop long replies at each screenful, or N lines", page_command),
    "guide": SeatCommand("[on|off]", "suggest the next step, now or at every prompt", guide_command),
    "run": SeatCommand("[SCRIPT]", "list the scripts, or run one", _run),
    "standing": SeatCommand("[run|add|off]", "have a script or orders run while you are away", _standing),
    "skip": SeatCommand("N", "in a solo game, let N time units (ETUs) pass", _skip),
}
