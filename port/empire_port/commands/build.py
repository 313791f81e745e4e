"""Building ships in harbors and spans from bridge heads."""

from contextlib import suppress
from dataclasses import dataclass, replace

from empire_formats.enums import SHIP_LETTERS, Item, SectorType, ShipType
from empire_formats.records import UNASSIGNED, Sector, Ship
from empire_port.arithmetic import s16, u16
from empire_port.dialogue import ask, scan
from empire_port.rules.credit import add_money
from empire_port.rules.geography import absolute
from empire_port.rules.numbering import take_number
from empire_port.rules.sector_update import update_sector
from empire_port.rules.stock import round_to_etu
from empire_port.rules.territory import count_own_sectors
from empire_port.sightings import Income
from empire_port.state import seen
from empire_port.state.cursor import Cursor
from empire_port.state.fixes import Fix
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import ship_name

_SPAN_PRODUCTION = 127
_LAUNCH_EFFICIENCY = 50
_SPAN_STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}


@dataclass
class _Order:
    """What to build, taken for each sector from the same column of the line last typed.

    So an answer that is longer than the command was has its tail taken as the order for all the rest.
    """

    column: int
    text: str

    async def letter(self, player: Player, question: str, letters: str, problem: str) -> str:
        # Remarks that the update held back become part of the question, and are lost if it is not asked.
        question = player.screen.take_pending() + question
        if self.text:
            player.line = Cursor(self.text)
            return await ask.letter(player, question, letters, problem)
        while await player.read(question) and not player.line.at_end:
            if len(player.line.text) >= self.column:
                self.text = player.line.text[self.column :]
            if (answer := player.line.take()) in letters:
                return answer
            player.complain(problem)
        raise Cancelled


async def build(player: Player) -> None:
    chosen = await scan.ask_sectors(player, "Sectors to build in? ")
    player.line.skip_blanks()
    order = _Order(player.line.position, player.line.rest)
    kinds: set[SectorType] = set()
    could_bridge, spent = False, 0
    async for row, column, _ in scan.each_sector(player, chosen):
        sector = update_sector(player, row, column)
        kinds.add(sector.type)
        with suppress(Cancelled):
            if sector.type == SectorType.HARBOR:
                spent += await _build_ship(player, order, row, column, sector)
            elif sector.type == SectorType.BRIDGE_HEAD and _can_bridge(player, sector):
                could_bridge = True
                spent += await _build_span(player, order, row, column)
    if not kinds & {SectorType.HARBOR, SectorType.BRIDGE_HEAD}:
        player.complain(player.text("ships.nowhere_to_build"))
    elif SectorType.BRIDGE_HEAD in kinds and not could_bridge:
        player.complain("insufficient money/production")
    elif total := spent if player.has(Fix.SHIP_PRICES) else u16(spent):
        player.write(f"That just cost you ${total}!\n")
        player.see(Income(-total, "building"))


@replaceable(lambda rules: rules.building_price)
def building_price(player: Player, kind: ShipType) -> tuple[int, int]:
    """What is charged, and what the country must have. Past $32,767 the second wraps, and then the first."""
    price = player.world.ship_cost[kind] * player.world.ship_cost_multiplier
    return (price, price) if player.has(Fix.SHIP_PRICES) else (u16(price), s16(price))


def _can_bridge(player: Player, head: Sector) -> bool:
    return head.production == _SPAN_PRODUCTION and player.country.money >= s16(player.world.bridge_cost)


async def _build_span(player: Player, order: _Order, row: int, column: int) -> int:
    game, price = player.game, player.world.bridge_cost
    question = player.text("ships.ask_span", place=player.place(row, column))
    down, across = _SPAN_STEPS[await order.letter(player, question, "udlr", "invalid span direction")]
    place = s16(row + down), s16(column + across)
    with game.sectors.edit(player.index(*place)) as span:
        if span.type != SectorType.SEA:
            raise player.refuse(player.text("ships.span_needs_sea"))
        span.type, span.owner, span.efficiency = SectorType.BRIDGE_SPAN, player.number, 100
        span.bundles[Item.SHELLS] = 0  # any mines
        span.last_update = round_to_etu(player.world, player.now)
    with game.sectors.edit(player.index(row, column)) as head:
        head.production = 0
    count_own_sectors(player, 1)
    add_money(player, player.number, -price)
    player.write(f"Bridge span built over {player.place(*place)}.\n")
    seen.sector(player, place, SectorType.BRIDGE_SPAN, ours=True)
    return price


async def _build_ship(player: Player, order: _Order, row: int, column: int, before: Sector) -> int:
    place = player.place(row, column)
    question = player.text("ships.ask_kind", production=before.production, place=place)
    letter = await order.letter(player, question, SHIP_LETTERS, "invalid ship type")
    kind = ShipType(SHIP_LETTERS.index(letter))
    production = player.world.ship_cost[kind]
    price, needed = building_price(player, kind)
    with player.game.sectors.edit(player.index(row, column)) as harbor:
        # The original keeps everyone else waiting for the answer. Here they play on, and may take the harbor.
        if (harbor.type, harbor.owner) != (before.type, before.owner):
            raise player.refuse(player.text("ships.harbor_lost", place=place))
        if production > harbor.production:
            raise player.refuse("insufficient production units")
        if needed > player.country.money:
            raise player.refuse(player.text("ships.cannot_afford"))
        harbor.production -= production
        harbor.ship_count += 1
    add_money(player, player.number, -price)
    number = take_number(player, "next_ship")
    player.game.ships[number] = new_ship(player, kind, *absolute(player, row, column))
    player.write(f"Built {ship_name(kind)} number {number} at {place}.\n")
    seen.ship(player, number, kind, (row, column), ours=True)
    return price


@replaceable(lambda rules: rules.new_ship)
def new_ship(player: Player, kind: ShipType, row: int, column: int) -> Ship:
    return replace(
        Ship.blank(),
        last_update=round_to_etu(player.world, player.now),
        technology=player.country.technology,
        type=kind,
        fleet=UNASSIGNED,
        owner=player.number,
        efficiency=_LAUNCH_EFFICIENCY,
        row=row,
        column=column,
    )
