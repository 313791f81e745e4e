"""Building and working ships, and war below the waterline."""

import pytest

from empire_formats.enums import Item, NewsType, SectorType, ShipType, Status
from empire_formats.records import NOBODY
from empire_port.events import Pause
from support.table import Table

SURE_HIT = {"torpedo_accuracy_0": 100, "torpedo_base": 10, "torpedo_spread": 1}


def port(table=None, **harbor):
    table = table or Table()
    table.put(0, 1, SectorType.HARBOR, **{"owner": 1, "civilians": 10, "production": 127} | harbor)
    return table


def test_a_ship_is_launched_half_built():
    table = port()
    assert "cost you $540" in table.sit().type("build 0,1 d")
    ship, harbor = table.ship(0), table.sector(0, 1)
    assert (ship.type, ship.efficiency, ship.row, ship.column) == (ShipType.DESTROYER, 50, 0, 1)
    assert (harbor.production, harbor.ship_count, table.country(1).money) == (67, 1, 4460)


def test_the_tail_of_a_long_answer_orders_the_next_ship():
    table = port()
    table.put(0, 2, SectorType.HARBOR, owner=1, production=127)
    table.sit().type("build 0,1:2", "p".ljust(len("build 0,1:2"), "-") + "d")
    assert [table.ship(0).type, table.ship(1).type] == [ShipType.PT_BOAT, ShipType.DESTROYER]


def test_a_builder_at_the_question_holds_nobody_up():
    table = port()
    builder = table.sit()
    builder.type("build 0,1")
    assert "production = 127" in table.sit(0).type("examine sector 0,1")
    port(table, owner=2)
    assert "no longer your harbor" in builder.type("d")
    assert (len(table.game.ships), table.sector(0, 1).production) == (0, 127)


def test_a_report_of_plague_comes_before_the_builders_question():
    table = port(plague_stage=3, plague_time=100, civilians=127)
    alpha = table.sit()
    table.wait(etus=2)
    said = alpha.type("build 0,1")
    assert said.index("plague") < said.index("Which ship")
    assert "Built PT boat" in alpha.type("p")


def test_a_span_clears_the_mines_under_it():
    table = Table()
    table.put(0, 1, SectorType.BRIDGE_HEAD, owner=1, production=127)
    table.put(0, 2, SectorType.SEA, shells=9)
    table.sit().type("build 0,1 r")
    span = table.sector(0, 2)
    assert (span.type, span.owner, span.bundles[Item.SHELLS]) == (SectorType.BRIDGE_SPAN, 1, 0)
    assert (table.country(1).money, table.country(1).sector_count) == (3000, 3)


def test_a_percentage_is_of_the_hold_to_load_and_of_the_cargo_to_unload():
    table = port(military=100, shells=100)
    table.launch(0, 1, ShipType.DESTROYER, owner=1)
    alpha = table.sit()
    alpha.type("load 0 50")
    assert (table.ship(0).crew, table.ship(0).shells) == (40, 20)
    alpha.type("unload 0 25")
    assert (table.ship(0).crew, table.ship(0).shells) == (30, 15)


@pytest.mark.parametrize(
    ("owner", "news"), [(1, (NewsType.DISSOLVED, 1, NOBODY)), (2, (NewsType.DESTROYED, 1, 2))]
)
def test_shipping_out_a_countrys_last_people_ends_it(owner, news):
    table = port(owner=owner, checkpoint=5)
    table.set_country(owner, sector_count=1)
    table.launch(0, 1, ShipType.FREIGHTER, owner=1)
    assert "is no more" in table.sit().type("load 0 100", *["5"] * (owner != 1))
    assert (table.sector(0, 1).owner, table.country(owner).status) == (0, Status.DEAD)
    assert table.news() == [news]


def test_goods_can_be_landed_where_nobody_works():
    table = port(civilians=0, shells=20)
    table.launch(0, 1, ShipType.FREIGHTER, owner=1, shells=7)
    alpha = table.sit()
    table.wait(etus=2)
    alpha.type("unload 0 100")
    assert (table.sector(0, 1).bundles[Item.SHELLS], table.sector(0, 1).last_update) == (27, table.now)


def test_a_tender_passes_only_what_it_still_has():
    table = Table()
    table.launch(5, 5, ShipType.DESTROYER, owner=1)
    table.launch(5, 5, ShipType.TENDER, owner=1, crew=50)
    alpha = table.sit()
    alpha.type("tend 0 1")
    with table.game.ships.edit(1) as tender:
        tender.crew = 8
    assert "only 8" in alpha.type("50")
    assert (table.ship(0).crew, table.ship(1).crew) == (8, 0)


def test_a_fleet_takes_a_hundred_ships():
    table = Table()
    for _ in range(101):
        table.launch(5, 5, ShipType.PT_BOAT, owner=1)
    assert "no fleet: 100\n" in table.sit().type("fleet a *", "fleet *")
    assert table.game.fleets[0].members == list(range(100))


@pytest.mark.parametrize(("cost", "money"), [(10, 4000), (400, 5000 + 65536 - 40000)])
def test_a_refit_is_paid_for_in_16_bits(cost, money):
    table = port(Table(refurbish_cost=cost))
    table.set_country(1, technology=100)
    table.launch(0, 1, ShipType.DESTROYER, owner=1)
    table.sit().type("refurb 0")
    assert (table.ship(0).technology, table.sector(0, 1).production) == (100, 27)
    assert table.country(1).money == money


def test_mines_come_from_the_shells_still_aboard():
    table = Table()
    table.put(5, 5, SectorType.SEA, shells=1)
    table.launch(5, 5, ShipType.DESTROYER, owner=1, shells=10)
    alpha = table.sit()
    alpha.type("mine 0")
    with table.game.ships.edit(0) as ship:
        ship.shells = 4
    assert alpha.type("10").count("Splash!") == 4
    assert table.sector(5, 5).bundles[Item.SHELLS] == 5


def test_a_torpedo_counts_the_targets_weakness_twice():
    table = Table(**SURE_HIT)
    table.launch(5, 5, ShipType.SUBMARINE, owner=1, guns=1, shells=3)
    table.launch(5, 5, ShipType.PT_BOAT, owner=2)
    alpha = table.sit()
    said = alpha.type("torpedo 1 0")
    assert "90%" in said
    assert alpha.reply.output.count(Pause(10)) == said.partition("BOOM")[0].count(".") > 0
    assert (table.ship(1).owner, table.ship(0).shells, table.ship(0).mobility) == (0, 0, -10)


def test_a_target_whose_fleet_does_not_exist_has_no_escorts():
    table = Table(**SURE_HIT)
    table.launch(5, 5, ShipType.SUBMARINE, owner=1, guns=1, shells=3)
    table.launch(5, 5, ShipType.BATTLESHIP, owner=2, fleet="q")
    table.sit().type("torpedo 1 0")
    assert (table.ship(0).efficiency, table.ship(1).efficiency) == (100, 90)


def test_a_depth_charged_submarine_fires_back():
    table = Table(depth_charge_base=5, depth_charge_spread=1, **SURE_HIT)
    table.launch(5, 5, ShipType.DESTROYER, owner=1, guns=1, shells=1)
    table.launch(5, 5, ShipType.SUBMARINE, owner=2, guns=2, shells=20)
    table.sit().type("drop 1 0")
    assert (table.ship(0).efficiency, table.ship(1).efficiency) == (80, 90)


@pytest.mark.parametrize(("kind", "seen"), [(ShipType.DESTROYER, True), (ShipType.BATTLESHIP, False)])
def test_only_sonar_finds_a_submarine(kind, seen):
    table = Table()
    table.launch(5, 5, kind, owner=1)
    table.launch(5, 5, ShipType.SUBMARINE, owner=2)
    assert ("Snorkel at 5,5" in table.sit().type("lookout 0")) == seen


def test_a_lookout_sees_across_the_seam():
    table = Table()
    table.launch(15, 0, ShipType.BATTLESHIP, owner=1)
    table.launch(17, 0, ShipType.FREIGHTER, owner=2, efficiency=79)
    assert "Beta freighter #1 (70% efficient) at 17,0" in table.sit().type("lookout 0")


def test_a_ship_is_not_built_on_credit():
    table = port()
    table.set_country(1, money=539)
    assert "can't cover" in table.sit().type("build 0,1 d")
    assert (len(table.game.ships), table.sector(0, 1).production) == (0, 127)
