"""What a map shows: a coloured, lettered square for each known sector, and a legend."""

import colorsys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from empire_bridge.saves.save import AnyGame, Capture, LangstonSave, Save
from empire_formats import clock, times
from empire_formats.editions import AMIGA_2_0
from empire_formats.langston_1980.enums import DESIGNATION_LETTERS, Designation
from empire_formats.langston_1980.folder import size_of
from empire_formats.records_2_2w import SECTOR_LETTERS, SectorType

_SEA, _WILDERNESS = ".", "-"
_TERRAIN = {_SEA: "#b7d4ea", _WILDERNESS: "#e8e4cf", "^": "#b9b1a3"}
_SMALLEST_WORLD = 16


class Square(NamedTuple):
    colour: str
    letter: str = ""
    has_ships: bool = False


@dataclass
class Chart:
    title: str
    rows: list[int]  # the coordinate of each row and column, in the order drawn
    columns: list[int]
    squares: dict[tuple[int, int], Square]
    legend: list[tuple[Square, str]]


def chart_of(save: AnyGame | Capture) -> Chart:
    if isinstance(save, Capture):
        return _chart_capture(save)
    return _chart_langston(save) if isinstance(save, LangstonSave) else _chart_game(save)


def terrain_names(save: AnyGame | Capture) -> dict[str, str]:
    """By letter."""
    pairs = (
        (DESIGNATION_LETTERS, Designation) if isinstance(save, LangstonSave) else (SECTOR_LETTERS, SectorType)
    )
    names = {letter: code.name.lower().replace("_", " ") for letter, code in zip(*pairs, strict=True)}
    if isinstance(save, Save) and save.edition is AMIGA_2_0:
        names["a"] = "agribusiness"  # the `langston` rules take the code and the letter of 2.2w's boot camp
    return names


def _chart_langston(save: LangstonSave) -> Chart:
    (width, height), letters = size_of(save.files), dict(enumerate(DESIGNATION_LETTERS))
    sectors = {
        divmod(number, width): (letters.get(each.designation, "?"), each.owner)
        for number, each in enumerate(save.sectors)
    }
    owners = {number: f"{number} {each.name}" for number, each in enumerate(save.countries)}
    ships = {(ship.y % height, ship.x % width) for ship in save.ships if ship.owner}
    kinds = terrain_names(save)
    return make_chart(f"{width} x {height}", range(height), range(width), sectors, kinds, owners, ships)


def _chart_game(save: Save) -> Chart:
    world = save.world
    sectors = {
        divmod(number, world.columns): (SECTOR_LETTERS[each.type], each.owner)
        for number, each in enumerate(save.sectors)
    }
    owners = {number: f"{number} {each.name or '(unclaimed)'}" for number, each in enumerate(save.countries)}
    ships = {(ship.row, ship.column) for ship in save.ships if ship.owner}
    title = (
        f"{world.rows} x {world.columns}, {clock.format_time(times.last_activity(save.files, save.edition))}"
    )
    kinds = terrain_names(save)
    return make_chart(title, range(world.rows), range(world.columns), sectors, kinds, owners, ships)


def _chart_capture(capture: Capture) -> Chart:
    """A later dump of a sector covers an earlier one. A player's dump names no owner: all of it is theirs."""
    theirs = 256
    lines = [sector for dump in capture.dumps for sector in dump.sectors]
    sectors = {
        (line["row"], line["column"]): (SECTOR_LETTERS[line["type"]], line.get("owner", theirs))
        for line in lines
    }
    latest = max((dump.time for dump in capture.dumps), default=0)
    rows, columns = (_unwrapped({place[axis] for place in sectors}) for axis in (0, 1))
    title = f"Dump of {clock.format_time(latest)}" if latest else "Dump"
    return make_chart(title, rows, columns, sectors, terrain_names(capture), {theirs: "the player's"}, set())


def _unwrapped(coordinates: set[int]) -> list[int]:
    """A dump adds the world's size to a negative coordinate, but does not give that size.

    It is taken to be the least power of two that fits, and the map is cut at its widest gap.
    """
    if not coordinates:
        return []
    ordered = sorted(coordinates)
    size = max(_SMALLEST_WORLD, 1 << ordered[-1].bit_length())
    gaps = [(ordered[index] - ordered[index - 1] - 1) % size for index in range(len(ordered))]
    first = ordered[gaps.index(max(gaps))]
    return [(first + step) % size for step in range(size - max(gaps))]


def _country_colour(country: int) -> str:
    # Steps of the golden angle keep the hues of any few countries far apart.
    channels = colorsys.hls_to_rgb(country * 0.381966 % 1, (0.62, 0.74, 0.52)[country // 8 % 3], 0.8)
    return "#" + bytes(round(channel * 255) for channel in channels).hex()


def _square(letter: str, owner: int, has_ships: bool = False) -> Square:
    colour = _country_colour(owner) if owner else _TERRAIN.get(letter, _TERRAIN[_WILDERNESS])
    return Square(colour, "" if letter == _SEA else letter, has_ships)


def make_chart(
    title: str,
    rows: Iterable[int],
    columns: Iterable[int],
    sectors: Mapping[tuple[int, int], tuple[str, int]],
    kinds: Mapping[str, str],
    owners: Mapping[int, str],
    ships: Iterable[tuple[int, int]],
) -> Chart:
    """`sectors` has a letter and an owner for each row and column, and `kinds` a name for each letter."""
    harboured = set(ships)
    squares = {place: _square(*sector, place in harboured) for place, sector in sectors.items()}
    letters, countries = {each[0] for each in sectors.values()}, {each[1] for each in sectors.values()} - {0}
    legend = [
        (Square(_country_colour(each)), owners.get(each, f"country {each}")) for each in sorted(countries)
    ]
    legend += [(_square(letter, 0), name) for letter, name in kinds.items() if letter in letters]
    if harboured:
        legend.append((_square(_SEA, 0, has_ships=True), "ships"))
    return Chart(title, list(rows), list(columns), squares, legend)
