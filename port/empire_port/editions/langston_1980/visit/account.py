"""A country's B.T.U.s, minutes and costs, as each program takes them over and hands them on."""

from empire_formats.langston_1980.enums import Designation, Rank
from empire_formats.langston_1980.records import NATION_COUNT, NationRecord, SectorRecord
from empire_port.arithmetic import s16, s32
from empire_port.editions.langston_1980 import dates
from empire_port.editions.langston_1980.pdp11 import Real, to_int, to_long
from empire_port.editions.langston_1980.rules.update import find_updated
from empire_port.editions.langston_1980.state.overlay import Overlay, Program
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.sightings import Income

MINUTES_A_DAY = 60
MOST_BTUS = 256

_HALF_HOUR = 1800
_LEVELS_LIFE = 8_640_000  # technology and research lose a hundredth a day


class Exit(Exception):
    """The program ends without logging off."""


def half_hour(time: int, created: float) -> int:
    return to_int(Real(time) / _HALF_HOUR - Real(created))


def start_program(player: Representative, program: Program) -> None:
    player.overlay = Overlay(program)
    open_program(player)


def open_program(player: Representative) -> None:
    """Sector 0,0 is updated before the country's rank is known, and that update is free."""
    overlay = player.overlay
    overlay.half_hour = half_hour(player.now, _nation(player, 0).created)
    overlay.seed, overlay.news_position = player.now & 0x7FFF, 0
    nation = own_nation(player)
    overlay.capital_x, overlay.capital_y = nation.capital_x, nation.capital_y
    if (capital := find_updated(player, 0, 0)) is None:
        raise Exit
    nation = own_nation(player)
    is_seat = player.sectors.is_own and capital.designation in (Designation.CAPITAL, Designation.SANCTUARY)
    if not is_seat and overlay.rank == Rank.NORMAL:
        player.write("Your capital is missing!\n")
        nation.rank = Rank.NO_CAPITAL
    _accrue(nation, capital, player.now)
    player.nations.store(player.number, nation)
    overlay.btus, overlay.rank, overlay.realms = (
        nation.btus,
        nation.rank,
        [each.copy() for each in nation.realms],
    )
    overlay.minutes, overlay.minutes_counted = nation.minutes & 0xFF, player.now
    overlay.is_broke |= nation.money < 0
    overlay.other_capitals = [_capital_of(player, number) for number in range(NATION_COUNT)]
    overlay.btus_spent, overlay.cost = 0, Real(0)
    player.see(player.vantage)


def _capital_of(player: Representative, number: int) -> list[int]:
    other, overlay = None if number == player.number else player.nations.find(number), player.overlay
    return [other.capital_x - overlay.capital_x, other.capital_y - overlay.capital_y] if other else [0, 0]


def _accrue(nation: NationRecord, capital: SectorRecord, now: int) -> None:
    """Whatever is at 0,0 earns them, whoever owns it. The levels decay over the same time."""
    a_second = Real(capital.civilians * capital.efficiency) / 4_500_000 + 1e-7
    before = nation.btus_counted
    earned = to_int(s32(now - before) * a_second)
    nation.btus_counted = to_long(earned / a_second + before + 0.99)
    kept = max(1 - Real(s32(nation.btus_counted - before)) / _LEVELS_LIFE, Real(0))
    nation.technology, nation.research = (
        (Real(level) * kept).single() for level in (nation.technology, nation.research)
    )
    nation.btus = min(s16(nation.btus + earned), MOST_BTUS)


def settle(player: Representative) -> NationRecord:
    """After a command: pay its costs and count the minutes. Gives the country as it now stands."""
    overlay, nation = player.overlay, own_nation(player)
    if cost := overlay.cost:
        if cost > 100:
            player.write(f"That just cost you ${cost:.2f}\n")
        elif cost < -100:
            player.write(f"You just made ${-cost:.2f}\n")
        if not -100 <= cost <= 100:
            player.see(Income(-to_long(cost), "update"))
        nation.money, overlay.cost = s32(nation.money - to_long(cost)), Real(0)
        player.nations.store(player.number, nation)
    if (day := dates.day_of_year(player.site.wall_clock(player.now)) % 128) != nation.day:
        nation.day, nation.minutes = day, 0
        overlay.minutes, overlay.minutes_counted = 0, player.now
        player.nations.store(player.number, nation)
    minutes = to_int(Real(player.now - overlay.minutes_counted) / 60)
    overlay.minutes, overlay.minutes_counted = (
        s16(overlay.minutes + minutes),
        overlay.minutes_counted + 60 * minutes,
    )
    overlay.command_rank = overlay.rank - (overlay.rank == Rank.NORMAL and overlay.minutes >= MINUTES_A_DAY)
    return nation


def save(player: Representative, *, is_leaving: bool = False) -> None:
    """The minutes are rounded to the nearest. The costs of a command that was cut off are never paid."""
    overlay, nation = player.overlay, own_nation(player)
    player.hold_interrupts()
    if is_leaving:
        nation.terminal = 0
    nation.btus = max(-0x7FFF, min(s16(overlay.btus - overlay.btus_spent), MOST_BTUS))
    nation.minutes = min(to_int(Real(player.now - overlay.minutes_counted + 30) / 60 + overlay.minutes), 255)
    player.nations.store(player.number, nation)
    player.site.end_copy()


def own_nation(player: Representative) -> NationRecord:
    return _nation(player, player.number)


def _nation(player: Representative, number: int) -> NationRecord:
    if (nation := player.nations.find(number)) is None:
        raise Exit
    return nation
