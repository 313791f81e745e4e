"""Amiga time: seconds from the start of 1978, on the local clock, with no time zones."""

from datetime import datetime, timedelta

EPOCH = datetime(1978, 1, 1)
SECONDS_PER_DAY = 24 * 60 * 60


def to_datetime(seconds: int) -> datetime:
    return EPOCH + timedelta(seconds=seconds)


def from_datetime(moment: datetime) -> int:
    return (moment.replace(tzinfo=None) - EPOCH) // timedelta(seconds=1)


def format_time(seconds: int) -> str:
    """The original's 24 characters, such as `Sun Feb 11 18:02:42 1990`."""
    return to_datetime(seconds & 0xFFFFFFFF).ctime()
