"""torpedo."""

from empire_formats.enums import ShipType
from empire_formats.records import Ship
from empire_port.dialogue import ask
from empire_port.rules import undersea
from empire_port.rules.damage import Weapon, damage_ship, hit_ship, pay_for_torpedo
from empire_port.rules.geography import squared_distance
from empire_port.rules.ship_update import update_ship
from empire_port.state.player import Player

_OUT_OF_RANGE = 2**2
_SHORTEST_RUN = 4  # seconds


async def torpedo(player: Player) -> None:
    victim = await ask.ship(player, "Ship to torpedo? ")
    player.line.skip_blanks()
    number = await ask.ship(player, "Submarine to launch torpedo? ")
    submarine, target = update_ship(player, number), update_ship(player, victim)
    if submarine.owner != player.number:
        raise player.refuse(player.text("war.not_your_ship"))
    if submarine.type != ShipType.SUBMARINE or not undersea.can_torpedo(player.world, submarine):
        raise player.refuse(player.text("editions.submarine_unready"))
    if victim == number or not target.owner:
        raise player.refuse("no such target")
    pay_for_torpedo(player.world, submarine)
    player.game.ships[number] = submarine
    distance = squared_distance(player.world, submarine.row, submarine.column, target.row, target.column)
    _count_down(player, _SHORTEST_RUN + min(distance, _OUT_OF_RANGE))
    if distance >= _OUT_OF_RANGE:
        player.write("out of range!\n")
    elif player.random(100) < undersea.torpedo_accuracy(player.world, distance):
        player.write("BOOM!\n")
        damage = min(100, undersea.torpedo_damage(player, target.type))
        hit_ship(player, victim, target.owner, damage, Weapon.TORPEDO, f"Submarine #{number}")
    else:
        player.write("missed.\n")
    if target.owner != player.number:
        _face_destroyers(player, number, submarine, target.owner)


def _count_down(player: Player, seconds: int) -> None:
    for second in range(seconds, 0, -1):
        player.write(f"{second}... ")
        player.screen.flush()
        player.pause(10)


def _face_destroyers(player: Player, number: int, submarine: Ship, enemy: int) -> None:
    """Each of the victim's that lies overhead drops one charge, whatever its fleet."""
    overhead = (ShipType.DESTROYER, enemy, submarine.row, submarine.column)
    for other in range(player.world.next_ship):
        ship = player.game.ships[other]
        if (ship.type, ship.owner, ship.row, ship.column) != overhead:
            continue
        ship = update_ship(player, other)
        if not undersea.can_escort(player.world, ship):
            continue
        ship.shells -= player.world.depth_charge_shells
        player.game.ships[other] = ship
        damage = undersea.depth_charge_force(player)
        player.say("undersea.depth_charged", damage=damage)
        if not damage_ship(player, number, damage).owner:
            return
