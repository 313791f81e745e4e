"""The table of `/` commands. The code of each is imported when it is first used."""

from collections.abc import Iterator

from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.pager import page_command
from empire_bridge.seats.wiring import SeatCommand


def _help(_seat: AttendedSeat, _rest: str) -> Iterator[str]:
    rows = [f"  {f'/{word} {each.arguments}':24} {each.purpose}\n" for word, each in COMMANDS.items()]
    yield "".join(["These cost no BTUs themselves. The game's own commands have no slash.\n", *rows])


def _map(seat: AttendedSeat, box: str) -> Iterator[str]:
    from empire_bridge.seats.text_map import map_command

    return map_command(seat, box)


COMMANDS = {
    "help": SeatCommand("", "list these commands", _help),
    "map": SeatCommand("[BOX]", "draw all that your country knows, with ships", _map),
    "page": SeatCommand("[on|off|N]", "stop long replies at each screenful, or N lines", page_command),
}
