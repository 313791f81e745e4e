"""Asking the host for what the game may not do itself. Only the local player reaches its files."""

import re

from empire_port.events import Request
from empire_port.state.cursor import Cursor
from empire_port.state.player import Player
from empire_port.state.replacing import usual
from empire_port.visit import command_loop

_ACTIONS = {">": "write", ">>": "append", "|": "pipe"}
# A sign inside an argument belongs to a condition, such as ?civ>99.
_TO_FILE = re.compile(r"(?:^[a-z?]*|[ \t])(>>?)[ \t]*([^ \t]*)")
_TO_PROGRAM = re.compile(r"(\|)[ \t]*(.*)")


def require_local(player: Player) -> None:
    if not player.connection.local:
        raise player.refuse(player.text("editions.local_only"))


def request(player: Player, action: str, subject: str = "") -> None:
    player.screen.release()
    player.screen.sent.append(Request(action, subject))


async def obey_with_files(player: Player, word: str) -> bool:
    return await _obey(player, word, (_TO_FILE,))


async def obey_with_pipes(player: Player, word: str) -> bool:
    return await _obey(player, word, (_TO_PROGRAM, _TO_FILE))


async def _obey(player: Player, word: str, patterns: tuple[re.Pattern[str], ...]) -> bool:
    obey, typed = usual(command_loop.obey), f"{word} {player.line.rest}"
    found = next((match for pattern in patterns if (match := pattern.search(typed))), None)
    if found is None:
        return await obey(player, word)
    sign, subject = found.groups()
    player.line = Cursor((typed[: found.start(1)] + typed[found.end() :]).strip())
    if not player.connection.local:
        player.complain(player.text("editions.local_only"))
    elif not subject or player.line.at_end or any(each.search(player.line.text) for each in patterns):
        player.complain(player.text("editions.bad_diversion"))
    else:
        request(player, _ACTIONS[sign], subject)
        player.diverted = True
        staying = await obey(player, player.line.take_word())
        player.diverted = False
        request(player, "screen")
        return staying
    return True
