"""Six of the object files on the tape hold constants that are not what their source must have said."""

from typing import NamedTuple

from empire_port.editions.langston_1980.fixes import Mend
from empire_port.editions.langston_1980.pdp11 import Real, real
from empire_port.editions.langston_1980.state.player import Representative


class Constants(NamedTuple):
    principal: Real  # the share of a loan that is owed before any interest, and the most that may be overpaid
    overdue_factor: Real
    rate_divisor: Real  # per cent, times the seconds in a day
    hundred: Real
    seizure_margin: Real
    payment_margin: Real
    largest_debt: Real
    news_life: Real
    forecast_divisor: Real


MEANT = Constants(*map(real, (1, 2, 8_640_000, 100, 1.05, 1, 32767, 302_400, 13.5)))
SHIPPED = Constants(
    principal=Real.from_bits(0x4084102000000000),  # 1.03
    overdue_factor=Real.from_bits(0x41030C1000000000),  # 2.05
    rate_divisor=Real.from_bits(0x4C109B39DE58F653),  # 9,476,922
    hundred=Real.from_bits(0x43D39EF953202000),  # 105.8
    seizure_margin=Real.from_bits(0x5405A568000182CB),  # 574,005,706,754: any sector settles a loan
    payment_margin=Real.from_bits(0x540D55480000FA69),  # 607,021,170,689: so does any payment
    largest_debt=Real.from_bits(0x48094B4360336ECC),  # 35,147
    news_life=Real.from_bits(0x49A090F270D0B65E),  # 328,840
    forecast_divisor=Real.from_bits(0x425830CE04000000),  # 13.51
)


def constants(player: Representative) -> Constants:
    return MEANT if Mend.TRUE_CONSTANTS in player.mends else SHIPPED
