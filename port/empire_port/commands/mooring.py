"""What a ship needs before any work is done on it: its owner's order, fair weather, and an open harbor."""

from empire_formats.enums import SectorType
from empire_formats.records import Sector, Ship
from empire_port.rules.checkpoints import passes_checkpoint
from empire_port.rules.sector_update import access_sector
from empire_port.rules.weather import STORM, pressure_at
from empire_port.state.places import relative
from empire_port.state.player import Player


def own_ship(player: Player, number: int, refusal: str = "war.not_your_ship") -> bool:
    if player.game.ships[number].owner != player.number:
        player.complain(player.text(refusal))
        return False
    return True


def in_storm(player: Player, ship: Ship) -> bool:
    return pressure_at(player, ship.row, ship.column) <= STORM


async def visit_harbor(
    player: Player, ship: Ship, storm: str, *, unowned_is_open: bool = False
) -> Sector | None:
    """Update the sector that a ship lies in, and give it if it is a harbor that will serve."""
    place = relative(player.world, player.country, ship.row, ship.column)
    sector = access_sector(player, *place)
    if in_storm(player, ship):
        player.complain(player.text(storm))
        return None
    if sector.type in (SectorType.SEA, SectorType.BRIDGE_SPAN):
        player.complain("ship is at sea")
        return None
    if sector.owner != player.number and (sector.owner or not unowned_is_open):
        if not sector.checkpoint:
            player.say("ships.foreign_sector", place=player.place(*place))
            return None
        if not await passes_checkpoint(player, *place, sector):
            return None
    if sector.type != SectorType.HARBOR:
        player.say("ships.not_a_harbor", place=player.place(*place))
        return None
    return sector
