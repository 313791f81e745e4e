"""`set` and `trade`: selling ships, and goods from an exchange."""

from contextlib import suppress

from empire_formats.langston_1980.enums import Designation, Verb
from empire_formats.langston_1980.records import NO_FLEET, SectorRecord
from empire_port.arithmetic import s8
from empire_port.editions.langston_1980.dialogue import ask, scan
from empire_port.editions.langston_1980.pdp11 import Real, to_int, to_long
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.update import WORKING_EFFICIENCY, updated
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.typed import NOTHING, count, integer
from empire_port.editions.langston_1980.tables import MOST, WARES, Goods, class_of

Lot = int | tuple[int, int]  # a ship's number, or an exchange's place

_MOST_LOTS = 256
_WITH_TAX = 1.05


async def set_prices(player: Representative) -> None:
    if not ask.is_land(player.words[1]):
        await _price_ships(player)
        return
    area, named = await scan.sectors(player, player.words[1]), player.words[2]
    wares = [goods for goods in WARES if named is NOTHING or goods.letter == named[:1]]
    if not wares:
        raise player.refuse(f"'{named}' can't be sold")
    async for x, y, sector in area.own():
        for goods in wares if sector.designation == Designation.EXCHANGE else ():
            await _price_goods(player, x, y, goods)


async def _price_ships(player: Representative) -> None:
    for number, ship in await scan.own_ships(player, player.words[1], "Ship(s)? "):
        tons = class_of(ship).tons
        player.write(f"{ships.title(number, ship)} is ")
        if ship.price:
            player.write(f"valued at ${ship.price}/ton.  (${tons * ship.price} total)")
        else:
            player.say("trade.unpriced")
        if answer := await player.ask("  New price? "):
            ship.price = s8(count(answer))
        if ship.price:
            player.say("trade.priced", price=tons * ship.price)
        else:
            player.write("not for sale.\n")
        ships.store(player, number, ship)


def _unit_price(exchange: SectorRecord, goods: Goods) -> Real:
    """An exchange keeps each price in tenths of what the goods are worth."""
    return Real(goods.value) / 10 * exchange.deliveries[goods.number]


async def _price_goods(player: Representative, x: int, y: int, goods: Goods) -> None:
    if price := _unit_price(player.sectors.held, goods):
        player.say("trade.on_sale", goods=goods.name, price=price, x=x, y=y)
    else:
        player.write(f"{goods.name} not being sold in {x},{y}.")
    if not (answer := await player.ask(f"  New price? (max {goods.value * MOST // 10})")):
        return
    exchange, tenths = updated(player, x, y), Real(count(answer) * 10) / goods.value
    if tenths > MOST:
        player.say("trade.too_dear")
    else:
        exchange.deliveries[goods.number] = s8(to_int(tenths))
    player.sectors[x, y] = exchange


async def trade(player: Representative) -> None:
    player.write(f"\tEmpire Trade Report\n    {player.date(player.now)}")
    lots: list[Lot] = []
    if not player.words[1].startswith("n"):
        _list_exchanges(player, lots)
    if not player.words[1].startswith("l"):
        _list_ships(player, lots)
    if not lots:
        raise player.fail(player.text("trade.no_lots"))
    while answer := await player.ask(player.text("trade.ask_lot")):
        if not 0 <= integer(answer) < len(lots):
            raise player.fail("No such lot exists")
        with suppress(Stopped):
            if isinstance(lot := lots[integer(answer)], int):
                _buy_ship(player, lot)
            else:
                await _buy_goods(player, lot)


def _list_exchanges(player: Representative, lots: list[Lot]) -> None:
    full_row = None
    for x, y, sector in player.sectors.everywhere():
        if (
            not sector.owner
            or sector.designation != Designation.EXCHANGE
            or sector.efficiency < WORKING_EFFICIENCY
            or y == full_row
        ):
            continue
        wares = [goods for goods in WARES if goods.stock(sector) and sector.deliveries[goods.number]]
        for goods in wares:
            price = Real(goods.value) / 9.52 * sector.deliveries[goods.number]
            player.write(f"{goods.stock(sector)} {goods.name} @ ${price:.2f}  ")
        if wares and len(lots) < _MOST_LOTS:
            player.write(f"lot #{len(lots)}\n")
            lots.append((x, y))
        elif wares:
            player.write(" ... and more ...\n")
            full_row = y


def _list_ships(player: Representative, lots: list[Lot]) -> None:
    """A sunken one keeps its price, and can be bought."""
    for number, ship in ships.every(player):
        if ship.price:
            price = Real(class_of(ship).tons * ship.price) * _WITH_TAX
            player.write(f"{ship.efficiency}% {class_of(ship).name}")
            player.write(f" crew:{ship.crew} guns:{ship.guns} shells:{ship.shells}")
            player.write(f" @${price:.2f}  lot #{len(lots)}\n")
            lots.append(number)
            if len(lots) >= _MOST_LOTS:
                player.write(" ... and more ...\n")
                return


def _buy_ship(player: Representative, number: int) -> None:
    ship = ships.again(player, number)
    if not ship.price:
        raise player.fail(player.text("trade.withdrawn", ship=number))
    if not _pays(player, ship.owner, Real(class_of(ship).tons * ship.price)):
        raise player.fail(player.text("trade.ship_too_dear"))
    ship.owner, ship.fleet, ship.price = player.number, NO_FLEET, 0
    ships.store(player, number, ship)
    player.say("trade.ship_bought", ship=number)


async def _buy_goods(player: Representative, place: tuple[int, int]) -> None:
    x, y, own = await ask.required_sector(player, NOTHING, player.text("trade.ask_exchange"))
    if not player.sectors.is_own or own.designation != Designation.EXCHANGE:
        raise player.fail("Not your exchange sector")
    if own.efficiency < WORKING_EFFICIENCY:
        raise player.fail(player.text("trade.exchange_unbuilt"))
    for goods in WARES:
        seller = player.sectors[place]
        if not (goods.stock(seller) and seller.deliveries[goods.number]):
            continue
        amount = min(
            count(await player.ask(f"How many {goods.name}? <max {goods.stock(seller)}> ")),
            goods.stock(seller),
        )
        if not _pays(player, seller.owner, amount * _unit_price(seller, goods)):
            raise player.fail(player.text("trade.goods_too_dear"))
        goods.add(seller, -amount)
        player.sectors[place] = seller
        own = player.sectors[x, y]
        goods.add(own, min(amount, MOST - goods.stock(own)))
        player.sectors[x, y] = own


def _pays(player: Representative, seller: int, price: Real) -> bool:
    player.hold_interrupts()
    nation, cost = player.nations[player.number], price * _WITH_TAX
    if nation.money < cost:
        return False
    nation.money = to_long(nation.money - cost)
    player.nations.store(player.number, nation)
    nation = player.nations[seller]
    nation.money = to_long(nation.money + price)
    player.nations.store(seller, nation)
    post.bulletin(player, seller, player.text("trade.sold", price=price, country=player.number))
    post.report(player, seller, Verb.MADE_SALE, player.number)
    player.write(f"You are now ${cost:.2f} poorer.\n")
    return True
