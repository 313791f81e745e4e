"""Moving goods between a ship and a harbor, or from a tender to another ship."""

from dataclasses import dataclass

from empire_formats.enums import Item, NewsType, ShipType, Status
from empire_formats.records import Sector, Ship
from empire_port.arithmetic import min_u16, u16
from empire_port.commands.mooring import in_storm, own_ship, visit_harbor
from empire_port.dialogue import ask, parse
from empire_port.rules.damage import ship_index
from empire_port.rules.geography import abandon
from empire_port.rules.market import GOODS
from empire_port.rules.ship_update import update_ship
from empire_port.rules.stock import MOST_BUNDLES, allow_for_new_workers, cargo, set_cargo, set_stock
from empire_port.rules.territory import count_own_sectors, is_deserted
from empire_port.sightings import SeenSector
from empire_port.state.goods import bundle_size, stock
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import item_name, ship_name

_NEVER_TENDED = {
    ShipType.CARRIER: "carriers",
    ShipType.FREIGHTER: "freighters",
    ShipType.SUBMARINE: "submarines",
    ShipType.TENDER: "other tenders",
}


@dataclass
class _Berth:
    """A ship and its harbor, as they stood when goods last moved between them."""

    player: Player
    number: int
    ship: Ship
    index: int
    harbor: Sector
    percent: int | None  # None to ask for each amount

    @property
    def items(self) -> tuple[Item, ...]:
        return (Item.CIVILIANS if self.ship.type == ShipType.FREIGHTER else Item.MILITARY, *GOODS)

    def look_again(self) -> None:
        game = self.player.game
        self.ship, self.harbor = game.ships[self.number], game.sectors[self.index]

    def take_aboard(self, item: Item, amount: int) -> None:
        """Or ashore, if the amount is negative."""
        set_stock(self.harbor, item, stock(self.harbor, item) - amount)
        set_cargo(self.player.world, self.ship, item, cargo(self.ship, item) + amount)

    def store(self) -> None:
        game = self.player.game
        game.ships[self.number], game.sectors[self.index] = self.ship, self.harbor

    async def amount(self, item: Item, most: int, whole: int, question: str, verb: str) -> int:
        """How much to move: the answer to a question, or the percentage of `whole`."""
        player = self.player
        if self.percent is not None:
            amount = min(u16(whole * self.percent) // 100, most)
            player.write(f"{verb} {amount} {item_name(item)}.\n")
            return amount
        ashore, aboard = stock(self.harbor, item), cargo(self.ship, item)
        prompt = player.text(question, item=item_name(item), ashore=ashore, aboard=aboard, most=most)
        return await _ask_afresh(player, prompt, most) or 0


async def load(player: Player) -> None:
    number = await ask.ship(player, "Ship to load? ")
    percent = _read_percent(player, "load cancelled")
    berth = await _moor(player, number, percent, "ships.storm_stops_loading", unowned_is_open=False)
    if berth is None:
        return
    for item in berth.items:
        await _load_item(berth, item)
    if berth.harbor.owner and is_deserted(berth.harbor):
        _give_up_harbor(player, berth.index, berth.harbor.owner)


async def _load_item(berth: _Berth, item: Item) -> None:
    player, name = berth.player, item_name(item)
    capacity = player.world.ship_capacity[item][berth.ship.type]
    ashore, room = stock(berth.harbor, item), u16(capacity - cargo(berth.ship, item))
    if capacity and ashore and room:
        wanted = await berth.amount(item, min(room, ashore), capacity, "ships.ask_load", "Loading")
        if not wanted:
            return
        berth.look_again()
        amount = min(wanted, stock(berth.harbor, item), u16(capacity - cargo(berth.ship, item)))
        berth.take_aboard(item, amount)
        berth.store()
        if amount != wanted:
            player.say("ships.load_reduced", count=amount)
    elif berth.percent is not None:
        return
    elif ashore and not capacity:
        player.write(f"{ship_name(berth.ship.type)} can't carry {name}\n")
    elif ashore:
        player.say("ships.hold_full", item=name)
    elif capacity and room:
        player.say("ships.none_ashore", item=name)


def _give_up_harbor(player: Player, index: int, owner: int) -> None:
    game = player.game
    with game.sectors.edit(index) as harbor:
        abandon(harbor)
    with game.countries.edit(owner) as country:
        country.sector_count = u16(country.sector_count - 1)
        if not country.sector_count:
            country.status = Status.DEAD
    if owner == player.number:
        # The stored record has not yet paid for this command, which so becomes free.
        player.country = country
        player.see(SeenSector(*divmod(index, player.world.columns), ours=False, owner=0))
    if country.sector_count:
        return
    if owner == player.number:
        player.say("ships.own_country_emptied")
        game.report(NewsType.DISSOLVED, owner)
    else:
        player.say("ships.other_country_emptied", name=country.name)
        game.report(NewsType.DESTROYED, player.number, owner)


async def unload(player: Player) -> None:
    number = await ask.ship(player, "Ship to unload? ")
    percent = _read_percent(player, "unload cancelled")
    berth = await _moor(player, number, percent, "ships.storm_stops_unloading", unowned_is_open=True)
    if berth is None:
        return
    was_deserted = is_deserted(berth.harbor)
    for item in berth.items:
        await _unload_item(berth, item)
    if was_deserted and not is_deserted(berth.harbor):
        _settle_harbor(player, berth.index)


async def _unload_item(berth: _Berth, item: Item) -> None:
    player, name = berth.player, item_name(item)
    capacity = MOST_BUNDLES * bundle_size(berth.harbor.type, item)
    aboard, room = cargo(berth.ship, item), u16(capacity - stock(berth.harbor, item))
    if not aboard:
        if player.world.ship_capacity[item][berth.ship.type]:
            player.write(f"No {name} on board\n")
    elif not room:
        player.say("ships.harbor_full", item=name)
    elif wanted := await berth.amount(item, min(room, aboard), aboard, "ships.ask_unload", "Unloading"):
        berth.look_again()
        ashore = stock(berth.harbor, item)
        amount = min(wanted, cargo(berth.ship, item), u16(capacity - ashore))
        berth.take_aboard(item, -amount)
        # Whatever the goods, the original reckons the old workforce as if they were people.
        allow_for_new_workers(player.world, berth.harbor, item, ashore, player.now)
        berth.store()
        if amount != wanted:
            player.say("ships.transfer_reduced", count=amount)


def _settle_harbor(player: Player, index: int) -> None:
    game = player.game
    with game.sectors.edit(index) as harbor:
        harbor.owner = player.number
    count_own_sectors(player, 1)
    game.report(NewsType.TOOK_UNOCCUPIED, player.number)
    player.say("ships.harbor_taken")


def _read_percent(player: Player, refusal: str) -> int | None:
    player.line.skip_blanks()
    if player.line.at_end:
        return None
    try:
        percent = parse.number(player)
    except Cancelled:
        percent = 0
    if percent <= 0:
        raise player.refuse(refusal)
    return percent


async def _moor(
    player: Player, number: int, percent: int | None, storm: str, *, unowned_is_open: bool
) -> _Berth | None:
    if not own_ship(player, number):
        return None
    ship = update_ship(player, number)
    harbor = await visit_harbor(player, ship, storm, unowned_is_open=unowned_is_open)
    if harbor is None:
        return None
    return _Berth(player, number, ship, ship_index(player.world, ship), harbor, percent)


async def tend(player: Player) -> None:
    number = await ask.ship(player, "Ship to tend? ")
    player.line.skip_blanks()
    tender_number = await ask.ship(player, "Tender to transfer from? ")
    for each in (number, tender_number):
        if player.game.ships[each].owner != player.number:
            player.write(f"You don't own ship #{each}\n")
            return
    ship, tender = update_ship(player, number), update_ship(player, tender_number)
    if not can_be_tended(player, ship.type):
        player.complain(f"can't tend {_NEVER_TENDED[ship.type]}")
    elif tender.type != ShipType.TENDER:
        player.say("ships.not_a_tender", ship=tender_number, kind=ship_name(tender.type))
    elif (tender.row, tender.column) != (ship.row, ship.column):
        player.complain(player.text("ships.apart"))
    elif in_storm(player, tender):
        player.complain(player.text("ships.storm_stops_tending"))
    else:
        for item in (Item.MILITARY, Item.GUNS, Item.SHELLS):
            if (wanted := await _ask_transfer(player, tender, ship, item)) is not None:
                tender, ship = _transfer(player, tender_number, number, item, wanted)


@replaceable(lambda rules: rules.can_be_tended)
def can_be_tended(player: Player, kind: ShipType) -> bool:
    return kind not in _NEVER_TENDED


async def _ask_transfer(player: Player, tender: Ship, ship: Ship, item: Item) -> int | None:
    if not cargo(tender, item):
        player.say("ships.tender_empty", item=item_name(item))
        return None
    most = _most_to_pass(player, tender, ship, item)
    if not most:
        player.say("ships.hold_full", item=item_name(item))
        return None
    # Remarks that the update held back become part of the question.
    prompt = player.screen.take_pending() + player.text("ships.ask_transfer", item=item_name(item), most=most)
    return await _ask_afresh(player, prompt, most)


def _transfer(player: Player, tender_number: int, number: int, item: Item, wanted: int) -> tuple[Ship, Ship]:
    ships = player.game.ships
    with ships.edit(tender_number) as tender, ships.edit(number) as ship:
        amount = min(wanted, _most_to_pass(player, tender, ship, item))
        set_cargo(player.world, tender, item, cargo(tender, item) - amount)
        set_cargo(player.world, ship, item, cargo(ship, item) + amount)
    if amount != wanted:
        player.say("ships.transfer_reduced", count=amount)
    return tender, ship


def _most_to_pass(player: Player, tender: Ship, ship: Ship, item: Item) -> int:
    return min_u16(player.world.ship_capacity[item][ship.type] - cargo(ship, item), cargo(tender, item))


async def _ask_afresh(player: Player, prompt: str, most: int) -> int | None:
    player.line.discard_rest()
    return await ask.optional(ask.quantity(player, prompt, most))
