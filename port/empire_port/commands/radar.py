"""radar."""

from empire_formats.enums import SectorType, ShipType
from empire_formats.records import Ship
from empire_port.arithmetic import s16, u16, u32
from empire_port.commands.chart import ChartFrame, letter_by_letter, square_around
from empire_port.dialogue import ask, scan
from empire_port.rules.geography import squared_distance
from empire_port.rules.sector_update import access_sector
from empire_port.rules.ship_update import access_ship
from empire_port.rules.transport import technology_factor
from empire_port.state import seen
from empire_port.state.places import Position, relative
from empire_port.state.player import Player
from empire_port.state.terms import sector_letter, ship_letter, ship_name

_LONGEST_REACH = 20
_SCREEN_WIDTH = 2 * _LONGEST_REACH + 1
_SUBMARINE_ON_SONAR = 15


async def radar(player: Player) -> None:
    source = await ask.sector_or_ship(player, player.text("maps.radar_from"))
    if isinstance(source, Position):
        await _from_station(player, source)
    else:
        await _from_ship(player, source)


def radar_range(power: int, efficiency: int, technology: int) -> int:
    """In thousandths of a sector. Technology counts for half as much as it does elsewhere."""
    percent = 100 - u32(100 - technology_factor(technology)) // 2
    return u16(u32(power * efficiency * percent) // 100)


async def _from_station(player: Player, station: Position) -> None:
    sector = access_sector(player, *station)
    if sector.owner != player.number:
        player.complain(player.text("maps.foreign_station"))
    elif sector.type != SectorType.RADAR:
        player.complain(player.text("maps.no_radar"))
    else:
        reach = radar_range(player.world.radar_factor, sector.efficiency, player.country.technology)
        await _sweep(player, station, reach, sonar=False)


async def _from_ship(player: Player, number: int) -> None:
    if player.game.ships[number].owner != player.number:
        player.complain(player.text("maps.foreign_ship"))
        return
    ship, world = access_ship(player, number), player.world
    reach = radar_range(world.ship_lookout_range[ship.type], ship.efficiency, ship.technology)
    centre = relative(world, player.country, ship.row, ship.column)
    await _sweep(player, centre, reach, sonar=ship.type in (ShipType.DESTROYER, ShipType.SUBMARINE))


async def _sweep(player: Player, centre: Position, reach: int, *, sonar: bool) -> None:
    squared_reach = reach * reach // 1_000_000
    chart = ChartFrame(player, square_around(*centre, min(_LONGEST_REACH, reach // 1000 + 1)))
    screen = {
        _spot(row, column): _terrain(player, centre, squared_reach, row, column)
        for row in chart.rows
        for column in chart.columns
    }
    async for number, ship in scan.all_ships(player):
        if ship.owner == 0:
            continue
        where = _bearing(player, centre, ship)
        size = player.world.ship_size[ship.type]
        if ship.type == ShipType.SUBMARINE:
            size = _SUBMARINE_ON_SONAR if sonar else 0
        if squared_distance(player.world, *where, *centre) > squared_reach * size * size // 1018:
            continue
        owner = None if ship.type == ShipType.SUBMARINE else ship.owner
        flag = "" if owner is None else player.game.countries[owner].name + " "
        player.write(f"{flag}{ship_name(ship.type)} #{number} at {player.place(*where)}\n")
        seen.ship(player, number, ship.type, where, owner=owner)
        if size and screen.get(_spot(*where)) == sector_letter(SectorType.SEA):
            screen[_spot(*where)] = ship_letter(ship.type).upper()
    await chart.draw_sectors(
        letter_by_letter(lambda row, column: screen[_spot(row, column)]),
        interruptible=False,
    )


def _spot(row: int, column: int) -> int:
    """The screen is one run of rows, so a big ship seen far off one side can show on the other."""
    return row * _SCREEN_WIDTH + column


def _terrain(player: Player, centre: Position, squared_reach: int, row: int, column: int) -> str:
    """Foreign designations can be made out to half the range."""
    distance = squared_distance(player.world, row, column, *centre)
    if distance > squared_reach:
        return " "
    sector = player.game.sectors[player.index(row, column)]
    is_foreign = sector.owner not in (0, player.number) and sector.type != SectorType.MOUNTAIN
    return "?" if is_foreign and distance > squared_reach // 4 else sector_letter(sector.type)


def _bearing(player: Player, centre: Position, ship: Ship) -> Position:
    """Where a ship is, counted the short way round from the radar."""
    world = player.world
    row, column = relative(world, player.country, ship.row, ship.column)
    return Position(_closer(row, centre.row, world.rows), _closer(column, centre.column, world.columns))


def _closer(coordinate: int, centre: int, size: int) -> int:
    if coordinate >= s16(centre + size // 2):
        return coordinate - size
    return coordinate + size if coordinate <= s16(centre - size // 2) else coordinate
