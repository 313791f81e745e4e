"""Moments and lengths of time, as a host types them and is told them."""

import re
from datetime import UTC, datetime

from empire_bridge.store import Settings
from empire_bridge.store.plain_text import whole_number
from empire_formats.clock import from_datetime
from empire_formats.errors import EmpireError

_UNITS = {"week": 7 * 86400, "day": 86400, "hour": 3600, "minute": 60}
_LONGEST = 366 * _UNITS["day"]


def parse_length(length: str) -> int:
    if typed := re.fullmatch(r"([0-9]{1,6}) ?([a-z]+?)s?", length.lower()):
        for name, size in _UNITS.items():
            if name.startswith(typed[2]) and 0 < int(typed[1]) * size <= _LONGEST:
                return int(typed[1]) * size
    raise EmpireError(f"{length!r} is not a length from a minute to a year. Write it as 30m, 12h, 1d or 1w.")


def describe_length(seconds: int) -> str:
    unit = next((name for name, size in _UNITS.items() if seconds % size == 0), "second")
    count = seconds // _UNITS.get(unit, 1)
    return f"{count} {unit}{'s' * (count != 1)}"


def parse_moment(text: str, settings: Settings) -> int:
    """By the game's clock. One that names a time zone is moved by the clock's present distance from UTC."""
    if (seconds := whole_number(text, 0, 9_999_999_999)) is not None:
        return seconds
    for parse in (datetime.fromisoformat, lambda typed: datetime.strptime(typed, "%a %b %d %H:%M:%S %Y")):
        try:
            moment = parse(text)
            return (
                settings.game_time(from_datetime(moment.astimezone(UTC)))
                if moment.tzinfo
                else from_datetime(moment)
            )
        except (ValueError, OverflowError):
            continue
    raise EmpireError(f'{text!r} is not a time. Write it as "1990-03-12 09:00", or as the game\'s log does.')
