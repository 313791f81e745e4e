"""`assault` and `board`: fighting with a ship's crew."""

from empire_formats.enums import Item, NewsType, SectorType, ShipType
from empire_formats.records import UNASSIGNED, Ship
from empire_port.arithmetic import s16
from empire_port.dialogue import ask
from empire_port.rules.battle import SIDES, fight_for
from empire_port.rules.fleet_membership import fleet_number, remove_from_fleet
from empire_port.rules.geography import squared_distance
from empire_port.rules.melee import fight_on_deck
from empire_port.rules.sector_update import access_sector
from empire_port.rules.ship_update import access_ship
from empire_port.rules.stock import WORKING_EFFICIENCY, set_cargo
from empire_port.rules.weather import STORM, pressure_at
from empire_port.state import post, seen
from empire_port.state.fixes import Fix
from empire_port.state.forces import Party, Purse
from empire_port.state.places import Position, relative
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import ship_name

_NO_BEACH = {SectorType.SANCTUARY: "can't assault sanctuaries", SectorType.SEA: "can't assault water"}


async def assault(player: Player) -> None:
    target = await ask.sector(player, "Assault which sector? ")
    player.line.skip_blanks()
    number = await ask.ship(player, "Assault from which ship? ")
    ship = access_ship(player, number)
    if problem := _assault_problem(player, ship, target) or _NO_BEACH.get(
        access_sector(player, *target).type
    ):
        player.complain(problem)
        return
    if not (marines := await _ask_party(player, "assault.how_many_marines", ship.crew)):
        return
    with player.game.ships.edit(number) as ship:
        if marines > ship.crew:
            marines = ship.crew
            player.say("assault.fewer_marines", marines=marines)
        set_cargo(player.world, ship, Item.MILITARY, ship.crew - marines)
    # No marine ever comes back to the ship.
    fight_for(player, target, [Party(marines), *(Party() for _ in range(SIDES - 1))], from_sea=True)


def _assault_problem(player: Player, ship: Ship, target: Position) -> str | None:
    if ship.owner != player.number:
        return player.text("war.not_your_ship")
    if ship.type == ShipType.FREIGHTER:
        return player.text("assault.from_freighter")
    if ship.efficiency < WORKING_EFFICIENCY:
        return player.text("assault.ship_unfit")
    if pressure_at(player, ship.row, ship.column) <= STORM:
        return player.text("assault.storm")
    if ship.crew == 0:
        return player.text("assault.no_marines")
    if not _is_offshore(player, ship, target):
        return player.text("assault.too_far")
    return None


def _is_offshore(player: Player, ship: Ship, target: Position) -> bool:
    place = relative(player.world, player.country, ship.row, ship.column)
    if player.has(Fix.SEAM_ASSAULT):
        return squared_distance(player.world, *place, *target) <= 2
    # The original compares relative coordinates, so the world's seam hides a neighbour.
    return all(s16(abs(s16(here - there))) <= 1 for here, there in zip(place, target, strict=True))


async def _ask_party(player: Player, question: str, crew: int) -> int | None:
    player.line.skip_blanks()
    return await ask.optional(ask.quantity(player, player.text(question, most=crew), crew))


async def board(player: Player) -> None:
    ships = player.game.ships
    prize_number = await ask.ship(player, "Board which ship? ")
    player.line.skip_blanks()
    own_number = await ask.ship(player, "Board from which ship? ")
    if problem := _boarding_problem(player, ships[own_number], ships[prize_number]):
        player.complain(problem)
        return
    crew = access_ship(player, own_number).crew
    prize = access_ship(player, prize_number)
    if _is_escorted(player, prize):
        player.say("assault.escorted", number=prize_number)
    elif boarders := await _ask_party(player, "assault.how_many_boarders", crew):
        send_boarders(player, own_number, boarders, prize_number, prize)


def _boarding_problem(player: Player, ship: Ship, prize: Ship) -> str | None:
    if ship.owner != player.number:
        return player.text("war.not_your_ship")
    if ship.type == ShipType.FREIGHTER:
        return player.text("assault.board_from_freighter")
    if pressure_at(player, ship.row, ship.column) <= STORM:
        return player.text("assault.board_in_storm")
    if ship.crew == 0:
        return player.text("assault.no_boarders")
    if ship.efficiency < WORKING_EFFICIENCY:
        return player.text("assault.board_ship_unfit")
    if prize.owner == 0:
        return "target ship is sunk"
    if (prize.row, prize.column) != (ship.row, ship.column):
        return player.text("assault.prize_too_far")
    return None


def _is_escorted(player: Player, ship: Ship) -> bool:
    """A freighter is safe while a warship of its fleet is in the same sector."""
    if ship.type != ShipType.FREIGHTER or ship.fleet == UNASSIGNED:
        return False
    game = player.game
    fleet = game.fleets[fleet_number(game.countries[ship.owner], ship.fleet)]
    return any(
        other.type != ShipType.FREIGHTER and (other.row, other.column) == (ship.row, ship.column)
        for other in (game.ships[number] for number in fleet.members)
    )


@replaceable(lambda rules: rules.send_boarders)
def send_boarders(player: Player, own_number: int, boarders: int, number: int, sighted: Ship) -> None:
    """`sighted` is the prize as it was before the question. A freighter's crew puts up no fight."""
    game, victim, kind = player.game, sighted.owner, ship_name(sighted.type)
    with game.ships.edit(own_number) as ship:
        ship.crew -= boarders  # not checked again, so losses during the question make it wrap
    purse = Purse(player)
    defenders = 0 if sighted.type == ShipType.FREIGHTER else game.ships[number].crew
    boarders, defenders = fight_on_deck(player, boarders, defenders, purse)

    if defenders == 0:
        player.say("assault.ship_taken", kind=kind, number=number)
        seen.ship(player, number, sighted.type, ours=True)
        seen.ship(player, number, sighted.type, owner=player.number, told=victim)
        boarders -= _take_prize(player, number, sighted, boarders)
        with game.ships.edit(own_number) as ship:
            ship.crew += boarders
        game.report(NewsType.BOARDED_SHIP, player.number, victim)
    else:
        with game.ships.edit(number) as prize:
            prize.crew = defenders
        if boarders:
            player.say("assault.out_of_btus")
        else:
            game.report(NewsType.FAILED_BOARDING, player.number, victim)
            player.write("You were repelled!\n")
    notice = "assault.your_ship_held" if defenders else "assault.your_ship_taken"
    post.notify(player, victim, player.text(notice, country=player.country.name, kind=kind, number=number))
    purse.settle()


def _take_prize(player: Player, number: int, sighted: Ship, boarders: int) -> int:
    """Give how many stay on board as its crew."""
    with player.game.ships.edit(number) as prize:
        remove_from_fleet(player, sighted.owner, number, prize)
        prize.owner = player.number
        staying = 0
        if sighted.type != ShipType.FREIGHTER:
            prize.crew = staying = min(boarders, player.world.ship_capacity[Item.MILITARY][prize.type])
    return staying
