"""`fire`: from a fort or a ship, at a sector or a ship."""

from typing import NamedTuple

from empire_formats.langston_1980.enums import Clause, Designation, Verb
from empire_formats.langston_1980.records import ShipRecord
from empire_port.arithmetic import s8
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.pdp11 import Real, square_root, to_int
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.damage import (
    armor,
    by_technology,
    damage,
    fort_guns,
    fort_power,
    shell_damage,
    ship_power,
)
from empire_port.editions.langston_1980.rules.geography import distance, squared, way_to_fort
from empire_port.editions.langston_1980.rules.permits import check_treaties
from empire_port.editions.langston_1980.rules.shift import Updating
from empire_port.editions.langston_1980.rules.update import find_updated
from empire_port.editions.langston_1980.state.player import Representative, Stopped, plural
from empire_port.editions.langston_1980.state.typed import Typed, count
from empire_port.editions.langston_1980.tables import class_of, kind_of

_HORIZON = 50  # squared
_GUN_CREW = 5


class _Target(NamedTuple):
    x: int
    y: int
    owner: int
    armor: int
    ship: tuple[int, ShipRecord] | None = None


class _Battery(NamedTuple):
    x: int
    y: int
    shells: int
    reach: Real
    power: Real
    armor: int
    ship_number: int | None = None


async def fire(player: Representative) -> None:
    target = await _choose_target(player)
    named = f"ship #{target.ship[0]}" if target.ship else f"sector {target.x},{target.y}"
    typed = await ask.text(player, player.words[2], f"Firing on {named} from ")
    battery = await (_load_fort(player, typed) if ask.is_land(typed) else _load_ship(player, count(typed)))
    across, down = player.wrapped(target.x - battery.x, target.y - battery.y)
    distance_squared = squared(across, down)
    if target.ship and distance_squared > _HORIZON:
        raise player.fail("Victim ship not sighted")
    if not target.ship and distance_squared < _HORIZON:
        if target.owner:
            await check_treaties(player, Clause.SHELL_LAND, target.owner)
        await check_treaties(player, Clause.SHELL_SHIPS, target.owner)
    player.write("Kaboom!!!\a\n")
    strain, power = distance_squared / (battery.reach * battery.reach), battery.power
    error, share_flown = strain * strain, Real(0)
    if error > Real(player.random()) / (5 * 32767) + 0.9:
        share_flown = battery.reach / square_root(Real(distance_squared))
        target = _fall_short(player, battery, across * share_flown, down * share_flown)
    elif error * 32767 > player.random():
        power *= 0.5
        player.write(f"Wind deflects shell{plural(battery.shells)}.\n")
    player.hold_interrupts()
    percent = shell_damage(power, target.armor)
    player.overlay.btus_spent = to_int(power / 20 + player.overlay.btus_spent + 0.5)
    if target.ship:
        _hit_ship(player, battery, *target.ship, percent)
        answer = _ships_answer(player, battery, target.owner)
    else:
        answer = _hit_land(player, battery, target, percent, is_point_blank=not distance_squared)
        answer += _defender_answers(player, battery, target, fell_short=bool(share_flown))
    if answer:
        _suffer(player, battery, shell_damage(answer, battery.armor))


async def _choose_target(player: Representative) -> _Target:
    typed = await ask.text(player, player.words[1], "Firing on ")
    if not ask.is_land(typed):
        number, ship = await ask.ship(player, typed, "Victim ship? ")
        if ship is None or not ship.owner:
            raise player.refuse("No such ship exists")
        return _Target(ship.x, ship.y, ship.owner, armor(ship), (number, ship))
    x, _, y, _ = await ask.box(player, typed)
    if (sector := find_updated(player, x, y, Updating.ANYONES)) is None:
        raise Stopped
    if sector.designation == Designation.SANCTUARY:
        raise player.fail(f"{x},{y} is a {kind_of(sector).name}!!")
    return _Target(x, y, sector.owner, armor(sector))


async def _load_fort(player: Representative, typed: Typed) -> _Battery:
    x, _, y, _ = await ask.box(player, typed)
    fort = find_updated(player, x, y, Updating.ANYONES)
    if not (fort and player.sectors.is_own):
        raise player.refuse(f"{x},{y} is not your sector")
    if fort.designation != Designation.FORTRESS:
        raise player.refuse("Not a fortress")
    _check_arms(player, fort.guns, fort.shells)
    if fort.military < _GUN_CREW:
        raise player.fail(player.text("fire.no_crew"))
    fort.shells -= 1
    reach = by_technology(player, player.number, fort_guns(fort))
    battery = _Battery(x, y, 1, reach, fort_power(player, fort), armor(fort))
    player.sectors[x, y] = fort
    return battery


async def _load_ship(player: Representative, number: int) -> _Battery:
    ship = ships.find(player, number)
    if not (ship and (ship.owner == player.number or player.is_deity)):
        raise player.refuse(f"{number} is not your ship.")
    _check_arms(player, class_of(ship).gun_range and ship.guns, ship.shells)
    if ship.efficiency < 60:
        raise player.fail(f"Ship #{number} is crippled ({ship.efficiency}%)")
    reach = _ship_reach(player, player.number, ship)
    player.write(f"Efficiency {ship.efficiency}%   max range {reach:.2f}  ")
    most = min(ship.guns, class_of(ship).guns, ship.shells)
    if not (shells := min(most, await ask.number(player, player.words[3], f"How many guns ({most} max) ?"))):
        raise Stopped(is_refunded=False)
    ship.shells, ship.mobility = s8(ship.shells - shells), min(ship.mobility, 0)
    ships.store(player, number, ship)
    return _Battery(ship.x, ship.y, shells, reach, ship_power(ship, shells), armor(ship), number)


def _check_arms(player: Representative, guns: int, shells: int) -> None:
    if not guns:
        raise player.refuse("Insufficient arms")
    if not shells:
        raise player.fail("Klick!     ...")


def _ship_reach(player: Representative, country: int, ship: ShipRecord) -> Real:
    return by_technology(player, country, Real(class_of(ship).gun_range) / 2)


def _fall_short(player: Representative, battery: _Battery, across: Real, down: Real) -> _Target:
    x, y = to_int(battery.x + across), to_int(battery.y + down)
    player.say("fire.short", fall=" falls" if battery.shells == 1 else "s fall", x=x, y=y)
    if (sector := find_updated(player, x, y, Updating.ANYONES)) is None:
        raise Stopped
    if sector.designation == Designation.SANCTUARY:
        raise player.fail("Bounce!")
    return _Target(x, y, sector.owner, armor(sector))


def _hit_land(
    player: Representative, battery: _Battery, target: _Target, percent: int, *, is_point_blank: bool
) -> Real:
    """Gives the power of a fort's answer. Its range comes out as 0, so it must be point blank."""
    x, y, victim = target[:3]
    post.report(player, player.number, Verb.SHELLED_LAND, victim)
    if victim != player.number:
        text = player.text(
            "fire.land_shelled",
            country=player.number,
            s=plural(battery.shells),
            percent=percent,
            place=player.place_for(victim, x, y),
        )
        post.bulletin(player, victim, text)
    sector, answer = player.sectors[x, y], Real(0)
    damage(player, sector, percent)
    player.write(f"{percent}% damage done to sector {x},{y}\n")
    if (
        victim != player.number
        and sector.designation == Designation.FORTRESS
        and sector.shells
        and is_point_blank
    ):
        sector.shells -= 1
        answer = fort_power(player, sector)
        _announce_answer(player, battery, victim, f"Sector {player.place_for(victim, x, y)}")
    player.sectors[x, y] = sector
    return answer


def _defender_answers(
    player: Representative, battery: _Battery, target: _Target, *, fell_short: bool
) -> Real:
    """Its range is 0 or, after a shell that fell short, 1. The shell that it uses is never taken from it."""
    sector = player.sectors.held
    if not sector.defender:
        return Real(0)
    across, down = way_to_fort(sector)
    x, y, victim = target.x + across, target.y + down, target.owner
    fort = player.sectors[x, y]
    is_ready = (
        victim == fort.owner != player.number and fort.designation == Designation.FORTRESS and fort.shells > 0
    )
    if not is_ready or distance(x - battery.x, y - battery.y) > (fort.guns > 0 and fell_short):
        return Real(0)
    answer = fort_power(player, fort)
    _announce_answer(player, battery, victim, f"Defending sector {player.place_for(victim, x, y)}")
    return answer


def _hit_ship(player: Representative, battery: _Battery, number: int, ship: ShipRecord, percent: int) -> None:
    damage(player, ship, percent)
    post.report(player, player.number, Verb.SHELLED_SHIP, ship.owner)
    text = player.text(
        "fire.ship_shelled",
        country=player.number,
        s=plural(battery.shells),
        percent=percent,
        ship=ships.title(number, ship),
    )
    post.bulletin(player, ship.owner, text)
    ships.store(player, number, ship)
    if ship.efficiency > ships.SINKS_AT:
        player.write(f"{percent}% damage done to {ships.title(number, ship)}\n")


def _ships_answer(player: Representative, battery: _Battery, victim: int) -> Real:
    """Every armed ship of that country, if it is in range."""
    answer = Real(0)
    for number, ship in ships.every(player):
        is_armed = ship.owner == victim and ship.guns and ship.shells
        if is_armed and _ship_reach(player, victim, ship) >= distance(battery.x - ship.x, battery.y - ship.y):
            guns = min(ship.guns, ship.shells)
            answer += ship_power(ship, guns)
            ship.shells = s8(ship.shells - guns)
            ships.store(player, number, ship)
            _announce_answer(player, battery, victim, f"Ship #{number}", names_a_ship=True)
    return answer


def _announce_answer(
    player: Representative, battery: _Battery, victim: int, gunner: str, *, names_a_ship: bool = False
) -> None:
    player.write("\aReturn fire!\n")
    post.report(player, victim, Verb.FIRED_BACK, player.number)
    kind = "ship at" if names_a_ship or battery.ship_number is not None else "sector"
    place = player.place_for(victim, battery.x, battery.y)
    post.bulletin(player, victim, f"{gunner} returned fire on {kind} {place}")


def _suffer(player: Representative, battery: _Battery, percent: int) -> None:
    if battery.ship_number is None:
        fort = player.sectors[battery.x, battery.y]
        damage(player, fort, percent)
        player.sectors[battery.x, battery.y] = fort
    else:
        ship = ships.again(player, battery.ship_number)
        damage(player, ship, percent)
        ships.store(player, battery.ship_number, ship)
