"""Getting through another country's checkpoint."""

from contextlib import suppress

from empire_formats.records import Sector
from empire_port.dialogue import parse
from empire_port.state.fixes import Fix
from empire_port.state.player import Cancelled, Player


async def passes_checkpoint(player: Player, row: int, column: int, sector: Sector) -> bool:
    """Ask once for the code. The answer replaces the typed line, so a route goes on from after the code."""
    route, passed = player.line, False
    if await player.read(f"Checkpoint code for sector {player.place(row, column)}: "):
        with suppress(Cancelled):
            passed = parse.number(player) == sector.checkpoint
    if not passed:
        player.complain("access denied!!")
    elif player.has(Fix.CHECKPOINT_ROUTE):
        player.line = route
    return passed
