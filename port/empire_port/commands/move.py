"""`move`: carrying people or goods over land."""

from dataclasses import dataclass

from empire_formats.enums import Item, NewsType, SectorType, Status
from empire_formats.records import Sector
from empire_port.arithmetic import u16
from empire_port.commands.route import END, VIEW, Next, follow, read_heading, take_order
from empire_port.dialogue import ask
from empire_port.rules.checkpoints import passes_checkpoint
from empire_port.rules.geography import abandon
from empire_port.rules.plague import HEALTHY, INFECTIOUS, infect
from empire_port.rules.sector_update import access_sector
from empire_port.rules.stock import MOST_BUNDLES, allow_for_new_workers, round_to_etu, set_stock
from empire_port.rules.territory import count_own_sectors, hand_over, is_deserted, set_own_status
from empire_port.rules.transport import load_cost
from empire_port.rules.travel import overland_cost, weather_at
from empire_port.sightings import Reason
from empire_port.state import seen
from empire_port.state.fixes import Fix
from empire_port.state.goods import bundle_size, stock
from empire_port.state.places import Position
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import item_name, sector_name

_PEOPLE = (Item.CIVILIANS, Item.MILITARY)
_OPEN_TO_ALL = (SectorType.HIGHWAY, SectorType.BRIDGE_SPAN)


@dataclass
class _Convoy:
    """Goods on the road. They have with them all the mobility of the sector that they left."""

    player: Player
    item: Item
    quantity: int
    position: Position
    mobility: int  # in tenths, as is the cost
    cost: int
    left_sector_empty: bool
    carries_plague: bool = False
    drowned: bool = False

    def prompt(self) -> str:
        seen.whereabouts(self.player, self.position)
        return f"<{self.mobility // 10}.{self.mobility % 10}:{self.player.place(*self.position)}> "

    async def step(self) -> Next:
        player = self.player
        if take_order(player.line, END):
            return Next.STOP
        if take_order(player.line, VIEW):
            here = player.game.sectors[player.index(*self.position)]
            player.write(f"Current sector: {player.place(*self.position)}: {sector_name(here.type)}\n")
            seen.sector(player, self.position, here.type)
            return Next.STEP
        if (heading := read_heading(player, player.line)) is None:
            return Next.ASK

        ahead = heading.after(self.position)
        sector = access_sector(player, *ahead)
        cost = overland_cost(player, sector, weather_at(player, ahead), heading.cost(self.cost * 10))
        if cost > self.mobility:
            player.complain("insufficient mobility", Reason.NO_MOBILITY)
            return Next.ASK
        if not await _may_enter(player, ahead, sector):
            return Next.ASK
        behind, self.position = self.position, ahead
        self.mobility -= cost
        if sector.type == SectorType.SEA:
            self.drowned = True
            return Next.STOP
        if sector.plague_stage == INFECTIOUS:
            self.carries_plague = True
        elif self.carries_plague and sector.plague_stage == HEALTHY:
            _infect_sector_behind(player, behind)
        return Next.STEP


async def move(player: Player) -> None:
    item = await ask.item(player, player.text("move.which_goods"))
    player.line.skip_blanks()
    start = await ask.sector(player, player.text("move.from_where"))
    if not await may_take_from(player, start):
        raise player.refuse(player.text("war.not_your_sector"))
    source = access_sector(player, *start)
    quantity = await _ask_quantity(player, source, item)

    convoy = _set_out(player, start, source.type, item, quantity)
    await follow(player, convoy)
    if convoy.drowned:
        returned = _drown(convoy)
    else:
        returned = _unload(convoy) if may_unload(player, source, item, convoy.position) else convoy.quantity

    with player.game.sectors.edit(player.index(*start)) as source:
        source.mobility = min(127, source.mobility + convoy.mobility // 10)
        set_stock(source, item, stock(source, item) + returned)
    if convoy.left_sector_empty and player.country.sector_count == 0:
        set_own_status(player, Status.RESIGNED)
        player.say("war.nation_gone")
        player.game.report(NewsType.DISSOLVED, player.number)


@replaceable(lambda rules: rules.may_take_from)
async def may_take_from(player: Player, start: Position) -> bool:
    return player.game.sectors[player.index(*start)].owner == player.number or player.is_deity


@replaceable(lambda rules: rules.may_unload)
def may_unload(player: Player, source: Sector, item: Item, end: Position) -> bool:
    """In 2.0 any sector takes any goods."""
    return True


async def _ask_quantity(player: Player, source: Sector, item: Item) -> int:
    bundle, most = bundle_size(source.type, item), stock(source, item)
    player.line.skip_blanks()
    asked = await ask.quantity(player, player.text("move.how_many", most=most), most)
    if asked < bundle:
        raise Cancelled
    player.line.skip_blanks()
    if source.type == SectorType.SANCTUARY:
        player.write("You are breaking sanctuary!!!\n")
        player.game.report(NewsType.BROKE_SANCTUARY, player.number)
    quantity = asked - asked % bundle
    if quantity != asked:
        player.say("move.whole_bundles", quantity=quantity)
    return quantity


def _set_out(player: Player, start: Position, kind: SectorType, item: Item, quantity: int) -> _Convoy:
    """The sector may have changed during the questions, and even changed hands. The goods still leave."""
    with player.game.sectors.edit(player.index(*start)) as source:
        there = stock(source, item)
        if there < quantity:
            quantity = _load_after_losses(player, there, bundle_size(kind, item))
        set_stock(source, item, there - quantity)
        mobility, source.mobility = source.mobility, 0
        if kind == SectorType.SANCTUARY:
            source.type = SectorType.CAPITAL
        deserted = is_deserted(source) and source.owner == player.number
        if deserted:
            abandon(source)
    if kind == SectorType.SANCTUARY:
        seen.sector(player, start, SectorType.CAPITAL)
    if deserted:
        player.say("move.deserting", place=player.place(*start))
        seen.sector(player, start, owner=0)
        count_own_sectors(player, -1)
    cost = u16(load_cost(player.world, kind, item, quantity) * 10)
    return _Convoy(player, item, quantity, start, mobility * 10, cost, deserted)


def _load_after_losses(player: Player, there: int, bundle: int) -> int:
    """A load that is shelled to nothing sets out all the same, and so scouts for free."""
    quantity = there - there % bundle
    player.say("move.load_shelled", quantity=quantity)
    if quantity == 0 and player.has(Fix.FREE_SCOUT):
        raise Cancelled
    return quantity


async def _may_enter(player: Player, position: Position, sector: Sector) -> bool:
    if sector.owner in (0, player.number) or player.is_deity:
        return True
    if sector.checkpoint:
        return await passes_checkpoint(player, *position, sector)
    if sector.type in _OPEN_TO_ALL:
        return True
    player.say("move.foreign_sector", place=player.place(*position))
    seen.sector(player, position, ours=False)
    return False


def _infect_sector_behind(player: Player, behind: Position) -> None:
    # The original looks at the sector ahead, but gives the plague to the one just left.
    with player.game.sectors.edit(player.index(*behind)) as sector:
        infect(player, sector)


def _drown(convoy: _Convoy) -> int:
    player = convoy.player
    message = "move.drowned" if convoy.item in _PEOPLE else "move.dumped"
    place = player.place(*convoy.position)
    player.say(message, quantity=convoy.quantity, item=item_name(convoy.item), place=place)
    seen.sector(player, convoy.position, SectorType.SEA)
    return 0


def _unload(convoy: _Convoy) -> int:
    """Give how much goes back for want of room."""
    player, item = convoy.player, convoy.item
    with player.game.sectors.edit(player.index(*convoy.position)) as sector:
        settles = sector.owner == 0 and item in _PEOPLE
        if settles:
            player.say("war.sector_taken", place=player.place(*convoy.position))
            seen.sector(player, convoy.position, ours=True)
            hand_over(sector, player.number, round_to_etu(player.world, player.now))
        bundles_before = sector.bundles[item]
        returned = _turned_back(player, sector, item, convoy.quantity)
        set_stock(sector, item, stock(sector, item) + convoy.quantity - returned)
        if item in _PEOPLE:
            allow_for_new_workers(player.world, sector, item, bundles_before, player.now)
    if settles:
        count_own_sectors(player, 1)
        player.game.report(NewsType.TOOK_UNOCCUPIED, player.number)
    return returned


def _turned_back(player: Player, sector: Sector, item: Item, quantity: int) -> int:
    bundle = bundle_size(sector.type, item)
    room = u16(bundle * MOST_BUNDLES - stock(sector, item))
    if quantity > room:
        player.say("move.no_room", quantity=quantity, returned=quantity - room)
        return quantity - room
    if loose := quantity % bundle:
        player.write(f"Incorrect packaging, {loose} sent back\n")
    return loose
