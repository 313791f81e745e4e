"""Soldiers and planes that are out of their sectors, and what pays for a fight."""

from dataclasses import dataclass

from empire_port.arithmetic import divide, s16, u16
from empire_port.state.fixes import Fix
from empire_port.state.places import Position
from empire_port.state.player import Player


@dataclass
class Squadron:
    position: Position
    planes: int
    bombs: int  # on each plane
    fuel: int  # in each plane, in tenths


@dataclass
class Party:
    """Soldiers who came from one place."""

    soldiers: int = 0
    strength: int = 1


class Purse:
    """The attacker's BTUs during a fight, in hundredths.

    They are a signed 16-bit number, so over 327 BTUs may count as none. A debt of a whole BTU or more is
    stored as over 65,000.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self._wraps = not player.has(Fix.BTU_WRAP)
        hundredths = player.country.btus * 100
        self._hundredths = s16(hundredths) if self._wraps else hundredths

    @property
    def is_empty(self) -> bool:
        return self._hundredths <= 0

    def pay_for_death(self) -> None:
        self._hundredths -= self._player.world.death_factor

    def settle(self) -> None:
        player, btus = self._player, divide(self._hundredths, 100)
        with player.game.countries.edit(player.number) as country:
            country.btus = player.country.btus = u16(btus) if self._wraps else max(0, btus)
