"""`move` and `navigate`. The expected figures are worked out from a standard world's factors."""

from dataclasses import replace

import pytest

from empire_formats.enums import Item, NewsType, SectorType, ShipType, Status
from empire_formats.records import NOBODY, Fleet
from empire_port.rules.travel import cost_in_weather
from support.editions import player_of
from support.table import Table


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def strait(table):
    """Open water along row 2, from column 0 to 4."""
    for column in range(5):
        table.put(2, column, SectorType.SEA)
    return table


def form_fleet(table, ships):
    fleet = Fleet.blank()
    fleet.members = ships
    table.game.fleets[0] = fleet
    table.set_world(next_fleet=1)
    table.set_country(1, fleets=[0, *table.country(1).fleets[1:]])
    for number in ships:
        table.game.ships[number] = replace(table.ship(number), fleet="a")


def test_settlers_claim_wilderness_and_their_home_pays(table):
    table.sit().type("move c 0,0 20 rre")
    assert (table.sector(0, 2).owner, table.sector(0, 2).bundles[Item.CIVILIANS]) == (1, 20)
    assert table.sector(0, 1).owner == 0
    assert table.sector(0, 0).mobility == 127 - 2 * 8
    assert table.country(1).sector_count == 2
    assert table.news() == [(NewsType.TOOK_UNOCCUPIED, 1, NOBODY)]


@pytest.mark.parametrize(
    ("steps", "prompt"),
    [
        (("u", "8"), "<119.0:-1,0> "),
        (("d", "2"), "<119.0:1,0> "),
        (("l", "4"), "<119.0:0,-1> "),
        (("r", "6"), "<119.0:0,1> "),
        (("\\l", "7"), "<115.7:-1,-1> "),
        (("/r", "9"), "<115.7:-1,1> "),
        (("/l", "1"), "<115.7:1,-1> "),
        (("\\r", "3"), "<115.7:1,1> "),
    ],
)
def test_each_direction_has_two_spellings(steps, prompt):
    assert [Table().sit().type(f"move c 0,0 20 {step}") for step in steps] == [prompt, prompt]


@pytest.mark.parametrize(("pressure", "cost"), [(-6, 11), (-7, 16), (-8, 22), (-9, 33)])
def test_bad_weather_raises_costs(table, pressure, cost):
    assert cost_in_weather(player_of(table.sit()), 11, pressure) == cost


def test_a_hang_up_unloads_the_goods_where_they_are(table):
    alpha = table.sit()
    alpha.type("move m 0,0 10 r")
    alpha.hang_up()
    assert table.sector(0, 1).bundles[Item.MILITARY] == 10
    assert table.sector(0, 0).mobility == 123


def test_moving_nothing_or_from_foreign_land_costs_no_btus(table):
    alpha, before = table.sit(), table.country(1).btus
    alpha.type("move c 0,0 0")
    assert "not yours" in alpha.type("move c 10,10 5")
    assert table.country(1).btus == before


def test_only_whole_bundles_leave_or_arrive(table):
    table.put(0, 1, SectorType.WAREHOUSE, owner=1, civilians=10, ore=5)
    alpha = table.sit()
    assert "which makes 20" in alpha.type("move o 0,1 27 le")
    assert "Incorrect packaging, 4 sent back" in alpha.type("move o 0,0 14 re")
    assert (table.sector(0, 0).bundles[Item.ORE], table.sector(0, 1).bundles[Item.ORE]) == (10, 4)


def test_drowning_the_last_people_ends_the_country(table):
    table.put(0, 0, SectorType.CAPITAL, owner=1, civilians=10)
    table.put(0, 1, SectorType.SEA)
    assert "no land left" in table.sit().type("move c 0,0 10 r")
    assert table.country(1).status == Status.RESIGNED
    assert table.news() == [(NewsType.DISSOLVED, 1, NOBODY)]


def test_a_few_soldiers_can_settle_empty_land(table):
    """The original divides 0 by 0 here."""
    table.sit().type("move m 0,0 3 re")
    settled = table.sector(0, 1)
    assert (settled.owner, settled.mobility, settled.last_update) == (1, 0, table.now)


def test_goods_start_out_healthy_even_from_a_plague(table):
    """The original takes the answer from memory that was never set."""
    table.put(0, 0, SectorType.CAPITAL, owner=1, civilians=100, plague_stage=2)
    table.sit().type("move c 0,0 10 rre")
    assert [table.sector(0, column).plague_stage for column in range(3)] == [2, 0, 0]


def test_plague_falls_on_the_sector_behind_the_load(table):
    table.put(0, 1, SectorType.MINE, owner=1, civilians=10, plague_stage=2)
    table.sit().type("move c 0,0 10 rrre")
    assert [table.sector(0, column).plague_stage for column in range(4)] == [0, 1, 1, 0]


def test_a_checkpoint_code_may_be_followed_by_more_route(table):
    table.put(0, 1, SectorType.MINE, owner=2, civilians=10, checkpoint=-5)
    alpha = table.sit()
    assert alpha.type("move c 0,0 5 rd") == "Checkpoint code for sector 0,1: "
    assert alpha.end_of_file() == "*** access denied!! ***\n<127.0:0,0> "
    assert alpha.type("r", "-5r").endswith("<124.0:0,2> ")


def test_a_ship_pays_for_each_step_and_is_counted_where_it_stops(strait):
    ship = strait.launch(2, 0, ShipType.PT_BOAT, 1)
    alpha = strait.sit()
    assert alpha.type(f"navigate {ship} rr") == "<111.8:111.8: 2,2> "
    assert "can't go there" in alpha.type("d")
    alpha.hang_up()
    assert (strait.ship(ship).column, strait.ship(ship).mobility) == (2, 111)
    assert [strait.sector(2, column).ship_count for column in range(3)] == [0, 0, 1]


def test_a_slow_ship_is_left_behind(strait):
    flagship = strait.launch(2, 0, ShipType.PT_BOAT, 1)
    slow = strait.launch(2, 0, ShipType.FREIGHTER, 1, mobility=20)
    form_fleet(strait, [flagship, slow])
    assert "freighter #1 stops at 2,1\n" in strait.sit().type("navigate a rrre")
    assert [strait.sector(2, column).ship_count for column in range(4)] == [0, 1, 0, 1]
    assert strait.ship(slow).mobility == 0


def test_a_refused_voyage_leaves_the_ship_uncounted(strait):
    ship = strait.launch(2, 0, ShipType.PT_BOAT, 1, mobility=-1)
    assert "no mobility" in strait.sit().type(f"navigate {ship}")
    assert strait.sector(2, 0).ship_count == 0


def test_a_checkpoint_code_overwrites_the_order_that_ships_read(strait):
    strait.put(2, 1, SectorType.HARBOR, owner=2, civilians=10, checkpoint=4)
    for _ in range(2):
        strait.launch(2, 0, ShipType.PT_BOAT, 1)
    strait.put(2, -1, SectorType.SEA)
    alpha = strait.sit()
    alpha.type("navigate 0 r", "4e")
    alpha.type("navigate 1", "r", "4e")
    assert [strait.ship(number).column for number in range(2)] == [1, 31]


def test_mines_strike_surface_ships_and_are_swept(strait):
    strait.put(2, 1, SectorType.SEA, shells=30)
    strait.set_world(mine_base=25, mine_spread=1)
    for kind in (ShipType.SUBMARINE, ShipType.MINESWEEPER, ShipType.DESTROYER):
        strait.launch(2, 0, kind, 1)
    alpha = strait.sit()
    assert "Boooommmm" not in alpha.type("navigate 0 re")
    assert "Deactivated 5 mines" in alpha.type("navigate 1 re")
    assert "too badly damaged" in alpha.type("navigate 2 rre")
    assert (strait.ship(2).efficiency, strait.ship(2).column) == (50, 1)
    assert (strait.sector(2, 1).bundles[Item.SHELLS], strait.sector(2, 1).ship_count) == (24, 3)


def blow_a_hurricane(table, damage):
    weather = table.game.read_weather()
    weather.low_row, weather.low_column = 2 * 4, 0
    weather.low_pressure = weather.low_min = weather.low_max = -20
    weather.low_row_speed = weather.low_column_speed = 0
    table.set_world(weather=weather, hurricane_sea_base=damage, hurricane_sea_spread=1)


def test_a_hurricane_can_sink_a_ship_before_it_sails(strait):
    ship = strait.launch(2, 0, ShipType.PT_BOAT, 1)
    blow_a_hurricane(strait, 30)
    strait.wait(etus=3)
    said = strait.sit().type(f"navigate {ship} r")
    assert "It sinks!" in said
    assert "***" not in said
    assert (strait.ship(ship).owner, strait.ship(ship).column) == (0, 0)


def test_a_hurricane_can_sink_a_fleet_ship_under_way(strait):
    """The original's server throws the player out."""
    form_fleet(strait, [strait.launch(2, 0, ShipType.PT_BOAT, 1)])
    blow_a_hurricane(strait, 30)
    alpha = strait.sit()
    assert "It sinks!" in alpha.type("navigate a rr")
    assert alpha.reply.prompt.at_command
    assert (strait.ship(0).owner, strait.ship(0).column, strait.game.fleets[0].members) == (0, 1, [])
