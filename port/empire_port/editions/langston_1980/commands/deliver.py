"""`deliver` and `contract`: what becomes of a sector's goods at each update."""

from empire_formats.langston_1980.enums import Designation
from empire_formats.langston_1980.records import CONTRACT, SectorRecord
from empire_port.arithmetic import divide, s8
from empire_port.editions.langston_1980.dialogue import ask, scan
from empire_port.editions.langston_1980.fixes import Mend
from empire_port.editions.langston_1980.pdp11 import Real
from empire_port.editions.langston_1980.rules.geography import (
    delivery_step,
    delivery_threshold,
    pack_delivery,
    squared,
)
from empire_port.editions.langston_1980.rules.update import updated
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.state.typed import count
from empire_port.editions.langston_1980.tables import GOODS_BY_LETTER, WARES, Goods, kind_of


async def ask_goods(player: Representative) -> Goods:
    typed = await ask.text(player, player.words[1], "item? ")
    if typed[:1] not in GOODS_BY_LETTER:
        raise player.refuse(player.text("deliver.no_such_goods", typed=typed))
    return GOODS_BY_LETTER[typed[0]]


async def deliver(player: Representative) -> None:
    """A third word of - lists the deliveries, +N changes their thresholds, and (N sets that of new ones."""
    goods, option = await ask_goods(player), player.words[3]
    manner, threshold = (option[0], count(option[1:])) if option.is_given else ("(", 0)
    if manner not in "-+(":
        raise player.refuse(player.text("deliver.bad_option", typed=option))
    async for x, y, sector in (await scan.sectors(player, player.words[2])).own():
        if manner == "-":
            _describe(player, x, y, sector, goods)
        elif await _is_free_to_deliver(player, x, y, sector, goods):
            if manner == "+":
                _set(
                    player,
                    x,
                    y,
                    sector,
                    goods,
                    delivery_step(sector.deliveries[goods.number]),
                    divide(threshold, goods.bundle(sector)),
                )
            else:
                await _ask_destination(player, x, y, sector, goods, threshold)


def _is_contracted(sector: SectorRecord, goods: Goods) -> bool:
    product = kind_of(sector).product
    return bool(sector.contract and product and product.goods is goods)


def _says_on_sale(player: Representative, x: int, y: int, sector: SectorRecord, goods: Goods) -> bool:
    if is_on_sale := sector.designation == Designation.EXCHANGE and goods in WARES:
        player.say("deliver.on_sale", goods=goods.name, x=x, y=y)
    return is_on_sale


def _heading(x: int, y: int, sector: SectorRecord, goods: Goods) -> str:
    return f"Deliver {goods.name} from {kind_of(sector).name} @ {x},{y} to "


def _describe(player: Representative, x: int, y: int, sector: SectorRecord, goods: Goods) -> None:
    if not (delivery := sector.deliveries[goods.number]):
        return
    if _is_contracted(sector, goods):
        player.write(f"{goods.name} in {x},{y} being sold to {player.nations.name(0)}\n")
    elif not _says_on_sale(player, x, y, sector, goods):
        across, down = delivery_step(delivery)
        threshold = delivery_threshold(delivery) * goods.bundle(sector)
        player.write(f"{_heading(x, y, sector, goods)}{x + across},{y + down}")
        player.write(f" (thresh {threshold})\n" if threshold else "\n")
        player.see_sector(x, y, **{f"{goods.field}_threshold": threshold})


async def _is_free_to_deliver(
    player: Representative, x: int, y: int, sector: SectorRecord, goods: Goods
) -> bool:
    if _is_contracted(sector, goods):
        player.say("deliver.contracted", goods=goods.name, x=x, y=y, buyer=player.nations.name(0))
        if not (await player.ask(player.text("deliver.ask_end_contract"))).startswith("y"):
            return False
        sector.contract = 0
        player.sectors[x, y] = sector
    return not _says_on_sale(player, x, y, sector, goods)


async def _ask_destination(
    player: Representative, x: int, y: int, sector: SectorRecord, goods: Goods, threshold: int
) -> None:
    bundle = goods.bundle(sector)
    while answer := await player.ask(_heading(x, y, sector, goods)):
        if not (found := await ask.sector(player, answer, "enter destination x, y")):
            return
        step = found[0] - x, found[1] - y
        if squared(*step) <= 2:
            _, bracket, typed = answer.partition("(")
            _set(
                player,
                x,
                y,
                updated(player, x, y),
                goods,
                step,
                divide(count(typed) if bracket else threshold, bundle),
            )
            return
        player.say("deliver.too_far")
        sector = player.sectors[x, y]


def _set(
    player: Representative,
    x: int,
    y: int,
    sector: SectorRecord,
    goods: Goods,
    step: tuple[int, int],
    bundles: int,
) -> None:
    sector.deliveries[goods.number] = pack_delivery(*step, bundles)
    player.sectors[x, y] = sector


async def contract(player: Representative) -> None:
    async for x, y, sector in (await scan.sectors(player, player.words[1])).own():
        if (product := kind_of(sector).product) is None:
            continue
        percent = 75 + (x + y + s8(player.now >> 16) & 0x7FFF) % 50
        if sector.contract:
            player.say("deliver.replacing")
            _mark_contract(player, sector, product.goods, 0)
            sector.contract = 0
        is_mine = sector.designation in (Designation.MINE, Designation.GOLD_MINE)
        player.write(f"{player.nations.name(0)} offers ${Real(percent) / 100 * product.bid:.2f} per ")
        player.write("ton of ore" if is_mine else "unit of production")
        if (await ask.text(player, player.words[2], f" in {x},{y}.  Do you accept?")).startswith("y"):
            sector.contract = percent
            _mark_contract(player, sector, product.goods, CONTRACT)
        player.sectors[x, y] = sector


def _mark_contract(player: Representative, sector: SectorRecord, goods: Goods | None, mark: int) -> None:
    """A laboratory has no delivery to mark, and the mark lands on its owner: country 2 gets the sector."""
    if goods:
        sector.deliveries[goods.number] = mark
    elif Mend.CONTRACT_OWNER not in player.mends:
        sector.owner = mark
