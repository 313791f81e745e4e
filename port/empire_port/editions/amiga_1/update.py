"""A sector's update, as the document's pseudocode has it, oddities included."""

from empire_formats.enums import Item, SectorType
from empire_formats.records import Sector
from empire_port.editions.common.work import (
    BTU_DIVISOR,
    DECAY_DIVISOR,
    LEVEL_COST,
    LEVELS,
    LONGEST_SHIFT,
    MOST_PRODUCTION,
    PRODUCTS,
    UTILITY_USERS,
    Work,
)
from empire_port.rules.deliveries import make_deliveries
from empire_port.rules.stock import MOST_BUNDLES, WORKING_EFFICIENCY, round_to_etu
from empire_port.state.player import Player

_LEAST_WORK = 100
_LEAST_FOREIGN_WORK = 48 * 2 * 100 + 1


def update_sector(player: Player, row: int, column: int) -> Sector:
    world, index = player.world, player.index(row, column)
    sector = player.game.sectors[index]
    if not 0 < sector.last_update <= player.now:
        sector.last_update = round_to_etu(world, player.now)
        player.game.sectors[index] = sector
    etus = min((player.now - sector.last_update) // world.seconds_per_etu, LONGEST_SHIFT)
    effort = etus * (sector.bundles[Item.CIVILIANS] + sector.bundles[Item.MILITARY] // 5)
    if effort < (_LEAST_WORK if sector.owner == player.number else _LEAST_FOREIGN_WORK):
        return sector
    work = Work.begin(player, sector, row, column, etus)
    if work.country.money > 0:
        points = min(effort // 100, 100 - sector.efficiency)
        sector.efficiency += points
        work.country.money -= points
    work.pass_time()
    if work.is_active_capital:
        _govern(work)
    make_deliveries(player, sector, row, column)
    if sector.efficiency >= WORKING_EFFICIENCY:
        _run_industry(work, effort)
    work.finish()
    return sector


def _govern(work: Work) -> None:
    country, sector = work.country, work.sector
    gained = work.etus * sector.bundles[Item.CIVILIANS] * sector.efficiency // BTU_DIVISOR
    country.btus = min(work.player.world.max_btus, country.btus + gained)
    country.research -= country.research * work.etus // DECAY_DIVISOR
    country.technology -= country.technology * work.etus // DECAY_DIVISOR


def _run_industry(work: Work, effort: int) -> None:
    sector, country, kind = work.sector, work.country, work.sector.type
    if kind in UTILITY_USERS:
        country.money -= work.etus
    if kind == SectorType.BANK:
        country.money += work.etus * sector.bundles[Item.BARS] // 2
    elif kind == SectorType.MINE:
        _dig_ore(work, sector.iron * sector.efficiency * effort // 10_000)
    elif kind == SectorType.GOLD_MINE:
        work.assemble()
        dug = min(sector.gold * effort * sector.efficiency // 1_000_000, sector.gold)
        sector.gold -= _produce(work, dug, units_each=2)
    elif kind in (*LEVELS, *PRODUCTS, SectorType.HARBOR, SectorType.BRIDGE_HEAD):
        if country.money > 0 and kind in LEVELS:
            _advance_one_level(work)
        elif country.money > 0 and kind in PRODUCTS:
            work.assemble()
        ore = min(effort * sector.efficiency // 100, sector.bundles[Item.ORE])
        sector.bundles[Item.ORE] -= _produce(work, ore, units_each=1)


def _advance_one_level(work: Work) -> None:
    """One level for each update, however much production it uses up, even none."""
    level = LEVELS[work.sector.type]
    work.sector.production %= LEVEL_COST
    setattr(work.country, level, getattr(work.country, level) + 1)
    work.remark(f"Advances in {level} made")


def _dig_ore(work: Work, dug: int) -> None:
    bundles = work.sector.bundles
    if work.sector.price:
        work.sell(dug)
    elif work.country.money > 0:
        bundles[Item.ORE] = min(MOST_BUNDLES, bundles[Item.ORE] + dug)


def _produce(work: Work, material: int, units_each: int) -> int:
    """Gives how much is used up. With no money, it all goes for nothing."""
    sector = work.sector
    if sector.price:
        work.sell(material * units_each)
    elif work.country.money > 0:
        room = max(0, MOST_PRODUCTION - sector.production) // units_each
        if material > room:
            work.remark("Production bottleneck")
            material = room
        sector.production += material * units_each
    return material
