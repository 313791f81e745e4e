"""`move`. The goods stay where they are until the journey ends."""

from dataclasses import dataclass

from empire_formats.langston_1980.enums import Designation, Infection, Verb
from empire_formats.langston_1980.records import SectorRecord
from empire_port.arithmetic import divide, s8
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.pdp11 import Real, damaged_product, to_int
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.rules.deliveries import mixes_ores
from empire_port.editions.langston_1980.rules.geography import step_length, step_of, take_order
from empire_port.editions.langston_1980.rules.permits import Passage, pass_checkpoint
from empire_port.editions.langston_1980.rules.shift import Updating
from empire_port.editions.langston_1980.rules.update import WORKING_EFFICIENCY, updated
from empire_port.editions.langston_1980.rules.weather import pressure
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.typed import NOTHING, Keys, Typed
from empire_port.editions.langston_1980.tables import (
    CIVILIANS,
    GOODS_BY_LETTER,
    MOST,
    ORE,
    Goods,
    kind_of,
    letter_of,
)
from empire_port.sightings import Reason, Refusal


@dataclass
class _Convoy:
    goods: Goods
    bundles: int
    origin: tuple[int, int]
    source: SectorRecord  # as it was at the start
    mobility: Real
    x: int
    y: int

    @property
    def amount(self) -> int:
        return self.bundles * self.goods.bundle(self.source)


async def move(player: Representative) -> None:
    convoy = await _muster(player)
    keys = Typed.of("").keys() if player.words[4] is NOTHING else player.words[4].keys()
    player.hold_interrupts()
    while True:
        if not keys.peek():
            player.see_arrival(convoy.x, convoy.y)
            answer = await player.ask(f"<{convoy.mobility:.1f}: {convoy.x},{convoy.y}> ")
            keys = (Typed.of("e") if answer is NOTHING else answer).keys()
        order = take_order(keys)
        if order == "e":
            break
        if order == "v":
            _view(player, convoy)
        elif not await _advance(player, convoy, order, keys):
            player.sectors.find(convoy.x, convoy.y)
            keys.replace_next("")
    _leave_source(player, convoy, _arrive(player, convoy))


async def _muster(player: Representative) -> _Convoy:
    letter = (await ask.text(player, player.words[1], "move what? "))[:1]
    if (goods := GOODS_BY_LETTER.get(letter)) is None:
        raise player.refuse(f"what's {letter}?")
    x, y, source = await ask.required_sector(player, player.words[2], "from sector : ")
    if (
        not player.sectors.is_own
        and (passage := await pass_checkpoint(player, source, "Not yours\n")) != Passage.OPEN
    ):
        player.overlay.btus_spent += 2 * (passage == Passage.CAUGHT)
        raise Stopped(is_refunded=passage == Passage.CLOSED)
    source = updated(player, x, y, Updating.TO_THE_MINUTE)
    if source.designation == Designation.SANCTUARY:
        player.say("move.leaving_sanctuary")
    if pressure(player, x, y) < 710:
        later = pressure(player, x, y, 9)
        player.write("Particularly " * (later < 685) + f"Bad weather. Barometer @{later}\n")
    bundles = divide(
        await ask.number(player, player.words[3], f"Quantity? (max {goods.total(source)}) "),
        goods.bundle(source),
    )
    if bundles > goods.stock(source):
        bundles = goods.stock(source)
        player.write(f"Only moving {goods.total(source)}.\n")
    if bundles <= 0:
        raise Stopped
    return _Convoy(goods, bundles, (x, y), source.copy(), Real(source.mobility), x, y)


def _view(player: Representative, convoy: _Convoy) -> None:
    sector, goods = player.sectors.held, convoy.goods
    player.write(f"{sector.efficiency}% {kind_of(sector).name} with {CIVILIANS.total(sector)} civilians")
    player.write(".\n" if goods is CIVILIANS else f" and {goods.total(sector)} {goods.name}.\n")
    figures = {each.field: each.total(sector) for each in (CIVILIANS, goods)}
    player.see_sector(
        convoy.x,
        convoy.y,
        designation=letter_of(sector),
        rough=False,
        efficiency=sector.efficiency,
        **figures,
    )


async def _advance(player: Representative, convoy: _Convoy, order: str, keys: Keys) -> bool:
    """False if the convoy stays, and the rest of its route is dropped."""
    if (step := step_of(order)) is None:
        player.write(f'"{order}" is not legal...')
        if order[:1] not in ("/", "\\"):
            player.write("u = -y, d = +y, l = -x, r = +x, v = view, e = end\n")
        return False
    x, y = convoy.x + step[0], convoy.y + step[1]
    sector = player.sectors.find(x, y)
    if sector and (player.is_deity or await _enters(player, convoy, x, y, sector, keys)):
        convoy.x, convoy.y = x, y
        return True
    player.write("You can't go there...\n")
    return False


async def _enters(
    player: Representative, convoy: _Convoy, x: int, y: int, sector: SectorRecord, keys: Keys
) -> bool:
    if sector.designation == Designation.SANCTUARY:
        player.write("Converts, huh?\n")
        keys.replace_next("e")
        return True
    if not kind_of(sector).terrain:
        return False
    if sector.owner and not player.sectors.is_own:
        passage = await pass_checkpoint(player, sector)
        if passage == Passage.CAUGHT:
            player.write("You have been arrested\a!\n")
            keys.replace_next("e")
        if passage != Passage.OPEN:
            return passage == Passage.CAUGHT
    effort = Real(kind_of(sector).terrain * 80 + 20 - sector.efficiency) / 500
    if (barometer := pressure(player, x, y)) < 725:
        effort += Real(10) / (barometer - 300)
    load = Real(convoy.bundles * convoy.goods.weight) * step_length(x - convoy.x, y - convoy.y)
    needed, used = damaged_product(effort, load)
    if convoy.mobility < needed:
        player.write("Not enough mobility.  ")
        player.see(Refusal(Reason.NO_MOBILITY))
        return False
    convoy.mobility -= used
    return True


def _arrive(player: Representative, convoy: _Convoy) -> int:
    """Gives the bundles that the source loses. What finds no room is said to be returned, but is lost."""
    goods, x, y = convoy.goods, convoy.x, convoy.y
    sector = updated(player, x, y, Updating.TO_THE_MINUTE | Updating.ANYONES)
    _check_welcome(player, convoy, sector)
    packed, repacked, taken = goods.bundle(convoy.source), goods.bundle(sector), convoy.bundles
    offered = convoy.amount // repacked * repacked // packed * packed // repacked
    left = min(offered, MOST - goods.stock(sector))
    if left != offered and (x, y) != convoy.origin:
        player.say("move.no_room", amount=left * repacked)
    elif left * repacked != convoy.amount:
        player.say("move.odd_bundle", bundle=repacked, amount=left * repacked)
        taken = left * repacked // packed
    goods.add(sector, left)
    if (
        not sector.owner
        and sector.designation != Designation.SANCTUARY
        and max(sector.civilians, sector.military) > 0
    ):
        sector.owner, sector.updated = player.number, player.overlay.half_hour
        player.write(f"Sector {x},{y} is now yours.\n")
        player.see_sector(x, y, ours=True, owner=player.number)
    if convoy.source.plague == Infection.INFECTIOUS and sector.plague == Infection.HEALTHY:
        sector.plague = Infection.EXPOSED
    player.sectors[x, y] = sector
    return taken


def _check_welcome(player: Representative, convoy: _Convoy, sector: SectorRecord) -> None:
    if convoy.goods.bundle(sector) > 1:
        if sector.efficiency < WORKING_EFFICIENCY and convoy.goods is not CIVILIANS:
            raise player.fail("Sector under construction")
        if sector.civilians + 10 < convoy.amount // 5:
            raise player.fail(player.text("move.too_few_hands"))
    if convoy.goods is ORE and mixes_ores(convoy.source.designation, sector):
        if sector.designation == Designation.GOLD_MINE:
            raise player.fail(player.text("move.plain_ore"))
        raise player.fail(player.text("move.gold_ore"))


def _leave_source(player: Representative, convoy: _Convoy, bundles: int) -> None:
    source = player.sectors[convoy.origin]
    convoy.goods.add(source, -bundles)
    mobility = convoy.mobility + (source.mobility - convoy.source.mobility)
    source.mobility = s8(min(MOST, max(0, to_int(mobility))))
    if source.designation == Designation.SANCTUARY and not player.is_deity:
        source.designation = Designation.CAPITAL
        post.report(player, player.number, Verb.BROKE_SANCTUARY)
        x, y = convoy.origin
        player.write(f"{x},{y} is no longer a sanctuary.\n")
        player.see_sector(x, y, designation=letter_of(source))
    player.sectors[convoy.origin] = source
