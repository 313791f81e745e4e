"""update, contract, enlist and deliver."""

from contextlib import suppress
from itertools import islice

from empire_formats.enums import Item, SectorType
from empire_formats.records import NO_DELIVERY, Sector
from empire_port.arithmetic import divide, s16, u8, u16, u32
from empire_port.commands.sectors import each_or_complain
from empire_port.dialogue import ask, parse, scan
from empire_port.rules.geography import DIRECTIONS
from empire_port.rules.sector_update import access_sector
from empire_port.rules.stock import MOST_BUNDLES, set_stock
from empire_port.state import seen
from empire_port.state.goods import bundle_size, stock
from empire_port.state.places import places_in
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import replaceable
from empire_port.state.slices import Sliced, pieces
from empire_port.state.terms import sector_name

_CONTRACTORS = (
    SectorType.SHELL_INDUSTRY,
    SectorType.DEFENSE_PLANT,
    SectorType.AIRPORT,
    SectorType.HARBOR,
    SectorType.BRIDGE_HEAD,
    SectorType.MINE,
    SectorType.GOLD_MINE,
    SectorType.RESEARCH_LAB,
    SectorType.TECHNICAL_CENTER,
)
_LARGEST_LEVY = 50  # percent


async def update(player: Player) -> None:
    """After a ^C, one more sector is updated."""
    box = scan.check_size(player, await ask.box(player, "Region to update? "))
    player.line.skip_blanks()
    option = player.line.take_word()
    player.quiet = option == "terse"
    count = 0
    async for piece in Sliced(player, pieces(player, box), work=0):
        is_last = piece.left <= piece.right and player.interrupted()
        for row, column in islice(places_in(piece), 1 if is_last else None):
            count += access_sector(player, row, column).owner == player.number
        if is_last:
            break
    player.write(f"{u16(count)} sectors updated.\n")


async def contract(player: Player) -> None:
    chosen = await scan.ask_sectors(player, "Sector(s) to contract: ")
    async for row, column, sector in each_or_complain(player, chosen):
        if sector.owner != player.number or sector.type not in _CONTRACTORS:
            continue
        nickels = contract_offer(player)
        price = f"{nickels // 20}.{nickels % 20 * 5:02}"
        player.say("production.offer", price=price, place=player.place(row, column))
        accepted = await ask.yes(player, "Do you accept? ")
        if player.cancelling:
            return
        with player.game.sectors.edit(player.index(row, column)) as sector:
            sector.price = nickels if accepted else 0


def contract_offer(player: Player) -> int:
    """In nickels. One offer in fifty is mean, and one is generous."""
    luck = player.random(100)
    least, spread = (1, 40) if luck < 2 else (40, 60) if luck < 98 else (100, 140)
    return u16((least + player.random(spread)) * player.world.contract_scale) // 100


async def enlist(player: Player) -> None:
    chosen = await scan.ask_sectors(player, "Enter sectors for enlistment: ")
    player.line.skip_blanks()
    wanted = await ask.number(player, "Total number to enlist: ")
    everyone = scan.each_sector(player, chosen)
    available = sum([stock(sector, Item.CIVILIANS) async for _, _, sector in everyone if _can_enlist(sector)])
    percent = min(_LARGEST_LEVY, u16(divide(u32(wanted * 100), available)))
    total = 0
    async for row, column, sector in scan.each_sector(player, chosen):
        if not _can_enlist(sector):
            continue
        civilians, military = stock(sector, Item.CIVILIANS), stock(sector, Item.MILITARY)
        recruits = u16(min(MOST_BUNDLES - military, civilians * percent // 100))
        set_stock(sector, Item.CIVILIANS, civilians - recruits)
        set_stock(sector, Item.MILITARY, military + recruits)
        player.game.sectors[player.index(row, column)] = sector
        if recruits:
            total += recruits
            player.say("production.enlisted", count=recruits, place=player.place(row, column))
    if total:
        player.write(f"{total} new enlistees.\n")
    else:
        player.complain(player.text("production.nobody_enlisted"))


def _can_enlist(sector: Sector) -> bool:
    return sector.type != SectorType.URBAN and stock(sector, Item.CIVILIANS) != 1


async def deliver(player: Player) -> None:
    item = await ask.item(player, player.text("production.which_goods"))
    player.line.skip_blanks()
    chosen = await scan.ask_sectors(player, player.text("production.which_senders"))
    mode, threshold = _delivery_option(player)
    designations = set()
    async for row, column, sector in each_or_complain(player, chosen):
        designations.add(sector.type)
        if sector.type == SectorType.EXCHANGE:
            continue
        if not mode:
            with suppress(Cancelled):
                await _order_delivery(player, row, column, sector, item, threshold)
        elif sector.direction[item] == NO_DELIVERY:
            continue
        elif mode == "+":
            sector.threshold[item] = _in_bundles(player, row, column, sector, item, threshold)
            player.game.sectors[player.index(row, column)] = sector
        else:
            player.write(describe_delivery(player, row, column, sector, item) + "\n")
    if designations == {SectorType.EXCHANGE}:
        player.complain(player.text("production.exchange_sends_nothing"))


@replaceable(lambda rules: rules.describe_delivery)
def describe_delivery(player: Player, row: int, column: int, sector: Sector, item: Item) -> str:
    kept = sector.threshold[item] * bundle_size(sector.type, item)
    seen.sector(player, (row, column), sector.type)
    seen.delivery(player, (row, column), item, None, kept)
    return f"Sector {player.place(row, column)} ({sector_name(sector.type)}) threshold {kept}"


def _delivery_option(player: Player) -> tuple[str, int]:
    """The mode and the threshold: "-" lists the orders, "+" changes their threshold, "" makes new ones."""
    line = player.line
    line.skip_blanks()
    mode, threshold = "", 0
    if line.take_if("("):
        threshold = _closed_threshold(player, "missing ')' after threshold")
    elif line.take_if("+"):
        mode, threshold = "+", parse.number(player)
    elif line.peek() == "-" and line.peek(1) in ("", " ", "\t"):
        mode = line.take()
    elif not (line.at_end or line.at_digit or line.peek() == "-"):
        raise player.refuse("invalid threshold specification")
    line.skip_blanks()
    return mode, threshold


def _closed_threshold(player: Player, problem: str) -> int:
    threshold = parse.number(player)
    if not player.line.take_if(")"):
        raise player.refuse(problem)
    return threshold


async def _order_delivery(
    player: Player, row: int, column: int, before: Sector, item: Item, threshold: int
) -> None:
    while True:
        target = await ask.sector(player, f"destination for sector {player.place(row, column)}: ")
        offsets = s16(target.row - row), s16(target.column - column)
        if all(s16(abs(offset)) <= 1 for offset in offsets):
            break
        player.complain("unreachable sector")
    player.line.skip_blanks()
    if player.line.take_if("("):
        threshold = _closed_threshold(player, "missing ')'")
    elif not player.line.at_end:
        raise player.refuse("invalid threshold")
    step = tuple(offset if offset in (-1, 0) else 1 for offset in offsets)
    bundles = _in_bundles(player, row, column, before, item, threshold)
    with player.game.sectors.edit(player.index(row, column)) as sector:
        sector.threshold[item] = bundles
        sector.direction[item] = DIRECTIONS.index(step) if step in DIRECTIONS else NO_DELIVERY
    if sector.owner == player.number:
        kept = u8(bundles) * bundle_size(sector.type, item)
        seen.delivery(player, (row, column), item, sector.direction[item], kept)


def _in_bundles(player: Player, row: int, column: int, sector: Sector, item: Item, threshold: int) -> int:
    """A negative threshold is not refused, and is stored as a large one."""
    bundle = bundle_size(sector.type, item)
    if threshold <= MOST_BUNDLES * bundle:
        return divide(threshold, bundle)
    player.say("production.threshold_cut", place=player.place(row, column), most=MOST_BUNDLES * bundle)
    return MOST_BUNDLES
