"""`fly`. The expected figures are worked out from a standard world's factors."""

from dataclasses import replace

import pytest

from empire_formats.enums import Item, NewsType, Relation, SectorType, ShipType, Status
from empire_formats.records import Sector
from empire_port.rules.aircraft import flying_cost, fuel_up, landing_chance
from support.editions import player_of
from support.table import START, Table


@pytest.fixture
def table():
    table = Table()
    table.put(0, 1, SectorType.AIRPORT, owner=1, civilians=10, military=20, planes=10, shells=20)
    return table


def declare_war(table, country, on):
    relations = table.country(country).relations
    relations[on] = Relation.WAR
    table.set_country(country, relations=relations)


@pytest.mark.parametrize(("bombs", "cost"), [(0, 100), (1, 220), (3, 260), (4, 380), (6, 420)])
def test_bombs_burn_fuel(bombs, cost):
    assert flying_cost(bombs) == cost


@pytest.mark.parametrize(
    ("kind", "efficiency", "chance"),
    [
        (SectorType.AIRPORT, 60, 100),
        (SectorType.AIRPORT, 30, 50),
        (SectorType.HIGHWAY, 100, 73),
        (SectorType.WILDERNESS, 0, 50),
        (SectorType.MINE, 100, 10),
    ],
)
def test_landing_chances(table, kind, efficiency, chance):
    sector = replace(Sector.blank(), type=kind, efficiency=efficiency)
    assert landing_chance(player_of(table.sit()), sector) == chance


def test_fuel_is_shared_out_up_to_a_tankful(table):
    player = player_of(table.sit())
    assert fuel_up(player, 127, 5) == (32, 40)
    assert fuel_up(player, 17, 5) == (12, 15)
    assert fuel_up(player, -10, 5) == (32, 40)


def test_a_raid_and_the_return(table):
    table.put(0, 2, SectorType.MINE, owner=2, civilians=100)
    alpha = table.sit()
    assert alpha.type("fly 0,1 5 1 rb") == "Bombs away...\n<5.8:5:0:0,2> "
    assert (table.sector(0, 2).efficiency, table.sector(0, 2).bundles[Item.CIVILIANS]) == (35, 35)
    assert b"Planes of Alpha have bombed your mine at -10,-8!" in table.file("telegrams.02")
    alpha.type("le")
    airport = table.sector(0, 1)
    assert airport.bundles[Item.MILITARY : Item.ORE] == [20, 15, 0, 10]
    assert airport.mobility == 127 - 40 + 20


def test_flak_comes_only_after_a_declaration_of_war(table):
    table.put(0, 2, SectorType.FORTRESS, owner=2, military=50, guns=7, shells=20)
    alpha = table.sit()
    assert "Flak" not in alpha.type("fly 0,1 2 0 rle")
    declare_war(table, 2, on=1)
    assert "Flak" in alpha.type("fly 0,1 2 0 r")
    assert table.sector(0, 2).bundles[Item.SHELLS] == 20 - 2 * 3
    assert table.news() == [(NewsType.FIRED_FLAK, 2, 1)]


def test_a_hang_up_over_the_sea_ditches_the_planes(table):
    table.put(0, 2, SectorType.SEA)
    table.launch(0, 2, ShipType.CARRIER, 1)
    alpha = table.sit()
    alpha.type("fly 0,1 4 0 r")
    assert "4 plane(s) are lost in the sea at 0,2" in alpha.hang_up()
    assert table.ship(0).planes == 0


def test_what_a_carrier_has_no_room_for_goes_overboard(table):
    table.put(0, 2, SectorType.SEA)
    table.launch(0, 2, ShipType.CARRIER, 1, crew=55, shells=38)
    said = table.sit().type("fly 0,1 4 1 re0")
    assert "2 shells fell overboard!\n3 pilots stumbled overboard!\n" in said
    assert (table.ship(0).planes, table.ship(0).shells, table.ship(0).crew) == (4, 40, 60)


def test_flying_from_the_last_sector_and_landing_again_revives_a_country(table):
    table.put(0, 0, SectorType.WILDERNESS)
    table.put(0, 1, SectorType.AIRPORT, owner=1, military=20, planes=10)
    alpha = table.sit()
    alpha.type("fly 0,1 10 0")
    assert table.country(1).status == Status.RESIGNED
    alpha.type("e")
    assert (table.country(1).status, table.country(1).sector_count) == (Status.ACTIVE, 1)


@pytest.mark.parametrize("base", ["0,1", "0"])
def test_no_flight_starts_if_the_planes_vanish_during_the_questions(table, base):
    """The original divides by zero."""
    table.launch(0, 2, ShipType.CARRIER, 1, crew=20, planes=10, shells=20)
    alpha = table.sit()
    alpha.type(f"fly {base} 5")
    table.put(0, 1, SectorType.AIRPORT, owner=1, military=20, shells=20)
    table.game.ships[0] = replace(table.ship(0), planes=0)
    before = table.sector(0, 1), table.ship(0)
    assert "only 0 plane(s) can go" in alpha.type("1")
    assert alpha.reply.prompt.at_command
    assert (table.sector(0, 1), table.ship(0)) == before


def test_planes_get_no_fuel_if_its_richness_is_zero(table):
    """The original divides by zero."""
    table.set_world(fuel_richness=0)
    alpha = table.sit()
    assert alpha.type("fly 0,1 5 0 r") == "*** insufficient fuel ***\n<0.0:5:0:0,1> "
    alpha.type("e")
    assert (table.sector(0, 1).bundles[Item.PLANES], table.sector(0, 1).mobility) == (10, 127)


def test_a_hang_up_over_a_harbor_lands_on_the_quay(table):
    table.put(0, 2, SectorType.HARBOR, owner=1, civilians=10, efficiency=0)
    table.launch(0, 2, ShipType.CARRIER, 1)
    table.set_world(landing_scale=200)
    alpha = table.sit()
    alpha.type("fly 0,1 4 0 r")
    alpha.hang_up()
    assert (table.sector(0, 2).bundles[Item.PLANES], table.ship(0).planes) == (4, 0)


@pytest.mark.parametrize(
    ("flyer", "name", "now", "answers", "falls"),
    [
        (19, "Nineteen", START, ["0"], True),
        (18, "Eighteen", START, ["0"], False),
        (19, "Nineteen", START, ["1"], False),
        (18, "E\tx", 19 << 24, ["1"], True),
        (18, "Eighteen", START, ["2", ""], True),
        (18, "Eighteen", START, [""], False),
    ],
)
def test_bombing_a_ship_can_bring_down_a_span_that_nothing_holds_up(flyer, name, now, answers, falls):
    table = Table()
    table.now = now
    table.set_world(country_count=20, max_countries=20)
    table.set_country(flyer, name=name, status=Status.ACTIVE)
    table.put(0, 1, SectorType.AIRPORT, owner=flyer, civilians=10, military=20, planes=10, shells=20)
    table.put(0, 2, SectorType.SEA)
    table.put(0, 3, SectorType.BRIDGE_SPAN, owner=2, civilians=5)
    table.launch(0, 2, ShipType.PT_BOAT, flyer)
    table.launch(0, 2, ShipType.PT_BOAT, 2)
    table.launch(5, 5, ShipType.PT_BOAT, 0, efficiency=5, technology=19 << 8)
    table.sit(flyer).type("fly 0,1 5 1 rb", *answers)
    assert table.sector(0, 3).type == (SectorType.SEA if falls else SectorType.BRIDGE_SPAN)


def test_with_no_countries_counted_a_flyer_has_no_enemies(table):
    table.put(0, 2, SectorType.FORTRESS, owner=2, military=50, guns=7, shells=20)
    declare_war(table, 2, on=1)
    alpha = table.sit()
    table.set_world(country_count=0)
    assert alpha.type("", "fly 0,1 5 0 r").endswith(":5:0:0,2> ")
    assert table.sector(0, 2).bundles[Item.SHELLS] == 20
