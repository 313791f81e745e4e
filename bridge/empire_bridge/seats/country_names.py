"""Which country a person means."""

from collections.abc import Sequence


def country_number(countries: Sequence[str], typed: str) -> int | None:
    """From its number, its name, or its name in another case."""
    if typed.isascii() and typed.isdigit() and len(typed) < 4 and int(typed) < len(countries):
        return int(typed)
    if typed in countries:
        return countries.index(typed)
    alike = [number for number, name in enumerate(countries) if name.casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else None
