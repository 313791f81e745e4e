"""The end of a flight: on a carrier, on the ground or in the sea."""

from empire_formats.enums import Item, NewsType, SectorType, ShipType, Status
from empire_formats.records import Sector, Ship
from empire_port.arithmetic import min_s16, min_u16, s8, u8, u16
from empire_port.dialogue import ask
from empire_port.rules.aircraft import (
    CREW_PER_PLANE,
    crash_damage,
    landing_chance,
    mobility_from_fuel,
    safe_landings,
)
from empire_port.rules.damage import damage_sector, damage_ship
from empire_port.rules.flak import NAVIGABLE
from empire_port.rules.geography import absolute, as_seen_by
from empire_port.rules.sector_update import access_sector
from empire_port.rules.ship_update import access_ship
from empire_port.rules.stock import MOST_BUNDLES, allow_for_new_workers, cargo, set_cargo, set_stock
from empire_port.rules.territory import hand_over
from empire_port.rules.transport import country_technology_factor
from empire_port.rules.travel import weather_at
from empire_port.state import post, seen
from empire_port.state.forces import Squadron
from empire_port.state.goods import stock
from empire_port.state.places import Position
from empire_port.state.player import Player
from empire_port.state.terms import sector_name


async def land(player: Player, squadron: Squadron) -> None:
    sector = access_sector(player, *squadron.position)
    if sector.type == SectorType.SEA or (
        sector.type in NAVIGABLE and await ask.yes(player, player.text("fly.land_on_a_carrier"))
    ):
        if (carrier := await _choose_carrier(player, squadron.position)) is None:
            player.say("fly.ditched", planes=squadron.planes, place=player.place(*squadron.position))
        else:
            _land_on_carrier(player, squadron, carrier)
    else:
        _land_on_ground(player, squadron, sector)


def tell_owner(
    player: Player, owner: int, position: Position, sector: Sector, message: str, planes: int
) -> None:
    """Tell a country what the player's planes did to its sector."""
    place, kind = player.place(*as_seen_by(player, owner, *position)), sector_name(sector.type)
    notice = player.text(message, planes=planes, country=player.country.name, kind=kind, place=place)
    post.notify(player, owner, notice)
    seen.sector(player, position, sector.type, ours=True, told=owner)


async def _choose_carrier(player: Player, position: Position) -> int | None:
    ships = player.game.ships
    if all(_deck_problem(player, position, ships[number]) for number in range(player.world.next_ship)):
        return None
    player.line.skip_blanks()
    while (number := await ask.optional(ask.ship(player, "Land on which carrier? "))) is not None:
        if problem := _deck_problem(player, position, ships[number]):
            player.complain(problem)
        elif access_ship(player, number).owner:
            break
    return number


def _deck_problem(player: Player, position: Position, ship: Ship) -> str | None:
    if ship.owner != player.number:
        return player.text("war.not_your_ship")
    if ship.type != ShipType.CARRIER:
        return player.text("fly.not_a_carrier")
    if (ship.row, ship.column) != absolute(player, *position):
        return "that ship isn't here"
    return None


def _land_on_carrier(player: Player, squadron: Squadron, number: int) -> None:
    world, ship = player.world, player.game.ships[number]
    safe = safe_landings(player, squadron.planes, ship.efficiency, weather_at(player, squadron.position))
    planes = min_u16(safe, MOST_BUNDLES - ship.planes)
    player.say("fly.landed_on_carrier", planes=planes, number=number)
    if crashed := squadron.planes - safe:
        damage = min_u16(100, crash_damage(player, crashed) * world.ship_damage[ShipType.CARRIER])
        player.write(f"Crashing planes did {damage}% damage!\n")
        ship = damage_ship(player, number, damage)

    planes -= _stow(player, ship, Item.PLANES, planes, "planes fell")
    _stow(player, ship, Item.SHELLS, planes * squadron.bombs, "shells fell")
    _stow(player, ship, Item.MILITARY, planes * CREW_PER_PLANE, "pilots stumbled")
    ship.mobility = s8(min_s16(127, ship.mobility + _mobility_returned(player, squadron, planes)))
    player.game.ships[number] = ship


def _stow(player: Player, ship: Ship, item: Item, quantity: int, mishap: str) -> int:
    """Give how many did not fit."""
    total = u16(cargo(ship, item) + quantity)
    excess = max(0, total - player.world.ship_capacity[item][ShipType.CARRIER])
    if excess:
        player.write(f"{excess} {mishap} overboard!\n")
    set_cargo(player.world, ship, item, total - excess)
    return excess


def _land_on_ground(player: Player, squadron: Squadron, sector: Sector) -> None:
    position, owner = squadron.position, sector.owner
    chance = landing_chance(player, sector)
    safe = safe_landings(player, squadron.planes, chance, weather_at(player, position))
    planes = min_u16(safe, MOST_BUNDLES - stock(sector, Item.PLANES))
    player.say("fly.landed", planes=planes, place=player.place(*position))
    if crashed := squadron.planes - safe:
        if owner != player.number:
            tell_owner(player, owner, position, sector, "fly.crashed_on_you", crashed)
        sector = damage_sector(player, player.index(*position), crash_damage(player, crashed), player.number)
    if planes == 0:
        return
    if owner == 0:
        _count_landing_ground(player, position)
    elif owner != player.number:
        tell_owner(player, owner, position, sector, "fly.landed_on_you", planes)
    with player.game.sectors.edit(player.index(*position)) as sector:
        _park(player, squadron, planes, sector)
        if owner == 0:
            hand_over(sector, player.number, player.now)


def _count_landing_ground(player: Player, position: Position) -> None:
    """This revives a country that flew away from its last sector. It makes a mortal of the deity, too."""
    player.say("war.sector_taken", place=player.place(*position))
    seen.sector(player, position, ours=True)
    with player.game.countries.edit(player.number) as country:
        country.sector_count += 1
        country.status = Status.ACTIVE
    player.game.report(NewsType.TOOK_UNOCCUPIED, player.number)


def _park(player: Player, squadron: Squadron, planes: int, sector: Sector) -> None:
    soldiers = stock(sector, Item.MILITARY)
    set_stock(sector, Item.PLANES, stock(sector, Item.PLANES) + planes)
    # The limit is in shells, not bundles, so a warehouse loses most of its store.
    set_stock(sector, Item.SHELLS, min(MOST_BUNDLES, stock(sector, Item.SHELLS) + planes * squadron.bombs))
    set_stock(sector, Item.MILITARY, soldiers + planes * CREW_PER_PLANE)
    allow_for_new_workers(player.world, sector, Item.MILITARY, soldiers, player.now)
    sector.mobility = u8(min_s16(127, sector.mobility + _mobility_returned(player, squadron, planes)))


def _mobility_returned(player: Player, squadron: Squadron, planes: int) -> int:
    factor = country_technology_factor(player, player.number)
    return mobility_from_fuel(player, squadron.fuel, factor, planes)
