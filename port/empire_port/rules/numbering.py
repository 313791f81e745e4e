"""Numbers for new loans, lots, ships and fleets. None is ever used again."""

from typing import Literal

from empire_port.arithmetic import u16
from empire_port.state.player import Player


def take_number(
    player: Player, counter: Literal["next_loan", "next_treaty", "next_offer", "next_ship", "next_fleet"]
) -> int:
    world = player.game.read_world()
    number: int = getattr(world, counter)
    for copy in (world, player.world):
        setattr(copy, counter, u16(number + 1))
    player.store_world(world)
    return number
