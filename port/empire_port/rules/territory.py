"""Sectors changing hands, and the countries that end with their last one."""

from empire_formats.enums import Item, NewsType, Status
from empire_formats.records import Country, Sector
from empire_port.arithmetic import u16
from empire_port.rules.geography import abandon
from empire_port.state.player import Player


def is_deserted(sector: Sector) -> bool:
    return not sector.bundles[Item.CIVILIANS] and not sector.bundles[Item.MILITARY]


def hand_over(sector: Sector, owner: int, last_update: int) -> None:
    """The new owner gets no checkpoint, no defender and none of the work that was pending."""
    abandon(sector)
    sector.owner = owner
    sector.last_update = last_update


def count_own_sectors(player: Player, change: int) -> Country:
    """Change the player's count of sectors, and give the stored country."""
    with player.game.countries.edit(player.number) as country:
        country.sector_count = player.country.sector_count = u16(country.sector_count + change)
    return country


def set_own_status(player: Player, status: Status) -> None:
    with player.game.countries.edit(player.number) as country:
        country.status = player.country.status = status


def lose_sector(player: Player, owner: int, responsible: int, *, can_be_fatal: bool = True) -> Country:
    """Count a sector lost in war, and give the stored country. The last one destroys it."""
    with player.game.countries.edit(owner) as country:
        country.sector_count = u16(country.sector_count - 1)
        if can_be_fatal and country.sector_count == 0:
            country.status = Status.DEAD
            player.say("war.country_destroyed", country=country.name)
            player.game.report(NewsType.DESTROYED, responsible, owner)
    return country
