"""Listing ships, grouping them into fleets, and refitting them."""

from empire_formats.enums import Status
from empire_formats.records import FLEET_LETTERS, FLEET_MAX, NO_FLEET, UNASSIGNED, Fleet, Ship
from empire_port.arithmetic import s16, u16
from empire_port.commands.mooring import own_ship, visit_harbor
from empire_port.dialogue import ask, scan
from empire_port.rules.credit import add_money
from empire_port.rules.damage import ship_index
from empire_port.rules.fleet_membership import fleet_number, remove_from_fleet
from empire_port.rules.numbering import take_number
from empire_port.rules.ship_update import access_ship, update_ship
from empire_port.state import seen
from empire_port.state.choices import Ships
from empire_port.state.fixes import Fix
from empire_port.state.places import relative
from empire_port.state.player import Player
from empire_port.state.terms import ship_name


async def ships(player: Player) -> None:
    chosen = Ships(None, ()) if player.line.at_end else scan.read_ships(player)
    axes = "c,r" if player.rules.columns_first else "r,c"
    player.write(f"  #   type         {axes}    f  eff   tl c/m  sh gun pln ore bars  mu\n{'-' * 66}\n")
    found = False
    async for number, ship in scan.each_ship(player, chosen):
        found = True
        _list_ship(player, number, update_ship(player, number) if ship.owner == player.number else ship)
    if found:
        player.write("\n")
    else:
        player.complain("no ships matched")


def _list_ship(player: Player, number: int, ship: Ship) -> None:
    """A star marks the deity's ships, which wrecks are."""
    mark = "*" if player.game.countries[ship.owner].status == Status.DEITY else " "
    first, second = player.place(*relative(player.world, player.country, ship.row, ship.column)).split(",")
    seen.listed_ship(player, number, ship, fleet=ship.fleet, technology=ship.technology, sunk=not ship.owner)
    player.write(
        f"{number:3}{mark}{ship_name(ship.type):12}{first:>4},{second:4} {ship.fleet}{ship.efficiency:4}%"
        f"{ship.technology:5}{ship.crew:4}{ship.shells:4}{ship.guns:4}{ship.planes:4}{ship.ore:4}"
        f"{ship.bars:5}{ship.mobility:4}\n"
    )


async def fleet(player: Player) -> None:
    letters = FLEET_LETTERS + UNASSIGNED
    letter = await ask.letter(player, "Display which fleet? ", letters, "illegal fleet character")
    player.line.skip_blanks()
    if not player.line.at_end:
        await _assign(player, letter, scan.read_ships(player))
    elif letter == UNASSIGNED:
        await _show_unassigned(player)
    else:
        _show_fleet(player, letter)


async def _show_unassigned(player: Player) -> None:
    loose = player.number, UNASSIGNED
    numbers = [number async for number, ship in scan.all_ships(player) if (ship.owner, ship.fleet) == loose]
    if numbers:
        player.say("ships.unassigned", ships="/".join(map(str, numbers)))
    else:
        player.say("ships.none_unassigned")


def _show_fleet(player: Player, letter: str) -> None:
    number = fleet_number(player.country, letter)
    if number == NO_FLEET:
        player.write(f"You have no fleet {letter}\n")
    elif members := player.game.fleets[number].members:
        player.write(f"Ships in fleet {letter}: {'/'.join(map(str, members))}\n")
    else:
        player.say("ships.empty_fleet", fleet=letter)


async def _assign(player: Player, letter: str, chosen: Ships) -> None:
    if letter != UNASSIGNED and fleet_number(player.country, letter) == NO_FLEET:
        form_fleet(player, letter)
    found = False
    async for number, listed in scan.each_ship(player, chosen):
        found = True
        if listed.owner == player.number:
            ship = update_ship(player, number)
            remove_from_fleet(player, player.number, number, ship)
            if letter != UNASSIGNED:
                _join(player, letter, number, ship)
            player.game.ships[number] = ship
    if not found:
        player.complain("no ships matched")


def form_fleet(player: Player, letter: str) -> None:
    number, position = take_number(player, "next_fleet"), FLEET_LETTERS.index(letter)
    player.game.fleets[number] = Fleet.blank()
    with player.game.countries.edit(player.number) as country:
        country.fleets[position] = player.country.fleets[position] = number


def _join(player: Player, letter: str, number: int, ship: Ship) -> None:
    """A full fleet turns a ship away without a word."""
    if ship.price:
        player.say("ships.for_sale", ship=number)
        return
    with player.game.fleets.edit(fleet_number(player.country, letter)) as joined:
        if joined.count < FLEET_MAX:
            joined.members = [*joined.members, number]
            ship.fleet = letter


async def refurbish(player: Player) -> None:
    number = await ask.ship(player, "Refurbish which ship: ")
    if not own_ship(player, number, "ships.not_yours_to_refit"):
        return
    ship = access_ship(player, number)
    harbor = await visit_harbor(player, ship, "ships.storm_stops_refit")
    if harbor is None:
        return
    levels = min(player.country.technology - ship.technology, harbor.production)
    if ship.technology >= player.country.technology:
        player.complain(player.text("ships.already_modern"))
    elif not harbor.production:
        player.complain(player.text("ships.no_production"))
    elif refit_price(player, levels) > player.country.money:
        player.complain(player.text("ships.refit_too_dear"))
    else:
        _refit(player, number, ship_index(player.world, ship), levels)


def refit_price(player: Player, levels: int) -> int:
    """Past $32,767 it wraps, and the owner may be paid."""
    price = levels * player.world.refurbish_cost
    return price if player.has(Fix.SHIP_PRICES) else s16(price)


def _refit(player: Player, number: int, index: int, levels: int) -> None:
    with player.game.sectors.edit(index) as harbor:
        levels = min(levels, harbor.production)
        harbor.production -= levels
    with player.game.ships.edit(number) as ship:
        ship.technology = u16(ship.technology + levels)
    if ship.technology == player.country.technology:
        player.say("ships.refitted")
    else:
        player.say("ships.partly_refitted", level=ship.technology)
    add_money(player, player.number, -refit_price(player, levels))
