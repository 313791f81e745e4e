"""`navigate`. A ship is saved only when it stops, so one that is cut off has not moved."""

from dataclasses import dataclass
from itertools import islice

from empire_formats.langston_1980.enums import Designation, Hull, Verb
from empire_formats.langston_1980.records import SectorRecord, ShipRecord
from empire_port.arithmetic import s8
from empire_port.editions.langston_1980.dialogue import scan
from empire_port.editions.langston_1980.pdp11 import Real, to_int
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.damage import by_technology, damage
from empire_port.editions.langston_1980.rules.geography import step_length, step_of, take_order
from empire_port.editions.langston_1980.rules.permits import Passage, pass_checkpoint
from empire_port.editions.langston_1980.rules.weather import pressure
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.typed import NOTHING, Typed
from empire_port.editions.langston_1980.tables import class_of, letter_of
from empire_port.sightings import Reason, Refusal

_NO_LEAST = 9999
_FAIR_WINDS = 430
_LEAST_HARBOR = 2  # efficiency


@dataclass
class _Vessel:
    number: int
    ship: ShipRecord
    mobility: Real
    is_under_way: bool

    @property
    def title(self) -> str:
        return ships.title(self.number, self.ship)


@dataclass
class _Voyage:
    vessels: list[_Vessel]
    least_mobility: Real
    is_route_dropped: bool = False


async def navigate(player: Representative) -> None:
    voyage = await _assemble(player)
    if not voyage.vessels:
        return
    flagship = voyage.vessels[0]
    keys = (Typed.of("") if player.words[2] is NOTHING else player.words[2]).keys()
    player.hold_interrupts()
    order = ""
    while order != "e":
        if flagship.is_under_way and (voyage.is_route_dropped or not keys.peek()):
            player.see_arrival(flagship.ship.x, flagship.ship.y)
            place = f"{flagship.ship.x}, {flagship.ship.y}"
            keys = (
                await player.ask(f"<{flagship.mobility:.1f}:{voyage.least_mobility:.1f}: {place}> ")
            ).keys()
        order = take_order(keys) if flagship.is_under_way else "e"
        step = (0, 0) if order in ("v", "e") else step_of(order)
        voyage.is_route_dropped = step is None
        if step is None:
            player.say("navigate.keys")
            continue
        voyage.least_mobility = Real(_NO_LEAST)
        for vessel in voyage.vessels:
            if vessel.is_under_way:
                await _sail(player, voyage, vessel, order, step)


async def _assemble(player: Representative) -> _Voyage:
    voyage = _Voyage([], Real(_NO_LEAST))
    for number, ship in islice(await scan.own_ships(player, player.words[1], "Ship(s)? "), scan.LONGEST_LIST):
        vessel = _Vessel(number, ship, Real(ship.mobility), ship.mobility > 0)
        if vessel.is_under_way:
            voyage.least_mobility = min(voyage.least_mobility, vessel.mobility)
        else:
            player.say("navigate.no_mobility", ship=vessel.title, x=ship.x, y=ship.y)
            player.see(Refusal(Reason.NO_MOBILITY))
            if not voyage.vessels:
                raise Stopped(is_refunded=False)
        barometer = pressure(player, ship.x, ship.y)
        if barometer < 715 and not any(ships.is_at(each.ship, ship.x, ship.y) for each in voyage.vessels):
            player.write(f"Barometer @{barometer} in {ship.x}, {ship.y}\n")
        voyage.vessels.append(vessel)
    return voyage


async def _sail(
    player: Representative, voyage: _Voyage, vessel: _Vessel, order: str, step: tuple[int, int]
) -> None:
    """Viewing and ending count as a step to the same sector."""
    ship = vessel.ship
    x, y = player.wrapped(ship.x + step[0], ship.y + step[1])
    winds = min(pressure(player, x, y) - 300, _FAIR_WINDS)
    cost = Real(0) if step == (0, 0) or player.is_deity else _cost(player, ship, winds, step)
    sector = player.sectors.find(x, y)
    passage = Passage.CLOSED
    if sector and cost is not None:
        if order == "v":
            _view(player, vessel, x, y, sector)
        passage = await _passage(player, sector)
    if sector and passage == Passage.CAUGHT:
        player.write(f"{vessel.title} impounded @ {x},{y} by {player.nations.name(sector.owner)}\n")
        ship.owner = sector.owner
        player.see_ship(vessel.number, ship, ours=False, owner=sector.owner)
        _stop(player, vessel)
        return
    if sector is None or cost is None or passage == Passage.CLOSED:
        player.write(f"{vessel.title} can't go to {x},{y}\n")
        voyage.is_route_dropped = True
        voyage.least_mobility = min(voyage.least_mobility, vessel.mobility)
        return
    ship.x, ship.y = x, y
    vessel.mobility -= cost
    if vessel.mobility < 0 or order == "e":
        player.write(f"{vessel.title} stopped at {x},{y}\n")
        player.see_ship(vessel.number, ship)
        _stop(player, vessel)
        return
    voyage.least_mobility = min(voyage.least_mobility, vessel.mobility)
    if order != "v":
        voyage.is_route_dropped |= _strikes_mine(player, vessel, sector)
        voyage.is_route_dropped |= _meets_storm(player, vessel, winds)


def _cost(player: Representative, ship: ShipRecord, winds: int, step: tuple[int, int]) -> Real | None:
    """Technology counts for half of a ship's speed. A wreck can't move."""
    speed = Real(class_of(ship).speed * ship.efficiency) * 0.01 * winds
    speed = (by_technology(player, player.number, speed) + speed) / 2
    return Real(103_200) * step_length(*step) / speed if speed else None


def _is_harbor(sector: SectorRecord) -> bool:
    return sector.designation == Designation.HARBOR and sector.efficiency >= _LEAST_HARBOR


def _view(player: Representative, vessel: _Vessel, x: int, y: int, sector: SectorRecord) -> None:
    player.write(f"{vessel.title} ")
    waters = {Designation.SEA: "on open sea", Designation.BRIDGE_SPAN: "under bridge span"}
    if _is_harbor(sector):
        player.write(f"in {sector.efficiency}% harbor @ {x},{y}\n")
        player.see_sector(x, y, designation=letter_of(sector), rough=False, efficiency=sector.efficiency)
    elif sector.designation in waters:
        player.write(f"{waters[Designation(sector.designation)]} @ {x},{y}\n")
        player.see_sector(x, y, designation=letter_of(sector))


async def _passage(player: Representative, sector: SectorRecord) -> Passage:
    if _is_harbor(sector):
        return Passage.OPEN if player.sectors.is_own else await pass_checkpoint(player, sector)
    return (
        Passage.OPEN if sector.designation in (Designation.SEA, Designation.BRIDGE_SPAN) else Passage.CLOSED
    )


def _stop(player: Representative, vessel: _Vessel) -> None:
    vessel.ship.mobility, vessel.is_under_way = s8(to_int(vessel.mobility)), False
    ships.store(player, vessel.number, vessel.ship)


def _strikes_mine(player: Representative, vessel: _Vessel, sector: SectorRecord) -> bool:
    """A minesweep first has five tries at them, or at the shells in another's harbor."""
    x, y = vessel.ship.x, vessel.ship.y
    if vessel.ship.hull == Hull.MINESWEEP and sector.shells > 0 and not player.sectors.is_own:
        for _ in range(5):
            if sector.shells and player.random() < 20000:
                player.write("Sweep...\n")
                sector.shells -= 1
        player.sectors[x, y] = sector
    if (
        sector.designation != Designation.SEA
        or sector.shells <= 0
        or player.random() // sector.shells >= 1638
    ):
        return False
    player.say("navigate.mine", ship=vessel.title, x=x, y=y)
    post.report(player, player.number, Verb.HIT_MINE)
    percent = 25 + player.random() % 25
    damage(player, vessel.ship, percent)
    sector.shells -= 1
    player.sectors[x, y] = sector
    player.write(f"{percent}% damage sustained\n")
    return True


def _meets_storm(player: Representative, vessel: _Vessel, winds: int) -> bool:
    if winds >= 400 or winds >= player.random() % 450:
        return False
    percent = 15 + player.random() % 10
    player.write(f"\a{vessel.title} in {vessel.ship.x},{vessel.ship.y} reports {percent}% storm damage!\n")
    damage(player, vessel.ship, percent)
    post.report(player, player.number, Verb.STORM_AT_SEA)
    return True
