"""Money that changes hands: payments, interest on loans, and what a seized sector counts for."""

from typing import NamedTuple

from empire_formats.enums import Item, SectorType
from empire_formats.names import ETUS_PER_DAY
from empire_formats.records import Loan, Sector
from empire_formats.world import World
from empire_port.arithmetic import divide, s32, u8, u16, u32
from empire_port.rules.stock import production_cost
from empire_port.state.fixes import Fix
from empire_port.state.goods import stock
from empire_port.state.player import Player

LARGEST_DEBT = 65535

_ORDINARY_WORTH = 10
_WORTH = {
    SectorType.SANCTUARY: 127,
    SectorType.CAPITAL: 127,
    SectorType.MINE: 20,
    SectorType.GOLD_MINE: 20,
    SectorType.HARBOR: 20,
    SectorType.FORTRESS: 20,
    SectorType.RADAR: 20,
    SectorType.BRIDGE_HEAD: 15,
    SectorType.BRIDGE_SPAN: 15,
    SectorType.WILDERNESS: 5,
}


class Unpaid(NamedTuple):
    """ETUs since the last payment."""

    on_time: int
    overdue: int


def add_money(player: Player, number: int, amount: int) -> None:
    """Credit a country, or with a negative amount charge it."""
    with player.game.countries.edit(number) as country:
        country.money = s32(country.money + amount)
    if number == player.number:
        player.country.money = country.money


def most_to_lend(player: Player) -> int:
    """Only the low 16 bits of the treasury are seen: a debtor can lend, and $65,536 is nothing."""
    money = player.country.money
    return max(0, min(money, LARGEST_DEBT)) if player.has(Fix.LEND_LIMIT) else u16(money)


def due_date(world: World, start: int, days: int) -> int:
    return u32(start + world.seconds_per_etu * ETUS_PER_DAY * days)


def unpaid_time(world: World, loan: Loan, time: int) -> Unpaid:
    now, due, last = (each // world.seconds_per_etu for each in (time, loan.due, loan.last_payment))
    if now <= due:
        return Unpaid(u32(now - last), 0)
    return Unpaid(due - last, now - due) if last <= due else Unpaid(0, u32(now - last))


def debt(world: World, loan: Loan, time: int) -> int:
    """Simple interest since the last payment, at twice the rate once the loan is overdue."""
    on_time, overdue = unpaid_time(world, loan, time)
    rate = divide(loan.rate * 1000, loan.days * ETUS_PER_DAY)
    thousandths = u32((on_time + 2 * overdue) * rate) // 100 + 1000
    return u32(thousandths * loan.amount) // 1000


def payable_debt(world: World, loan: Loan, time: int) -> int:
    return min(LARGEST_DEBT, debt(world, loan, time))


def sector_value(world: World, sector: Sector) -> int:
    land = (sector.efficiency + 100) * _WORTH.get(sector.type, _ORDINARY_WORTH)
    assets = sum(u8(each * 10) for each in (sector.iron, sector.gold, sector.production, sector.mobility))
    goods = sum(u16(stock(sector, item) * 10 * production_cost(world, item)) for item in Item)
    return u32((land + assets + goods) * world.collect_scale) // 100


def settles(value: int, owed: int) -> bool:
    """A seizure within 5% or $100 of the debt ends it."""
    return value * 105 // 100 >= owed or value + 100 >= owed
