"""Lots for sale. An exchange keeps its lot's number and its prices where other sectors keep thresholds."""

from empire_formats.enums import Item, OfferState
from empire_formats.records import Offer, Sector, Ship
from empire_formats.world import World
from empire_port.arithmetic import u16, u32
from empire_port.rules.geography import absolute_index
from empire_port.rules.stock import production_cost
from empire_port.state.fixes import Fix
from empire_port.state.game import Game
from empire_port.state.player import Player

GOODS = (Item.SHELLS, Item.GUNS, Item.PLANES, Item.ORE, Item.BARS)
HIGHEST_PRICE = 127  # dollars a ton for a ship; for goods, dimes for each production unit in one


def ship_price(player: Player, ship: Ship) -> int:
    price = ship.price * player.world.ship_cost[ship.type]
    return price if player.has(Fix.SHIP_PRICES) else u16(price)


def unit_price(world: World, exchange: Sector, item: Item) -> int:
    """In dimes. Zero means not for sale."""
    return u16(exchange.threshold[item] * production_cost(world, item))


def spending_money(player: Player) -> int:
    """A debt is read as an unsigned number, and so as a fortune."""
    money = player.country.money
    return max(0, money) if player.has(Fix.DEBTOR_BUYS) else u32(money)


def lot_of(exchange: Sector) -> int | None:
    stored = exchange.threshold[Item.CIVILIANS] << 8 | exchange.threshold[Item.MILITARY]
    return stored - 1 if stored else None


def set_lot(exchange: Sector, lot: int) -> None:
    exchange.threshold[Item.CIVILIANS], exchange.threshold[Item.MILITARY] = divmod(u16(lot + 1), 256)


def exchange_index(world: World, offer: Offer) -> int:
    return absolute_index(world, *divmod(offer.subject, 256))


def withdraw(game: Game, lot: int) -> None:
    """After the deity's edits a price may have no lot behind it. Then there is nothing to do."""
    if lot < len(game.offers):
        with game.offers.edit(lot) as offer:
            offer.state = OfferState.NONE
