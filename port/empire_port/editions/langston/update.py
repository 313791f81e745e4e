"""A sector's update, by the manual's page on the game's innards."""

from empire_formats.enums import Item, NewsType, SectorType
from empire_formats.records import NO_DELIVERY, Sector
from empire_port.editions.common.land import deliveries_from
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
from empire_port.editions.langston import weather
from empire_port.editions.langston.plague import run_plague
from empire_port.rules.damage import damage_sector
from empire_port.rules.deliveries import make_deliveries
from empire_port.rules.geography import absolute, as_seen_by
from empire_port.rules.stock import MOST_BUNDLES, WORKING_EFFICIENCY, round_to_etu
from empire_port.state import post
from empire_port.state.goods import stock
from empire_port.state.places import Position
from empire_port.state.player import Player

_LEAST_FOREIGN_WORK = 48
_WORST_HURRICANE = 50
_SHELTERED = (SectorType.SANCTUARY, SectorType.CAPITAL)


def update_sector(player: Player, row: int, column: int) -> Sector:
    world, index = player.world, player.index(row, column)
    sector = player.game.sectors[index]
    is_mine = sector.owner == player.number
    if not 0 < sector.last_update <= player.now:
        if is_mine and sector.owner:  # a sanctuary's time begins when its owner first looks at it
            sector.last_update = round_to_etu(world, player.now)
            player.game.sectors[index] = sector
        return sector
    etus = min((player.now - sector.last_update) // world.seconds_per_etu, LONGEST_SHIFT)
    effort = etus * (5 * sector.bundles[Item.CIVILIANS] + sector.bundles[Item.MILITARY]) // 500
    if not sector.owner or effort < (1 if is_mine else _LEAST_FOREIGN_WORK):
        return sector
    pressure = weather.barometer_at(player, *absolute(player, row, column))
    if pressure < weather.HURRICANE_WEATHER and sector.type not in _SHELTERED:
        sector = _suffer_hurricane(player, row, column, sector.owner, pressure)
        if not sector.owner:
            return sector
    work = Work.begin(player, sector, row, column, etus)
    if work.is_active_capital:
        _govern(work)
    _build_up(work, effort, pressure)
    work.pass_time()
    run_plague(work)
    _deliver(work)
    if sector.efficiency >= WORKING_EFFICIENCY and work.country.money > 0:
        _run_industry(work, effort)
    work.finish()
    return sector


def _suffer_hurricane(player: Player, row: int, column: int, owner: int, pressure: int) -> Sector:
    damage = min(weather.HURRICANE_WEATHER + 10 - pressure, _WORST_HURRICANE)
    place = player.place(*as_seen_by(player, owner, row, column))
    post.notify(player, owner, f"{damage}% hurricane damage in {place}!")
    player.game.report(NewsType.STORM_HIT_SECTOR, owner)
    return damage_sector(player, player.index(row, column), damage, owner)


def _govern(work: Work) -> None:
    country, sector = work.country, work.sector
    start = sector.last_update // work.player.world.seconds_per_etu

    def accrued(rate: int, divisor: int) -> int:
        """Counted from the start of time, so that frequent updates lose no fractions."""
        return (start + work.etus) * rate // divisor - start * rate // divisor

    gained = accrued(sector.bundles[Item.CIVILIANS] * sector.efficiency, BTU_DIVISOR)
    country.btus = min(work.player.world.max_btus, country.btus + gained)
    country.research -= accrued(country.research, DECAY_DIVISOR)
    country.technology -= accrued(country.technology, DECAY_DIVISOR)


def _build_up(work: Work, effort: int, pressure: int) -> None:
    points = min(effort, 100 - work.sector.efficiency)
    if pressure >= weather.BAD_WEATHER:
        work.sector.efficiency += points
        work.country.money -= points
    elif points:
        work.remark("Weather delays building")


def _mixes_ores(source: Sector, target: Sector) -> bool:
    return (source.type == SectorType.GOLD_MINE) != (target.type == SectorType.GOLD_MINE)


def may_unload(player: Player, source: Sector, item: Item, end: Position) -> bool:
    """A gold mine's ore is gold, and is kept apart from all other ore."""
    if item != Item.ORE or not _mixes_ores(source, player.game.sectors[player.index(*end)]):
        return True
    player.say("langston.ores_apart")
    return False


def _deliver(work: Work) -> None:
    player, sector = work.player, work.sector
    direction = sector.direction[Item.ORE]
    ahead = dict(deliveries_from(sector, work.row, work.column)).get(Item.ORE)
    if ahead and _mixes_ores(sector, player.game.sectors[player.index(*ahead)]):
        work.remark("Ore delivery refused")
        sector.direction[Item.ORE] = NO_DELIVERY
    make_deliveries(player, sector, work.row, work.column)
    sector.direction[Item.ORE] = direction


def _run_industry(work: Work, effort: int) -> None:
    sector, country, kind = work.sector, work.country, work.sector.type
    if kind in UTILITY_USERS:
        country.money -= work.etus
    if kind == SectorType.BANK:
        country.money += work.etus * stock(sector, Item.BARS) // 8
    elif kind == SectorType.MINE:
        _dig_ore(work, sector.iron * sector.efficiency * effort // 10_000)
    elif kind in (*LEVELS, *PRODUCTS, SectorType.HARBOR, SectorType.BRIDGE_HEAD):
        if kind in LEVELS:
            _discover(work, LEVELS[kind])
        elif kind in PRODUCTS:
            work.assemble()
        _refine(work, sector.efficiency * effort // 100)
        if kind == SectorType.GOLD_MINE:
            _dig_gold(sector, effort)


def _discover(work: Work, level: str) -> None:
    gained, work.sector.production = divmod(work.sector.production, LEVEL_COST)
    setattr(work.country, level, getattr(work.country, level) + gained)
    if gained:
        work.remark(f"Advances in {level} made")


def _refine(work: Work, most: int) -> None:
    sector = work.sector
    ore, room = min(most, sector.bundles[Item.ORE]), max(0, MOST_PRODUCTION - sector.production)
    if ore > room:
        work.remark("Production bottleneck")
        ore = room
    sector.bundles[Item.ORE] -= ore
    sector.production += ore
    if sector.price:
        work.sell(sector.production)
        sector.production = 0


def _dig_gold(sector: Sector, effort: int) -> None:
    """Each point of the sample gives exactly two units of ore."""
    room = MOST_BUNDLES - sector.bundles[Item.ORE]
    spent = min(sector.gold * effort // 200, sector.gold, room // 2)
    sector.gold -= spent
    sector.bundles[Item.ORE] += 2 * spent


def _dig_ore(work: Work, dug: int) -> None:
    bundles = work.sector.bundles
    bundles[Item.ORE] = min(MOST_BUNDLES, bundles[Item.ORE] + dug)
    if work.sector.price:
        work.sell(bundles[Item.ORE])
        bundles[Item.ORE] = 0
