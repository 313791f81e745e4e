"""Looking at an argument before one of 2.0's commands reads it."""

from collections.abc import Callable
from typing import TypeVar

from empire_port.dialogue import ask
from empire_port.state.cursor import Cursor
from empire_port.state.player import Player

T = TypeVar("T")


async def preview(player: Player, prompt: str, read: Callable[[Player], T]) -> T:
    """Get an argument in the usual way, but leave it on the line to be read again."""

    def read_and_rewind(player: Player) -> T:
        start = player.line.position
        value = read(player)
        player.line.position = start
        return value

    return await ask.argument(player, prompt, read_and_rewind)


def put_back(player: Player, word: str) -> None:
    player.line = Cursor(f"{word} {player.line.rest}".rstrip())


async def narrow(player: Player, verb: str, subjects: tuple[str, ...]) -> None:
    """Let only some of a command's subjects through."""
    put_back(player, await ask.choice(player, f"{verb} what ({'/'.join(subjects)}): ", subjects))
