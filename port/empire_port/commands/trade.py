"""Pricing, listing and buying ships and goods."""

from empire_formats.clock import format_time
from empire_formats.enums import Item, NewsType, OfferState, SectorType
from empire_formats.records import UNASSIGNED, Offer, Sector, Ship
from empire_port.arithmetic import min_s16, u16
from empire_port.dialogue import ask, parse
from empire_port.rules import market
from empire_port.rules.credit import add_money
from empire_port.rules.geography import absolute
from empire_port.rules.numbering import take_number
from empire_port.rules.stock import MOST_BUNDLES, WORKING_EFFICIENCY, production_cost, set_stock
from empire_port.state import post, seen
from empire_port.state.goods import stock
from empire_port.state.places import Position, relative
from empire_port.state.player import Cancelled, Player
from empire_port.state.slices import Sliced
from empire_port.state.terms import dimes, item_name, ship_name

_KINDS = {"naval": OfferState.SHIP, "land": OfferState.SECTOR}


async def price(player: Player) -> None:
    subject = await ask.sector_or_ship(player, player.text("trade.ask_subject"))
    if isinstance(subject, int):
        await _price_ship(player, subject)
    else:
        await _price_goods(player, subject)


async def _price_ship(player: Player, number: int) -> None:
    game = player.game
    ship = game.ships[number]
    if ship.owner != player.number:
        raise player.refuse(player.text("war.not_your_ship"))
    if ship.fleet != UNASSIGNED:
        raise player.refuse(player.text("trade.in_a_fleet"))
    title, lot = f"{ship_name(ship.type)} #{number}", _lot_of_ship(player, number)
    if lot is not None and game.offers[lot].seller != player.number:
        ship.price = 0  # an earlier owner's
        game.ships[number] = ship
    if old_price := ship.price:
        player.say("trade.ship_asked", ship=title, price=old_price, total=market.ship_price(player, ship))
    else:
        player.say("trade.ship_not_for_sale", ship=title)
    player.line.skip_blanks()
    new_price = await ask.optional(ask.quantity(player, "New price per ton? ", market.HIGHEST_PRICE))
    if new_price is None:
        return
    if not new_price and not old_price:
        player.say("trade.ship_kept")
        return
    with game.ships.edit(number) as priced:
        priced.price = ship.price = new_price
    if not new_price:
        _withdraw(player, player.world.next_offer if lot is None else lot)
        return
    player.write(f"Total value is ${market.ship_price(player, ship)}\n")
    if lot is None:
        lot = take_number(player, "next_offer")
    game.offers[lot] = Offer(OfferState.SHIP, player.number, number)
    player.write(f"{title} is now lot #{lot}\n")


def _lot_of_ship(player: Player, number: int) -> int | None:
    for lot in range(player.world.next_offer):
        offer = player.game.offers[lot]
        if offer.state == OfferState.SHIP and offer.subject == number:
            return lot
    return None


async def _price_goods(player: Player, place: Position) -> None:
    player.line.skip_blanks()
    item = await ask.item(player, "Set price on what? ")
    if item not in market.GOODS:
        raise player.refuse("can't sell people")
    exchange = player.game.sectors[player.index(*place)]
    if problem := _why_no_trading(player, exchange, "trade.too_weak_to_sell"):
        raise player.refuse(problem)
    lot, old_price = market.lot_of(exchange), market.unit_price(player.world, exchange, item)
    if lot is not None and lot >= len(player.game.offers):
        lot, old_price = None, 0
    if lot is not None and player.game.offers[lot].seller != player.number:
        old_price = 0  # an earlier owner's
    name, step = item_name(item), production_cost(player.world, item)
    if old_price:
        player.say("trade.goods_asked", item=name, price=dimes(old_price), place=player.place(*place))
    else:
        player.say("trade.goods_not_for_sale", item=name, place=player.place(*place))
    player.line.skip_blanks()
    wanted = await ask.optional(ask.tenths(player, "New price? ", step * market.HIGHEST_PRICE))
    if not wanted and not old_price:
        player.write(f"OK, {name} not offered\n")
    elif wanted is None:
        player.write("OK, price not changed\n")
    elif wanted == 0:
        # An exchange with a price but no lot of its own passes for lot 0.
        _stop_selling(player, place, item, lot or 0)
    elif wanted < step:
        player.say("trade.price_too_low", price=dimes(step))
    else:
        _sell(player, place, item, wanted // step, lot)


def _sell(player: Player, place: Position, item: Item, steps: int, lot: int | None) -> None:
    player.write(f"Price set to ${dimes(steps * production_cost(player.world, item))}\n")
    if lot is None:
        lot = take_number(player, "next_offer")
        player.write(f"This item is lot #{lot}\n")
    else:
        player.write(f"Lot #{lot} updated\n")
    row, column = absolute(player, *place)
    player.game.offers[lot] = Offer(OfferState.SECTOR, player.number, row << 8 | column)
    with player.game.sectors.edit(player.index(*place)) as exchange:
        market.set_lot(exchange, lot)
        exchange.threshold[item] = steps


def _stop_selling(player: Player, place: Position, item: Item, lot: int) -> None:
    with player.game.sectors.edit(player.index(*place)) as exchange:
        exchange.threshold[item] = 0
    if any(exchange.threshold[each] for each in market.GOODS):
        player.write(f"Lot #{lot} updated\n")
    else:
        _withdraw(player, lot)


def _withdraw(player: Player, lot: int) -> None:
    market.withdraw(player.game, lot)
    player.write(f"Lot #{lot} withdrawn\n")


def _why_no_trading(player: Player, sector: Sector, too_weak: str) -> str | None:
    if sector.owner != player.number:
        return player.text("war.not_your_sector")
    if sector.type != SectorType.EXCHANGE:
        return player.text("trade.not_an_exchange")
    return player.text(too_weak) if sector.efficiency < WORKING_EFFICIENCY else None


async def report(player: Player) -> None:
    lots = player.world.next_offer
    if player.line.at_digit and lots:
        _show_lot(player, parse.quantity(player, lots - 1))
        return
    kinds = [*_KINDS.values()] if player.line.at_end else [_KINDS[parse.choice(player, tuple(_KINDS))]]
    player.say("trade.report_heading", date=format_time(player.request_time))
    async for lot in Sliced(player, range(lots), stoppable=True):
        if player.game.offers[lot].state in kinds and _show_lot(player, lot):
            player.write("\n")


def _show_lot(player: Player, lot: int) -> bool:
    """Show a lot, or cancel one that its seller can no longer honor. True if it passes for available."""
    game = player.game
    offer = game.offers[lot]
    if offer.state == OfferState.SHIP:
        with game.ships.edit(offer.subject) as ship:
            if ship.owner == offer.seller:
                player.write(f"Lot #{lot}:\n{_describe_ship(player, offer.subject, ship)}\n")
                return not _mistaken_for_withdrawn(ship)
            ship.price = 0
    elif offer.state == OfferState.SECTOR:
        with game.sectors.edit(market.exchange_index(player.world, offer)) as exchange:
            is_open = exchange.type == SectorType.EXCHANGE and exchange.efficiency >= WORKING_EFFICIENCY
            if is_open and exchange.owner == offer.seller:
                player.write(f"Lot #{lot}:\n{_describe_goods(player, exchange)}\n")
                return not _mistaken_for_withdrawn(exchange)
            exchange.threshold = [0] * len(Item)
    else:
        return False
    market.withdraw(game, lot)
    post.notify(player, offer.seller, f"Your lot #{lot} cancelled")
    return _cancelled_lot_passes(player, offer)


def _mistaken_for_withdrawn(subject: Ship | Sector) -> bool:
    """The original reads the lot's state from the top byte of its subject's date: most of 1979 means gone."""
    return subject.last_update >> 24 == OfferState.NONE


def _cancelled_lot_passes(player: Player, offer: Offer) -> bool:
    """The original reads the state from the notice just sent. `buy` then takes the lot for an exchange's."""
    return offer.seller != player.number


def _describe_ship(player: Player, number: int, ship: Ship) -> str:
    position = relative(player.world, player.country, ship.row, ship.column)
    place, efficiency, crew, guns = player.place(*position), ship.efficiency, ship.crew, ship.guns
    seen.ship(
        player, number, ship.type, position, efficiency=efficiency, crew=crew, guns=guns, shells=ship.shells
    )
    return (
        f"{ship_name(ship.type)} #{number} at {place}: {efficiency}%  crew {crew}  "
        f"guns: {guns}  shells: {ship.shells}  "
        f"@ ${ship.price} (tot ${market.ship_price(player, ship)})"
    )


def _describe_goods(player: Player, exchange: Sector) -> str:
    priced = [item for item in market.GOODS if exchange.threshold[item]]
    prices = {item: dimes(market.unit_price(player.world, exchange, item)) for item in priced}
    return "".join(f"{stock(exchange, item)} {item_name(item)} @ ${each}  " for item, each in prices.items())


async def buy(player: Player) -> None:
    if not player.world.next_offer:
        raise player.refuse(player.text("trade.no_lots"))
    lot = await ask.quantity(player, "Buy which lot? ", player.world.next_offer - 1)
    if not _show_lot(player, lot):
        player.write(f"Lot #{lot} is not available\n")
        raise Cancelled
    offer = player.game.offers[lot]
    if offer.seller == player.number:
        raise player.refuse("can't sell to yourself")
    if offer.state == OfferState.SHIP:
        await _buy_ship(player, lot, offer.subject)
    else:
        await _buy_goods(player, lot, offer)


async def _buy_ship(player: Player, lot: int, number: int) -> None:
    game = player.game
    cost = market.ship_price(player, game.ships[number])
    if cost >= player.country.money:
        player.complain(player.text("ships.cannot_afford"))
    elif await ask.yes(player, "Buy the ship? "):
        with game.ships.edit(number) as ship:
            ship.price, ship.owner = 0, player.number
        market.withdraw(game, lot)
        player.write(f"You now own {ship_name(ship.type)} #{number}\n")
        seen.ship(player, number, ship.type, ours=True)
        _pay(player, game.offers[lot].seller, lot, cost)
    else:
        player.write("OK, you chickened out\n")


async def _buy_goods(player: Player, lot: int, offer: Offer) -> None:
    player.line.skip_blanks()
    place = await ask.sector(player, "Exchange to deliver to? ")
    shipment = _Shipment(player, market.exchange_index(player.world, offer), player.index(*place))
    if problem := _why_no_trading(player, shipment.target, "trade.too_weak_to_buy"):
        player.complain(problem)
        return
    funds, spent = market.spending_money(player), 0
    for item in market.GOODS:
        spent += await _buy_item(player, shipment, item, funds - spent)
    if spent:
        _pay(player, offer.seller, lot, spent)


class _Shipment:
    """The two exchanges, as they stood when goods last moved between them."""

    def __init__(self, player: Player, source: int, target: int) -> None:
        self._sectors, self._indexes = player.game.sectors, (source, target)
        self._look()

    def _look(self) -> None:
        self.source, self.target = (self._sectors[index] for index in self._indexes)

    def most(self, item: Item) -> int:
        return u16(min_s16(stock(self.source, item), MOST_BUNDLES - stock(self.target, item)))

    def carry(self, item: Item, wanted: int) -> int:
        self._look()
        count = min(wanted, self.most(item))
        for index, sector, change in zip(
            self._indexes, (self.source, self.target), (-count, count), strict=True
        ):
            set_stock(sector, item, stock(sector, item) + change)
            self._sectors[index] = sector
        return count


async def _buy_item(player: Player, shipment: _Shipment, item: Item, funds: int) -> int:
    """What was spent, in dollars."""
    each, most = market.unit_price(player.world, shipment.source, item), shipment.most(item)
    if not each:
        return 0
    question = player.text("trade.ask_count", item=item_name(item), price=dimes(each), most=most)
    wanted = await ask.optional(ask.quantity(player, question, most))
    if wanted is None:
        player.write("OK, none bought\n")
        return 0
    if funds <= each * wanted // 10:
        player.complain("insufficient funds")
        return 0
    count = shipment.carry(item, wanted)
    if count != wanted:
        player.say("trade.sale_reduced", count=count)
    return each * count // 10


def _pay(player: Player, seller: int, lot: int, amount: int) -> None:
    add_money(player, player.number, -amount)
    add_money(player, seller, amount)
    post.notify(player, seller, player.text("trade.you_sold", lot=lot, name=player.country.name))
    player.game.report(NewsType.MADE_SALE, seller, player.number)
    player.write(f"You are now ${amount} poorer!\n")
