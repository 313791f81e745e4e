"""`/map`: all that a country knows, drawn in text."""

import re
from collections.abc import Iterator

from empire_bridge.seats.atlas import Facts, atlas_of
from empire_bridge.seats.atlas_feed import SECTORS_AT_ONCE
from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.seats.seat import Art
from empire_formats.errors import EmpireError
from empire_port.discipline import printable

_RANGE = r"(-?\d{1,4})(?::(-?\d{1,4}))?"
_BOX = re.compile(rf"{_RANGE},{_RANGE}", re.ASCII)
_USUAL_COLUMNS = 80
_MARGIN = 5  # for the numbers of the rows
_OLD_ETUS = 48
_MOST_SHIPS_LISTED = 40

# The mark before a sector's letter, and its colour: each says what the other does.
_OURS, _ALLIED, _FOREIGN, _NOBODYS = (" ", "1;32"), ("&", "1;36"), ("!", "1;31"), (" ", "33")
_SEA, _OUR_SHIP, _OTHER_SHIP = (" ", "34"), ("@", "1;37;44"), ("X", "1;37;41")
_OLD = "~"
_KEY = "! foreign   & allied   ~ not seen lately   @ your ship   X another's ship\n"


def map_command(seat: AttendedSeat, box: str) -> Iterator[str]:
    game = seat.game
    atlas = atlas_of(game, seat.country or 0)
    vantage = atlas.vantage
    known: dict[tuple[int, int], Facts] = {}
    for each in atlas.sectors():
        known[each["row"], each["column"]] = each
        if len(known) % SECTORS_AT_ONCE == 0:
            yield ""
    ships = [each for each in atlas.ships() if "row" in each]
    if not (vantage and (known or ships)):
        raise EmpireError("Your atlas is empty. It keeps all that `map`, `census` and the rest show you.")
    afloat = {(each["row"], each["column"]): each for each in sorted(ships, key=_is_another_countrys)}
    if box:
        rows, columns = _read_box(box, game.edition.columns_first)
        rows, columns = rows[: vantage.rows], columns[: vantage.columns]
    else:
        rows, columns = (range(min(each), max(each) + 1) for each in zip(*known, *afloat, strict=True))
    allies = {
        each["country"] for each in atlas.report("relations").values() if each.get("stance") == "allied"
    }
    long_ago = game.now() - _OLD_ETUS * game.records.world().seconds_per_etu
    width = max(1, ((seat.window.columns or _USUAL_COLUMNS) - _MARGIN - 1) // 2)
    for start in range(0, len(columns), width):
        strip = columns[start : start + width]
        yield from _headings(strip)
        for row in rows:
            places = [vantage.relative(*vantage.absolute(row, column)) for column in strip]
            cells = [_cell(known.get(place, {}), afloat.get(place), allies, long_ago) for place in places]
            plain = "".join(text for text, _ in cells)
            coloured = "".join(f"\x1b[{colour}m{text}\x1b[0m" if colour else text for text, colour in cells)
            yield Art(f"{row:{_MARGIN - 1}} {plain}".rstrip() + "\n", f"{row:{_MARGIN - 1}} {coloured}\n")
        yield "\n"
    yield _KEY
    shown = [each for each in ships if not box or (each["row"] in rows and each["column"] in columns)]
    for ship in shown[:_MOST_SHIPS_LISTED]:
        whose = "Another's" if _is_another_countrys(ship) else "Your"
        number = f" #{ship['number']}" if "number" in ship else ""
        place = game.edition.place(ship["row"], ship["column"])
        yield f"{whose} {ship.get('name', 'ship')}{number} was last seen at {place}.\n"
    if len(shown) > _MOST_SHIPS_LISTED:
        yield f"There are {len(shown) - _MOST_SHIPS_LISTED} more ships. Give a box to list them.\n"


def _is_another_countrys(ship: Facts) -> bool:
    return not ship.get("ours")


def _read_box(typed: str, columns_first: bool) -> tuple[range, range]:
    if found := _BOX.fullmatch(typed.replace(" ", "")):
        first, second = (range(int(found[n]), int(found[n + 1] or found[n]) + 1) for n in (1, 3))
        if first and second:
            return (second, first) if columns_first else (first, second)
    raise EmpireError(f"{typed!r} is not a box. Write it as for `map`, such as /map -5:5,-5:5")


def _headings(columns: range) -> Iterator[str]:
    """The numbers of the columns, written downward."""
    height = max(len(str(column)) for column in columns)
    for digits in zip(*(f"{column:{height}}" for column in columns), strict=True):
        yield (" " * _MARGIN + "".join(f" {digit}" for digit in digits)).rstrip() + "\n"


def _cell(sector: Facts, ship: Facts | None, allies: set[int], long_ago: int) -> tuple[str, str]:
    letter = printable(sector.get("designation", "?" if sector else " "))
    if ship:
        mark, colour = _OTHER_SHIP if _is_another_countrys(ship) else _OUR_SHIP
    elif not sector:
        return "  ", ""
    elif sector.get("ours"):
        mark, colour = _OURS
    elif sector.get("foreign"):
        mark, colour = _ALLIED if sector.get("owner") in allies else _FOREIGN
    else:
        mark, colour = _SEA if letter == "." else _NOBODYS
    if not ship and letter != "." and sector["seen"] < long_ago:
        mark, colour = mark.strip() or _OLD, f"2;{colour.removeprefix('1;')}"
    return mark + letter, colour
