"""War below the waterline: mines, torpedoes and depth charges."""

from empire_formats.enums import Item, SectorType, ShipType
from empire_formats.records import UNASSIGNED, Ship
from empire_port.arithmetic import min_u16
from empire_port.commands.mooring import own_ship
from empire_port.dialogue import ask
from empire_port.rules import undersea
from empire_port.rules.damage import (
    Weapon,
    attack_ship,
    damage_ship,
    pay_for_depth_charge,
    pay_for_torpedo,
    ship_index,
)
from empire_port.rules.fleet_membership import fleet_number
from empire_port.rules.geography import squared_distance
from empire_port.rules.ship_update import access_ship, update_ship
from empire_port.rules.stock import WORKING_EFFICIENCY, set_cargo, set_stock
from empire_port.state import seen
from empire_port.state.goods import stock
from empire_port.state.player import Player


async def mine(player: Player) -> None:
    number = await ask.ship(player, "Ship to mine from? ")
    if not own_ship(player, number):
        return
    ship = access_ship(player, number)
    index = ship_index(player.world, ship)
    if ship.type != ShipType.DESTROYER:
        player.complain(player.text("undersea.needs_destroyer"))
    elif not ship.shells:
        player.complain("no shells on board")
    elif player.game.sectors[index].type != SectorType.SEA:
        player.complain(player.text("undersea.needs_open_sea"))
    else:
        player.line.skip_blanks()
        prompt = player.text("undersea.ask_mines", ship=number, shells=ship.shells)
        if (count := await ask.optional(ask.quantity(player, prompt, ship.shells))) is not None:
            _lay_mines(player, number, index, count)


def _lay_mines(player: Player, number: int, index: int, count: int) -> None:
    with player.game.ships.edit(number) as ship, player.game.sectors.edit(index) as sea:
        count = min(count, ship.shells)
        set_cargo(player.world, ship, Item.SHELLS, ship.shells - count)
        set_stock(sea, Item.SHELLS, stock(sea, Item.SHELLS) + count)
    player.write("Splash! " * count + "\n")


async def torpedo(player: Player) -> None:
    victim = await ask.ship(player, "Ship to torpedo? ")
    player.line.skip_blanks()
    number = await ask.ship(player, "Submarine to launch torpedo? ")
    if not _commands(player, number):
        return
    submarine = access_ship(player, number)
    if submarine.type != ShipType.SUBMARINE:
        player.write(f"Ship #{number} isn't a submarine\n")
    elif not submarine.guns:
        player.say("undersea.no_tubes")
    elif submarine.shells < player.world.torpedo_shells:
        player.say("undersea.no_torpedoes", shells=player.world.torpedo_shells)
    elif submarine.efficiency < WORKING_EFFICIENCY:
        player.say("undersea.submarine_unfit")
    elif victim == number:
        player.complain("submarines can't torpedo themselves")
    elif not player.game.ships[victim].owner:
        player.say("undersea.already_sunk", ship=victim)
        seen.ship(player, victim, sunk=True)
    else:
        _launch(player, number, victim)


def _launch(player: Player, number: int, victim: int) -> None:
    world = player.world
    submarine, target = _spend_torpedo(player, number), player.game.ships[victim]
    distance = squared_distance(world, submarine.row, submarine.column, target.row, target.column)
    if distance > world.torpedo_range:
        distance = world.torpedo_range + 2
    _run(player, "FWHOOSH", 2 * distance)
    if distance > world.torpedo_range:
        player.write("out of range!\n")
    elif _hits(player, distance):
        # The hit allows for the target's kind once more, so that counts twice.
        damage = undersea.torpedo_damage(player, target.type)
        attack_ship(player, victim, damage, Weapon.TORPEDO, "A submarine")
    if target.type == ShipType.SUBMARINE:
        _return_torpedo(player, victim, number, distance)
    elif target.fleet != UNASSIGNED:
        _face_escorts(player, number, submarine, target)


def _return_torpedo(player: Player, shooter: int, number: int, distance: int) -> None:
    """A submarine fires back at any distance."""
    if not undersea.can_torpedo(player.world, player.game.ships[shooter]):
        return
    _spend_torpedo(player, shooter)
    _run(player, "Approaching torpedo!!", 2 * distance)
    if _hits(player, distance):
        damage = undersea.torpedo_damage(player, ShipType.SUBMARINE)
        player.write(f"Torpedo does {damage}% damage!\n")
        damage_ship(player, number, damage)


def _face_escorts(player: Player, number: int, submarine: Ship, target: Ship) -> None:
    """Each destroyer of the target's fleet that lies over the submarine drops one charge."""
    game, world = player.game, player.world
    for member in game.fleets[fleet_number(game.countries[target.owner], target.fleet)].members:
        escort = game.ships[member]
        if not (_together(escort, submarine) and undersea.can_escort(world, escort)):
            continue
        if not update_ship(player, member).owner:
            continue
        _spend_depth_charge(player, member)
        damage = min_u16(100, undersea.depth_charge_force(player) * world.ship_damage[ShipType.SUBMARINE])
        player.say("undersea.depth_charged", damage=damage)
        if not damage_ship(player, number, damage).owner:
            return


async def drop(player: Player) -> None:
    victim = await ask.ship(player, player.text("undersea.ask_submarine"))
    player.line.skip_blanks()
    number = await ask.ship(player, player.text("undersea.ask_destroyer"))
    if not _commands(player, number):
        return
    destroyer, target = update_ship(player, number), player.game.ships[victim]
    if destroyer.type != ShipType.DESTROYER:
        player.write(f"Ship #{number} isn't a destroyer\n")
    elif destroyer.efficiency < WORKING_EFFICIENCY:
        player.say("undersea.destroyer_unfit")
    elif not destroyer.guns:
        player.say("undersea.no_racks")
    elif destroyer.shells < player.world.depth_charge_shells:
        player.say("undersea.no_charges", shells=player.world.depth_charge_shells)
    elif not target.owner:
        player.say("undersea.already_sunk", ship=victim)
        seen.ship(player, victim, sunk=True)
    elif target.type != ShipType.SUBMARINE:
        player.write(f"Ship #{victim} isn't a submarine\n")
    elif not _together(destroyer, target):
        player.say("undersea.not_overhead")
    else:
        _depth_charge(player, number, victim)


def _depth_charge(player: Player, number: int, victim: int) -> None:
    world = player.world
    _spend_depth_charge(player, number)
    # Remarks that the update held back go to the submarine's owner, with the attacker's name.
    attacker = f"{player.screen.take_pending()}{player.country.name} destroyer #{number}"
    submarine = attack_ship(
        player, victim, undersea.depth_charge_force(player), Weapon.DEPTH_CHARGE, attacker
    )
    if not undersea.can_torpedo(world, submarine):
        return
    _spend_torpedo(player, victim)
    _run(player, "Torpedo approaching!! ", 5)
    if player.random(100) < undersea.torpedo_accuracy(world, 0):
        # The destroyer is hurt as a submarine would be.
        damage = min(100, undersea.torpedo_damage(player, ShipType.SUBMARINE))
        player.write(f"Kawhoomph! Torpedo does {damage}% damage!\n")
        damage_ship(player, number, damage)
    else:
        player.write(" Missed!\n")


def _run(player: Player, opening: str, seconds: int) -> None:
    """A dot for each second that a torpedo runs: one to five more than those given."""
    player.write(opening)
    player.screen.flush()
    for _ in range(seconds + 1 + player.random(5)):
        player.pause(10)
        player.write(".")
        player.screen.flush()


def _hits(player: Player, distance: int) -> bool:
    hit = player.random(100) < undersea.torpedo_accuracy(player.world, distance)
    player.write("BOOM!\n" if hit else "missed.\n")
    return hit


def _spend_torpedo(player: Player, number: int) -> Ship:
    with player.game.ships.edit(number) as ship:
        pay_for_torpedo(player.world, ship)
    return ship


def _spend_depth_charge(player: Player, number: int) -> None:
    with player.game.ships.edit(number) as ship:
        pay_for_depth_charge(player.world, ship)


def _commands(player: Player, number: int) -> bool:
    if player.game.ships[number].owner != player.number:
        player.write(f"You don't own ship #{number}\n")
        return False
    return True


def _together(ship: Ship, other: Ship) -> bool:
    return (ship.row, ship.column) == (other.row, other.column)
