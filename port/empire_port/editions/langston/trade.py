"""set and trade. A price is kept with the ship or the exchange, so there is no list of offers."""

from typing import NamedTuple

from empire_formats.clock import format_time
from empire_formats.enums import ITEM_LETTERS, Item, NewsType, SectorType
from empire_formats.records import Sector, Ship
from empire_port.dialogue import ask, parse, scan
from empire_port.editions.common.ships import update_ship
from empire_port.rules.credit import add_money
from empire_port.rules.fleet_membership import remove_from_fleet
from empire_port.rules.sector_update import update_sector
from empire_port.rules.stock import MOST_BUNDLES, WORKING_EFFICIENCY
from empire_port.state import post, seen
from empire_port.state.choices import Sectors, Ships
from empire_port.state.cursor import Cursor
from empire_port.state.places import relative
from empire_port.state.player import Player
from empire_port.state.slices import Sliced
from empire_port.state.terms import item_name, ship_name

# A price is from 1 to 127 steps. For goods, this is one step, in dimes; for a ship it is a dollar a ton.
_STEPS = {Item.SHELLS: 2, Item.GUNS: 10, Item.PLANES: 25, Item.ORE: 1, Item.BARS: 100}
_MOST_STEPS = 127
_WITH_COMMISSION = 105  # percent


class _Lot(NamedTuple):
    is_ship: bool
    number: int  # the ship's, or the exchange's in `game.sectors`
    seller: int
    prices: object  # as listed, so that nobody pays a price that they have not seen


def _dollars(cents: int) -> str:
    return f"${cents // 100}.{cents % 100:02}"


def _to_buyer(cents: int) -> int:
    return (cents * _WITH_COMMISSION + 50) // 100


def _ship_cents(player: Player, ship: Ship) -> int:
    return ship.price * player.world.ship_cost[ship.type] * 100


def _unit_cents(exchange: Sector, item: Item) -> int:
    return exchange.threshold[item] * _STEPS[item] * 10


def _is_open(sector: Sector) -> bool:
    return (
        sector.type == SectorType.EXCHANGE and sector.owner != 0 and sector.efficiency >= WORKING_EFFICIENCY
    )


def _read_subject(player: Player) -> Sectors | Ships:
    word = player.line.rest.partition(" ")[0]
    return scan.read_sectors(player) if "," in word or word.startswith("#") else scan.read_ships(player)


async def set_prices(player: Player) -> None:
    chosen = await ask.argument(player, player.text("trade.ask_subject"), _read_subject)
    player.line.skip_blanks()
    if isinstance(chosen, Ships):
        subjects = await scan.own_ships(player, chosen)
        async for number in Sliced(player, subjects):
            await _price_ship(player, number)
    else:
        items = list(_STEPS) if player.line.at_end else [await _ask_goods(player)]
        subjects = [
            player.index(row, column)
            async for row, column, sector in scan.each_sector(player, chosen)
            if (sector.type, sector.owner) == (SectorType.EXCHANGE, player.number)
        ]
        async for index in Sliced(player, subjects):
            for item in items:
                await _price_goods(player, index, item)
    if not subjects:
        raise player.refuse(player.text("langston.nothing_to_price"))


async def _ask_goods(player: Player) -> Item:
    letters = "".join(ITEM_LETTERS[item] for item in _STEPS)
    return Item(ITEM_LETTERS.index(await ask.letter(player, "", letters, "that can't be sold")))


async def _price_ship(player: Player, number: int) -> None:
    ship = player.game.ships[number]
    player.line.skip_blanks()
    prompt = f"{ship_name(ship.type)} #{number} is ${ship.price} a ton. New price? "
    price = await ask.optional(ask.quantity(player, prompt, _MOST_STEPS))
    with player.game.ships.edit(number) as ship:
        if price is not None and ship.owner == player.number:
            ship.price = price
            player.write(f"#{number}: {_dollars(_ship_cents(player, ship)) if price else 'not for sale'}\n")


async def _price_goods(player: Player, index: int, item: Item) -> None:
    sectors, name = player.game.sectors, item_name(item)
    place = player.place(*relative(player.world, player.country, *divmod(index, player.world.columns)))
    player.line.skip_blanks()
    prompt = f"{name} at {place}: {_dollars(_unit_cents(sectors[index], item))} each. New price? "
    dimes = await ask.optional(ask.tenths(player, prompt, _MOST_STEPS * _STEPS[item]))
    with sectors.edit(index) as exchange:
        if dimes is not None and (exchange.type, exchange.owner) == (SectorType.EXCHANGE, player.number):
            exchange.threshold[item] = -(-dimes // _STEPS[item])
            player.write(f"{name}: {_dollars(_unit_cents(exchange, item)) if dimes else 'not for sale'}\n")


async def trade(player: Player) -> None:
    kind = "" if player.line.at_end else parse.choice(player, ("land", "naval"))
    player.write(f"        Empire Trade Report\n    {format_time(player.now)}\n")
    lots: list[_Lot] = []
    if kind != "naval":
        await _list_goods(player, lots)
    if kind != "land":
        await _list_ships(player, lots)
    if not lots:
        player.write("Nothing is for sale\n")
    while lots:
        player.line = Cursor()
        choice = await ask.optional(ask.quantity(player, "Which lot (or none)? ", len(lots) - 1))
        if choice is None:
            return
        lot = lots[choice]
        if lot.seller == player.number:
            player.complain("can't sell to yourself")
        elif lot.is_ship:
            _buy_ship(player, lot)
        else:
            await ask.optional(_buy_goods(player, lot))


async def _list_goods(player: Player, lots: list[_Lot]) -> None:
    async for index in Sliced(player, range(player.world.rows * player.world.columns), stoppable=True):
        sector = player.game.sectors[index]
        if _is_open(sector) and (items := _on_sale(sector)):
            for item in items:
                price = _dollars(_to_buyer(_unit_cents(sector, item)))
                player.write(f"{sector.bundles[item]} {item_name(item)} @ {price}  ")
            player.write(f"lot #{len(lots)}\n")
            lots.append(_Lot(False, index, sector.owner, sector.threshold))


def _on_sale(exchange: Sector) -> list[Item]:
    return [item for item in reversed(_STEPS) if exchange.threshold[item] and exchange.bundles[item]]


async def _list_ships(player: Player, lots: list[_Lot]) -> None:
    async for number, ship in scan.all_ships(player):
        if ship.owner and ship.price:
            ship = update_ship(player, number)
            price = _dollars(_to_buyer(_ship_cents(player, ship)))
            player.write(
                f"{ship.efficiency}% {ship_name(ship.type)}  crew:{ship.crew}  guns:{ship.guns}  "
                f"shells:{ship.shells}  @ {price}  lot #{len(lots)}\n"
            )
            lots.append(_Lot(True, number, ship.owner, ship.price))


def _buy_ship(player: Player, lot: _Lot) -> None:
    with player.game.ships.edit(lot.number) as ship:
        if (ship.owner, ship.price) != (lot.seller, lot.prices):
            player.complain(player.text("langston.lot_changed"))
        elif _pay(player, lot.seller, _ship_cents(player, ship), f"{ship_name(ship.type)} #{lot.number}"):
            remove_from_fleet(player, ship.owner, lot.number, ship)
            ship.owner, ship.price = player.number, 0
            player.write(f"You now own {ship_name(ship.type)} #{lot.number}\n")
            seen.ship(player, lot.number, ship.type, ours=True)


async def _buy_goods(player: Player, lot: _Lot) -> None:
    player.line = Cursor()
    place = await ask.sector(player, "Exchange to deliver to? ")
    update_sector(player, *place)
    index = player.index(*place)
    for item in _on_sale(_both_ends(player, lot, index)[0]):
        player.line = Cursor()
        most = _most_to_buy(*_both_ends(player, lot, index), item)
        wanted = await ask.optional(ask.quantity(player, f"How many {item_name(item)} (max {most})? ", most))
        source, target = _both_ends(player, lot, index)
        count = min(wanted or 0, _most_to_buy(source, target, item))
        if count and _pay(
            player, lot.seller, count * _unit_cents(source, item), f"{count} {item_name(item)}"
        ):
            source.bundles[item] -= count
            target.bundles[item] += count
            player.game.sectors[lot.number], player.game.sectors[index] = source, target


def _both_ends(player: Player, lot: _Lot, index: int) -> tuple[Sector, Sector]:
    source, target = player.game.sectors[lot.number], player.game.sectors[index]
    if not (_is_open(source) and (source.owner, source.threshold) == (lot.seller, lot.prices)):
        raise player.refuse(player.text("langston.lot_changed"))
    if not (_is_open(target) and target.owner == player.number):
        raise player.refuse(player.text("langston.no_exchange"))
    return source, target


def _most_to_buy(source: Sector, target: Sector, item: Item) -> int:
    return min(source.bundles[item], MOST_BUNDLES - target.bundles[item])


def _pay(player: Player, seller: int, cents: int, goods: str) -> bool:
    """Treasuries hold whole dollars, and the odd cents go with the commission."""
    price = _to_buyer(cents)
    cost, takings = -(-price // 100), cents // 100
    if cost > player.game.countries[player.number].money:
        player.complain(player.text("ships.cannot_afford"))
        return False
    add_money(player, player.number, -cost)
    add_money(player, seller, takings)
    post.notify(player, seller, f"{player.country.name} bought {goods} for ${takings}")
    player.game.report(NewsType.MADE_SALE, seller, player.number)
    player.say("langston.paid", price=_dollars(price), cost=cost)
    return True
