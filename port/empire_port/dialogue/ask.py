"""Getting an argument: from the rest of the line if there is any, or else by asking until the answer is good.

Each function raises `Cancelled` for a bad argument on the line, an empty answer or a failed read. None
passes the blanks after its argument: where the original does so, the command calls `line.skip_blanks()`.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from empire_formats.enums import ITEM_LETTERS, SECTOR_LETTERS, SHIP_LETTERS, Item, SectorType, ShipType
from empire_port.dialogue import parse
from empire_port.state.cursor import Cursor
from empire_port.state.places import Box, Position
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import replaceable

T = TypeVar("T")


async def argument(
    player: Player,
    prompt: str,
    read: Callable[[Player], T],
    read_answer: Callable[[Player], T] | None = None,
) -> T:
    """`read_answer` takes the place of `read` for what is typed at the prompt."""
    if not player.line.at_end:
        return read(player)
    while True:
        await _answer(player, prompt)
        player.line.skip_blanks()
        with suppress(Cancelled):
            return (read_answer or read)(player)


async def optional(asking: Awaitable[T]) -> T | None:
    """None in place of `Cancelled`, for a command that carries on regardless."""
    try:
        return await asking
    except Cancelled:
        return None


async def yes(player: Player, question: str) -> bool:
    await player.read(question)
    player.line.skip_blanks()
    agreed = player.line.peek() in ("y", "Y", "o", "O")
    player.line = Cursor()
    return agreed


async def number(player: Player, prompt: str) -> int:
    def read_answer(player: Player) -> int:
        try:
            return parse.number(player)
        except Cancelled:
            raise player.refuse("invalid number, try again") from None

    return await argument(player, prompt, parse.number, read_answer)


async def quantity(player: Player, prompt: str, most: int) -> int:
    return await argument(player, prompt, lambda player: parse.quantity(player, most))


async def tenths(player: Player, prompt: str, most: int) -> int:
    return await argument(player, prompt, lambda player: parse.tenths(player, most))


async def sector(player: Player, prompt: str) -> Position:
    return await argument(player, prompt, parse.sector)


async def box(player: Player, prompt: str) -> Box:
    return await argument(player, prompt, parse.box)


async def country(player: Player, prompt: str, *, visitors: bool = False) -> int:
    return await argument(
        player,
        prompt,
        lambda player: parse.country(player, visitors=visitors),
        lambda player: parse.country(player, visitors=visitors, whole_line=True),
    )


async def choice(player: Player, prompt: str, words: Sequence[str]) -> str:
    return await argument(player, prompt, lambda player: parse.choice(player, words))


async def ship(player: Player, prompt: str) -> int:
    return await argument(player, prompt, parse.ship)


async def sector_or_ship(player: Player, prompt: str) -> Position | int:
    return await argument(player, prompt, parse.sector_or_ship)


async def ship_or_fleet(player: Player, prompt: str) -> int | str:
    return await argument(player, prompt, parse.ship_or_fleet)


async def letter(player: Player, prompt: str, letters: str, problem: str) -> str:
    """At the prompt, the very first character counts, blank or not, and anything may follow it."""
    if not player.line.at_end:
        if (found := player.line.take()) not in letters:
            raise player.refuse(problem)
        if not player.line.at_word_end:
            raise player.refuse(player.text("frame.after_letter"))
        return found
    while True:
        await _answer(player, prompt)
        if (found := player.line.take()) in letters:
            return found
        player.complain(problem)


@replaceable(lambda rules: rules.ask_item)
async def item(player: Player, prompt: str) -> Item:
    return Item(ITEM_LETTERS.index(await letter(player, prompt, ITEM_LETTERS, "invalid item type")))


async def designation(player: Player, prompt: str) -> SectorType:
    found = await letter(player, prompt, SECTOR_LETTERS, "invalid sector designation")
    return SectorType(SECTOR_LETTERS.index(found))


async def ship_type(player: Player, prompt: str) -> ShipType:
    return ShipType(SHIP_LETTERS.index(await letter(player, prompt, SHIP_LETTERS, "invalid ship type")))


async def _answer(player: Player, prompt: str) -> None:
    if not await player.read(prompt) or player.line.at_end:
        raise Cancelled
