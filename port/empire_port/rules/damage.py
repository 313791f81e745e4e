"""What shells, bombs, mines and crashes do to sectors and ships. Damage is a percentage."""

from enum import Enum

from empire_formats.enums import Item, NewsType, SectorType
from empire_formats.records import Sector, Ship
from empire_formats.world import World
from empire_port.arithmetic import u16
from empire_port.rules.fleet_membership import remove_from_fleet
from empire_port.rules.geography import abandon, absolute_index
from empire_port.rules.ship_update import update_ship
from empire_port.rules.stock import set_cargo, set_stock, sink_span
from empire_port.rules.territory import is_deserted, lose_sector
from empire_port.state import post, seen
from empire_port.state.goods import stock
from empire_port.state.player import Player
from empire_port.state.terms import ship_name

SINKING_EFFICIENCY = 20  # below this a ship sinks and a bridge falls


class Weapon(Enum):
    BOMB = "Bomb", "bombed", NewsType.BOMBED_SHIP
    SHELL = "Shell", "fired at", NewsType.SHELLED_SHIP
    TORPEDO = "Torpedo", "torpedoed", NewsType.SHIP_TORPEDOED
    DEPTH_CHARGE = "Splash! .. Kawhoomph! Depth charge", "depth charged", NewsType.DEPTH_CHARGED

    def __init__(self, noun: str, verb: str, news: NewsType) -> None:
        self.noun = noun
        self.verb = verb
        self.news = news


def surviving(player: Player, quantity: int, damage: int) -> int:
    """What is left of a quantity. Chance settles the fraction, and is consulted even when there is none."""
    lost, chance = divmod(u16(quantity * min(100, u16(damage))), 100)
    return quantity - lost - (player.random(100) < chance)


def damage_sector(player: Player, index: int, damage: int, responsible: int) -> Sector:
    """Damage a sector and store it. Its owner loses it if nobody is left there."""
    with player.game.sectors.edit(index) as sector:
        sector.efficiency = surviving(player, sector.efficiency, damage)
        sector.mobility = surviving(player, sector.mobility, damage)
        for item in Item:
            set_stock(sector, item, surviving(player, stock(sector, item), damage))
        sector.production = surviving(player, sector.production, damage)
        owner = sector.owner
        if sector.type == SectorType.BRIDGE_SPAN and sector.efficiency < SINKING_EFFICIENCY:
            sink_span(sector)
        if owner and is_deserted(sector):
            abandon(sector)
            country = lose_sector(player, owner, responsible)
            if owner == player.number:
                # The stored record has not yet paid for this command, which so becomes free.
                player.country = country
    return sector


def damage_ship(player: Player, number: int, damage: int) -> Ship:
    """Damage a ship and store it. If it sinks, it comes back with no owner."""
    with player.game.ships.edit(number) as ship:
        for part in ("efficiency", "crew", "shells", "guns", "planes", "ore", "bars"):
            setattr(ship, part, surviving(player, getattr(ship, part), damage))
        if ship.mobility > 0:
            ship.mobility = surviving(player, ship.mobility, damage)
        if ship.efficiency < SINKING_EFFICIENCY:
            remove_from_fleet(player, ship.owner, number, ship)
            if ship.owner == player.number:
                player.write(f"{ship_name(ship.type)} #{number} sunk!\n")
                seen.ship(player, number, ship.type, sunk=True)
            ship.owner = 0
            count_ships(player, ship_index(player.world, ship), -1)
    return ship


def attack_ship(player: Player, number: int, damage: int, weapon: Weapon, attacker: str) -> Ship:
    """Update a ship, hit it, and tell both sides. `attacker` opens the notice to its owner."""
    target = update_ship(player, number)
    damage = min(100, u16(damage * player.world.ship_damage[target.type]))
    return hit_ship(player, number, target.owner, damage, weapon, attacker)


def hit_ship(player: Player, number: int, owner: int, damage: int, weapon: Weapon, attacker: str) -> Ship:
    """The damage already allows for the kind of ship."""
    ship = damage_ship(player, number, damage)
    sunk, kind = ship.owner == 0, ship_name(ship.type)

    outcome = "war.hit_sinks_ship" if sunk else "war.hit_damages_ship"
    player.say(outcome, weapon=weapon.noun, damage=damage, kind=kind, number=number)
    # Nobody knows who fired a torpedo.
    player.game.report(weapon.news, owner if weapon is Weapon.TORPEDO else player.number, owner)
    notice = "war.your_ship_sunk" if sunk else "war.your_ship_hit"
    post.notify(
        player, owner, player.text(notice, attacker=attacker, verb=weapon.verb, kind=kind, number=number)
    )
    for told in {player.number, owner}:
        seen.ship(player, number, ship.type, sunk=sunk, told=told)
    if weapon is Weapon.DEPTH_CHARGE and sunk and _debris_is_seen(player, owner):
        player.say("war.debris", country=player.game.countries[owner].name)
    return ship


def _debris_is_seen(player: Player, owner: int) -> bool:
    # In the original, a telegram to the owner overwrites the evidence that the submarine sank.
    return owner == player.number


def ship_index(world: World, ship: Ship) -> int:
    """Where the sector that a ship lies in is in `game.sectors`."""
    return absolute_index(world, ship.row, ship.column)


def count_ships(player: Player, index: int, change: int) -> None:
    with player.game.sectors.edit(index) as sector:
        sector.ship_count = u16(sector.ship_count + change)


def pay_for_torpedo(world: World, ship: Ship) -> None:
    _pay(world, ship, world.torpedo_shells, world.torpedo_mobility)


def pay_for_depth_charge(world: World, ship: Ship) -> None:
    _pay(world, ship, world.depth_charge_shells, world.depth_charge_mobility)


def _pay(world: World, ship: Ship, shells: int, mobility: int) -> None:
    """A shot that costs any mobility first takes all that the ship has."""
    set_cargo(world, ship, Item.SHELLS, max(0, ship.shells - shells))
    if mobility:
        ship.mobility = max(-128, min(0, ship.mobility) - mobility)
