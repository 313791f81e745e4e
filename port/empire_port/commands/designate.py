"""designate, and the fall of spans that lose their bridge head."""

from empire_formats.enums import Item, NewsType, SectorType
from empire_formats.records import NO_DELIVERY, Sector
from empire_port.arithmetic import u16
from empire_port.dialogue import ask, scan
from empire_port.rules.geography import absolute
from empire_port.rules.sector_update import update_sector
from empire_port.rules.stock import set_stock, sink_span
from empire_port.sightings import Reason
from empire_port.state import seen
from empire_port.state.goods import stock
from empire_port.state.player import Player
from empire_port.state.terms import sector_name

_PERMANENT = (SectorType.MOUNTAIN, SectorType.SEA, SectorType.BRIDGE_SPAN)
_DEITY_MADE = (*_PERMANENT, SectorType.SANCTUARY)
_SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
_WEAKEST_HEAD = 20


async def designate(player: Player) -> None:
    chosen = await scan.ask_sectors(player, player.text("sectors.which_to_designate"))
    player.line.skip_blanks()
    designation = await ask.designation(player, "Enter type to designate: ")
    if designation in _DEITY_MADE and not player.is_deity:
        player.complain(player.text("sectors.deity_made"))
        return
    if not pay_to_designate(player, designation):
        player.lacks_btus()
        return
    count = 0
    async for row, column, sector in scan.each_sector(player, chosen):
        count += 1
        if player.is_deity:
            _redesignate(player, row, column, sector, designation)
        elif sector.type in _PERMANENT:
            continue
        elif row == column == 0:
            player.complain(player.text("sectors.capital_is_fixed"))
        else:
            _redesignate(player, row, column, sector, designation)
    if u16(count) == 0:
        player.complain("no sectors matched", Reason.NO_SECTORS)
    elif not chosen.is_single:
        player.write(f"{u16(count)} sectors designated\n")


def collapse_spans(player: Player, row: int, column: int) -> None:
    """The bridge head here has gone. The owner of a span that falls still has it counted as a sector."""
    sectors = player.game.sectors
    for down, across in _SIDES:
        index = player.index(row + down, column + across)
        span = sectors[index]
        if span.type == SectorType.BRIDGE_SPAN and not _is_supported(player, row + down, column + across):
            sink_span(span)
            sectors[index] = span
            player.write("Skreeetch! SPLASH!!!!\n")


def _is_supported(player: Player, row: int, column: int) -> bool:
    sides = (player.game.sectors[player.index(row + down, column + across)] for down, across in _SIDES)
    return any(side.type == SectorType.BRIDGE_HEAD and side.efficiency >= _WEAKEST_HEAD for side in sides)


def pay_to_designate(player: Player, designation: SectorType) -> bool:
    """One BTU, even from the deity. A country that has lost its capital and has none may name a new one."""
    if player.country.btus == 0:
        has_capital = player.game.sectors[player.index(0, 0)].owner == player.number
        if has_capital or designation != SectorType.CAPITAL:
            return False
        player.complain("free designate of capital")
    with player.game.countries.edit(player.number) as country:
        country.btus = max(0, player.country.btus - 1)
    player.country = country
    return True


def _redesignate(player: Player, row: int, column: int, before: Sector, designation: SectorType) -> None:
    sector = update_sector(player, row, column)
    changes = designation != before.type
    if before.type == SectorType.SANCTUARY:
        if not player.is_deity:
            _break_sanctuary(player, sector)
    elif changes and before.efficiency and before.type != SectorType.WILDERNESS:
        deed = "Paving over" if designation == SectorType.HIGHWAY else "Tearing down"
        old = f"{before.efficiency}% efficient {sector_name(before.type)}"
        player.write(f"{deed} {old} at {player.place(row, column)}\n")
    if changes and SectorType.EXCHANGE in (designation, before.type):
        sector.direction, sector.threshold = [NO_DELIVERY] * len(Item), [0] * len(Item)
    if changes:
        sector.efficiency = sector.production = sector.price = 0
    sector.type = designation
    _restock_as_before_update(sector, before)
    player.game.sectors[player.index(row, column)] = sector
    seen.sector(player, (row, column), designation, efficiency=0 if changes else None)

    if changes and before.type == SectorType.BRIDGE_HEAD:
        collapse_spans(player, row, column)
    if designation == SectorType.CAPITAL and not player.is_deity:
        with player.game.countries.edit(player.number) as country:
            country.capital_row, country.capital_column = absolute(player, row, column)
        player.country = country
        player.say("sectors.capital_moved")


def _restock_as_before_update(sector: Sector, before: Sector) -> None:
    """What the update made is lost, and what it used up or delivered is there again."""
    for item in Item:
        set_stock(sector, item, stock(before, item))


def _break_sanctuary(player: Player, sector: Sector) -> None:
    player.write("You are breaking sanctuary!!!\n")
    player.game.report(NewsType.BROKE_SANCTUARY, player.number)
    # The original builds the news item on top of the sector's record, and then stores that record.
    sector.last_update = player.now
    sector.ship_count = NewsType.BROKE_SANCTUARY << 8 | player.number
