"""Each fix, as a scene played twice: as in 2.0, and with only that fix on."""

from pathlib import Path

import pytest

from empire_formats import names
from empire_formats.enums import Item, SectorType, ShipType
from empire_formats.errors import EmpireError
from empire_port.editions import ruleset
from empire_port.state.fixes import Fix
from support.table import Table

SCENES = []


def scene(fix, *, off, on):
    def register(play):
        SCENES.append(pytest.param(fix, play, off, on, id=play.__name__))
        return play

    return register


@scene(Fix.SEAM_ASSAULT, off=0, on=1)
def assault_across_the_seam(table):
    table.put(15, 0, SectorType.SEA)
    table.launch(15, 0, ShipType.DESTROYER, 1, crew=20)
    table.sit().type("assault -16,0 0", "5")
    return table.sector(16, 0).owner


@scene(Fix.BTU_REFRESH, off=50, on=48)
def attack_beside_the_capital(table):
    table.set_world(btu_divisor=65535)
    table.set_country(1, btus=50)
    seat = table.sit()
    table.wait(etus=1)
    seat.type("attack 0,1", "5")
    return table.country(1).btus


@scene(Fix.BTU_WRAP, off=(65279, 2), on=(398, 1))
def attack_with_400_btus(table):
    table.set_country(1, btus=400)
    table.put(0, 1, SectorType.MINE, owner=2, military=1, civilians=1)
    table.sit().type("attack 0,1", "40")
    return table.country(1).btus, table.sector(0, 1).owner


@scene(Fix.CHECKPOINT_ROUTE, off=1, on=3)
def sail_through_a_checkpoint(table):
    for column in (1, 3):
        table.put(5, column, SectorType.SEA)
    table.put(5, 2, SectorType.HARBOR, owner=2, civilians=9, checkpoint=42)
    table.launch(5, 1, ShipType.DESTROYER, 1)
    table.sit().type("navigate 0", "rre", "42", "")
    return table.ship(0).column


@scene(Fix.FREE_SCOUT, off=1, on=0)
def move_a_load_that_is_gone(table):
    seat = table.sit()
    seat.type("move m 0,0")
    table.put(0, 0, SectorType.CAPITAL, owner=1, civilians=100)
    seat.type("10", "rrre")
    return table.sector(0, 3).owner


@scene(Fix.CONNECT_TIME, off=True, on=False)
def chat_past_the_limit(table):
    table.set_country(1, minutes_left=5)
    seat = table.sit()
    seat.type("chat")
    table.wait(6 * 60)
    seat.type("still here")
    return table.country(1).logged_on


@scene(Fix.CONNECT_TIME, off=(SectorType.MINE, 0), on=(SectorType.URBAN, 0))
def one_more_command_past_the_limit(table):
    table.set_country(1, minutes_left=5)
    table.put(0, 1, SectorType.URBAN, owner=1, civilians=1, efficiency=0)
    seat = table.sit()
    table.wait(6 * 60)
    assert "See you tomorrow" in seat.type("designate 0,1 m")
    return table.sector(0, 1).type, table.country(1).minutes_left


@scene(Fix.CONNECT_TIME, off=True, on=False)
def chat_through_midnight(table):
    table.set_world(max_minutes=60)
    seat = table.sit()
    seat.type("chat")
    table.wait(17 * 60 * 60)
    seat.type("still here")
    return table.country(1).logged_on


@scene(Fix.DEBTOR_BUYS, off=10, on=0)
def buy_in_debt(table):
    table.set_country(1, money=-50)
    table.put(0, 1, SectorType.EXCHANGE, owner=1, civilians=10)
    table.put(10, 11, SectorType.EXCHANGE, owner=2, civilians=10, guns=10)
    table.sit(2).type("price 0,1 g 5")
    table.sit(1).type("buy 0 0,1", "10")
    return table.sector(0, 1).bundles[Item.GUNS]


@scene(Fix.DEBTOR_POWER, off=["Gamma", "Alpha", "Beta"], on=["Alpha", "Beta", "Gamma"])
def rank_a_debtor(table):
    table.set_country(3, money=-90000)
    return [line.split()[-1] for line in table.sit().type("power force").splitlines()[-5:-2]]


@scene(Fix.LEND_LIMIT, off=(0, 1), on=(1, 1))
def lend_when_rich_and_in_debt(table):
    table.set_country(1, money=65536)
    table.set_country(3, money=-1)
    table.sit(1).type("lend 2 100 5 5")
    from_the_rich = len(table.game.loans)
    table.sit(3).type("lend 2 100 5 5")
    return from_the_rich, len(table.game.loans)


@scene(Fix.SHIP_PRICES, off=(100, 5000 + 25536), on=(0, 5000))
def refit_for_40000_dollars(table):
    table.set_world(refurbish_cost=400)
    table.set_country(1, technology=100)
    table.put(0, 1, SectorType.HARBOR, owner=1, civilians=10, production=127)
    table.launch(0, 1, ShipType.TENDER, 1)
    table.sit().type("refurb 0")
    return table.ship(0).technology, table.country(1).money


@scene(Fix.SHIP_PRICES, off=1, on=0)
def build_for_66000_dollars(table):
    table.set_world(ship_cost_multiplier=2200)
    table.put(0, 1, SectorType.HARBOR, owner=1, civilians=10, production=127)
    table.sit().type("build 0,1 p")
    return len(table.game.ships)


@scene(Fix.SHIP_PRICES, off=1, on=2)
def buy_a_ship_for_66000_dollars(table):
    table.set_world(ship_cost=[1000] * len(ShipType))
    table.launch(3, 3, ShipType.TENDER, 2)
    table.sit(2).type("price 0 66")
    table.sit(1).type("buy 0", "y")
    return table.ship(0).owner


@scene(Fix.LOST_TELEGRAM, off=(False, False), on=(False, True))
def write_during_the_delete_question(table):
    alpha, beta = table.sit(1), table.sit(2)
    beta.type("telegram 1", "first", ".", "s")
    alpha.type("read", "n")
    beta.type("telegram 1", "second", ".", "s")
    said = alpha.type("y", "read")
    return "first" in said, "second" in said


@scene(Fix.STALE_EDITS, off=(0, 7), on=(1, 7))
def edit_a_factor_while_a_loan_is_made(table):
    deity = table.sit(0)
    deity.type("edit production", "7")
    table.sit(1).type("lend 2 100 5 5")
    deity.hang_up()
    world = table.game.read_world()
    return world.next_loan, world.research_cost


@scene(Fix.STALE_EDITS, off=("Omega", False), on=("Omega", True))
def edit_a_country_while_it_gets_mail(table):
    deity = table.sit(0)
    deity.type("edit country 1", "Omega")
    table.sit(2).type("telegram 1", "hello", ".", "s")
    deity.hang_up()
    return table.country(1).name, b"hello" in table.file(names.telegrams(1))


@pytest.mark.parametrize(("fix", "play", "off", "on"), SCENES)
def test_a_fix_changes_its_scene(fix, play, off, on):
    assert play(Table(ruleset(fixes=set(Fix) - {fix}))) == play(Table()) == off
    assert play(Table(ruleset(fixes=[fix]))) == on


@pytest.mark.parametrize("fix", Fix)
def test_each_fix_has_a_scene_and_a_row_on_the_quirks_page(fix):
    assert fix in {each.values[0] for each in SCENES}
    assert f"| `{fix}` |" in (Path(__file__).parents[2] / "docs/quirks.md").read_text()


def test_an_unknown_fix_is_refused():
    with pytest.raises(EmpireError, match="no fix called 'speed'"):
        ruleset(fixes=["speed"])
