"""The end of a flight. If no plane survives, the damage that the crashes did is not saved."""

from empire_formats.langston_1980.enums import Designation, Hull
from empire_formats.langston_1980.records import SectorRecord, ShipRecord
from empire_port.arithmetic import divide, s8
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.pdp11 import Real, to_int
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.damage import damage
from empire_port.editions.langston_1980.rules.flak import WATERS, Mission
from empire_port.editions.langston_1980.rules.shift import Updating
from empire_port.editions.langston_1980.rules.update import WORKING_EFFICIENCY, updated
from empire_port.editions.langston_1980.state.player import Representative, plural
from empire_port.editions.langston_1980.state.typed import count
from empire_port.editions.langston_1980.tables import MOST, class_of, kind_of

_CERTAIN = 100


async def land(player: Representative, mission: Mission) -> bool:
    """False if the planes have to stay in the air."""
    sector = updated(player, mission.x, mission.y, Updating.ANYONES | Updating.TO_THE_MINUTE)
    if sector.designation not in WATERS:
        _land_ashore(player, mission, sector, _chance_ashore(player, sector))
    elif mission.fuel < 0:
        for _ in range(mission.planes):
            player.teletype.pause(2)
            player.write(" SPLASH!\n")
    elif ask.is_land(answer := await player.ask("Land where? ")):
        _land_ashore(player, mission, sector, 0)
    else:
        return _land_on_ship(player, mission, count(answer))
    return True


def _chance_ashore(player: Representative, sector: SectorRecord) -> int:
    if sector.designation == Designation.AIRFIELD:
        if sector.efficiency >= WORKING_EFFICIENCY:
            return _CERTAIN
        player.write("Sector under construction...\n")
        return divide(sector.efficiency * 10 + 3, 6)
    if sector.designation == Designation.HIGHWAY:
        player.say("fly.highway")
        return divide(sector.efficiency, 3) + 40
    player.say("fly.rough", kind=kind_of(sector).name)
    return divide(500 - 4 * sector.efficiency, 10)


def _land_ashore(player: Representative, mission: Mission, sector: SectorRecord, chance: int) -> None:
    if not (planes := _touch_down(player, mission, chance, sector)):
        return
    sector.military = min(MOST, sector.military + 2 * planes)
    sector.shells = s8(min(MOST, sector.shells + planes * mission.bombs))
    sector.planes = min(MOST, sector.planes + planes)
    sector.mobility = s8(min(MOST, sector.mobility + _mobility_left(mission, planes)))
    if not sector.owner and sector.designation != Designation.SANCTUARY:
        sector.owner, sector.updated = player.number, player.overlay.half_hour
    player.sectors[mission.x, mission.y] = sector


def _land_on_ship(player: Representative, mission: Mission, number: int) -> bool:
    ship = ships.find(player, number)
    if not (ship and ships.is_at(ship, mission.x, mission.y)):
        player.write(f"No ship #{number} sighted!\n")
        return False
    if ship.hull == Hull.SUBMARINE:
        player.say("fly.submarine")
        return False
    room = class_of(ship)
    chance = ship.efficiency if room.planes else divide(room.tons - 30, 5)
    if planes := _touch_down(player, mission, chance, ship, number):
        ship.crew = min(room.military, ship.crew + 2 * planes)
        ship.shells = min(room.shells, ship.shells + planes * mission.bombs)
        ship.planes = min(room.planes, ship.planes + planes)
        ship.mobility = min(MOST, ship.mobility + _mobility_left(mission, planes))
        ships.store(player, number, ship)
    return True


def _mobility_left(mission: Mission, planes: int) -> int:
    return to_int((planes * mission.fuel + 2) / 4)


def _touch_down(
    player: Representative,
    mission: Mission,
    chance: int,
    ground: SectorRecord | ShipRecord,
    ship_number: int = 0,
) -> int:
    """Gives the planes that survive."""
    planes = mission.planes
    if chance != _CERTAIN:
        player.say("fly.chance", chance=chance)
        player.teletype.pause(2)
        player.write("BOUNCE\a! .....  skreeEEEE! ... ")
        for _ in range(mission.planes):
            player.teletype.pause(1)
            if chance > player.random() % 100 and not (
                isinstance(ground, ShipRecord) and ground.planes == MOST
            ):
                player.write(" WHEW!!   " if chance < 50 else " whew  ")
            else:
                planes -= 1
                _crash(player, mission, ground, ship_number)
    player.write(f"{planes} plane{plural(planes)} landed.\n")
    return planes


def _crash(
    player: Representative, mission: Mission, ground: SectorRecord | ShipRecord, ship_number: int
) -> None:
    """The plane leaves 94% standing, and each of its bombs takes a share of that."""
    if isinstance(ground, ShipRecord):
        strength, message = Real(class_of(ground).tons) / 30, "fly.crash_at_sea"
        place = f"{class_of(ground).name} {ship_number}"
    else:
        strength, message = Real(kind_of(ground).defense), "fly.crash_ashore"
        place = player.place_for(ground.owner, mission.x, mission.y)
    player.write("KRUNCHO!!\a   ")
    standing = 94
    for _ in range(mission.bombs):
        player.write("BLAM!\a")
        standing = to_int(standing * (1 - 0.32 / (strength + 2)))
    damage(player, ground, 100 - standing)
    if ground.owner != player.number:
        name, bombs = player.nations.name(player.number), mission.bombs
        text = player.text(
            message, name=name, country=player.number, bombs=bombs, s=plural(bombs), place=place
        )
        post.bulletin(player, ground.owner, text)
