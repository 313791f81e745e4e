"""Bringing a sector up to date, which happens whenever a command looks at it closely."""

from functools import lru_cache

from empire_formats.langston_1980.enums import Designation, Verb
from empire_formats.langston_1980.records import NationRecord, SectorRecord
from empire_port.arithmetic import divide, s8, s16, s32
from empire_port.editions.langston_1980.pdp11 import Real, ceiling, to_int, to_long
from empire_port.editions.langston_1980.rules import deliveries, industry, plague, post, weather
from empire_port.editions.langston_1980.rules.damage import damage
from empire_port.editions.langston_1980.rules.geography import AROUND
from empire_port.editions.langston_1980.rules.shift import Spell, Updating
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.tables import MOST

WORKING_EFFICIENCY = 60

_LONGEST_SPELL = 128
_LEAST_FOREIGN_WORK = 24
_HURRICANE = 630


def find_updated(
    player: Representative, x: int, y: int, mode: Updating = Updating.USUAL
) -> SectorRecord | None:
    """Country 0 sees sectors as they stand, except in `update`."""
    sectors = player.sectors
    if sectors.find(x, y) is None:
        return None
    if (player.number or Updating.FOR_DEITY in mode) and update_held(player, x, y, mode):
        sectors[x, y] = sectors.held
    return sectors.held


def updated(player: Representative, x: int, y: int, mode: Updating = Updating.USUAL) -> SectorRecord:
    """If it can't be read, the last one that was."""
    return find_updated(player, x, y, mode) or player.sectors.held


def borders(player: Representative, x: int, y: int, country: int, *, diagonally: bool = True) -> bool:
    """Whether that country owns a neighbour. The sector is read again afterwards and, if so, updated."""
    for across, down in AROUND:
        if (across or down) and (diagonally or not across * down):
            neighbour = player.sectors.find(x + across, y + down)
            if neighbour and neighbour.owner == country:
                player.overlay.neighbour = [x + across, y + down]
                find_updated(player, x, y)
                return True
    player.sectors.find(x, y)
    return False


def update_held(player: Representative, x: int, y: int, mode: Updating) -> bool:
    """Update the sector last read, and charge for it. False if there was too little to do."""
    sector, now = player.sectors.held, player.overlay.half_hour
    owner, nation = sector.owner, player.nations[sector.owner]
    if sector.updated == 0 or sector.updated > now:
        sector.updated = now
        _charge(player, owner, nation, Real(0))
        return True
    elapsed = s16(now - sector.updated)
    if Updating.TO_THE_MINUTE in mode:
        labour = _all_work(sector.civilians, sector.military, elapsed)
    else:
        labour = _whole_work(sector.civilians, sector.military, min(elapsed, _LONGEST_SPELL))
    if labour is None:
        return False
    half_hours, work = labour
    if not player.sectors.is_own and Updating.ANYONES not in mode:
        if work < _LEAST_FOREIGN_WORK:
            return False
        half_hours, work = half_hours >> 1, work >> 1
    spell = Spell(player, x, y, mode, half_hours, work, owner, sector.designation, nation)
    _live_through(spell)
    _charge(player, owner, spell.nation, spell.cost - spell.earnings if spell.earnings else Real(spell.cost))
    return True


def _workforce(civilians: int, military: int) -> Real | None:
    """The work done each half hour. A soldier does a fifth of a civilian's."""
    workforce = (civilians + Real(military) * 0.2) / 100 + 1e-6
    return workforce if workforce >= 1e-4 else None


@lru_cache(maxsize=4096)
def _whole_work(civilians: int, military: int, elapsed: int) -> tuple[int, int] | None:
    """The half hours used, and their work. Time that falls short of a unit of work is left for later."""
    workforce = _workforce(civilians, military)
    if workforce is None or (work := to_int(elapsed * workforce)) < 1:
        return None
    return ceiling(work / workforce), work


def _all_work(civilians: int, military: int, elapsed: int) -> tuple[int, int] | None:
    if (workforce := _workforce(civilians, military)) is None:
        return None
    work = to_int(elapsed * workforce)
    return elapsed, work if work >= 0 else 0x7FFF


def _live_through(spell: Spell) -> None:
    sector, half_hours = spell.sector, spell.half_hours
    barometer = weather.pressure(spell.player, spell.x, spell.y)
    if barometer < _HURRICANE:
        _hurricane(spell, barometer)
    if sector.efficiency < 100:
        _construct(spell, barometer)
    _breed(sector, half_hours)
    sector.mobility = s8(min(MOST, s16(sector.mobility + half_hours)))
    sector.updated = s16(sector.updated + half_hours)
    spell.cost += s16((sector.military >> 5) * half_hours) >> 3
    plague.run(spell)
    deliveries.run(spell)
    if spell.sector.efficiency >= WORKING_EFFICIENCY and not spell.player.overlay.is_broke:
        industry.run(spell)


def _hurricane(spell: Spell, barometer: int) -> None:
    """It strikes only when a sector's own player is looking."""
    player = spell.player
    if (
        spell.is_own
        and not player.is_deity
        and spell.designation not in (Designation.SANCTUARY, Designation.CAPITAL)
    ):
        percent = min(640 - barometer, 50)
        player.write(f"{percent}% hurricane damage in {spell.x}, {spell.y}!\n")
        damage(player, spell.sector, percent)
        post.report(player, player.number, Verb.STORM_ON_LAND)


def _construct(spell: Spell, barometer: int) -> None:
    """A dollar a point, which is paid even when the weather stops the work."""
    gain = min(spell.work, 100 - spell.sector.efficiency)
    spell.cost += gain
    if barometer > 700:
        spell.sector.efficiency += gain
    elif barometer > 650 and spell.is_remarked:
        spell.player.say("update.rained_off", x=spell.x, y=spell.y)


def _breed(sector: SectorRecord, half_hours: int) -> None:
    lives = s16(sector.civilians * half_hours)
    if sector.designation == Designation.URBAN:
        births = min(divide(lives, 100), sector.ore, MOST - sector.civilians)
        sector.ore = s8(sector.ore - births)
    elif sector.designation == Designation.BRIDGE_SPAN:
        births = -divide(lives, 400)
    else:
        births = min(divide(lives, 200 if 31 < sector.civilians < 97 else 400), MOST - sector.civilians)
    sector.civilians = s8(sector.civilians + births)


def _charge(player: Representative, owner: int, nation: NationRecord, dollars: Real) -> None:
    """A player's own costs are added up, and paid before the next Command prompt."""
    if player.sectors.is_own and not player.is_deity:
        player.overlay.cost += dollars
    else:
        nation.money = s32(nation.money - to_long(dollars))
        player.nations.store(owner, nation)
