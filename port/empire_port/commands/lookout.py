"""What can be seen by eye from a ship or a sector."""

from empire_formats.enums import ShipType
from empire_formats.records import Ship
from empire_formats.world import World
from empire_port.arithmetic import divide, s16, u16, u32
from empire_port.commands.mooring import own_ship
from empire_port.dialogue import ask, scan
from empire_port.rules.geography import DIRECTIONS, absolute, squared_distance
from empire_port.rules.sector_update import access_sector
from empire_port.rules.ship_update import access_ship
from empire_port.rules.weather import STORM, pressure_at
from empire_port.state import seen
from empire_port.state.places import Position, relative
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import sector_name, ship_name

_RANGE_FROM_LAND = 40
_HAVE_SONAR = (ShipType.DESTROYER, ShipType.SUBMARINE)
_SIZE_TO_SONAR = 15


async def lookout(player: Player) -> None:
    post = await ask.sector_or_ship(player, player.text("undersea.ask_lookout"))
    if isinstance(post, int):
        if own_ship(player, post):
            ship = access_ship(player, post)
            sight = u16(player.world.ship_lookout_range[ship.type] * ship.efficiency)
            place = relative(player.world, player.country, ship.row, ship.column)
            look_at_land(player, place)
            await _look_for_ships(player, place, sight, has_sonar=ship.type in _HAVE_SONAR)
    elif player.game.sectors[player.index(*post)].owner != player.number:
        player.complain(player.text("war.not_your_sector"))
    else:
        sight = access_sector(player, *post).efficiency * _RANGE_FROM_LAND
        look_overland(player, post)
        await _look_for_ships(player, post, sight, has_sonar=False)


@replaceable(lambda rules: rules.look_overland)
def look_overland(player: Player, post: Position) -> None:
    look_at_land(player, post)


def squared_sighting_distance(world: World, sight: int, target: Ship, *, has_sonar: bool) -> int:
    """A ship is seen if it is nearer than this. `sight` is the lookout's range times its efficiency."""
    size = world.ship_size[target.type]
    if target.type == ShipType.SUBMARINE:
        size = _SIZE_TO_SONAR if has_sonar else 1
    return divide(u32(sight**2 // 1_000_000 * size**2), world.lookout_divisor)


def look_at_land(player: Player, post: Position) -> None:
    is_clear = pressure_at(player, *absolute(player, *post)) > STORM
    for down, across in sorted(DIRECTIONS):
        if is_clear or not (down and across):
            _show_land(player, s16(post.row + down), s16(post.column + across))


async def _look_for_ships(player: Player, post: Position, sight: int, *, has_sonar: bool) -> None:
    world = player.world
    async for number, ship in scan.all_ships(player):
        if not ship.owner:
            continue
        row, column = relative(world, player.country, ship.row, ship.column)
        place = Position(_toward(row, post.row, world.rows), _toward(column, post.column, world.columns))
        reach = squared_sighting_distance(world, sight, ship, has_sonar=has_sonar)
        if squared_distance(world, *place, *post) < reach:
            _show_ship(player, number, ship, place)


def _show_land(player: Player, row: int, column: int) -> None:
    sector = player.game.sectors[player.index(row, column)]
    if sector.owner not in (0, player.number):
        efficiency = sector.efficiency // 10 * 10
        seen.sector(player, (row, column), sector.type, owner=sector.owner, efficiency=efficiency, rough=True)
        player.say(
            "undersea.land_seen",
            name=player.game.countries[sector.owner].name,
            place=player.place(row, column),
            efficiency=efficiency,
            kind=sector_name(sector.type),
        )


def _toward(coordinate: int, post: int, size: int) -> int:
    """The coordinate once round the world, if that brings it to the lookout's side of the seam."""
    if coordinate >= s16(post + size // 2):
        return coordinate - size
    return coordinate + size if coordinate <= s16(post - size // 2) else coordinate


def _show_ship(player: Player, number: int, ship: Ship, place: Position) -> None:
    if ship.type == ShipType.SUBMARINE:
        description = "Snorkel"
        seen.ship(player, None, ship.type, place)
    else:
        flag, efficiency = player.game.countries[ship.owner].name, ship.efficiency // 10 * 10
        description = f"{flag} {ship_name(ship.type)} #{number} ({efficiency}% efficient)"
        seen.ship(player, number, ship.type, place, owner=ship.owner, efficiency=efficiency, rough=True)
    player.write(f"{description} at {player.place(*place)}\n")
