"""`build`: ships in harbors, and spans from bridge heads."""

from dataclasses import dataclass

from empire_formats.langston_1980.enums import Clause, Designation
from empire_formats.langston_1980.records import NO_FLEET, SectorRecord, ShipRecord
from empire_port.editions.langston_1980.dialogue import scan
from empire_port.editions.langston_1980.rules import ships
from empire_port.editions.langston_1980.rules.geography import STRAIGHT_STEPS
from empire_port.editions.langston_1980.rules.permits import check_treaties
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.tables import HULL_BY_LETTER, MOST, SHIP_CLASSES

_DOLLARS_A_TON = 9
_SPAN_PRICE = MOST * _DOLLARS_A_TON


@dataclass
class _Commission:
    hull: int | None  # if the command line names one
    direction: str  # the first that is given serves for every span. The d of a destroyer counts as one.
    cash: int
    next_number: int = 0


async def build(player: Representative) -> None:
    await check_treaties(player, Clause.BUILD)
    area = await scan.sectors(player, player.words[1])
    letter = player.words[2][0] if player.words[2].is_given else ""
    if letter and letter not in HULL_BY_LETTER:
        raise Stopped
    direction = letter if letter in STRAIGHT_STEPS else ""
    order = _Commission(HULL_BY_LETTER.get(letter), direction, player.nations[player.number].money)
    async for x, y, sector in area.own():
        if sector.designation == Designation.BRIDGE_HEAD:
            await _build_span(player, x, y, sector, order)
        elif (
            sector.designation == Designation.HARBOR
            and sector.production >= SHIP_CLASSES[order.hull or 0].tons
        ):
            hull = await _ask_hull(player, x, y, sector, order) if order.hull is None else order.hull
            if hull is not None and _can_afford(player, hull, order):
                _launch(player, x, y, sector, hull, order)


async def _ask_hull(
    player: Representative, x: int, y: int, harbor: SectorRecord, order: _Commission
) -> int | None:
    while answer := await player.ask(f"{harbor.production} prod. units in {x}, {y} kind of ship? "):
        if (hull := HULL_BY_LETTER.get(answer[0])) is None:
            player.write("types are :\n" + "".join(f"{each.name:>12} {each.tons}\n" for each in SHIP_CLASSES))
        elif harbor.production < SHIP_CLASSES[hull].tons:
            player.write(f"A {SHIP_CLASSES[hull].name} requires {SHIP_CLASSES[hull].tons} prod. units\n")
        elif _can_afford(player, hull, order):
            return hull
    return None


def _can_afford(player: Representative, hull: int, order: _Commission) -> bool:
    price = SHIP_CLASSES[hull].tons * _DOLLARS_A_TON
    if price > order.cash:
        player.say("build.ship_too_dear", kind=SHIP_CLASSES[hull].name, price=price, cash=order.cash)
    return price <= order.cash


def _pay(player: Representative, order: _Commission, price: int) -> None:
    player.overlay.cost += price
    order.cash -= price


def _launch(
    player: Representative, x: int, y: int, harbor: SectorRecord, hull: int, order: _Commission
) -> None:
    _pay(player, order, SHIP_CLASSES[hull].tons * _DOLLARS_A_TON)
    number = order.next_number
    while (slot := ships.find(player, number)) and slot.owner:
        number += 1
    order.next_number = number + 1
    ship = ShipRecord.blank()
    ship.owner, ship.hull, ship.efficiency, ship.fleet = player.number, hull, 50, NO_FLEET
    ship.x, ship.y, ship.updated = x, y, player.overlay.half_hour
    ships.store(player, number, ship)
    player.write(f"{ships.title(number, ship)} built in sector {x}, {y}\n")
    player.see_ship(number, ship, ours=True, owner=player.number, sunk=False)
    harbor.production -= SHIP_CLASSES[hull].tons
    player.sectors[x, y] = harbor


async def _build_span(player: Representative, x: int, y: int, head: SectorRecord, order: _Commission) -> None:
    if head.production < MOST:
        player.say("build.too_little_production", x=x, y=y, production=head.production)
        return
    if not order.direction:
        player.write(f"Bridge head at {x},{y}; ")
        order.direction = (await player.ask(player.text("build.ask_direction")))[:1]
    if order.direction not in STRAIGHT_STEPS:
        if order.direction:
            player.write(f"{order.direction}? u=up, d=down, l=left, r=right\n")
        return
    across, down = STRAIGHT_STEPS[order.direction]
    span_x, span_y = x + across, y + down
    span = player.sectors.find(span_x, span_y)
    if span is None or span.designation != Designation.SEA:
        player.write(f"{span_x},{span_y} is not a water sector\n")
    elif order.cash < _SPAN_PRICE:
        player.say("build.span_too_dear", price=_SPAN_PRICE, cash=order.cash)
    else:
        _pay(player, order, _SPAN_PRICE)
        span.designation, span.efficiency = Designation.BRIDGE_SPAN, 20
        player.sectors[span_x, span_y] = span
        head = player.sectors[x, y]
        head.production = 0
        player.sectors[x, y] = head
        player.write(f"Bridge span built over {span_x},{span_y}\n")
        player.see_sector(span_x, span_y, designation="=")
