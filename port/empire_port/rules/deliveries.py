"""Standing orders that send a sector's surplus next door at the end of each update."""

from empire_formats.enums import Item, SectorType
from empire_formats.records import NO_DELIVERY, Sector
from empire_formats.world import World
from empire_port.arithmetic import s16, u16, u32
from empire_port.rules.geography import DIRECTIONS
from empire_port.rules.plague import HEALTHY, INFECTIOUS, infect
from empire_port.rules.stock import MOST_BUNDLES, allow_for_new_workers, set_stock
from empire_port.rules.transport import load_cost, terrain_cost
from empire_port.state.goods import bundle_size, stock
from empire_port.state.player import Player

_STRAIGHT, _DIAGONAL = 100, 141
_NO_ORDERS = [NO_DELIVERY] * len(Item)


def make_deliveries(player: Player, sector: Sector, row: int, column: int) -> None:
    """Stores each sector that receives something, but not the one that sends."""
    if sector.direction == _NO_ORDERS:
        return
    hundredths = sector.mobility * 100
    for item, direction in zip(Item, sector.direction, strict=True):
        if direction < NO_DELIVERY and sector.bundles[item] >= sector.threshold[item] and hundredths:
            hundredths -= _deliver(player, sector, row, column, item, hundredths)
    sector.mobility = hundredths // 100


def largest_load(
    world: World, source: SectorType, target: Sector, item: Item, surplus: int, distance: int, budget: int
) -> tuple[int, int]:
    """The most whole bundles that fit and can be paid for, and their cost, in hundredths of mobility."""
    target_bundle = bundle_size(target.type, item)
    bundle = max(bundle_size(source, item), target_bundle)
    room = u16(MOST_BUNDLES * target_bundle - stock(target, item))
    for quantity in range(min(surplus, room) // bundle * bundle, 0, -bundle):
        cost = u32(terrain_cost(world, target, load_cost(world, source, item, quantity)) * distance)
        if cost <= budget:
            return quantity, cost
    return 0, 0


def _deliver(player: Player, source: Sector, row: int, column: int, item: Item, budget: int) -> int:
    """Gives the mobility spent. The target is not updated first."""
    down, across = DIRECTIONS[source.direction[item]]
    index = player.index(row + down, column + across)
    target = player.game.sectors[index]
    bundle = bundle_size(source.type, item)
    kept = min(source.threshold[item], MOST_BUNDLES) * bundle
    surplus = (source.bundles[item] - source.threshold[item]) * bundle
    distance = _DIAGONAL if down and across else _STRAIGHT
    quantity, cost = largest_load(player.world, source.type, target, item, surplus, distance, budget)
    if quantity and target.owner != source.owner and not target.checkpoint:
        quantity = cost = 0
        if source.owner == player.number and not player.quiet:
            there = player.place(s16(row + down), s16(column + across))
            player.write(f"delivery walkout between {player.place(row, column)} and {there}\n")
    if quantity:
        _receive(player, target, item, quantity, infectious=source.plague_stage == INFECTIOUS)
        player.game.sectors[index] = target
    player.screen.release()
    set_stock(source, item, kept + surplus - quantity)
    return cost


def _receive(player: Player, target: Sector, item: Item, quantity: int, *, infectious: bool) -> None:
    bundles_before = target.bundles[item]
    set_stock(target, item, stock(target, item) + quantity)
    if item in (Item.CIVILIANS, Item.MILITARY):
        allow_for_new_workers(player.world, target, item, bundles_before, player.now)
    if infectious and target.plague_stage == HEALTHY:
        infect(player, target)
