"""The formulas that differ from 2.0's. Those behind the manual's tables of damage are from version 1.2."""

from math import log

from empire_formats.enums import Item, SectorType, ShipType
from empire_formats.records import Sector, Ship
from empire_port.rules import aircraft
from empire_port.rules.travel import tenths_rounded_up, weather_at
from empire_port.rules.weather import STORM
from empire_port.state.forces import Squadron
from empire_port.state.places import Position
from empire_port.state.player import Player
from empire_port.state.replacing import usual

_SPEEDS = (50, 25, 25, 35, 20, 20, 30, 25)
_CAPITAL_SHIPS = (ShipType.BATTLESHIP, ShipType.CARRIER)
_ARMOR_OF_LAND, _ARMOR_OF_BANKS = 160, 320


def technology_factor(level: int) -> int:
    """A percentage, from 25 to 100."""
    return min(100, int(100 * log(level + 10) / 9.2))


def country_technology_factor(player: Player, number: int) -> int:
    country = player.country if number == player.number else player.game.countries[number]
    return technology_factor(country.technology)


def building_price(player: Player, kind: ShipType) -> tuple[int, int]:
    price = player.world.ship_cost[kind] * (8 if kind in _CAPITAL_SHIPS else 9)
    return price, price


def mobility_per_sector(kind: ShipType, factor: int) -> float:
    return 4800 // _SPEEDS[kind] * 10 / (100 + factor)


def sailing_cost(player: Player, ship: Ship) -> int:
    """In tenths."""
    return round(10 * mobility_per_sector(ship.type, technology_factor(ship.technology)))


def cost_in_weather(player: Player, cost: int, weather: int) -> int:
    return cost * 11 // 10 if weather <= STORM else cost


def cost_paid(player: Player, cost: int, position: Position) -> int:
    return cost_in_weather(player, cost, weather_at(player, position))


def fuel_up(player: Player, mobility: int, planes: int) -> tuple[int, int]:
    """However many planes there are, one tankful's worth of mobility fills them all."""
    return usual(aircraft.fuel_up)(player, max(0, mobility), 1)


def mobility_from_fuel(player: Player, fuel: int, factor: int, planes: int) -> int:
    return usual(aircraft.mobility_from_fuel)(player, fuel, factor, min(1, planes))


def flight_cost(player: Player, hundredths: int, weather: int) -> int:
    return tenths_rounded_up(hundredths * 5 // 4 if weather <= STORM else hundredths)


def can_circle(player: Player, squadron: Squadron) -> bool:
    """Looking down, or bombing, takes as much fuel as flying a sector."""
    cost = flight_cost(player, aircraft.flying_cost(squadron.bombs), weather_at(player, squadron.position))
    if cost > squadron.fuel:
        player.complain("insufficient fuel")
        return False
    squadron.fuel -= cost
    return True


def landing_chance(player: Player, sector: Sector) -> int:
    if sector.type in (SectorType.HIGHWAY, SectorType.BRIDGE_SPAN):
        return 40 + (sector.efficiency + 1) // 3
    return usual(aircraft.landing_chance)(player, sector)


def salvo_damage(player: Player, gunner: Sector | Ship, guns: int, target: Sector | Ship) -> int:
    world = player.world
    if isinstance(gunner, Ship):
        calibre = 1 if gunner.type == ShipType.TENDER else world.ship_capacity[Item.GUNS][gunner.type]
        force = 100 - 100 * (0.9 - calibre * gunner.efficiency / 5000) ** guns
    else:
        force = 20 + player.random(11) * gunner.efficiency / 100
    if isinstance(target, Ship):
        armor = world.ship_cost[target.type]
    else:
        armor = _ARMOR_OF_BANKS if target.type == SectorType.BANK else _ARMOR_OF_LAND
    return int(100 * force / (armor + force + 1) + 0.5)


def torpedo_damage(player: Player, target: ShipType) -> int:
    return min(100, int((50 + player.random(51)) * 100 / (player.world.ship_cost[target] + 50) + 0.5))
