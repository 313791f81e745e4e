import pytest

from empire_formats.enums import SectorType, ShipType, Status
from empire_formats.records import Fleet
from empire_port.dialogue import parse, scan
from empire_port.state.cursor import Cursor
from empire_port.state.player import Cancelled
from support.table import Table


@pytest.fixture
def table():
    table = Table()
    table.set_country(3, status=Status.DEAD)
    table.put(0, 1, SectorType.MINE, owner=1, civilians=60, iron=90, price=3)
    table.put(1, 0, SectorType.URBAN, owner=1, civilians=7, defender=0x78)
    table.launch(0, 2, ShipType.DESTROYER, 1, crew=9, fleet="a")
    table.launch(5, 5, ShipType.FREIGHTER, 1)
    table.launch(0, 2, ShipType.TENDER, 2)
    fleet = Fleet.blank()
    table.game.fleets[1] = fleet
    fleet.members = [0]
    table.game.fleets[0] = fleet
    table.set_country(1, fleets=[0, 1] + [0xFFFF] * 50)
    return table


def reading(table, read, typed, country=1):
    """What the function gives for this text, or else what it complains of."""
    player = table.engine._clients[table.sit(country).client].player
    player.line = Cursor(typed)
    try:
        value = read(player)
    except Cancelled:
        value = None
    return "".join(player.screen.take_sent()).strip("* \n") or value


def sectors(player):
    return [(row, column) for row, column, _ in scan.each_sector(player, scan.read_sectors(player))]


def ships(player):
    return [number for number, _ in scan.each_ship(player, scan.read_ships(player))]


def price(player):
    return parse.tenths(player, 127)


@pytest.mark.parametrize(
    ("read", "typed", "expected"),
    [
        (parse.number, "65537", 1),
        (parse.number, "+40000", -25536),
        (parse.number, "-", "missing number"),
        (parse.number, "x", "invalid number"),
        (price, "1.59", 15),
        (price, ".", 0),
        (price, "12.8", "value too large"),
        (price, "1x", "invalid digit"),
        (price, "x", "invalid digit"),
        (parse.sector, "1 2", "missing ',' for sector number"),
        (parse.box, "1:2,3", (1, 2, 3, 3)),
        (parse.box, "#5", (0, 0, 0, 1)),
        (parse.box, "#6", "illegal characters in realm"),
        (parse.box, "2:1,0", "top > bottom"),
        (parse.box, "0,2:1", "right > left"),
        (parse.box, "1x", "missing ':' for coordinate pair"),
        (parse.box, "1 2", "missing ',' for sectors specification"),
        (parse.country, "Beta now", 2),
        (parse.country, "beta", "nobody here is called that"),
        (parse.country, "3", "that country is out of play"),
        (parse.country, "4", "no country has that number"),
        (parse.country, "", None),
        (parse.ship, "3", "no ship has that number"),
        (parse.ship, "", None),
        (parse.sector_or_ship, "2,1", (2, 1)),
        (parse.sector_or_ship, "2", 2),
        (parse.ship_or_fleet, "2x", "nothing may follow the ship's number"),
        (parse.ship_or_fleet, "Q", "Q"),
        (parse.ship_or_fleet, "%", "invalid fleet character"),
        (sectors, "-1:1,-1:1", [(0, 0), (0, 1), (1, 0)]),
        (sectors, "-1:1,-1:1/m", [(0, 1)]),
        (sectors, "-1:1,-1:1?civ>60&des#c", [(1, 0)]),
        (sectors, "-1:1,-1:1?def=1", [(1, 0)]),
        (sectors, "-1:1,-1:1?con=1&min=90", [(0, 1)]),
        (sectors, "-1:1,-1:1?65523=60", [(0, 1)]),
        (sectors, "0,0?40000=1", "unknown sector unit"),
        (sectors, "0,0?des=", []),
        (sectors, "0,0/civ", "a type's letter must follow '/'"),
        (sectors, "0,0?des=civ", "a designation can only be compared with a letter"),
        (sectors, "0,0?1=2", "invalid condition - no field"),
        (sectors, "0,0?des=q", "that letter is no kind of sector"),
        (sectors, "0,0?mi=1", "ambiguous unit in condition"),
        (sectors, "0,0?zz=1", "invalid unit in condition"),
        (sectors, "0,0?civ!1", "invalid operator in condition"),
        (sectors, "0,0?civ=1;", "syntax error in conditions"),
        (sectors, "0,0?" + "civ>0&" * 9, "too many conditions"),
        (sectors, "0,32767", []),
        (sectors, "-999:999,-999:999", "that box has more than 131072 sectors"),
        (ships, "?", [0, 1]),
        (ships, "/f", [1]),
        (ships, "*", [1]),
        (ships, "a?mil=9", [0]),
        (ships, "1/2/0", [1, 0]),
        (ships, "0:1,2", [0]),
        (ships, "b", "fleet has no ships"),
        (ships, "c", "none of your fleets has that letter"),
        (ships, "0?gold=1", "unknown ship unit"),
        (ships, "/x", "that letter is no kind of ship"),
        (ships, "%", "invalid ships specification"),
        (ships, "0/", "invalid ship number"),
        (ships, "3", "ship number too big"),
        (ships, "0;1", "put '/' between ship numbers"),
        (ships, "0/" * 33, "too many ships listed"),
    ],
)
def test_reading(table, read, typed, expected):
    assert reading(table, read, typed) == expected


def test_the_deity_may_name_any_country(table):
    assert reading(table, parse.country, "Gamma", country=0) == 3
    assert "nobody has founded" in reading(table, parse.country, "5", country=0)


def test_a_letter_must_stand_alone_on_the_line(table):
    assert "give just one letter" in table.sit().type("move cx")
