"""Choosing sectors and ships, and going through those chosen."""

from collections.abc import Iterator

from empire_formats.records import FLEET_LETTERS, NO_FLEET, UNASSIGNED, Sector, Ship
from empire_port.arithmetic import u16
from empire_port.dialogue import ask, parse
from empire_port.dialogue.conditions import read_conditions, sector_matches, ship_matches, suit_sectors
from empire_port.state.choices import Sectors, Ships
from empire_port.state.places import Box, places_in, relative
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable
from empire_port.state.slices import Sliced, pieces
from empire_port.state.survey import Survey

# Twice the largest world. The original takes any box, and would be busy for days with the largest.
LARGEST_BOX = 1 << 17
_MOST_SHIPS_LISTED = 32


def check_size(player: Player, box: Box) -> Box:
    if (box.bottom - box.top + 1) * max(1, box.right - box.left + 1) > LARGEST_BOX:
        raise player.refuse(player.text("frame.box_too_large", most=LARGEST_BOX))
    return box


def read_sectors(player: Player) -> Sectors:
    return Sectors(check_size(player, parse.box(player)), read_conditions(player, for_ships=False))


async def ask_sectors(player: Player, prompt: str) -> Sectors:
    return await ask.argument(player, prompt, read_sectors)


def each_sector(player: Player, chosen: Sectors) -> Sliced[tuple[int, int, Sector]]:
    """Row, column and a fresh copy of each chosen sector of the player's (any, for the deity), until ^C."""
    return Sliced(player, look_through(player, chosen))


def each_survey(player: Player, chosen: Sectors) -> Sliced[Survey]:
    """The same sectors, many at a time, for a command that only lists them."""
    return Sliced(player, _surveys(player, chosen))


def _surveys(player: Player, chosen: Sectors) -> Iterator[Survey | None]:
    box, conditions = chosen
    # Here something is said between one sector and the next.
    if player.interrupt_pending or not suit_sectors(conditions):
        for found in look_through(player, chosen):
            yield found and Survey.of(player, Box(found[0], found[0], found[1], found[1]))
        return
    for piece in pieces(player, box):
        survey = Survey.of(player, piece)
        if not player.is_deity:
            survey = survey.only([owner == player.number for owner in survey.field("owner")])
        if conditions:
            survey = survey.only([sector_matches(player, conditions, each) for each in survey.sectors()])
        yield survey if survey.rows else None
        if player.interrupted():
            return


def each_place(player: Player, box: Box, *, stoppable: bool = False) -> Sliced[tuple[int, int]]:
    return Sliced(player, places_in(box), stoppable=stoppable)


def look_through(player: Player, chosen: Sectors) -> Iterator[tuple[int, int, Sector] | None]:
    """With None for each sector that is not chosen."""
    (top, bottom, left, right), conditions = chosen
    sectors = player.game.sectors
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            sector = sectors[player.index(row, column)]
            is_chosen = (sector.owner == player.number or player.is_deity) and (
                not conditions or sector_matches(player, conditions, sector)
            )
            yield (row, column, sector) if is_chosen else None
            if player.interrupted():
                return
        if player.interrupted():
            return


@replaceable(lambda rules: rules.read_ships)
def read_ships(player: Player) -> Ships:
    line = player.line
    first = line.peek()
    which: tuple[int, ...] | Box | str | None
    if first in ("?", "/"):
        which = None
    elif first and first in FLEET_LETTERS + UNASSIGNED:
        which = line.take()
    elif first in ("-", "#") or (line.at_digit and line.rest.lstrip("0123456789").startswith((",", ":"))):
        which = parse.box(player)
    elif line.at_digit:
        which = _read_ship_numbers(player)
    else:
        raise player.refuse("invalid ships specification")
    return Ships(which, read_conditions(player, for_ships=True))


def _read_ship_numbers(player: Player) -> tuple[int, ...]:
    line = player.line
    numbers: list[int] = []
    while True:
        if len(numbers) == _MOST_SHIPS_LISTED:
            raise player.refuse("too many ships listed")
        if not line.at_digit:
            raise player.refuse("invalid ship number")
        numbers.append(u16(int(line.take_digits())))
        too_big = player.refuse("ship number too big") if numbers[-1] >= player.world.next_ship else None
        more = line.take_if("/")
        if not (more or line.at_word_end or line.peek() == "?"):
            raise player.refuse(player.text("scan.bad_ship_list"))
        if too_big:
            raise too_big
        if not more:
            return tuple(numbers)


async def ask_ships(player: Player, prompt: str) -> Ships:
    return await ask.argument(player, prompt, read_ships)


def each_ship(player: Player, chosen: Ships) -> Sliced[tuple[int, Ship]]:
    """The number and a fresh copy of each chosen ship of the player's (any, for the deity), until ^C."""
    return Sliced(player, _look_through_ships(player, chosen))


async def own_ships(player: Player, chosen: Ships) -> list[int]:
    """The numbers of those that were the player's when they were looked at."""
    return [number async for number, ship in each_ship(player, chosen) if ship.owner == player.number]


def all_ships(player: Player) -> Sliced[tuple[int, Ship]]:
    """Wrecks too, and with no poll for ^C."""
    return Sliced(player, ((number, player.game.ships[number]) for number in range(player.world.next_ship)))


def _look_through_ships(player: Player, chosen: Ships) -> Iterator[tuple[int, Ship] | None]:
    which, conditions = chosen
    if player.world.next_ship == 0:
        return
    # A lettered fleet is taken on trust, whoever owns its ships now.
    is_fleet = isinstance(which, str) and which != UNASSIGNED
    if isinstance(which, str) and is_fleet:
        numbers = _fleet_members(player, which)
    elif isinstance(which, tuple) and not isinstance(which, Box):
        numbers = list(which)
    else:
        numbers = list(range(player.world.next_ship))
    for number in numbers:
        if player.interrupted():
            return
        ship = player.game.ships[number]
        is_chosen = (is_fleet or _is_chosen(player, which, ship)) and ship_matches(player, conditions, ship)
        yield (number, ship) if is_chosen else None


def _fleet_members(player: Player, letter: str) -> list[int]:
    fleet = player.country.fleets[FLEET_LETTERS.index(letter)]
    if fleet == NO_FLEET:
        player.complain(player.text("scan.no_such_fleet"))
        return []
    members = player.game.fleets[fleet].members
    if not members:
        player.complain("fleet has no ships")
    return members


def _is_chosen(player: Player, which: object, ship: Ship) -> bool:
    if ship.owner != player.number and not player.is_deity:
        return False
    if isinstance(which, Box):
        row, column = relative(player.world, player.country, ship.row, ship.column)
        return which.top <= row <= which.bottom and which.left <= column <= which.right
    return which != UNASSIGNED or ship.fleet == UNASSIGNED
