"""spy."""

from typing import Any

from empire_formats.enums import Item, NewsType, Relation, Status
from empire_formats.records import Sector
from empire_port.arithmetic import u8
from empire_port.commands.sectors import count_sector_given_up
from empire_port.dialogue import ask, scan
from empire_port.rules.geography import abandon, as_seen_by
from empire_port.rules.neighbours import neighbour_of
from empire_port.rules.sector_update import update_sector
from empire_port.rules.stock import set_stock
from empire_port.rules.territory import is_deserted
from empire_port.sightings import GOODS
from empire_port.state import post, seen
from empire_port.state.goods import quantities, stock
from empire_port.state.places import Position
from empire_port.state.player import Player
from empire_port.state.terms import sector_name

_COUNTED = GOODS[:5]  # all but ore and bars


async def spy(player: Player) -> None:
    """Each spy costs a BTU, on top of the command's own."""
    box = scan.check_size(player, await ask.box(player, player.text("spy.which_sectors")))
    has_spied = False
    async for row, column in scan.each_place(player, box):
        if player.country.btus == 0:
            player.complain(player.text("spy.out_of_btus"))
            break
        has_spied |= _send_spy(player, row, column)
    if not has_spied:
        player.complain(player.text("spy.none_adjacent"))
        return
    with player.game.countries.edit(player.number) as country:
        country.btus = player.country.btus


def _send_spy(player: Player, row: int, column: int) -> bool:
    """False if there is nothing to spy on here, or no soldier next to it."""
    sector = player.game.sectors[player.index(row, column)]
    if sector.owner == player.number:
        return False
    if player.game.countries[sector.owner].status == Status.DEITY:
        return False
    home = neighbour_of(player, row, column, player.number, garrisoned=True)
    if home is None:
        return False
    player.country.btus -= 1
    spy_on(player, row, column, sector, home)
    return True


def spy_on(player: Player, row: int, column: int, sector: Sector, home: Position) -> None:
    victim = player.game.countries[sector.owner]
    relation = victim.relations[player.number]
    here, name = player.place(row, column), player.country.name
    there = player.place(*as_seen_by(player, sector.owner, row, column))
    if relation == Relation.ALLIED or player.random(player.world.spy_factor) >= stock(sector, Item.MILITARY):
        _report(player, victim.name, Position(row, column), sector)
    elif relation == Relation.NEUTRAL:
        player.say("spy.deported", place=here)
        post.notify(player, sector.owner, player.text("spy.you_deported", name=name, place=there))
    else:
        player.game.report(NewsType.SPY_SHOT, player.number, sector.owner)
        player.say("spy.shot", place=here)
        post.notify(player, sector.owner, player.text("spy.you_shot", name=name, place=there))
        _lose_soldier(player, home)


def _report(player: Player, name: str, place: Position, sector: Sector) -> None:
    counts = zip(_COUNTED, quantities(sector), strict=False)
    figures: dict[str, Any] = {goods: (count + 5) // 10 * 10 for goods, count in counts}
    figures["efficiency"] = u8(sector.efficiency + 5) // 10 * 10
    where, designation = player.place(*place), sector_name(sector.type)
    player.say("spy.report", name=name, place=where, designation=designation, **figures)
    seen.sector(player, place, sector.type, owner=sector.owner, rough=True, **figures)


def _lose_soldier(player: Player, home: Position) -> None:
    sector = update_sector(player, *home)
    if military := stock(sector, Item.MILITARY):
        set_stock(sector, Item.MILITARY, military - 1)
        if is_deserted(sector):
            player.write(f"You have deserted sector{player.place(*home)}!\n")
            seen.sector(player, home, owner=0)
            abandon(sector)
    player.game.sectors[player.index(*home)] = sector
    # A sector that the update has just lost is counted a second time.
    if sector.owner == 0:
        count_sector_given_up(player, "spy.emptied_last")
