"""Goods that a sector sends to a neighbour at each update."""

from empire_formats.langston_1980.enums import Designation, Infection
from empire_formats.langston_1980.records import CONTRACT, SectorRecord
from empire_port.arithmetic import divide, s8
from empire_port.editions.langston_1980.pdp11 import Real, to_int
from empire_port.editions.langston_1980.rules.geography import delivery_step, delivery_threshold
from empire_port.editions.langston_1980.rules.shift import Spell, Updating
from empire_port.editions.langston_1980.tables import GOODS, MOST, ORE, SHELLS, Goods, kind_numbered


def run(spell: Spell) -> None:
    """Each delivery may use half of the mobility that is left."""
    sector, kind = spell.sector, kind_numbered(spell.designation)
    drag = kind.terrain * 80 + 21 - sector.efficiency
    if not (drag and any(sector.deliveries)):
        return
    ease, is_infectious = Real(1000) / drag, sector.plague == Infection.INFECTIOUS
    for goods in GOODS[: SHELLS.number] if spell.designation == Designation.EXCHANGE else GOODS:
        sector = spell.sector
        delivery = sector.deliveries[goods.number]
        surplus = goods.stock(sector) - delivery_threshold(delivery)
        if not delivery & 0x0F or delivery == CONTRACT or surplus <= 0:
            continue
        bundles = to_int(min(ease / goods.weight * divide(sector.mobility, 2), Real(surplus)))
        if bundles > 0:
            bundle = goods.bundles[kind.packing]
            sent = divide(_send(spell, goods, bundles * bundle, bundle, is_infectious), bundle)
            sector = spell.player.sectors[spell.x, spell.y]
            goods.add(sector, -sent)
            sector.mobility = s8(to_int(sector.mobility - goods.weight / ease * sent))


def _send(spell: Spell, goods: Goods, amount: int, bundle: int, is_infectious: bool) -> int:
    """Gives how many arrive. Who is told of trouble goes by who owns the far end."""
    player, source = spell.player, spell.sector
    across, down = delivery_step(source.deliveries[goods.number])
    x, y, sender = spell.x + across, spell.y + down, source.owner
    player.sectors[spell.x, spell.y] = source
    target = player.sectors.find(x, y)
    if target is None or not (target.owner == sender or target.checkpoint):
        if spell.is_own or (sender == player.number and Updating.QUIET not in spell.mode):
            player.write(f"{goods.name} delivery walkout between {spell.x},{spell.y} & {x},{y}\n")
        return 0
    if goods is ORE and mixes_ores(spell.designation, target):
        if spell.is_remarked:
            player.say("update.ores_differ", x=x, y=y)
        return 0
    target_bundle, room = goods.bundle(target), MOST - goods.stock(target)
    if amount // target_bundle > room:
        if spell.is_own and Updating.VERBOSE in spell.mode:
            player.write(f"Delivery backlog ({goods.name}) -- {spell.x},{spell.y} to {x},{y}\n")
        amount = room * target_bundle
    amount -= amount % (bundle if bundle == target_bundle else bundle * target_bundle)
    goods.add(target, amount // target_bundle)
    if is_infectious and target.plague == Infection.HEALTHY:
        target.plague = Infection.EXPOSED
    player.sectors[x, y] = target
    return amount


def mixes_ores(source: int, target: SectorRecord) -> bool:
    """The ore in a gold mine is gold ore, which no other sector may hold."""
    return (source == Designation.GOLD_MINE) != (target.designation == Designation.GOLD_MINE)
