"""designate."""

from empire_formats.enums import Item, NewsType, SectorType
from empire_formats.records import NO_DELIVERY, Sector
from empire_port.commands.designate import collapse_spans, pay_to_designate
from empire_port.commands.sectors import each_or_complain
from empire_port.dialogue import ask
from empire_port.editions.common.land import ask_updated
from empire_port.rules.geography import absolute
from empire_port.rules.stock import set_stock
from empire_port.state import seen
from empire_port.state.choices import Sectors
from empire_port.state.cursor import Cursor
from empire_port.state.goods import stock
from empire_port.state.player import Cancelled, Player
from empire_port.state.slices import Sliced
from empire_port.state.terms import sector_name

_NATURAL = (SectorType.MOUNTAIN, SectorType.SEA, SectorType.BRIDGE_SPAN)


async def designate(player: Player) -> None:
    chosen = await ask_updated(player, player.text("sectors.which_to_designate"))
    await _designate_alike(player, chosen)


async def designate_each(player: Player) -> None:
    """Unless the line gives a designation, it is asked for sector by sector."""
    chosen = await ask_updated(player, player.text("sectors.which_to_designate"))
    if not player.line.at_end:
        await _designate_alike(player, chosen)
        return
    orders = {}
    async for row, column, sector in each_or_complain(player, chosen):
        player.line = Cursor()
        prompt = f"{player.place(row, column)} {sector.efficiency}% {sector_name(sector.type)}: designation? "
        seen.sector(player, (row, column), sector.type, efficiency=sector.efficiency)
        if (kind := await ask.optional(_ask_kind(player, prompt))) is not None:
            orders[row, column] = kind
    await _carry_out(player, orders)


async def _designate_alike(player: Player, chosen: Sectors) -> None:
    kind = await _ask_kind(player, "Enter type to designate: ")
    await _carry_out(
        player, {(row, column): kind async for row, column, _ in each_or_complain(player, chosen)}
    )


async def _ask_kind(player: Player, prompt: str) -> int:
    letters = player.rules.sector_letters
    kind = letters.index(await ask.letter(player, prompt, letters, "invalid sector designation"))
    if kind in (*_NATURAL, SectorType.SANCTUARY) and not player.is_deity:
        raise player.refuse(player.text("sectors.deity_made"))
    return kind


async def _carry_out(player: Player, orders: dict[tuple[int, int], int]) -> None:
    """The capital moves last, since all the orders count from the old one."""
    if not orders:
        return
    names_capital = SectorType.CAPITAL in orders.values()
    if not (
        player.is_deity or pay_to_designate(player, SectorType.CAPITAL if names_capital else SectorType.MINE)
    ):
        player.lacks_btus()
        raise Cancelled
    done = [
        place async for place, kind in Sliced(player, orders.items()) if _redesignate(player, *place, kind)
    ]
    player.write(f"{len(done)} sector(s) designated\n")
    capitals = [place for place in done if orders[place] == SectorType.CAPITAL]
    if capitals and not player.is_deity and player.index(*capitals[-1]) != player.index(0, 0):
        with player.game.countries.edit(player.number) as country:
            country.capital_row, country.capital_column = absolute(player, *capitals[-1])
        player.country = country
        player.say("sectors.capital_moved")


def _redesignate(player: Player, row: int, column: int, kind: int) -> bool:
    index = player.index(row, column)
    sector = player.game.sectors[index]
    old = sector.type
    if not player.is_deity:
        if sector.owner != player.number or old in _NATURAL:
            return False
        if index == player.index(0, 0) and kind != SectorType.CAPITAL:
            player.complain(player.text("sectors.capital_is_fixed"))
            return False
        if old == SectorType.SANCTUARY:
            player.write("You are breaking sanctuary!!!\n")
            player.game.report(NewsType.BROKE_SANCTUARY, player.number)
    if kind != old:
        _rebuild(sector, kind)
        player.game.sectors[index] = sector
        seen.sector(player, (row, column), kind, efficiency=0)
        if old == SectorType.BRIDGE_HEAD:
            collapse_spans(player, row, column)
    return True


def _rebuild(sector: Sector, kind: int) -> None:
    goods = {item: stock(sector, item) for item in Item}
    if SectorType.EXCHANGE in (kind, sector.type):
        sector.direction, sector.threshold = [NO_DELIVERY] * len(Item), [0] * len(Item)
    sector.type = kind  # type: ignore[assignment]  # an edition may have codes that 2.0 lacks
    sector.efficiency = sector.production = sector.price = 0
    for item, quantity in goods.items():
        set_stock(sector, item, quantity)
