"""Interest on loans, and what a seized sector counts for."""

from empire_formats.langston_1980.records import LoanRecord, SectorRecord
from empire_port.arithmetic import s32
from empire_port.editions.langston_1980.pdp11 import Real
from empire_port.editions.langston_1980.rules.constants import Constants
from empire_port.editions.langston_1980.tables import GOODS, kind_of

DAY = 86_400


def unpaid_time(loan: LoanRecord, time: int) -> tuple[int, int]:
    """The seconds since the last payment: before the loan fell due, and after."""
    if loan.due < loan.last_payment:
        return 0, s32(time - loan.last_payment)
    return s32(min(time, loan.due) - loan.last_payment), max(0, s32(time - loan.due))


def debt(figures: Constants, loan: LoanRecord, on_time: int, overdue: int = 0) -> Real:
    """Simple interest, at twice the rate once the loan is overdue. The rate is for the loan's whole term."""
    rate = loan.rate / (loan.days * figures.rate_divisor)
    return (on_time * rate + overdue * rate * figures.overdue_factor + figures.principal) * loan.amount


def sector_value(figures: Constants, sector: SectorRecord) -> Real:
    value = kind_of(sector).value * (sector.efficiency + figures.hundred)
    assets = [sector.minerals, sector.gold, sector.mobility, sector.production]
    for worth in assets + [goods.value * goods.total(sector) for goods in GOODS]:
        value += 10 * worth
    return value


def seizure_settles(figures: Constants, value: Real, owed: Real) -> bool:
    return value * figures.seizure_margin >= owed or owed - value < figures.hundred
