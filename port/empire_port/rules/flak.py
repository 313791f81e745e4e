"""Anti-aircraft fire, from countries that are at war with the flyer."""

from empire_formats.enums import Item, NewsType, Relation, SectorType, ShipType, Status
from empire_formats.records import Sector
from empire_port.arithmetic import u16
from empire_port.rules.aircraft import CREW_PER_GUN, has_flak, shot_down
from empire_port.rules.geography import absolute, as_seen_by
from empire_port.rules.sector_update import access_sector
from empire_port.rules.ship_update import access_ship
from empire_port.rules.stock import WORKING_EFFICIENCY, set_cargo, set_stock
from empire_port.state import post, seen
from empire_port.state.goods import stock
from empire_port.state.places import Position
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import sector_name, ship_name

NAVIGABLE = (SectorType.SEA, SectorType.HARBOR, SectorType.BRIDGE_SPAN)
_GUNS_PER_PLANE = 3


@replaceable(lambda rules: rules.is_hostile)
def is_hostile(player: Player, country: int) -> bool:
    return player.game.countries[country].relations[player.number] == Relation.WAR


def has_enemies(player: Player) -> bool:
    return any(
        is_hostile(player, number) and player.game.countries[number].status == Status.ACTIVE
        for number in range(1, player.world.country_count)
    )


@replaceable(lambda rules: rules.face_flak)
def face_flak(player: Player, position: Position, planes: int) -> int:
    """Give the number of planes that come through."""
    sector = access_sector(player, *position)
    if sector.type in NAVIGABLE:
        return _face_ships(player, position, planes) if sector.ship_count else planes
    if has_flak(sector) and is_hostile(player, sector.owner):
        return planes - _fire_from_sector(player, position, sector, planes)
    return planes


def _face_ships(player: Player, position: Position, planes: int) -> int:
    below = absolute(player, *position)
    for number in range(player.world.next_ship):
        ship = player.game.ships[number]
        if planes and (ship.row, ship.column) == below and is_hostile(player, ship.owner):
            planes -= _fire_from_ship(player, number, planes)
    return planes


def _fire_from_ship(player: Player, number: int, planes: int) -> int:
    ship = access_ship(player, number)
    if not (ship.owner and ship.efficiency >= WORKING_EFFICIENCY and ship.guns and ship.shells):
        return 0
    if ship.type in (ShipType.FREIGHTER, ShipType.SUBMARINE):
        return 0
    guns = min(1 if ship.type == ShipType.TENDER else ship.guns, ship.shells)
    lost = shot_down(player, guns, planes, u16(guns * ship.efficiency * planes))
    set_cargo(player.world, ship, Item.SHELLS, ship.shells - guns)
    player.game.ships[number] = ship
    notice = player.text(
        "fly.your_ship_fired", kind=ship_name(ship.type), number=number, country=player.country.name
    )
    _tell_both_sides(player, ship.owner, notice, lost)
    return lost


def _fire_from_sector(player: Player, position: Position, sector: Sector, planes: int) -> int:
    shells = stock(sector, Item.SHELLS)
    guns = min(
        stock(sector, Item.GUNS),
        player.world.gun_max,
        shells,
        stock(sector, Item.MILITARY) // CREW_PER_GUN,
        planes * _GUNS_PER_PLANE,
    )
    lost = shot_down(player, guns, planes, guns * sector.efficiency * planes)
    set_stock(sector, Item.SHELLS, shells - guns)
    player.game.sectors[player.index(*position)] = sector
    place = player.place(*as_seen_by(player, sector.owner, *position))
    notice = player.text(
        "fly.your_sector_fired", kind=sector_name(sector.type), place=place, country=player.country.name
    )
    seen.sector(player, position, sector.type, ours=True, told=sector.owner)
    _tell_both_sides(player, sector.owner, notice, lost)
    return lost


def _tell_both_sides(player: Player, gunner: int, notice: str, lost: int) -> None:
    player.say("fly.flak")
    if lost:
        player.write(f"You lost {lost} plane(s)\n")
        notice += player.text("fly.flak_score", planes=lost)
    player.screen.held = True  # both lines belong to the notice
    post.notify(player, gunner, notice)
    player.screen.held = False
    player.game.report(NewsType.FIRED_FLAK, gunner, player.number)
