"""The plague: catching it, its three stages, and its toll."""

from empire_formats.enums import Item, NewsType, SectorType
from empire_formats.records import Country, Sector
from empire_formats.world import World
from empire_port.arithmetic import divide, u8, u16, u32
from empire_port.rules.geography import abandon
from empire_port.rules.shift import Shift
from empire_port.state.player import Player

HEALTHY, INCUBATING, INFECTIOUS, DEADLY = range(4)


def plague_factor(world: World, country: Country, sector: Sector) -> int:
    """The chance of catching it in one update, in hundredths of a percent."""
    civilians, military, _, _, _, ore, _ = sector.bundles
    crowding = (civilians + military) * 100 // 254
    dirt = u16(country.technology + ore + world.plague_booster)
    care = u16(country.research + sector.efficiency + sector.mobility + 100)
    return u16(divide(crowding * dirt, care))


def death_rate(world: World, efficiency: int, mobility: int) -> int:
    """The percentage who die in each update of the last stage."""
    return u16(divide(u32((340 - efficiency - mobility) * 100), world.plague_divisor))


def infect(player: Player, sector: Sector) -> None:
    world = player.world
    sector.plague_stage = INCUBATING
    sector.plague_time = u8(world.plague_one_base + player.random(world.plague_one_spread))


def run_plague(shift: Shift) -> bool:
    """At most one stage passes, however long the shift. True if the sector has died out."""
    player, sector = shift.player, shift.sector
    stage = sector.plague_stage
    if stage == HEALTHY:
        if player.random(100) < plague_factor(player.world, shift.country, sector) // 100:
            infect(player, sector)
        return False
    if stage > DEADLY:
        return False
    died_out = stage == DEADLY and _take_toll(shift)
    if sector.plague_time > shift.etus:
        sector.plague_time -= shift.etus
    else:
        _begin_next_stage(shift)
    return died_out


def _begin_next_stage(shift: Shift) -> None:
    player, sector, world = shift.player, shift.sector, shift.player.world
    if sector.plague_stage == INCUBATING:
        sector.plague_stage = INFECTIOUS
        sector.plague_time = u8(world.plague_two_base + player.random(world.plague_two_spread))
        shift.tell_owner(player.text("update.plague_outbreak", place=shift.owners_place))
        player.game.report(NewsType.PLAGUE_OUTBREAK, shift.owner)
    elif sector.plague_stage == INFECTIOUS:
        sector.plague_stage = DEADLY
        sector.plague_time = u8(world.plague_three_base + player.random(world.plague_three_spread))
    else:
        sector.plague_stage = HEALTHY


def _take_toll(shift: Shift) -> bool:
    player, sector, bundles = shift.player, shift.sector, shift.sector.bundles
    rate = death_rate(player.world, shift.efficiency, sector.mobility)
    civilians, military = (min(u16(rate * n) // 100, n) for n in (shift.civilians, bundles[Item.MILITARY]))
    if not (civilians or military):
        return False
    shift.civilians -= civilians
    bundles[Item.CIVILIANS] = u8(shift.civilians)
    bundles[Item.MILITARY] -= military
    if sector.type == SectorType.URBAN:
        civilians *= 10
    shift.tell_owner(
        player.text("update.plague_deaths", civilians=civilians, military=military, place=shift.owners_place)
    )
    player.game.report(NewsType.PLAGUE_DEATHS, shift.owner)
    if shift.civilians or bundles[Item.MILITARY]:
        return False
    abandon(sector)
    return True
