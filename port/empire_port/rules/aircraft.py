"""The figures of flying. Fuel is for each plane, and in tenths once it is in the air."""

from empire_formats.enums import Item, SectorType
from empire_formats.records import Sector
from empire_port.arithmetic import divide, min_u16, u16
from empire_port.rules.damage import surviving
from empire_port.rules.stock import WORKING_EFFICIENCY
from empire_port.rules.weather import HURRICANE, MONSOON, STORM
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable

CREW_PER_PLANE = 2
CREW_PER_GUN = 5
_FLAK_SITES = (SectorType.FORTRESS, SectorType.AIRPORT, SectorType.CAPITAL, SectorType.BANK)


@replaceable(lambda rules: rules.fuel_up)
def fuel_up(player: Player, mobility: int, planes: int) -> tuple[int, int]:
    """Each plane's fuel, and the mobility that it all takes. A carrier's debt of mobility wraps to plenty."""
    world = player.world
    fuel = min_u16(divide(mobility, planes) * world.fuel_richness, world.fuel_tank_size)
    return fuel, divide(fuel, world.fuel_richness) * planes


def flying_range(fuel: int, technology_factor: int) -> int:
    return u16(fuel * technology_factor) // 10


@replaceable(lambda rules: rules.mobility_from_fuel)
def mobility_from_fuel(player: Player, fuel: int, technology_factor: int, planes: int) -> int:
    """What is left in the tanks on landing."""
    world = player.world
    return u16(divide(u16(fuel * 10) // technology_factor, world.fuel_richness) * planes)


def flying_cost(bombs: int) -> int:
    """In hundredths, for one sector up, down or across."""
    return 100 + (bombs + 2) // 3 * 100 + bombs * 20


@replaceable(lambda rules: rules.landing_chance)
def landing_chance(player: Player, sector: Sector) -> int:
    """A percentage. Away from airports and roads, the more that is built, the worse."""
    world = player.world
    if sector.type == SectorType.AIRPORT:
        chance = min(100, sector.efficiency * 100 // WORKING_EFFICIENCY)
    elif sector.type in (SectorType.HIGHWAY, SectorType.BRIDGE_SPAN):
        chance = 40 + sector.efficiency // 3
    else:
        chance = 50 - sector.efficiency * 40 // 100
    return min(100, u16(chance * world.landing_scale) // 100)


def safe_landings(player: Player, planes: int, chance: int, weather: int) -> int:
    planes = surviving(player, planes, 100 - chance)
    for force, worst_loss in ((HURRICANE, 100), (MONSOON, 50), (STORM, 33)):
        if weather <= force:
            return surviving(player, planes, player.random(worst_loss + 1))
    return planes


def crash_damage(player: Player, planes: int) -> int:
    return u16(planes * (player.world.crash_base + player.random(player.world.crash_spread)))


def bomb_damage(player: Player, planes: int) -> int:
    return u16(planes * (player.world.bomb_base + player.random(player.world.bomb_spread)))


def has_flak(sector: Sector) -> bool:
    return (
        sector.type in _FLAK_SITES
        and sector.efficiency >= WORKING_EFFICIENCY
        and sector.bundles[Item.MILITARY] >= CREW_PER_GUN
        and sector.bundles[Item.SHELLS] > 0
        and sector.bundles[Item.GUNS] > 0
    )


def shot_down(player: Player, guns: int, planes: int, exposure: int) -> int:
    """`exposure` is guns times efficiency times planes. No gun downs more than one plane."""
    factor = player.world.flak_factor
    hits = divide(player.random(exposure // 100), factor)
    if hits == 0 and player.random(factor + 1) < guns:
        hits = 1
    return min(hits, planes, guns)
