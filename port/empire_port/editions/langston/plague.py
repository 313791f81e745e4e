"""The plague."""

from empire_formats.enums import Item, NewsType
from empire_formats.records import Country, Sector
from empire_port.editions.common.work import Work
from empire_port.rules.geography import as_seen_by
from empire_port.rules.plague import DEADLY, HEALTHY, INFECTIOUS
from empire_port.state import post
from empire_port.state.goods import bundle_size


def likelihood(country: Country, sector: Sector) -> float:
    """The percent chance of catching it in one update."""
    people = sector.bundles[Item.CIVILIANS] + sector.bundles[Item.MILITARY]
    dirt = country.technology + sector.bundles[Item.ORE] + 100
    return people * dirt / (254 * (country.research + sector.efficiency + sector.mobility + 100))


def run_plague(work: Work) -> None:
    player, sector = work.player, work.sector
    stage = sector.plague_stage
    if stage == HEALTHY:
        # Only whole percents count, or else every sector would run a risk of 1%.
        is_over = player.random(100) < int(likelihood(work.country, sector))
    else:
        sector.plague_time = max(0, sector.plague_time - work.etus)
        is_over = not sector.plague_time
    if stage == INFECTIOUS:
        _announce(work, NewsType.PLAGUE_OUTBREAK, player.text("update.plague_outbreak", place=_place(work)))
    elif stage == DEADLY:
        _take_toll(work)
    if is_over and stage >= DEADLY:
        sector.plague_stage = HEALTHY
    elif is_over:
        sector.plague_stage += 1
        sector.plague_time = player.world.plague_one_base + player.random(player.world.plague_one_spread)


def _take_toll(work: Work) -> None:
    """The share that dies grows as the stage runs out, to nine in ten. Somebody always survives."""
    sector = work.sector
    share, whole = work.etus, sector.plague_time + work.etus + 1
    dead = {}
    for item in (Item.CIVILIANS, Item.MILITARY):
        lost = min(sector.bundles[item] * share // whole, sector.bundles[item] * 9 // 10)
        sector.bundles[item] -= lost
        dead[item.name.lower()] = lost * bundle_size(sector.type, item)
    _announce(
        work, NewsType.PLAGUE_DEATHS, work.player.text("update.plague_deaths", place=_place(work), **dead)
    )


def _place(work: Work) -> str:
    return work.player.place(*as_seen_by(work.player, work.sector.owner, work.row, work.column))


def _announce(work: Work, news: NewsType, notice: str) -> None:
    post.notify(work.player, work.sector.owner, notice)
    work.player.game.report(news, work.sector.owner)
