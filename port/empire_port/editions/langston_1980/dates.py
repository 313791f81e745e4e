"""Dates as Unix V6's library gives them."""

from datetime import datetime, timedelta

from empire_port.arithmetic import divide, remainder

CLOCK_OFFSET = 252_460_800  # the seconds from 1970, when his clock starts, to 1978, when the engine's does

_START = datetime(1970, 1, 1)
_HOUR = 3600


def eastern(time: int) -> int:
    """The clock on the wall in the library's own zone, with the summer time of 1980."""
    standard = time - 5 * _HOUR
    moment = _START + timedelta(seconds=standard)
    spring, autumn = datetime(moment.year, 4, 30, 2), datetime(moment.year, 10, 31, 1)
    return standard + _HOUR * (_back_to_sunday(spring) <= moment < _back_to_sunday(autumn))


def _back_to_sunday(moment: datetime) -> datetime:
    return moment - timedelta(days=moment.isoweekday() % 7)


def day_of_year(wall: int) -> int:
    return (_START + timedelta(seconds=wall)).timetuple().tm_yday - 1


def written(wall: int) -> str:
    """As `ctime` has it, with a newline. In the last hours of 1969, the digits count back from 100."""
    if -8 * _HOUR < wall < 0:
        parts = divide(wall, _HOUR), remainder(divide(wall, 60), 60), remainder(wall, 60)
        return "Thu Jan  1 {:02}:{:02}:{:02} 1970\n".format(*(part % 100 for part in parts))
    return (_START + timedelta(seconds=wall)).ctime() + "\n"
