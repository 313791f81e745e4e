"""`lookout` and `spy`."""

from collections import Counter
from itertools import islice

from empire_formats.langston_1980.enums import Clause, Designation, Hull, Stance, Verb
from empire_formats.langston_1980.records import SectorRecord, ShipRecord
from empire_port.arithmetic import s8, s16
from empire_port.editions.langston_1980.dialogue import ask, scan
from empire_port.editions.langston_1980.pdp11 import Real, to_int
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.damage import by_technology
from empire_port.editions.langston_1980.rules.geography import STRAIGHT_STEPS, roughly, squared
from empire_port.editions.langston_1980.rules.permits import goes_ahead
from empire_port.editions.langston_1980.rules.shift import Updating
from empire_port.editions.langston_1980.rules.update import borders, update_held, updated
from empire_port.editions.langston_1980.rules.weather import pressure
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.tables import (
    CIVILIANS,
    GUNS,
    MILITARY,
    ORE,
    PLANES,
    SHELLS,
    class_of,
    kind_of,
    letter_of,
)

_MOST_LOOKOUTS = 128
_WIDEST_SPYING = 33
# Each with the unit that it is rounded to, and its column's width.
_SPIED = ((CIVILIANS, 10, 4), (MILITARY, 10, 3), (SHELLS, 10, 4), (GUNS, 5, 4), (ORE, 10, 4), (PLANES, 3, 3))


async def lookout(player: Representative) -> None:
    if ask.is_land(player.words[1]):
        async for x, y, sector in (await scan.sectors(player, player.words[1])).own():
            _look_from_land(player, x, y, sector)
        return
    chosen = await scan.own_ships(player, player.words[1], "from ship(s)? ")
    watchers = [ship for _, ship in islice(chosen, _MOST_LOOKOUTS)]
    for number, ship in ships.every(player):
        if ship.owner not in (0, player.number):
            _look_at_ship(player, watchers, number, ship)
    described: set[tuple[int, int]] = set()
    for watcher in watchers:
        _look_at_coast(player, watcher, described)


def _look_from_land(player: Representative, x: int, y: int, sector: SectorRecord) -> None:
    barometer = Real(pressure(player, x, y))
    clearness = (barometer - 480) / 250 if barometer < 720 else barometer / 730
    reach = clearness * sector.efficiency / 50 * (3.5 if sector.designation == Designation.RADAR else 1)
    reach = by_technology(player, player.number, reach)
    player.write(f"{x:3}, {y:<3} efficiency {sector.efficiency}%, range {reach:.1f}\n")
    if reach < 1 and sector.designation not in (Designation.HARBOR, Designation.BRIDGE_SPAN):
        return
    for number, ship in ships.every(player):
        if ship.owner in (0, player.number):
            continue
        if (
            squared(*player.wrapped(ship.x - x, ship.y - y))
            <= class_of(ship).visibility * (reach * reach) / 25
        ):
            _name_ship(player, number, ship, ", ")


def _name_ship(player: Representative, number: int, ship: ShipRecord, comma: str) -> None:
    owner = f"{player.nations.name(ship.owner)} (#{ship.owner})"
    player.write(f"{owner} {ships.title(number, ship)} @{ship.x}{comma}{ship.y}\n")
    player.see_ship(number, ship, ours=False, owner=ship.owner)


def _look_at_ship(player: Representative, watchers: list[ShipRecord], number: int, ship: ShipRecord) -> None:
    """A destroyer finds a submarine's snorkel at six times the range."""
    clearness, shows_snorkel = min(pressure(player, ship.x, ship.y) - 300, 500), False
    for watcher in watchers:
        reach = Real(class_of(ship).visibility * class_of(watcher).sight * clearness) / 8170
        distance_squared = squared(*player.wrapped(watcher.x - ship.x, watcher.y - ship.y))
        if reach * reach >= distance_squared:
            _name_ship(player, number, ship, ",")
            return
        if (ship.hull, watcher.hull) == (Hull.SUBMARINE, Hull.DESTROYER):
            shows_snorkel |= reach * reach * 36 >= distance_squared
    if shows_snorkel:
        player.write(f"Snorkel at {ship.x},{ship.y}\n")
        player.see_ship(None, ship, ours=False)


def _look_at_coast(player: Representative, watcher: ShipRecord, described: set[tuple[int, int]]) -> None:
    """Each sector is updated, and its owner charged, but it is not saved."""
    is_clear = pressure(player, watcher.x, watcher.y) >= 700
    for y in range(watcher.y - 1, watcher.y + 2):
        for x in range(watcher.x - 1, watcher.x + 2):
            sector = player.sectors.find(x, y) if is_clear or x == watcher.x or y == watcher.y else None
            if sector and sector.designation != Designation.SEA and (x, y) not in described:
                described.add((x, y))
                update_held(player, x, y, Updating.ANYONES)
                _describe(player, x, y, player.sectors.held)


def _describe(player: Representative, x: int, y: int, sector: SectorRecord) -> None:
    is_own, efficiency = player.sectors.is_own, roughly(sector.efficiency)
    if not sector.owner:
        player.write("Unowned ")
    else:
        player.write("Your " if is_own else f"{player.nations.name(sector.owner)} (#{sector.owner}) ")
    player.write(f"{kind_of(sector).name} {efficiency}% eff")
    facts = {"ours": sector.owner == player.number, "designation": letter_of(sector)}
    if is_own:
        player.write(f" with {sector.civilians} civilians & {sector.military} troops")
        player.see_sector(x, y, **facts, military=sector.military)
    else:
        civilians, military = roughly(sector.civilians), roughly(sector.military)
        player.write(
            f" with approx. {civilians} civilians" * (civilians > 0)
            + f" with approx. {military} troops" * (military > 0)
        )
        player.see_sector(
            x,
            y,
            **facts,
            owner=sector.owner,
            rough=True,
            efficiency=efficiency,
            civilians=max(0, civilians),
            military=max(0, military),
        )
    player.write(f" @{x}, {y}\n")


async def spy(player: Representative) -> None:
    """Each own sector in the area sends a spy to its four sides. The more there are, the safer they are."""
    area = await scan.sectors(player, player.words[1])
    columns, rows = _with_border(area.box.columns), _with_border(area.box.rows)
    if not (columns and rows):
        raise player.refuse(player.text("lookout.too_large"))
    own = {(x, y) async for x, y, _ in area.own(updating=False)}
    spies = Counter((x + across, y + down) for x, y in own for across, down in STRAIGHT_STEPS.values())
    reports = 0
    for x, y in ((x, y) for y in rows for x in columns if (x, y) in spies and (x, y) not in own):
        sector = player.sectors[x, y]
        if player.sectors.is_own or not (sector.owner or sector.designation > Designation.WILDERNESS):
            continue
        if sector.owner and not await goes_ahead(player, Clause.SPY, sector.owner):
            continue
        if not _catches_spy(player, x, y, sector, spies[x, y]):
            player.write("" if reports else "  sect   #    eff  civ mil  shl  gun  ore  pln\n")
            reports += 1
            _report(player, x, y)
    player.overlay.btus_spent = to_int(player.overlay.btus_spent + Real(reports) * 0.25 + 0.5)


def _with_border(side: range) -> range:
    """Empty if it is too long, or runs past what a byte can count to."""
    start = s8(side.start)
    stop = start + len(side) * side.step
    if len(side) > _WIDEST_SPYING or s8(stop) != stop:
        return range(0)
    return range(start - side.step, stop + side.step, side.step)


def _catches_spy(player: Representative, x: int, y: int, sector: SectorRecord, spies: int) -> bool:
    victim = sector.owner
    if sector.military <= player.random() % (100 * spies + 100) or player.is_deity:
        return False
    stance = player.nations.stance(victim, player.number)
    if stance == Stance.ALLIED:
        return False
    place = player.place_for(victim, x, y)
    if stance != Stance.AT_WAR:
        player.write(f"Spy deported from {x},{y}.\n")
        if victim:
            post.bulletin(player, victim, f"{player.nations.name(player.number)} spy deported from {place}\n")
        return True
    borders(player, x, y, player.number)
    home_x, home_y = player.overlay.neighbour
    home = updated(player, home_x, home_y, Updating.ANYONES)
    (MILITARY if home.military > 0 else CIVILIANS).add(home, -1)
    player.sectors[home_x, home_y] = home
    player.say("lookout.spy_shot", home=f"{home_x},{home_y}", place=f"{x},{y}")
    if victim:
        post.report(player, player.number, Verb.SPY_SHOT, victim)
        home_place = player.place_for(victim, home_x, home_y)
        post.bulletin(
            player, victim, f"{player.nations.name(player.number)} spy from {home_place} shot in {place}\n"
        )
    return True


def _report(player: Representative, x: int, y: int) -> None:
    if s16(player.overlay.half_hour - player.sectors.held.updated) > 3:
        update_held(player, x, y, Updating.ANYONES)
    sector = player.sectors.held
    player.write(f"{x:3},{y:<3}{sector.owner:3} ")
    player.see_sector(x, y, ours=False, owner=sector.owner)
    if pressure(player, x, y) < 700 and not player.is_deity:
        player.say("lookout.weather_bound")
        return
    figures = {
        goods.field: roughly(goods.stock(sector), unit) * goods.bundle(sector) for goods, unit, _ in _SPIED
    }
    efficiency = roughly(sector.efficiency)
    player.write(f"{letter_of(sector)} {efficiency:3}%")
    player.write("".join(f" {figures[goods.field]:{width}}" for goods, _, width in _SPIED) + "\n")
    player.see_sector(x, y, designation=letter_of(sector), rough=True, efficiency=efficiency, **figures)
