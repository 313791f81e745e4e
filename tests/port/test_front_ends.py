"""What the original's front ends, EmpMap and EmpFE, need to find in our own wording."""

import re

import pytest

from empire_formats.enums import SectorType, ShipType
from support.table import Table

# EmpMap takes the owner from before the first "sector", and the kind from before the line's first full stop.
SIGHTING = re.compile(r"(?m)^((?:(?!sector).)*) sector (-?\d+),(-?\d+)[^.\n]*?% efficient ([^.\n]*)\.")


@pytest.fixture
def table():
    table = Table()
    table.put(-1, 0, SectorType.GOLD_MINE, owner=2, civilians=10)
    table.put(-2, 0, SectorType.SEA)
    table.launch(-2, 0, ShipType.DESTROYER, 1, crew=10)
    return table


@pytest.mark.parametrize("command", ["lookout 0", "lookout 0,0", "spy -1,0"])
def test_empmap_reads_the_owner_place_and_kind(table, command):
    assert SIGHTING.findall(table.sit().type(command)) == [("Beta", "-1", "0", "gold mine")]


@pytest.mark.parametrize("command", ["map -3:3,-3:3", "radar 0"])
def test_empmap_takes_the_first_line_that_begins_with_a_figure_for_the_heading_of_a_map(table, command):
    lines = [line.strip() for line in table.sit().type(command).splitlines()]
    first = next(index for index, line in enumerate(lines) if re.match(r"[-\d].", line))
    assert re.fullmatch(r"[-\d ]+", lines[first]) and len(lines[first + 1]) == len(lines[first])
    assert lines[first + 2] == "" and re.match(r"[-\d]\d ", lines[first + 3])


def test_empfe_gets_its_country_numbers_once_the_list_is_unsorted(table):
    numbered = re.compile(r"(?m)^ *1\b.*Alpha")
    assert not numbered.search(table.sit().type("country"))
    table.set_world(sort_countries=False)
    assert numbered.search(table.sit(2).type("country"))
