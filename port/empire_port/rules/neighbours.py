"""Who holds the land around a sector."""

from empire_formats.enums import Item
from empire_port.arithmetic import s16
from empire_port.state.places import Position
from empire_port.state.player import Player

_SEARCH_ORDER = ((0, 1), (0, -1), (1, -1), (1, 0), (1, 1), (-1, -1), (-1, 0), (-1, 1))


def neighbour_of(
    player: Player, row: int, column: int, owner: int, *, garrisoned: bool = False
) -> Position | None:
    """The first of the eight sectors around that `owner` holds, with soldiers in it if `garrisoned`."""
    for down, across in _SEARCH_ORDER:
        sector = player.game.sectors[player.index(row + down, column + across)]
        if sector.owner == owner and (not garrisoned or sector.bundles[Item.MILITARY]):
            return Position(s16(row + down), s16(column + across))
    return None
