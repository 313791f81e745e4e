"""`attack`, `assault`, `board` and `fire`. The figures are worked out from a standard world's factors."""

from dataclasses import replace

import pytest

from empire_formats.enums import Item, NewsType, SectorType, ShipType, Status
from empire_formats.records import Sector
from empire_port.events import Pause
from empire_port.rules.geography import defender_code
from empire_port.rules.melee import defending_strength
from empire_port.state.places import Position
from support.table import Table


@pytest.fixture
def table():
    table = Table()
    table.set_country(1, btus=96)
    return table


def soldiers(table, row, column):
    return table.sector(row, column).bundles[Item.MILITARY]


def fortify(table, row, column, owner, **values):
    table.put(row, column, SectorType.FORTRESS, owner, **{"military": 50, "guns": 7, "shells": 10} | values)


@pytest.mark.parametrize(
    ("kind", "efficiency", "by_land", "by_sea"),
    [
        (SectorType.FORTRESS, 100, 4, 2),
        (SectorType.FORTRESS, 99, 3, 1),
        (SectorType.CAPITAL, 100, 2, 2),
        (SectorType.BANK, 100, 2, 1),
        (SectorType.MINE, 100, 1, 1),
    ],
)
def test_what_a_defender_is_worth(table, kind, efficiency, by_land, by_sea):
    world, sector = table.game.read_world(), replace(Sector.blank(), type=kind, efficiency=efficiency)
    assert [defending_strength(world, sector, from_sea=sea) for sea in (False, True)] == [by_land, by_sea]


def test_each_death_is_shown_paid_for_and_counted(table):
    table.put(0, 1, SectorType.MINE, owner=2, civilians=30, military=20)
    alpha = table.sit()
    fight = alpha.type("attack 0,1", "48").split("? ")[1].split("\n")[0]
    lost = fight.count("@")
    assert fight.count("!") == 20
    assert lost > 0
    assert any(isinstance(part, Pause) for part in alpha.reply.output)
    assert (table.sector(0, 1).owner, soldiers(table, 0, 1), soldiers(table, 0, 0)) == (1, 48 - lost, 2)
    assert table.sector(0, 0).mobility == 127 - 12
    assert table.country(1).btus == (9400 - 15 * lost) // 100
    assert table.news() == [(NewsType.WON_SECTOR, 1, 2)]


def test_soldiers_go_home_when_an_attack_is_called_off(table):
    """The original sends them through a pointer that was never set."""
    table.put(0, 1, SectorType.MINE, owner=2, military=20)
    table.put(0, 2, SectorType.MINE, owner=1, military=20)
    alpha = table.sit()
    alpha.type("attack 0,1", "40")
    assert soldiers(table, 0, 0) == 10
    alpha.hang_up()
    assert (soldiers(table, 0, 0), table.sector(0, 0).mobility) == (50, 117)
    assert b"Alpha made ready to attack -10,-9" in table.file("telegrams.02")


def test_taking_the_last_sector_destroys_a_country(table):
    table.put(10, 10, SectorType.WILDERNESS)
    table.put(0, 1, SectorType.MINE, owner=2, civilians=5)
    assert "That was the end of Beta!" in table.sit().type("attack 0,1", "10")
    assert table.country(2).status == Status.DEAD


def test_a_debt_of_btus_wraps(table):
    table.set_world(death_factor=500)
    table.set_country(1, btus=3)
    table.put(0, 1, SectorType.MINE, owner=2, military=127)
    assert "Your BTUs are spent" in table.sit().type("attack 0,1", "5")
    assert table.country(1).btus == 65536 - 4


def test_nobody_can_march_where_the_deity_has_set_the_cost_to_zero(table):
    """The original divides by zero."""
    table.set_world(attack_mobility=[[0] * 4] * 4)
    assert "Not enough mobility in 0,0." in table.sit().type("attack 0,1")
    assert (soldiers(table, 0, 0), table.sector(0, 1).owner) == (50, 0)


def test_an_assault_fails_across_the_seam(table):
    ship = table.launch(15, 0, ShipType.DESTROYER, 1, crew=30)
    alpha = table.sit()
    assert "must lie next to" in alpha.type(f"assault -16,0 {ship} 10")
    assert "Victory" in alpha.type(f"assault 16,0 {ship} 10")
    assert (soldiers(table, 16, 0), table.ship(ship).crew) == (10, 20)


def test_a_freighter_gives_up_and_keeps_its_crew(table):
    own = table.launch(5, 5, ShipType.DESTROYER, 1, crew=30)
    prize = table.launch(5, 5, ShipType.FREIGHTER, 2, crew=99)
    table.sit().type(f"board {prize} {own} 10")
    assert (table.ship(prize).owner, table.ship(prize).crew, table.ship(own).crew) == (1, 99, 30)


@pytest.mark.parametrize("fleets", [[0xFFFF] * 52, [0] * 52])
def test_a_ship_that_its_fleet_does_not_list_can_be_taken(table, fleets):
    """The original searches past the end of the list, or asks for a fleet that does not exist."""
    table.set_country(2, fleets=fleets)
    own = table.launch(5, 5, ShipType.DESTROYER, 1, crew=30)
    prize = table.launch(5, 5, ShipType.FREIGHTER, 2, fleet="a")
    table.sit().type(f"board {prize} {own} 10")
    assert (table.ship(prize).owner, table.ship(prize).fleet, table.file("empire.fleet")) == (1, "*", b"")


def test_fortresses_trade_shots(table):
    fortify(table, 0, 1, 1)
    fortify(table, 0, 2, 2, guns=100, shells=100)
    said = table.sit().type("fire 0,2 0,1")
    assert said.startswith("Kaboom!!\nShell does 17% damage.\nReturn fire does 15% damage!\n")
    assert (table.sector(0, 2).efficiency, table.sector(0, 1).efficiency) == (83, 85)
    assert table.sector(0, 2).bundles[Item.SHELLS] == 82


def test_range_grows_with_guns_and_technology(table):
    fortify(table, 0, 1, 1)
    alpha = table.sit()
    assert "Kaboom" in alpha.type("fire 1,2 0,1")
    assert "out of range" in alpha.type("fire 0,3 0,1")


def test_a_ship_sinks_below_twenty_percent(table):
    own = table.launch(5, 5, ShipType.BATTLESHIP, 1, guns=4, shells=10)
    target = table.launch(5, 5, ShipType.PT_BOAT, 2, efficiency=40)
    assert "for 63%, and down she goes" in table.sit().type(f"fire {target} {own} 4")
    assert (table.ship(target).owner, table.ship(own).shells, table.sector(5, 5).ship_count) == (0, 6, 1)
    assert b"Alpha battleship 0 has fired at PT boat #1 of yours" in table.file("telegrams.02")


def covered_mine(table, **values):
    fortify(table, 0, 1, 1)
    fortify(table, 1, 2, 2)
    table.put(0, 2, SectorType.MINE, owner=2, defender=defender_code(0, 2, Position(1, 2)), **values)


def test_covering_fire_at_a_fortress_falls_on_the_sector_that_it_covers(table):
    covered_mine(table, civilians=100)
    assert "The fortress at 1,2 opens up on you, for 17%" in table.sit().type("fire 0,2 0,1")
    assert table.sector(0, 1).efficiency == 100
    assert table.sector(0, 2).efficiency in (68, 69)


def test_a_sector_emptied_by_its_own_cover_replaces_the_attacking_fortress(table):
    table.set_world(gun_damage_scale=500, gun_max=10)
    covered_mine(table, civilians=100)
    fortify(table, 0, 1, 1, guns=4)
    fortify(table, 1, 2, 2, guns=10)
    alpha = table.sit()
    assert "Shell does 70% damage.\nThe fortress at 1,2 opens up on you, for 100%" in alpha.type(
        "fire 0,2 0,1"
    )
    assert table.sector(0, 1) == table.sector(0, 2)
    assert (table.sector(0, 1).type, table.sector(0, 1).owner) == (SectorType.MINE, 0)
    assert [table.country(number).sector_count for number in (1, 2)] == [2, 2]


def test_a_fortress_gives_no_cover_beyond_its_range(table):
    covered_mine(table, civilians=100)
    fortify(table, 1, 2, 2, guns=1)
    assert "opens up" not in table.sit().type("fire 0,2 0,1")
    assert table.sector(1, 2).bundles[Item.SHELLS] == 10
