"""lookout and radar. Ranges are in sectors."""

from empire_formats.enums import SectorType, ShipType
from empire_formats.records import Ship
from empire_port.commands.chart import ChartFrame, letter_by_letter, square_around
from empire_port.commands.lookout import look_at_land
from empire_port.dialogue import ask, parse, scan
from empire_port.rules.geography import squared_distance
from empire_port.rules.sector_update import update_sector
from empire_port.rules.ship_update import update_ship
from empire_port.rules.travel import weather_at
from empire_port.rules.weather import STORM
from empire_port.state import seen
from empire_port.state.choices import Ships
from empire_port.state.places import Position, relative
from empire_port.state.player import Player
from empire_port.state.terms import sector_letter, ship_letter, ship_name

_SONAR_RANGE = 2.86
_STATION_RANGE = 6.1
_SIGHT_FROM_LAND, _SIGHT_FROM_STATION = 2, 7
_PLAINLY_VISIBLE = 20  # a ship of this size is seen at a lookout's full range


def _bearing(player: Player, post: Position, ship: Ship) -> tuple[Position, int]:
    """Where a ship is by the short way round, and the square of its distance."""
    world = player.world
    row, column = relative(world, player.country, ship.row, ship.column)
    down = (row - post.row + world.rows // 2) % world.rows - world.rows // 2
    across = (column - post.column + world.columns // 2) % world.columns - world.columns // 2
    return Position(post.row + down, post.column + across), down**2 + across**2


async def _report_ships(
    player: Player, post: Position, reach: float, sonar: float, *, by_eye: bool
) -> dict[Position, str]:
    """Gives the letter of each that is seen. Only the eye finds a submarine, and only in its own sector."""
    letters = {}
    async for number, ship in scan.all_ships(player):
        if not ship.owner:
            continue
        place, distance = _bearing(player, post, ship)
        size = min(1, player.world.ship_size[ship.type] / _PLAINLY_VISIBLE)
        is_submerged = ship.type == ShipType.SUBMARINE and not (by_eye and distance == 0)
        if is_submerged and distance < sonar**2:
            player.write(f"Snorkel at {player.place(*place)}\n")
            seen.ship(player, None, ship.type, place)
        elif not is_submerged and distance <= (reach * size) ** 2:
            name = player.game.countries[ship.owner].name
            player.write(f"{name} {ship_name(ship.type)} #{number} at {player.place(*place)}\n")
            seen.ship(player, number, ship.type, place, owner=ship.owner)
        else:
            continue
        letters[place] = ship_letter(ship.type).upper()
    return letters


def _ranges_of(player: Player, number: int) -> tuple[Position, float, float]:
    """Where one of the player's ships is, and how far it sees and hears."""
    ship = update_ship(player, number)
    if ship.owner != player.number:
        raise player.refuse(player.text("war.not_your_ship"))
    sight = player.world.ship_lookout_range[ship.type] * ship.efficiency / 1000
    sonar = _SONAR_RANGE * ship.efficiency / 100 if ship.type == ShipType.DESTROYER else 0
    return relative(player.world, player.country, ship.row, ship.column), sight, sonar


def _read_lookouts(player: Player) -> Position | int | Ships:
    if player.line.peek().isalpha() or player.line.peek() == "~":
        return scan.read_ships(player)
    return parse.sector_or_ship(player)


async def lookout(player: Player) -> None:
    posts = await ask.argument(player, player.text("undersea.ask_lookout"), _read_lookouts)
    if isinstance(posts, Position):
        await _look_from_land(player, posts)
        return
    numbers = [posts] if isinstance(posts, int) else [n async for n, _ in scan.each_ship(player, posts)]
    for number in numbers:
        post, sight, sonar = _ranges_of(player, number)
        player.write(f"From ship #{number}:\n")
        look_at_land(player, post)
        await _report_ships(player, post, sight, sonar, by_eye=True)


async def _look_from_land(player: Player, post: Position) -> None:
    sector = update_sector(player, *post)
    if sector.owner != player.number:
        raise player.refuse(player.text("war.not_your_sector"))
    sight = (
        (_SIGHT_FROM_STATION if sector.type == SectorType.RADAR else _SIGHT_FROM_LAND)
        * sector.efficiency
        / 100
    )
    if weather_at(player, post) <= STORM:
        sight /= 2
    player.write(f"Efficiency {sector.efficiency}%, range {sight:.4g}\n")
    await _report_ships(player, post, sight, 0, by_eye=True)


async def radar(player: Player) -> None:
    source = await ask.sector_or_ship(player, player.text("maps.radar_from"))
    if isinstance(source, int):
        post, reach, sonar = _ranges_of(player, source)
        efficiency = player.game.ships[source].efficiency
    else:
        station = update_sector(player, *source)
        if station.owner != player.number or station.type != SectorType.RADAR:
            raise player.refuse(player.text("langston.no_radar"))
        efficiency = station.efficiency
        post, reach, sonar = source, _STATION_RANGE * efficiency / 100, 0
    player.write(f"Efficiency {efficiency}%, range {reach:.4g}\n")
    ships = await _report_ships(player, post, reach, sonar, by_eye=False)

    def cell(place: Position) -> str:
        distance = squared_distance(player.world, *place, *post)
        if distance > reach**2:
            return " "
        sector = player.game.sectors[player.index(*place)]
        is_foreign = place in ships or sector.owner not in (0, player.number)
        if is_foreign and distance > (reach / 2) ** 2 and sector.type != SectorType.WILDERNESS:
            return "?"
        return ships.get(place, sector_letter(sector.type))

    chart = ChartFrame(player, square_around(*post, int(reach)))
    await chart.draw_sectors(letter_by_letter(lambda *place: cell(Position(*place))))
