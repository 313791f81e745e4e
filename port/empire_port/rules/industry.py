"""What each kind of sector does in an update, once it is efficient enough to work."""

from collections.abc import Callable

from empire_formats.enums import SectorType, Status
from empire_formats.records import Sector
from empire_formats.world import World
from empire_port.arithmetic import divide, min_u16, u8, u16, u32
from empire_port.rules.geography import absolute
from empire_port.rules.shift import Shift
from empire_port.rules.stock import MOST_BUNDLES
from empire_port.state.goods import BARS, GUNS, ORE, PLANES, SHELLS

_MOST_PRODUCTION = 127


def interest(world: World, bundles_of_bars: int, etus: int) -> int:
    return u16(etus * bundles_of_bars * 4 * world.interest_rate // 100)


def new_btus(world: World, civilians: int, efficiency: int, etus: int) -> int:
    return divide(etus * civilians * efficiency, world.btu_divisor)


def decayed(level: int, decay: int, etus: int) -> int:
    """A decay of 10 takes 1% in 48 ETUs."""
    return u16(level - u32(level * etus * decay) // 48_000)


def ore_mined(world: World, sector: Sector, efficiency: int, work: int) -> int:
    return u32(u16(sector.iron * efficiency) // 100 * work * world.iron_scale) // 1_000_000


def gold_mined(world: World, sector: Sector, efficiency: int, work: int) -> int:
    dug = u32(u32(sector.gold * work * efficiency) // 100 * world.gold_scale) // 1_000_000
    return min(dug, sector.gold)


def _bank(shift: Shift, world: World) -> None:
    earned = interest(world, shift.sector.bundles[BARS], shift.etus)
    shift.earnings += earned
    shift.accounts.interest += earned


def _pay_utilities(shift: Shift, world: World) -> None:
    bill = u16(shift.etus * world.utility_rate)
    shift.earnings -= bill
    shift.accounts.utilities += bill


def _capital(shift: Shift, world: World) -> None:
    _pay_utilities(shift, world)
    player, own = shift.player, shift.country
    is_seat = absolute(player, shift.row, shift.column) == (own.capital_row, own.capital_column)
    if not is_seat or own.status == Status.DEITY:
        return
    with player.game.countries.edit(shift.owner) as country:
        gained = new_btus(world, shift.civilians, shift.efficiency, shift.etus)
        country.btus = min_u16(world.max_btus, country.btus + gained)
        country.research = decayed(country.research, world.research_decay, shift.etus)
        country.technology = decayed(country.technology, world.technology_decay, shift.etus)
    # The stored BTUs don't yet show the cost of the command in hand, so that command becomes free.
    own.btus, own.research, own.technology = country.btus, country.research, country.technology


def _technical_center(shift: Shift, world: World) -> None:
    _pay_utilities(shift, world)
    if levels := _discoveries(shift, world.technology_cost):
        with shift.player.game.countries.edit(shift.owner) as country:
            shift.country.technology = country.technology = u16(country.technology + levels)
        _remark(shift, "Technological advances at")
    _refine_ore(shift, world.technology_scale)


def _research_lab(shift: Shift, world: World) -> None:
    _pay_utilities(shift, world)
    if levels := _discoveries(shift, world.research_cost):
        with shift.player.game.countries.edit(shift.owner) as country:
            shift.country.research = country.research = u16(country.research + levels)
        _remark(shift, "Medical breakthroughs at")
    _refine_ore(shift, world.research_scale)


def _defense_plant(shift: Shift, world: World) -> None:
    if shift.country.money > 0 and _assemble(shift.sector, GUNS, world.gun_cost):
        _remark(shift, "Guns built at")
    _refine_ore(shift, world.gun_production_scale)


def _shell_industry(shift: Shift, world: World) -> None:
    if shift.country.money > 0 and _assemble(shift.sector, SHELLS, world.shell_cost):
        _remark(shift, "Shells built at")
    _refine_ore(shift, world.shell_scale)


def _airport(shift: Shift, world: World) -> None:
    if shift.country.money > 0 and _assemble(shift.sector, PLANES, world.plane_cost):
        _remark(shift, "Planes built at")
    _refine_ore(shift, world.airport_scale)


def _harbor(shift: Shift, world: World) -> None:
    _refine_ore(shift, world.harbor_scale)


def _bridge_head(shift: Shift, world: World) -> None:
    _refine_ore(shift, world.bridge_scale)


def _gold_mine(shift: Shift, world: World) -> None:
    sector = shift.sector
    _assemble(sector, BARS, world.bar_cost)
    sector.gold -= _produce(shift, gold_mined(world, sector, shift.efficiency, shift.work), units_each=2)


def _mine(shift: Shift, world: World) -> None:
    sector = shift.sector
    mined = ore_mined(world, sector, shift.efficiency, shift.work)
    if sector.price:
        _sell(shift, mined)
    elif shift.country.money > 0:
        ore = sector.bundles[ORE]
        if ore != MOST_BUNDLES:
            sector.bundles[ORE] = min(MOST_BUNDLES, ore + mined)
        elif mined and shift.remarks:
            shift.player.say("update.mine_is_full", place=shift.place)


def _discoveries(shift: Shift, cost: int) -> int:
    levels = divide(shift.sector.production, cost) if shift.country.money > 0 else 0
    shift.sector.production -= levels * cost
    return levels


def _assemble(sector: Sector, item: int, cost: int) -> int:
    """Goods come from the production of earlier updates, never from this one's."""
    made = min_u16(divide(sector.production, cost), MOST_BUNDLES - sector.bundles[item])
    sector.production -= made * cost
    sector.bundles[item] = u8(sector.bundles[item] + made)
    return made


def _refine_ore(shift: Shift, scale: int) -> None:
    sector = shift.sector
    ore = min_u16(shift.work * scale // 100 * sector.efficiency // 100, sector.bundles[ORE])
    if ore:
        sector.bundles[ORE] -= _produce(shift, ore, units_each=1)


def _produce(shift: Shift, material: int, units_each: int) -> int:
    """Turn raw material into production, or sell it under contract. Gives the amount used up."""
    sector = shift.sector
    if sector.price:
        _sell(shift, material * units_each)
        return material
    if shift.country.money <= 0:
        return _wasted_when_bankrupt(material)
    room = u32(_MOST_PRODUCTION - sector.production)
    if material and not room:
        _remark(shift, "Production backlog in")
    used = min(material, room // units_each)
    sector.production = u8(sector.production + used * units_each)
    return used


def _wasted_when_bankrupt(material: int) -> int:
    """With no money nothing is produced, but the ore or gold goes all the same."""
    return material


def _sell(shift: Shift, units: int) -> None:
    earned = u16(units * shift.sector.price) // 20
    shift.earnings += earned
    shift.accounts.contracts += earned


def _remark(shift: Shift, event: str) -> None:
    if shift.remarks:
        shift.player.write(f"{event} {shift.place}\n")


INDUSTRIES: dict[int, Callable[[Shift, World], None]] = {
    SectorType.BANK: _bank,
    SectorType.CAPITAL: _capital,
    SectorType.RADAR: _pay_utilities,
    SectorType.WEATHER_STATION: _pay_utilities,
    SectorType.TECHNICAL_CENTER: _technical_center,
    SectorType.RESEARCH_LAB: _research_lab,
    SectorType.DEFENSE_PLANT: _defense_plant,
    SectorType.SHELL_INDUSTRY: _shell_industry,
    SectorType.AIRPORT: _airport,
    SectorType.HARBOR: _harbor,
    SectorType.BRIDGE_HEAD: _bridge_head,
    SectorType.GOLD_MINE: _gold_mine,
    SectorType.MINE: _mine,
}
