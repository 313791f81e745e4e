"""What a map shows: a coloured, lettered square for each known sector, and a legend."""

import colorsys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from empire_bridge.saves.loading import Capture, Save
from empire_formats import clock, times
from empire_formats.editions import AMIGA_2_0
from empire_formats.records_2_2w import SECTOR_LETTERS, SectorType

_TERRAIN = {SectorType.SEA: "#b7d4ea", SectorType.WILDERNESS: "#e8e4cf", SectorType.MOUNTAIN: "#b9b1a3"}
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


def chart_game(save: Save) -> Chart:
    world = save.world
    sectors = {
        divmod(number, world.columns): (each.type, each.owner) for number, each in enumerate(save.sectors)
    }
    owners = {number: f"{number} {each.name or '(unclaimed)'}" for number, each in enumerate(save.countries)}
    ships = {(ship.row, ship.column) for ship in save.ships if ship.owner}
    title = (
        f"{world.rows} x {world.columns}, {clock.format_time(times.last_activity(save.files, save.edition))}"
    )
    chart = _chart(title, list(range(world.rows)), list(range(world.columns)), sectors, owners, ships)
    if save.edition is AMIGA_2_0:  # the code of 2.2w's boot camp, and its letter, are here Langston's
        chart.legend = [
            (key, "agribusiness" if name == "boot camp" and key.letter else name)
            for key, name in chart.legend
        ]
    return chart


def chart_capture(capture: Capture) -> Chart:
    """A later dump of a sector covers an earlier one. A player's dump names no owner: all of it is theirs."""
    theirs = 256
    lines = [sector for dump in capture.dumps for sector in dump.sectors]
    sectors = {(line["row"], line["column"]): (line["type"], line.get("owner", theirs)) for line in lines}
    latest = max((dump.time for dump in capture.dumps), default=0)
    rows, columns = (_unwrapped({place[axis] for place in sectors}) for axis in (0, 1))
    title = f"Dump of {clock.format_time(latest)}" if latest else "Dump"
    return _chart(title, rows, columns, sectors, {theirs: "the player's"}, set())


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


def _square(code: int, owner: int, has_ships: bool = False) -> Square:
    colour = _country_colour(owner) if owner else _TERRAIN.get(code, _TERRAIN[SectorType.WILDERNESS])
    return Square(colour, "" if code == SectorType.SEA else SECTOR_LETTERS[code], has_ships)


def _chart(
    title: str,
    rows: list[int],
    columns: list[int],
    sectors: Mapping[tuple[int, int], tuple[int, int]],
    owners: Mapping[int, str],
    ships: Iterable[tuple[int, int]],
) -> Chart:
    harboured = set(ships)
    squares = {place: _square(*sector, place in harboured) for place, sector in sectors.items()}
    codes, countries = (sorted({sector[part] for sector in sectors.values()}) for part in (0, 1))
    legend = [
        (Square(_country_colour(each)), owners.get(each, f"country {each}")) for each in countries if each
    ]
    legend += [(_square(code, 0), SectorType(code).name.lower().replace("_", " ")) for code in codes]
    if harboured:
        legend.append((_square(SectorType.SEA, 0, has_ships=True), "ships"))
    return Chart(title, rows, columns, squares, legend)
