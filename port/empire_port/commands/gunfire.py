"""`fire`: gunfire by land and sea, and what comes back."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from empire_formats.enums import Item, NewsType, SectorType, ShipType
from empire_formats.records import Sector, Ship
from empire_port.commands.designate import collapse_spans
from empire_port.dialogue import ask
from empire_port.rules import artillery
from empire_port.rules.aircraft import CREW_PER_GUN
from empire_port.rules.damage import SINKING_EFFICIENCY, Weapon, attack_ship, damage_sector, damage_ship
from empire_port.rules.geography import as_seen_by, squared_distance
from empire_port.rules.sector_update import access_sector
from empire_port.rules.ship_update import access_ship, update_ship
from empire_port.rules.stock import WORKING_EFFICIENCY
from empire_port.rules.transport import country_technology_factor, technology_factor
from empire_port.state import post, seen
from empire_port.state.goods import stock
from empire_port.state.places import Position, relative
from empire_port.state.player import Cancelled, Player
from empire_port.state.terms import ship_name

_UNARMED = {
    ShipType.FREIGHTER: "freighters can't fire guns",
    ShipType.SUBMARINE: "submarines can't fire guns",
}


@dataclass
class _Fortress:
    """The player's fortress, as it was when the order was given."""

    player: Player
    position: Position
    reach: int
    efficiency: int
    vulnerability: int = 1

    @classmethod
    def at(cls, player: Player, position: Position) -> Self:
        world, sector = player.world, access_sector(player, *position)
        if sector.owner != player.number:
            raise player.refuse(player.text("war.not_your_sector"))
        if sector.type != SectorType.FORTRESS:
            raise player.refuse(player.text("fire.not_a_fortress"))
        if sector.efficiency < WORKING_EFFICIENCY:
            raise player.refuse(player.text("fire.fortress_unfit"))
        if stock(sector, Item.GUNS) == 0:
            raise _give_up(player, player.text("fire.no_guns"))
        if stock(sector, Item.MILITARY) < CREW_PER_GUN:
            raise _give_up(player, player.text("fire.no_gunners"))
        if stock(sector, Item.SHELLS) == 0:
            raise _give_up(player, "Click!!\n")
        reach = artillery.fortress_reach(world, sector, technology_factor(player.country.technology))
        return cls(player, position, reach, sector.efficiency)

    async def choose_guns(self) -> None:
        """A fortress fires all that it has."""

    def waste_salvo(self) -> None:
        artillery.spend_shell(self.player, self.position)

    def shoot(self) -> int:
        world, fortress = self.player.world, artillery.spend_shell(self.player, self.position)
        return artillery.fortress_damage(world, artillery.guns_in_use(world, fortress), self.efficiency)

    def name_for(self, country: int) -> str:
        player = self.player
        return (
            f"{player.country.name} fortress at {player.place(*as_seen_by(player, country, *self.position))}"
        )

    def suffer(self, damage: int, enemy: int) -> bool:
        """True if that was the end of it."""
        return damage_sector(self.player, self.player.index(*self.position), damage, enemy).owner == 0


@dataclass
class _Warship:
    """The player's ship, as it was when the order was given."""

    player: Player
    position: Position
    reach: int
    number: int
    ship: Ship
    guns: int

    @classmethod
    def numbered(cls, player: Player, number: int) -> Self:
        if player.game.ships[number].owner != player.number:
            raise player.refuse(player.text("war.not_your_ship"))
        ship = access_ship(player, number)
        if ship.type in _UNARMED:
            raise player.refuse(_UNARMED[ship.type])
        if ship.guns == 0:
            raise _give_up(player, "No guns available, captain!\n")
        if ship.shells == 0:
            raise _give_up(player, "Click!\n")
        if ship.efficiency < WORKING_EFFICIENCY:
            raise player.refuse(player.text("fire.ship_unfit"))
        guns = 1 if ship.type == ShipType.TENDER else ship.guns
        return cls(
            player, _position_of(player, ship), artillery.ship_reach(player.world, ship), number, ship, guns
        )

    @property
    def vulnerability(self) -> int:
        return self.player.world.ship_damage[self.ship.type]

    async def choose_guns(self) -> None:
        if self.guns > 1:
            player, most = self.player, min(self.guns, self.ship.shells)
            player.line.skip_blanks()
            self.guns = await ask.quantity(player, player.text("fire.how_many_guns", most=most), most)

    def waste_salvo(self) -> None:
        """Every gun fires, even on a tender."""
        self._spend_shells(self.ship.guns)

    def shoot(self) -> int:
        guns = self._spend_shells(self.guns)
        return artillery.ship_gun_damage(self.player.world, self.ship.type, guns, self.ship.efficiency)

    def _spend_shells(self, guns: int) -> int:
        with self.player.game.ships.edit(self.number) as ship:
            fired = min(guns, ship.guns, ship.shells)
            ship.shells -= fired
        return fired

    def name_for(self, country: int) -> str:
        return f"{self.player.country.name} {ship_name(self.ship.type)} {self.number}"

    def suffer(self, damage: int, enemy: int) -> bool:
        """True if that was the end of it."""
        return damage_ship(self.player, self.number, damage).owner == 0


_Battery = _Fortress | _Warship


async def fire(player: Player) -> None:
    target = await ask.sector_or_ship(player, player.text("fire.at_what"))
    player.line.skip_blanks()
    source = await ask.sector_or_ship(player, player.text("fire.from_where"))
    with suppress(Cancelled):  # from here on the command is paid for, whatever happens
        battery = (
            _Warship.numbered(player, source) if isinstance(source, int) else _Fortress.at(player, source)
        )
        if isinstance(target, int):
            await _fire_at_ship(player, battery, target)
        else:
            await _fire_at_sector(player, battery, target)


def _give_up(player: Player, remark: str) -> Cancelled:
    player.write(remark)
    return Cancelled()


async def _take_aim(player: Player, battery: _Battery, target: Position) -> None:
    if _distance(player, battery, target) > battery.reach:
        raise player.refuse("out of range")
    await battery.choose_guns()


def _shoot(player: Player, battery: _Battery) -> int:
    player.write("Kaboom!!\n")
    return min(100, battery.shoot())


async def _fire_at_ship(player: Player, battery: _Battery, number: int) -> None:
    sighted = player.game.ships[number]
    if sighted.owner == 0:
        seen.ship(player, number, sunk=True)
        raise _give_up(player, player.text("fire.already_sunk", number=number))
    await _take_aim(player, battery, _position_of(player, sighted))
    if (enemy := access_ship(player, number).owner) == 0:
        raise _give_up(player, player.text("fire.sunk_by_hurricane"))
    damage = _shoot(player, battery)
    if sighted.type == ShipType.SUBMARINE:
        player.write("Splash!\n")
    else:
        attack_ship(player, number, damage, Weapon.SHELL, battery.name_for(enemy))
    _face_navy(player, battery, enemy)


def _face_navy(player: Player, battery: _Battery, enemy: int) -> None:
    """Every ship of the enemy's that is in range answers, with one gun."""
    world = player.world
    for number in range(world.next_ship):
        ship = player.game.ships[number]
        if ship.owner != enemy or ship.type in _UNARMED or not (ship.guns and ship.shells):
            continue
        position = _position_of(player, ship)
        if _distance(player, battery, position) > artillery.ship_reach(world, ship):
            continue
        ship = update_ship(player, number)
        if ship.efficiency < WORKING_EFFICIENCY:
            continue
        ship.shells -= 1
        player.game.ships[number] = ship
        damage = min(
            100, artillery.ship_gun_damage(world, ship.type, 1, ship.efficiency) * battery.vulnerability
        )
        place = player.place(*position)
        player.say("fire.ship_answers", kind=ship_name(ship.type), number=number, place=place, damage=damage)
        seen.ship(player, number, ship.type, position)
        destroyed = battery.suffer(damage, enemy)
        player.game.report(NewsType.FIRED_BACK, enemy, player.number)
        if destroyed:
            if isinstance(battery, _Fortress):
                player.write("Fortress destroyed!!\n")
            return


async def _fire_at_sector(player: Player, battery: _Battery, target: Position) -> None:
    game, index = player.game, player.index(*target)
    sighted = access_sector(player, *target)
    enemy = sighted.owner
    if sighted.type == SectorType.SANCTUARY:
        battery.waste_salvo()
        player.write("Bounce!!\n")
        game.report(NewsType.SHELLED_SECTOR, player.number, enemy)
        return
    await _take_aim(player, battery, target)
    damage = _shoot(player, battery)
    game.report(NewsType.SHELLED_SECTOR, player.number, enemy)
    place = player.place(*as_seen_by(player, enemy, *target))
    post.notify(player, enemy, f"{player.country.name} shelled your sector {place}!")
    player.write(f"Shell does {damage}% damage.\n")
    _face_return_fire(player, battery, target, damage_sector(player, index, damage, player.number), enemy)

    sector = game.sectors[index]
    if sector.type == SectorType.BRIDGE_HEAD and sector.efficiency < SINKING_EFFICIENCY:
        collapse_spans(player, *target)
    _face_covering_fire(player, battery, target, enemy)


def _face_return_fire(
    player: Player, battery: _Battery, target: Position, sector: Sector, enemy: int
) -> None:
    world = player.world
    reach = artillery.fortress_reach(world, sector, country_technology_factor(player, enemy))
    if not artillery.can_fire(world, sector) or _distance(player, battery, target) > reach:
        return
    artillery.spend_shell(player, target)
    player.game.report(NewsType.FIRED_BACK, enemy, player.number)
    damage = artillery.fortress_damage(world, artillery.guns_in_use(world, sector), sector.efficiency)
    damage = min(100, damage * battery.vulnerability)
    player.write(f"Return fire does {damage}% damage!\n")
    battery.suffer(damage, enemy)


def _face_covering_fire(player: Player, battery: _Battery, target: Position, enemy: int) -> None:
    damage = artillery.covering_fire(player, target, battery.position, battery.vulnerability)
    if isinstance(battery, _Warship):
        battery.suffer(damage, enemy)
    else:
        _misdirect_covering_fire(player, battery.position, target, damage, enemy)


def _misdirect_covering_fire(
    player: Player, fortress: Position, target: Position, damage: int, enemy: int
) -> None:
    """The original mixes up the two sectors, so the shot falls on what it was meant to protect.

    If that kills the last people there, the ruin is also written over the attacker's fortress.
    """
    sectors, index = player.game.sectors, player.index(*target)
    was_owned = sectors[index].owner != 0
    ruin = damage_sector(player, index, damage, enemy)
    if was_owned and ruin.owner == 0:
        sectors[player.index(*fortress)] = ruin


def _distance(player: Player, battery: _Battery, other: Position) -> int:
    return squared_distance(player.world, *battery.position, *other)


def _position_of(player: Player, ship: Ship) -> Position:
    return relative(player.world, player.country, ship.row, ship.column)
