"""The sectors or ships that a command is given."""

from collections.abc import AsyncIterator, Iterator
from string import ascii_letters

from empire_formats.langston_1980.records import SectorRecord, ShipRecord
from empire_port.arithmetic import s8
from empire_port.editions.langston_1980.dialogue import ask, conditions
from empire_port.editions.langston_1980.dialogue.ask import Box
from empire_port.editions.langston_1980.rules import ships
from empire_port.editions.langston_1980.rules.update import find_updated
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.typed import Typed, split_number, starts_with_digit

Found = tuple[int, int, SectorRecord]
NumberedShip = tuple[int, ShipRecord]

LONGEST_LIST = 32
NO_FLEET_KEY = "~"


class SectorScan:
    def __init__(self, player: Representative, box: Box) -> None:
        self.box = box
        self._player = player
        self._tests = conditions.on_sectors(player)

    async def every(self, *, updating: bool = True) -> AsyncIterator[Found]:
        """Whoever owns them. `player.sectors.is_own` tells."""
        player = self._player
        for x, y in self._places():
            await player.teletype.count_work()
            sector = find_updated(player, x, y) if updating else player.sectors.find(x, y)
            if sector and conditions.all_hold(self._tests, sector):
                yield x, y, sector

    async def own(self, *, updating: bool = True) -> AsyncIterator[Found]:
        async for found in self.every(updating=updating):
            if self._player.sectors.is_own:
                yield found

    def _places(self) -> Iterator[tuple[int, int]]:
        """They are counted in signed bytes. A side of exactly 256 looks empty in the first row."""
        columns, rows = self.box.columns, self.box.rows
        width, height = (len(columns) - 1) % 256 + 1, (len(rows) - 1) % 256 + 1
        for y in rows[width == 256 : height]:
            for x in columns[:width]:
                yield s8(x), s8(y)


async def sectors(player: Representative, given: Typed) -> SectorScan:
    if (box := await ask.optional_box(player, given)) is None:
        player.say("commands.bad_area", typed=given)
        raise Stopped
    return SectorScan(player, box)


async def optional_ships(
    player: Representative, given: Typed, question: str
) -> Iterator[NumberedShip] | None:
    """A player's own: a list, a fleet or those in an area. With no question, all. Country 0 has all."""
    tests = conditions.on_ships(player)

    def is_wanted(ship: ShipRecord) -> bool:
        return player.number in (0, ship.owner) and conditions.all_hold(tests, ship)

    def listed(numbers: list[int]) -> Iterator[NumberedShip]:
        for number in numbers:
            ship = ships.find(player, number)
            if ship and ship.owner and is_wanted(ship):
                yield number, ship
            else:
                player.write(f"You have no ship #{number}\n")

    afloat = ((number, ship) for number, ship in ships.every(player) if ship.owner)
    if not (given.is_given or question):
        return (each for each in afloat if is_wanted(each[1]))
    typed = await ask.text(player, given, question)
    if ask.is_land(typed):
        box = await ask.optional_box(player, typed) or Box(0, 0, 0, 0)
        return (
            each for each in ships.every(player) if is_wanted(each[1]) and _is_inside(player, each[1], box)
        )
    if typed and typed[0] in ascii_letters + NO_FLEET_KEY + " ":
        fleet = ord(typed[0].replace(NO_FLEET_KEY, " "))
        return (each for each in afloat if each[1].fleet == fleet and is_wanted(each[1]))
    return listed(numbers) if (numbers := _ship_numbers(typed)) else None


async def own_ships(player: Representative, given: Typed, question: str) -> Iterator[NumberedShip]:
    if (found := await optional_ships(player, given, question)) is None:
        raise Stopped
    return found


def _ship_numbers(typed: str) -> list[int]:
    numbers: list[int] = []
    while starts_with_digit(typed) and len(numbers) < LONGEST_LIST:
        number, rest = split_number(typed)
        numbers.append(number)
        typed = rest[1:] if rest.startswith("/") else ""
    return numbers


def _is_inside(player: Representative, ship: ShipRecord, box: Box) -> bool:
    """Each edge is measured the short way round, so an area wider than half the world loses ships."""
    (left, right), (top, bottom) = map(s8, sorted(box[:2])), map(s8, sorted(box[2:]))
    return (
        min(*player.wrapped(ship.x - left, ship.y - top), *player.wrapped(right - ship.x, bottom - ship.y))
        >= 0
    )
