"""fire. The figures here are 2.0's, for want of any in the first release's document."""

from typing import NamedTuple

from empire_formats.enums import NewsType, SectorType, ShipType
from empire_formats.records import NO_DEFENDER, UNASSIGNED, Sector, Ship
from empire_port.commands.designate import collapse_spans
from empire_port.dialogue import ask
from empire_port.rules import artillery
from empire_port.rules.damage import SINKING_EFFICIENCY, Weapon, damage_sector, damage_ship, hit_ship
from empire_port.rules.geography import as_seen_by, defender_of, squared_distance
from empire_port.rules.sector_update import update_sector
from empire_port.rules.ship_update import update_ship
from empire_port.rules.stock import WORKING_EFFICIENCY
from empire_port.rules.transport import country_technology_factor
from empire_port.state import post, seen
from empire_port.state.places import Position, relative
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import ship_name


class Unit(NamedTuple):
    """A sector or a ship, as it now is."""

    which: Position | int
    position: Position
    record: Sector | Ship


@replaceable(lambda rules: rules.salvo_damage)
def salvo_damage(player: Player, gunner: Sector | Ship, guns: int, target: Sector | Ship) -> int:
    world = player.world
    if isinstance(gunner, Ship):
        damage = artillery.ship_gun_damage(world, gunner.type, guns, gunner.efficiency)
    else:
        damage = artillery.fortress_damage(world, guns, gunner.efficiency)
    return min(100, damage * (world.ship_damage[target.type] if isinstance(target, Ship) else 1))


@replaceable(lambda rules: rules.joins_in)
def joins_in(player: Player, ship: Ship, target: Ship) -> bool:
    """Whether a ship answers a shot at another of its owner's."""
    return ship.fleet == target.fleet != UNASSIGNED


@replaceable(lambda rules: rules.before_firing)
async def before_firing(player: Player, target: Sector | Ship) -> None:
    """The last chance to think again."""


@replaceable(lambda rules: rules.after_firing)
def after_firing(player: Player, target: Sector | Ship) -> None:
    """`target` is as it was before the shot."""


async def fire(player: Player) -> None:
    aim = await ask.sector_or_ship(player, player.text("fire.at_what"))
    player.line.skip_blanks()
    source = await ask.sector_or_ship(player, player.text("fire.from_where"))
    player.line.skip_blanks()
    gunner, target = _take_aim(player, source, aim)
    guns = _guns_ready(player, gunner.record)
    if isinstance(source, int) and guns > 1:
        guns = await ask.quantity(player, player.text("fire.how_many_guns", most=guns), guns)
        if not guns:
            raise player.refuse("no guns fired")
    await before_firing(player, target.record)
    gunner, target = _take_aim(player, source, aim)  # others may have acted during the questions
    guns = min(guns, _guns_ready(player, gunner.record))
    _spend_shells(player, gunner, guns)
    player.write("Kaboom!!!\n")
    if not _reaches(player, gunner, target):
        player.write("Out of range.\n")
        return
    after_firing(player, target.record)
    damage = salvo_damage(player, gunner.record, guns, target.record)
    if isinstance(target.record, Ship):
        assert isinstance(aim, int)
        _shell_ship(player, gunner, aim, target.record, damage)
    else:
        _shell_sector(player, gunner, target.position, target.record, damage)


def _unit(player: Player, which: Position | int) -> Unit:
    if isinstance(which, Position):
        return Unit(which, which, update_sector(player, *which))
    ship = update_ship(player, which)
    return Unit(which, relative(player.world, player.country, ship.row, ship.column), ship)


def _take_aim(player: Player, source: Position | int, aim: Position | int) -> tuple[Unit, Unit]:
    gunner, target = _unit(player, source), _unit(player, aim)
    at_sea = isinstance(source, int)
    if gunner.record.owner != player.number:
        raise player.refuse(player.text("war.not_your_ship" if at_sea else "war.not_your_sector"))
    if not _guns_ready(player, gunner.record):
        raise player.refuse(player.text("editions.ship_unready" if at_sea else "editions.fortress_unready"))
    if isinstance(aim, int) and not target.record.owner:
        raise player.refuse("target ship is sunk")
    return gunner, target


def _guns_ready(player: Player, unit: Sector | Ship) -> int:
    if isinstance(unit, Sector):
        return artillery.guns_in_use(player.world, unit) if artillery.can_fire(player.world, unit) else 0
    if unit.type == ShipType.FREIGHTER or unit.efficiency < WORKING_EFFICIENCY:
        return 0
    return min(unit.guns, unit.shells, 1 if unit.type == ShipType.TENDER else unit.guns)


def _reaches(player: Player, gunner: Unit, target: Unit) -> bool:
    world, record = player.world, gunner.record
    if isinstance(record, Ship):
        half_sectors = world.ship_gun_range[record.type]
    else:
        half_sectors = 2 * artillery.guns_in_use(world, record)
    reach = half_sectors * country_technology_factor(player, record.owner)
    return squared_distance(world, *gunner.position, *target.position) * 200**2 <= reach**2


def _spend_shells(player: Player, gunner: Unit, guns: int) -> None:
    if isinstance(gunner.which, Position):
        artillery.spend_shell(player, gunner.which)
    else:
        with player.game.ships.edit(gunner.which) as ship:
            ship.shells -= guns


def _shell_ship(player: Player, gunner: Unit, number: int, target: Ship, damage: int) -> None:
    if target.type == ShipType.SUBMARINE:
        player.write("Splash!\n")
    else:
        hit_ship(player, number, target.owner, damage, Weapon.SHELL, player.country.name)
    for other in range(player.world.next_ship):
        ship = player.game.ships[other]
        if ship.owner == target.owner and (other == number or joins_in(player, ship, target)):
            _answer(player, other, target.owner, gunner.which)


def _shell_sector(player: Player, gunner: Unit, position: Position, target: Sector, damage: int) -> None:
    enemy = target.owner
    player.game.report(NewsType.SHELLED_SECTOR, player.number, enemy)
    if target.type == SectorType.SANCTUARY:
        player.write("Bounce!!\n")
        return
    player.write(f"Shell does {damage}% damage.\n")
    place = player.place(*as_seen_by(player, enemy, *position))
    post.notify(player, enemy, f"{player.country.name} shelled your sector {place}!")
    ruin = damage_sector(player, player.index(*position), damage, player.number)
    if ruin.type == SectorType.BRIDGE_HEAD and ruin.efficiency < SINKING_EFFICIENCY:
        collapse_spans(player, *position)
    _answer(player, position, enemy, gunner.which)
    if target.defender != NO_DEFENDER:
        _answer(player, defender_of(target, *position), enemy, gunner.which)


def _answer(player: Player, which: Position | int, enemy: int, source: Position | int) -> None:
    """One of the enemy's fortresses or ships fires all that it can, if the player's is still there."""
    defender, gunner = _unit(player, which), _unit(player, source)
    guns = _guns_ready(player, defender.record)
    is_feud = enemy not in (0, player.number) and (defender.record.owner, gunner.record.owner) == (
        enemy,
        player.number,
    )
    if not (is_feud and guns and _reaches(player, defender, gunner)):
        return
    _spend_shells(player, defender, guns)
    damage = salvo_damage(player, defender.record, guns, gunner.record)
    place = player.place(*defender.position)
    if isinstance(which, int):
        kind = ship_name(defender.record.type)
        player.say("fire.ship_answers", kind=kind, number=which, place=place, damage=damage)
        seen.ship(player, which, defender.record.type, defender.position)
    else:
        player.say("war.defensive_fire", place=place, damage=damage)
        seen.sector(player, defender.position, defender.record.type)
    player.game.report(NewsType.FIRED_BACK, enemy, player.number)
    if isinstance(source, int):
        damage_ship(player, source, damage)
    else:
        damage_sector(player, player.index(*source), damage, enemy)
