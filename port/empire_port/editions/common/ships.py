"""Ships: their update, their list, and their fleets."""

from empire_formats.enums import ShipType
from empire_formats.records import FLEET_LETTERS, NO_FLEET, UNASSIGNED, Ship
from empire_port.commands.fleets import form_fleet
from empire_port.dialogue import ask, scan
from empire_port.rules.damage import count_ships, ship_index
from empire_port.rules.fleet_membership import fleet_number, remove_from_fleet
from empire_port.rules.stock import round_to_etu
from empire_port.state import seen
from empire_port.state.choices import Ships
from empire_port.state.places import relative
from empire_port.state.player import Player
from empire_port.state.slices import Sliced
from empire_port.state.terms import ship_name

LARGEST_FLEET = 32  # as many as can sail together
_SHORTEST_SHIFT = 3
_TENDED = (
    ShipType.PT_BOAT,
    ShipType.SUBMARINE,
    ShipType.BATTLESHIP,
    ShipType.DESTROYER,
    ShipType.MINESWEEPER,
)


def update_ship(player: Player, number: int) -> Ship:
    """A ship has no technology of its own, so its record follows its owner's."""
    world, ship = player.world, player.game.ships[number]
    if not ship.owner:
        return ship
    if not 0 < ship.last_update <= player.now:
        ship.last_update = round_to_etu(world, player.now)
    etus = (player.now - ship.last_update) // world.seconds_per_etu
    if etus >= _SHORTEST_SHIFT:
        ship.mobility = min(127, ship.mobility + etus)
        ship.efficiency = min(100, ship.efficiency + etus)
        ship.last_update += etus * world.seconds_per_etu
    ship.technology = player.game.countries[ship.owner].technology
    player.game.ships[number] = ship
    return ship


def stay_at_anchor(player: Player, ships: list[Ship]) -> None:
    for ship in ships:
        count_ships(player, ship_index(player.world, ship), 1)


def can_be_tended(player: Player, kind: ShipType) -> bool:
    return kind in _TENDED


async def list_ships(player: Player, no_fleet: str = UNASSIGNED) -> None:
    chosen = Ships(None, ()) if player.line.at_end else scan.read_ships(player)
    async for number, _ in scan.each_ship(player, chosen._replace(conditions=())):
        update_ship(player, number)
    axes = "x,y" if player.rules.columns_first else "r,c"
    player.write(f"   #  type           {axes}    f  eff  c/m  sh gun pln ore gold  mu\n")
    afloat = [(number, ship) async for number, ship in scan.each_ship(player, chosen) if ship.owner]
    async for number, ship in Sliced(player, afloat, stoppable=True):
        first, second = player.place(*relative(player.world, player.country, ship.row, ship.column)).split(
            ","
        )
        fleet = ship.fleet.replace(UNASSIGNED, no_fleet)
        seen.listed_ship(player, number, ship, fleet=fleet)
        player.write(
            f"{number:4}  {ship_name(ship.type):12}{first:>4},{second:4} {fleet}"
            f"{ship.efficiency:4}%{ship.crew:5}{ship.shells:4}{ship.guns:4}{ship.planes:4}{ship.ore:4}"
            f"{ship.bars:5}{ship.mobility:4}\n"
        )
    player.write(f"{len(afloat)} ship(s)\n")


async def fleetadd(player: Player, no_fleet: str = UNASSIGNED) -> None:
    letter = await ask.letter(
        player, "Add to which fleet? ", FLEET_LETTERS + no_fleet, "illegal fleet character"
    )
    player.line.skip_blanks()
    chosen = await scan.ask_ships(player, "Add which ships? ")
    numbers = await scan.own_ships(player, chosen)
    if not numbers:
        raise player.refuse("no ships matched")
    if letter != no_fleet and fleet_number(player.country, letter) == NO_FLEET:
        form_fleet(player, letter)
    async for number in Sliced(player, numbers):
        with player.game.ships.edit(number) as ship:
            if ship.owner != player.number:
                continue  # others may have acted between slices
            if letter == no_fleet:
                remove_from_fleet(player, player.number, number, ship)
            else:
                _join(player, letter, number, ship)
    if letter != no_fleet:
        count = player.game.fleets[fleet_number(player.country, letter)].count
        player.say("editions.fleet_room", fleet=letter, count=count, room=LARGEST_FLEET - count)


def _join(player: Player, letter: str, number: int, ship: Ship) -> None:
    """A fleet is kept in order, so that its lowest number is the flagship."""
    with player.game.fleets.edit(fleet_number(player.country, letter)) as fleet:
        if number in fleet.members:
            return
        if fleet.count >= LARGEST_FLEET:
            player.write(f"No room for ship #{number}\n")
            return
        remove_from_fleet(player, player.number, number, ship)
        ship.fleet = letter
        fleet.members = sorted([*fleet.members, number])
