"""Maps, lists and orders for sectors, with the original's faults in them."""

import pytest

from empire_formats import names
from empire_formats.enums import Item, Relation, SectorType, ShipType
from empire_formats.records import NO_DEFENDER, Realm
from support.table import PASSWORD, Table


def lines_of(seat, command):
    return seat.type(command).splitlines()[:-1]


def test_a_map_shows_what_touches_your_land_and_hides_foreign_designations():
    table = Table()
    table.put(-1, -1, SectorType.MOUNTAIN, 2)
    table.put(0, 1, SectorType.BANK, 2)
    table.put(1, 0, SectorType.SEA)
    assert lines_of(table.sit(), "map -1:2,-2:2 compressed") == [
        *("  --000", "  21012", ""),
        *("-1 ^-- -1", "00 -c? 00", "01 -.- 01", "02     02"),
        *("", "  --000", "  21012"),
    ]


def test_an_overwide_map_is_cut_and_repeats_the_world():
    row = lines_of(Table().sit(), "map 0,0:999 compressed")[4]
    assert row == "00" + (("c-" + " " * 29 + "-") * 17)[:516] + "00"


def test_an_interrupt_stops_a_map_with_conditions_at_its_first_sector():
    alpha = Table().sit()
    alpha.interrupt()
    assert "Interrupt!!!\n00 c[" in alpha.type("map 0:5,0:5?civ>0")


def test_an_interrupted_update_stops_after_one_sector():
    table = Table()
    table.put(0, 1, SectorType.MINE, 1)
    alpha = table.sit()
    alpha.interrupt()
    assert "Interrupt!!!\n1 sectors updated." in alpha.type("update 0:1,0:1")
    assert "2 sectors updated." in alpha.type("update 0:1,0:1")


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("update 0,32767", "0 sectors updated."),
        ("route c 0,32767", "00     00"),
        ("weather 32767,0", " 0 "),
        ("spy 32767,32767", "no soldiers next to"),
        ("census -128,0", "  -128,0\n"),
        ("enlist 9,9 4", "no one joined up"),
    ],
)
def test_input_that_stops_the_original(command, reply):
    assert reply in Table().sit().type(command)


def test_numbers_too_wide_for_their_columns_take_more_room():
    table = Table()
    table.set_country(1, money=123456789, btus=60000)
    alpha = table.sit()
    assert "Realm 1 is -1000:   0,   0:   0." in alpha.type("realm 1 -1000:0,0", "realm 1")
    assert "[60000]" in alpha.type("country")
    assert "   0123456789" in alpha.type("power force")


def test_census_counts_goods_where_dump_counts_bundles():
    table = Table()
    table.put(-1, 2, SectorType.WAREHOUSE, 1, civilians=5, ore=26, iron=7, price=1)
    alpha = table.sit()
    assert lines_of(alpha, "census -1,2")[2] == (
        "$          w  100   7    0 127    5   0    0    0   0  260   0   0   -1,2"
    )
    assert lines_of(alpha, "dump -1,2")[1] == "1F02w0500007F640000001A00880700" + "800" * 7 + "10"


def test_radar_lists_but_does_not_draw_a_huge_ship_beyond_its_screen():
    table = Table(ship_size=[1000] * 8)
    table.put(0, 1, SectorType.RADAR, 1, civilians=1)
    for row in (2, -12):
        table.put(row, 1, SectorType.SEA)
        table.launch(row, 1, ShipType.BATTLESHIP, 2)
    near, far, *screen = lines_of(table.sit(), "radar 0,1")
    assert (near, far) == ("Beta battleship #0 at 2,1", "Beta battleship #1 at -12,1")
    assert "".join(screen).count("B") == 1


def test_power_shows_an_active_country_with_no_sectors():
    table = Table()
    table.put(10, 10, SectorType.WILDERNESS)
    last = lines_of(table.sit(), "power force")[-2]
    assert last.split() == ["0"] * 9 + ["5000", "50", "Beta"]


def test_a_damaged_power_file_is_refused():
    table = Table()
    alpha = table.sit()
    alpha.type("power force")
    whole = table.file(names.POWER)
    table.game.files.replace(names.POWER, whole[:-1])
    assert "power report invalid" in alpha.type("power")
    table.game.files.replace(names.POWER, whole[:3])
    assert "power report not available" in alpha.type("power")
    assert b"too short to read" in table.file(names.LOG)


def test_a_name_that_would_overrun_the_password_is_refused():
    table = Table()
    alpha = table.sit()
    assert "at most 31" in alpha.type("change name", PASSWORD, "x" * 32)
    assert (table.country(1).name, table.country(1).password) == ("Alpha", PASSWORD)
    alpha.type("change name", PASSWORD, "x" * 31)
    assert table.country(1).name == "x" * 31


def test_changing_country_announces_its_telegrams():
    table = Table()
    table.put(0, 1, SectorType.MINE, 1, civilians=1)
    table.put(0, 2, SectorType.MINE, 2, civilians=1)
    alpha = table.sit()
    alpha.type("grant 0,1 Beta")
    assert "You have new telegrams." in alpha.type("change country Beta", PASSWORD)
    alpha.type("change country Alpha", PASSWORD)
    assert "You have old telegrams." in alpha.type("change country Beta", PASSWORD)
    assert [table.country(number).logged_on for number in (1, 2)] == [False, True]


def test_designate_loses_what_its_own_update_made():
    table = Table()
    table.put(0, 1, SectorType.MINE, 1, civilians=100, iron=100, ore=19)
    alpha = table.sit()
    table.wait(etus=20)
    assert "Tearing down 100% efficient mine at 0,1" in alpha.type("designate 0,1 w")
    assert table.sector(0, 1).bundles == [100, 0, 0, 0, 0, 1, 0]


def test_defend_takes_the_tail_of_a_long_answer_for_the_next_sector():
    table = Table()
    table.put(0, 1, SectorType.FORTRESS, 1, civilians=1)
    table.sit().type("defend", "0,0:1", "0,1  0,1")
    assert [table.sector(0, column).defender for column in (0, 1)] == [0x89, NO_DEFENDER]
    assert table.country(1).btus == 94


def test_a_shot_spy_costs_no_soldier_if_the_update_has_delivered_them_all():
    table = Table(spy_factor=1)
    table.put(0, 1, SectorType.HIGHWAY, 1, civilians=100, military=5)
    table.put(0, 2, SectorType.FORTRESS, 2, military=1)
    with table.game.countries.edit(2) as beta:
        beta.relations[1] = Relation.WAR
    alpha = table.sit()
    alpha.type("deliver m 0,1 0,0")
    table.wait(etus=2)
    assert "executed" in alpha.type("spy 0,2")
    assert [table.sector(0, column).bundles[Item.MILITARY] for column in (0, 1)] == [55, 0]


@pytest.mark.parametrize(("efficiency", "reported"), [(95, 100), (250, 250), (251, 0)])
def test_a_spy_rounds_efficiency_in_8_bits(efficiency, reported):
    table = Table()
    table.put(0, 1, SectorType.MINE, 2, civilians=10, efficiency=efficiency)
    assert f" {reported}% " in table.sit().type("spy 0,1")


def test_a_direction_that_only_a_damaged_save_holds_is_shown_as_no_delivery():
    table = Table()
    table.put(0, 1, SectorType.MINE, 1, civilians=10, direction=[0xF8] * 7)
    alpha = table.sit()
    assert "\n00  m  00\n" in alpha.type("route c 0,1")
    assert "800" * 7 + "00\n" in alpha.type("dump 0,1")


def test_a_realm_saved_with_its_sides_reversed_maps_no_columns():
    table = Table()
    table.set_country(1, realms=[Realm(0, 0, 9, -9)] * 6)
    assert "\n00  00\n" in table.sit().type("map #")
