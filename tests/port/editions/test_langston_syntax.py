"""The longer ways in which Langston's manual lets things be typed."""

import pytest

from empire_formats.enums import Item, ShipType
from empire_port.events import Cancel
from support.editions import T, figures


def test_goods_by_name(langston):
    langston.put(0, 1, T.MINE, 1, civilians=9, guns=5, ore=9)
    seat = langston.sit()
    seat.type("move civilians 0,0 4 re", "move", "gun 1,0 2 le", "deliver ore 1,0 (9)", "0,0")
    assert "invalid item" in seat.type("move gold 1,0 1 le")
    assert "<m" in seat.type("route or 0:1,0")
    assert [langston.sector(0, 1).bundles[item] for item in (Item.CIVILIANS, Item.GUNS)] == [13, 3]


@pytest.mark.parametrize("lines", [["build 0:2,1 ?des=h pt boat"], ["build 0:2,1", "pt boat", "pt boat"]])
def test_ships_by_name(langston, lines):
    for x in (1, 2):
        langston.put(1, x, T.HARBOR, 1, civilians=9, production=127)
    langston.sit().type(*lines)
    assert [langston.ship(number).type for number in (0, 1)] == [ShipType.PT_BOAT] * 2


@pytest.fixture
def harbor(langston):
    langston.put(1, 1, T.HARBOR, 1, civilians=9, military=100)
    for kind, owner in (("PT_BOAT", 1), ("DESTROYER", 1), ("DESTROYER", 1), ("DESTROYER", 2)):
        langston.launch(1, 1, ShipType[kind], owner)
    return langston


def crews(table):
    return [table.ship(number).crew for number in range(4)]


def test_orders_to_a_fleet(harbor):
    seat = harbor.sit()
    seat.type("fleetadd a 0/1", "load a 50")
    assert crews(harbor) == [5, 40, 0, 0]
    seat.type("unload", "a ?des=d 25", "load ~", "7")
    assert crews(harbor) == [5, 30, 7, 0]
    assert figures(r"Ship #(\d):\nEfficiency", seat.type("radar a", "radar 2/3")) == [0, 1, 2]
    assert "no ships matched" in seat.type("load a ?des=b")


def test_control_c_stops_a_whole_fleet(harbor):
    seat = harbor.sit()
    seat.type("load ~", "3")
    assert "Ship #2" not in seat.step(Cancel())
    assert crews(harbor) == [3, 0, 0, 0]


@pytest.mark.parametrize(
    ("topic", "said"),
    [("country-roster", "every country"), ("country", "every country"), ("finances", "repay")],
)
def test_topics_that_the_manual_refers_to(langston, topic, said):
    page = langston.sit().type(f"info {topic}")
    assert said in page and "Topics" not in page
