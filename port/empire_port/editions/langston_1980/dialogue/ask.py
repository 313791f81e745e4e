"""Things that may be given on the command line, and are asked for if they are not."""

from typing import NamedTuple

from empire_formats.langston_1980.records import NATION_COUNT, REALM_COUNT, SectorRecord, ShipRecord
from empire_port.editions.langston_1980.rules import ships
from empire_port.editions.langston_1980.rules.update import find_updated
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.typed import (
    Typed,
    count,
    integer,
    split_number,
    starts_with_digit,
)

_LARGEST_AREA = 1 << 17  # the original would visit a thousand million sectors


class Box(NamedTuple):
    """An area, from the first corner typed to the second. Either side may run backward."""

    left: int
    right: int
    top: int
    bottom: int

    @property
    def columns(self) -> range:
        return _inclusive(self.left, self.right)

    @property
    def rows(self) -> range:
        return _inclusive(self.top, self.bottom)


def _inclusive(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def is_land(given: str) -> bool:
    """Whether it names sectors rather than ships."""
    return "," in given or "#" in given


async def text(player: Representative, given: Typed, question: str) -> Typed:
    return given if given.is_given else await player.ask(question)


async def number(player: Representative, given: Typed, question: str) -> int:
    return count(await text(player, given, question))


async def ship(player: Representative, given: Typed, question: str) -> tuple[int, ShipRecord | None]:
    ship_number = await number(player, given, question)
    return ship_number, ships.find(player, ship_number)


async def own_ship(player: Representative, given: Typed, question: str) -> tuple[int, ShipRecord]:
    ship_number, found = await ship(player, given, question)
    if found is None or found.owner != player.number:
        raise player.refuse("Not yours")
    return ship_number, found


async def sector(player: Representative, given: Typed, question: str) -> tuple[int, int, SectorRecord] | None:
    """One sector, updated."""
    x, rest = split_number(await text(player, given, question))
    if not rest.startswith(","):
        player.write("Format is x,y\n")
        return None
    y, _ = split_number(rest[1:])
    found = find_updated(player, x, y)
    return (x, y, found) if found else None


async def required_sector(
    player: Representative, given: Typed, question: str
) -> tuple[int, int, SectorRecord]:
    if found := await sector(player, given, question):
        return found
    raise Stopped


async def country(player: Representative, given: Typed, question: str) -> int:
    typed = await text(player, given, question)
    found = integer(typed) if starts_with_digit(typed) else _country_named(player, typed)
    if found is None or not 0 <= found < NATION_COUNT:
        raise player.refuse("No such country exists.")
    return found


def _country_named(player: Representative, typed: Typed) -> int | None:
    """By its name, or the start of only one. An empty answer is matched by what earlier ones left behind."""
    keys = typed.keys()
    wanted = keys.take() or "\0"
    while key := keys.take():
        wanted += key
    partial = []
    for each, nation in player.nations:
        stored = nation.codec.encode(nation).decode("latin-1")
        if stored.startswith(wanted + "\0"):
            return each
        if stored.startswith(wanted):
            partial.append(each)
    return partial[0] if len(partial) == 1 else None


async def optional_box(player: Representative, given: Typed) -> Box | None:
    typed = await text(player, given, "(sects)? ")
    if typed.startswith("#"):
        index = ord(typed[1]) - ord("0") if "0" <= typed[1:2] < "\x80" else 0
        if index >= REALM_COUNT:
            return None
        realm = player.overlay.realms[index]
        return Box(realm.left, realm.right, realm.top, realm.bottom)
    if not (starts_with_digit(typed) or typed.startswith("-")):
        return None
    left, right, rest = _span(typed)
    if not (rest.startswith(",") and "-" <= rest[1:2] < "\x80"):
        return None
    top, bottom, rest = _span(rest[1:])
    return None if rest.startswith("/") else Box(left, right, top, bottom)


def _span(typed: str) -> tuple[int, int, str]:
    first, rest = split_number(typed)
    return (first, *split_number(rest[1:])) if rest.startswith(":") else (first, first, rest)


async def box(player: Representative, given: Typed) -> Box:
    """One that makes no sense ends the command without a word."""
    if found := await optional_box(player, given):
        return found
    raise Stopped


async def chart_box(player: Representative, given: Typed) -> Box:
    """One whose every sector will be visited."""
    found = await box(player, given)
    if len(found.columns) * len(found.rows) > _LARGEST_AREA:
        raise player.refuse(player.text("commands.area_too_large", most=_LARGEST_AREA))
    return found
