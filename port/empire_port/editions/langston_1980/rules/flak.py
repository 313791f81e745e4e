"""Planes in the air, and the guns that fire at them."""

from dataclasses import dataclass

from empire_formats.langston_1980.enums import Designation, Hull, Stance, Verb
from empire_formats.langston_1980.records import SectorRecord
from empire_port.arithmetic import divide
from empire_port.editions.langston_1980.pdp11 import Real
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.permits import Passage, pass_checkpoint
from empire_port.editions.langston_1980.state.player import Representative

WATERS = (Designation.SEA, Designation.HARBOR, Designation.BRIDGE_SPAN)

_GUARDED = (Designation.CAPITAL, Designation.AIRFIELD, Designation.FORTRESS)
_ARMED_HULLS = (Hull.BATTLESHIP, Hull.DESTROYER, Hull.CARRIER)
_HIT_CHANCE = 15  # a formula was meant, but what it finds is the length of the message before


@dataclass
class Mission:
    x: int
    y: int
    planes: int
    bombs: int  # in each plane
    fuel: Real
    weight: int
    provoked: int = 0  # the country last bombed. At first that is 0, whose ships are the sunken ones.


async def run_flak(player: Representative, mission: Mission) -> None:
    if (sector := player.sectors.find(mission.x, mission.y)) is None:
        return
    if sector.designation in WATERS:
        gunner, bursts = _from_ships(player, mission, sector.owner)
    else:
        gunner, bursts = sector.owner, await _from_land(player, sector)
    if not bursts:
        return
    player.write("\n\tF L A K !    ")
    planes = mission.planes
    while bursts and mission.planes > 0:
        bursts -= 1
        player.write("\n" * (player.random() % 5) + " " * (player.random() % 60) + "POOF!\a   ")
        player.teletype.pause(1)
        is_hit = player.random() % 100 < _HIT_CHANCE
        player.write("AAAaaaarghhH!!!\a\n" if is_hit else "\n")
        mission.planes -= is_hit
    message = "fly.downed" if mission.planes < planes else "fly.evaded"
    place = player.place_for(sector.owner, mission.x, mission.y)
    text = player.text(
        message, downed=planes - mission.planes, planes=planes, country=player.number, place=place
    )
    post.bulletin(player, gunner, text)
    post.report(player, gunner, Verb.FIRED_FLAK, player.number)


async def _from_land(player: Representative, sector: SectorRecord) -> int:
    """It goes by the flier's own stance. Unless that is war, the checkpoint's code keeps the guns quiet."""
    if (
        sector.designation not in _GUARDED
        or player.sectors.is_own
        or not (sector.owner and sector.guns and sector.shells)
    ):
        return 0
    stance = player.nations.stance(player.number, sector.owner)
    if stance == Stance.ALLIED or (
        stance != Stance.AT_WAR and await pass_checkpoint(player, sector) == Passage.OPEN
    ):
        return 0
    return min(divide(sector.shells + 3, 4), divide(sector.guns + 1, 2))


def _from_ships(player: Representative, mission: Mission, gunner: int) -> tuple[int, int]:
    """Gives the last country to fire, and the bursts of all."""
    bursts = 0
    for _, ship in ships.every(player):
        if not ships.is_at(ship, mission.x, mission.y):
            continue
        is_enemy = (
            ship.owner == mission.provoked
            or player.nations.stance(ship.owner, player.number) == Stance.AT_WAR
        )
        if is_enemy and ship.hull in _ARMED_HULLS:
            bursts += divide(ship.efficiency * min(divide(ship.shells + 3, 4), ship.guns), 100)
            gunner = ship.owner
    return gunner, bursts
