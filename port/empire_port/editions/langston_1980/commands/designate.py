"""`designate`."""

from dataclasses import dataclass

from empire_formats.langston_1980.enums import DESIGNATION_LETTERS, Designation, Rank, Verb
from empire_formats.langston_1980.records import CONTRACT, RealmRecord, SectorRecord
from empire_port.arithmetic import divide, s8
from empire_port.editions.langston_1980.dialogue import ask, scan
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.rules.geography import AROUND
from empire_port.editions.langston_1980.state.player import Representative, plural
from empire_port.editions.langston_1980.state.teletype import Goodbye
from empire_port.editions.langston_1980.tables import GOODS, MOST, WARES, kind_numbered, kind_of

_NATURAL = (Designation.SEA, Designation.MOUNTAIN, Designation.SANCTUARY)
_WATER = (Designation.SEA, Designation.BRIDGE_SPAN)


@dataclass
class _Progress:
    # One variable serves both repacking and the searches round a sector, and is never reset. While it is
    # left outside 0 to 127, sectors that need no repacking are skipped without a word.
    is_stuck: bool = False
    has_moved_capital: bool = False


async def designate(player: Representative) -> None:
    progress = _Progress()
    async for x, y, sector in (await scan.sectors(player, player.words[1])).own(updating=False):
        if sector.designation in (Designation.MOUNTAIN, Designation.BRIDGE_SPAN) and not player.is_deity:
            continue
        question = f"{x},{y} {sector.efficiency}% {kind_of(sector).name}  desig? "
        if not (typed := await ask.text(player, player.words[2], question)):
            continue
        new = DESIGNATION_LETTERS.find(typed[0])
        if new in (-1, Designation.BRIDGE_SPAN):
            player.write('See "info sector-types"')
        elif new in _NATURAL and not player.is_deity:
            player.write(f"Only {player.nations.name(0)} can make a {kind_numbered(new).name}!\n")
        else:
            _redesignate(player, x, y, sector, new, progress)
    if progress.has_moved_capital:
        raise Goodbye


def _redesignate(
    player: Representative, x: int, y: int, sector: SectorRecord, new: int, progress: _Progress
) -> None:
    """Looking round a new harbor or an old bridge head rereads the sector, and loses the changes so far."""
    if kind_numbered(new).packing != kind_of(sector).packing:
        progress.is_stuck = not _repack(player, x, y, sector, new)
    if progress.is_stuck:
        return
    if new == Designation.CAPITAL:
        progress.has_moved_capital |= _make_capital(player, x, y, sector)
    if new == sector.designation:
        return
    _give_up_old_use(player, x, y, sector, new)
    if new == Designation.HARBOR:
        water = next(
            (step for step in AROUND if player.sectors[x + step[0], y + step[1]].designation in _WATER), None
        )
        if water is None:
            player.say("designate.landlocked", x=x, y=y)
            return
        progress.is_stuck = water[1] < 0
        sector = player.sectors[x, y]
    if sector.designation == Designation.BRIDGE_HEAD:
        _drop_spans(player, x, y)
        progress.is_stuck = False
        sector = player.sectors[x, y]
    product = kind_of(sector).product
    if product and product.goods and sector.deliveries[product.goods.number] == CONTRACT:
        sector.deliveries[product.goods.number] = 0
    sector.designation = new
    sector.efficiency = sector.production = sector.contract = 0
    player.sectors[x, y] = sector
    player.see_sector(
        x, y, designation=DESIGNATION_LETTERS[new], efficiency=0, production=0, contracted=False
    )


def _repack(player: Representative, x: int, y: int, sector: SectorRecord, new: int) -> bool:
    for goods in GOODS:
        bundles = divide(goods.total(sector), goods.bundles[kind_numbered(new).packing])
        if not 0 <= bundles <= MOST:
            player.say("designate.would_lose", x=x, y=y, goods=goods.name)
            return False
        setattr(sector, goods.field, bundles)
    return True


def _make_capital(player: Representative, x: int, y: int, sector: SectorRecord) -> bool:
    nation = player.nations[player.number]
    if nation.rank == Rank.NO_CAPITAL:
        nation.rank = Rank.NORMAL
    is_moving = bool(x or y) or sector.designation != Designation.CAPITAL
    if is_moving:
        nation.capital_x, nation.capital_y = s8(nation.capital_x + x), s8(nation.capital_y + y)
        nation.realms = [
            RealmRecord(each.left - x, each.right - x, each.top - y, each.bottom - y)
            for each in nation.realms
        ]
        player.say("designate.new_capital", x=x, y=y)
        player.hold_interrupts()
    else:
        player.write("0,0 is already your capital.\n")
    player.nations.store(player.number, nation)
    return is_moving


def _give_up_old_use(player: Representative, x: int, y: int, sector: SectorRecord, new: int) -> None:
    ore = {"tons": sector.ore, "s": plural(sector.ore), "x": x, "y": y}
    if sector.ore and sector.designation == Designation.GOLD_MINE:
        player.say("designate.gold_to_ore", **ore)
    if sector.ore and new == Designation.GOLD_MINE:
        player.say("designate.ore_lost", **ore)
        sector.ore = 0
    if sector.designation == Designation.SANCTUARY:
        post.report(player, player.number, Verb.BROKE_SANCTUARY)
    if not (x or y) and new != Designation.CAPITAL:
        nation = player.nations[player.number]
        nation.rank = Rank.NO_CAPITAL
        player.nations.store(player.number, nation)
        player.say("designate.capital_gone")
    if Designation.EXCHANGE in (sector.designation, new):
        for goods in WARES:
            sector.deliveries[goods.number] = 0


def _drop_spans(player: Representative, head_x: int, head_y: int) -> None:
    """Another head holds a span up only if it differs from this one in both x and y."""
    for x, y in ((head_x + across, head_y + down) for across, down in AROUND):
        if player.sectors[x, y].designation == Designation.BRIDGE_SPAN and not any(
            player.sectors[x + across, y + down].designation == Designation.BRIDGE_HEAD
            and x + across != head_x
            and y + down != head_y
            for across, down in AROUND
        ):
            player.write("Crumble... SCREEEECH!  Splash!\n")
            span = player.sectors[x, y]
            span.designation, span.owner = Designation.SEA, 0
            player.sectors[x, y] = span
