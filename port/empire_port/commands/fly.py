"""`fly`: taking off from an airport or a carrier."""

from contextlib import suppress
from typing import NamedTuple

from empire_formats.enums import Item, NewsType, SectorType, ShipType, Status
from empire_formats.records import Sector, Ship
from empire_port.arithmetic import s8
from empire_port.commands.flight import fly_route
from empire_port.dialogue import ask
from empire_port.rules.aircraft import CREW_PER_PLANE, flying_range, fuel_up
from empire_port.rules.geography import abandon
from empire_port.rules.sector_update import access_sector
from empire_port.rules.ship_update import access_ship
from empire_port.rules.stock import WORKING_EFFICIENCY, set_cargo, set_stock
from empire_port.rules.territory import count_own_sectors, is_deserted, set_own_status
from empire_port.rules.transport import country_technology_factor
from empire_port.state import seen
from empire_port.state.forces import Squadron
from empire_port.state.goods import stock
from empire_port.state.places import Position, relative
from empire_port.state.player import Cancelled, Player


class _Hangar(NamedTuple):
    planes: int
    crew: int
    shells: int

    @property
    def ready(self) -> int:
        return min(self.planes, self.crew // CREW_PER_PLANE)


async def fly(player: Player) -> None:
    base = await ask.sector_or_ship(player, player.text("fly.from_where"))
    player.line.skip_blanks()
    with suppress(Cancelled):  # from here on the command is paid for, whatever happens
        squadron = await (_launch(player, base) if isinstance(base, int) else _take_off(player, base))
        await fly_route(player, squadron)


async def _launch(player: Player, number: int) -> Squadron:
    world = player.world
    if problem := _carrier_problem(player, player.game.ships[number]):
        raise player.refuse(problem)
    ship = access_ship(player, number)
    questions = "fly.planes_on_board", "fly.bombs_on_board"
    planes, bombs = await _ask_force(player, _on_board(ship), *questions)
    with player.game.ships.edit(number) as ship:
        planes, bombs = _force_still_there(player, planes, bombs, _on_board(ship))
        set_cargo(world, ship, Item.MILITARY, ship.crew - planes * CREW_PER_PLANE)
        set_cargo(world, ship, Item.PLANES, ship.planes - planes)
        set_cargo(world, ship, Item.SHELLS, ship.shells - planes * bombs)
        fuel, mobility_used = fuel_up(player, ship.mobility, planes)
        ship.mobility = s8(ship.mobility - mobility_used)
    return _airborne(player, relative(world, player.country, ship.row, ship.column), planes, bombs, fuel)


def _carrier_problem(player: Player, ship: Ship) -> str | None:
    if ship.owner != player.number:
        return player.text("war.not_your_ship")
    if ship.type != ShipType.CARRIER:
        return player.text("fly.not_a_carrier")
    if ship.planes == 0:
        return "no planes on board"
    if ship.crew < CREW_PER_PLANE:
        return player.text("fly.no_crew_on_board")
    if ship.efficiency < WORKING_EFFICIENCY:
        return player.text("fly.carrier_unfit")
    return None


async def _take_off(player: Player, position: Position) -> Squadron:
    index = player.index(*position)
    sector = player.game.sectors[index]
    if sector.owner == player.number:
        sector = access_sector(player, *position)
    if problem := _airport_problem(player, sector):
        raise player.refuse(problem)
    questions = "fly.planes_at_airport", "fly.bombs_at_airport"
    planes, bombs = await _ask_force(player, _at_airport(sector), *questions)
    with player.game.sectors.edit(index) as sector:
        hangar = _at_airport(sector)
        planes, bombs = _force_still_there(player, planes, bombs, hangar)
        set_stock(sector, Item.PLANES, hangar.planes - planes)
        set_stock(sector, Item.MILITARY, hangar.crew - planes * CREW_PER_PLANE)
        set_stock(sector, Item.SHELLS, hangar.shells - planes * bombs)
        fuel, mobility_used = fuel_up(player, sector.mobility, planes)
        sector.mobility -= mobility_used
        if is_deserted(sector):
            abandon(sector)
            _count_desertion(player, position)
    return _airborne(player, position, planes, bombs, fuel)


def _airport_problem(player: Player, sector: Sector) -> str | None:
    if sector.owner != player.number:
        return player.text("war.not_your_sector")
    if sector.type != SectorType.AIRPORT:
        return player.text("fly.not_an_airport")
    if stock(sector, Item.PLANES) == 0:
        return player.text("fly.no_planes_at_airport")
    if stock(sector, Item.MILITARY) < CREW_PER_PLANE:
        return player.text("fly.no_crew_at_airport")
    if sector.efficiency < WORKING_EFFICIENCY:
        return player.text("fly.airport_unfit")
    return None


def _on_board(ship: Ship) -> _Hangar:
    return _Hangar(ship.planes, ship.crew, ship.shells)


def _at_airport(sector: Sector) -> _Hangar:
    return _Hangar(stock(sector, Item.PLANES), stock(sector, Item.MILITARY), stock(sector, Item.SHELLS))


async def _ask_force(
    player: Player, hangar: _Hangar, planes_question: str, bombs_question: str
) -> tuple[int, int]:
    """How many planes, and how many bombs on each."""
    prompt = player.text(planes_question, planes=hangar.planes, most=hangar.ready)
    planes = await ask.quantity(player, prompt, hangar.ready)
    if planes == 0:
        raise Cancelled
    player.line.skip_blanks()
    prompt = player.text(bombs_question, shells=hangar.shells)
    return planes, await ask.quantity(player, prompt, hangar.shells // planes)


def _force_still_there(player: Player, planes: int, bombs: int, hangar: _Hangar) -> tuple[int, int]:
    """Others may have acted during the questions. With no plane left, the original divides by zero."""
    if hangar.ready < planes:
        planes = hangar.ready
        player.say("fly.fewer_planes", planes=planes)
    if planes == 0:
        raise Cancelled
    if hangar.shells < planes * bombs:
        bombs = hangar.shells // planes
        player.say("fly.fewer_bombs", bombs=bombs)
    return planes, bombs


def _count_desertion(player: Player, position: Position) -> None:
    player.say("war.sector_left_empty", place=player.place(*position))
    seen.sector(player, position, owner=0)
    country = count_own_sectors(player, -1)
    if country.sector_count == 0:
        set_own_status(player, Status.RESIGNED)
    if country.sector_count == 0 or country.status == Status.RESIGNED:
        player.say("war.nation_gone")
        player.game.report(NewsType.DISSOLVED, player.number)


def _airborne(player: Player, position: Position, planes: int, bombs: int, fuel: int) -> Squadron:
    return Squadron(
        position, planes, bombs, flying_range(fuel, country_technology_factor(player, player.number))
    )
