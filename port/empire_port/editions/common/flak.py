"""Anti-aircraft fire. Whatever has been declared, three kinds of sector shoot at all foreign planes."""

from empire_formats.enums import SectorType
from empire_port.rules import flak
from empire_port.state.places import Position
from empire_port.state.player import Player
from empire_port.state.replacing import usual

_BATTERIES = (SectorType.FORTRESS, SectorType.CAPITAL, SectorType.AIRPORT)


def is_hostile(player: Player, country: int) -> bool:
    return country not in (0, player.number)


def face_flak(player: Player, position: Position, planes: int) -> int:
    if player.game.sectors[player.index(*position)].type not in _BATTERIES:
        return planes
    return usual(flak.face_flak)(player, position, planes)
