"""Countries that a save shows as logged on, since the Amiga stopped while they were. Nobody can play them."""

from collections.abc import Mapping
from typing import Any

from empire_formats import names
from empire_formats.editions import AMIGA_2_0, Files, span_of
from empire_formats.records import COUNTRY_MAX, Country


def _spans(number: int) -> tuple[slice, slice]:
    start = number * Country.codec.size
    return span_of(Country, "logged_on", start), span_of(Country, "last_on", start)


def log_everyone_off(files: Files) -> tuple[dict[str, bytes], dict[str, str]]:
    """The 2.0 game with nobody on, and the bytes of the flag and login time of each country that was."""
    data, marks = bytearray(files[names.COUNTRIES]), {}
    for number, country in enumerate(AMIGA_2_0.read(files, names.COUNTRIES)):
        if country.logged_on:
            flag, time = _spans(number)
            marks[str(number)] = (data[flag] + data[time]).hex()
            data[flag] = b"\0"
    return {**files, names.COUNTRIES: bytes(data)}, marks


def restore_logins(files: Files, marks: Mapping[str, Any]) -> dict[str, bytes]:
    """Undo that for the countries that nobody has played since."""
    data = bytearray(files[names.COUNTRIES])
    for number in range(COUNTRY_MAX):
        flag, time = _spans(number)
        mark = str(marks.get(str(number), ""))
        if mark[2:] == data[time].hex() and all(digit in "0123456789abcdef" for digit in mark):
            data[flag] = bytes.fromhex(mark[:2])
    return {**files, names.COUNTRIES: bytes(data)}
