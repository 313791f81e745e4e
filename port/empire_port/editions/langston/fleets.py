"""load, unload and radar, which take a fleet as well as a ship."""

from collections.abc import Awaitable, Callable

from empire_port.commands import cargo
from empire_port.dialogue import parse, scan
from empire_port.editions.common.arguments import preview
from empire_port.editions.langston import sighting
from empire_port.state.choices import Ships
from empire_port.state.cursor import Cursor
from empire_port.state.player import Player
from empire_port.state.slices import Sliced

_WORK_OF_A_SHIP = 8


async def load(player: Player) -> None:
    await _for_each_ship(player, "Ship to load? ", cargo.load)


async def unload(player: Player) -> None:
    await _for_each_ship(player, "Ship to unload? ", cargo.unload)


async def radar(player: Player) -> None:
    await _for_each_ship(player, player.text("maps.radar_from"), sighting.radar)


def _read_fleet(player: Player) -> Ships | None:
    """None for a single ship or sector."""
    word = player.line.rest.partition(" ")[0]
    if word[:1].isalpha() or word.startswith("~") or "/" in word:
        return scan.read_ships(player)
    parse.sector_or_ship(player)
    return None


async def _for_each_ship(player: Player, prompt: str, command: Callable[[Player], Awaitable[None]]) -> None:
    chosen = await preview(player, prompt, _read_fleet)
    if chosen is None:
        await command(player)
        return
    scan.read_ships(player)
    rest = player.line.rest
    numbers = [number for number, ship in scan.each_ship(player, chosen) if ship.owner == player.number]
    if not numbers:
        raise player.refuse("no ships matched")
    # With no percentage, goods are moved between questions. Others have their turn at those.
    async for number in Sliced(player, numbers, work=_WORK_OF_A_SHIP if rest.strip() else 0):
        if not player.hung_up:
            player.write(f"Ship #{number}:\n")
            player.line = Cursor(f"{number}{rest}")
            await command(player)
