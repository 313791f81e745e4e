"""Coordinates on a world that wraps both ways. A country counts from its capital; records are absolute."""

from empire_formats.records import NO_DEFENDER, Sector
from empire_formats.world import World
from empire_port.arithmetic import s16, u8
from empire_port.sightings import STEPS
from empire_port.state.places import Position, relative
from empire_port.state.player import Player

DIRECTIONS = STEPS  # of row and column, clockwise from up


def absolute(player: Player, row: int, column: int) -> Position:
    return Position(*player.absolute(row, column))


def absolute_index(world: World, row: int, column: int) -> int:
    return row % world.rows * world.columns + column % world.columns


def as_seen_by(player: Player, number: int, row: int, column: int) -> Position:
    """The player's coordinates in those of country `number`."""
    country = player.country if number == player.number else player.game.countries[number]
    return relative(player.world, country, *absolute(player, row, column))


def squared_distance(world: World, row: int, column: int, other_row: int, other_column: int) -> int:
    rows = abs(s16(row - other_row)) % world.rows
    columns = abs(s16(column - other_column)) % world.columns
    return min(rows, world.rows - rows) ** 2 + min(columns, world.columns - columns) ** 2


def defender_of(sector: Sector, row: int, column: int) -> Position:
    return Position(s16(row + (sector.defender >> 4) - 8), s16(column + (sector.defender & 0xF) - 8))


def defender_code(row: int, column: int, fortress: Position) -> int:
    return u8((fortress.row + 8 - row) << 4 | (fortress.column + 8 - column))


def abandon(sector: Sector) -> None:
    """Leave a sector with no owner."""
    sector.owner = 0
    sector.defender = NO_DEFENDER
    sector.checkpoint = 0
