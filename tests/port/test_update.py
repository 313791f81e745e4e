"""The update of a sector. Expected figures are worked from the formulas in `doc update`."""

import pytest

from empire_formats.enums import Item, SectorType, Status
from support.table import Table


def updated(kind, etus=20, factors=None, money=5000, **fields):
    """The table, and what Alpha saw, after one update of a sector with 100 civilians."""
    table = Table(**factors or {})
    table.set_country(1, money=money)
    table.put(0, 1, kind, 1, **{"civilians": 100} | fields)
    alpha = table.sit()
    table.wait(etus=etus)
    return table, alpha.type("update 0,1")


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        (SectorType.HIGHWAY, 31, 32),
        (SectorType.HIGHWAY, 32, 35),
        (SectorType.HIGHWAY, 96, 105),
        (SectorType.HIGHWAY, 97, 101),
        (SectorType.HIGHWAY, 126, 127),
        (SectorType.BRIDGE_SPAN, 100, 95),
        (SectorType.URBAN, 100, 107),
    ],
)
def test_growth(kind, before, after):
    table, _ = updated(kind, civilians=before, ore=7)
    assert table.sector(0, 1).bundles[Item.CIVILIANS] == after


def test_a_mine_digs_and_says_when_it_is_full():
    table, _ = updated(SectorType.MINE, iron=80)
    assert table.sector(0, 1).bundles[Item.ORE] == 16
    assert "no room for more ore" in updated(SectorType.MINE, iron=80, ore=127)[1]


def test_a_factory_makes_goods_only_from_earlier_production():
    table, _ = updated(SectorType.DEFENSE_PLANT, production=25, ore=50)
    sector = table.sector(0, 1)
    assert (sector.bundles[Item.GUNS], sector.production, sector.bundles[Item.ORE]) == (2, 55, 0)


def test_a_gold_mine_under_contract_earns_two_units_for_each_point_of_deposit():
    table, _ = updated(SectorType.GOLD_MINE, gold=100, price=60)
    assert (table.sector(0, 1).gold, table.country(1).money) == (80, 5000 + 40 * 3)


def test_with_no_money_ore_is_used_up_for_nothing():
    table, _ = updated(SectorType.HARBOR, money=0, ore=50)
    assert (table.sector(0, 1).production, table.sector(0, 1).bundles[Item.ORE]) == (0, 0)


@pytest.mark.parametrize(("etus", "mobility"), [(14 * 48, 127), (14 * 48 + 1, 0)])
def test_time_is_lost_after_a_fortnight(etus, mobility):
    table, _ = updated(SectorType.HIGHWAY, etus, mobility=0)
    assert table.sector(0, 1).mobility == mobility


@pytest.mark.parametrize(
    ("kind", "cost"),
    [
        (SectorType.DEFENSE_PLANT, "gun_cost"),
        (SectorType.GOLD_MINE, "bar_cost"),
        (SectorType.RESEARCH_LAB, "research_cost"),
    ],
)
def test_a_cost_of_zero_makes_nothing(kind, cost):
    table, _ = updated(kind, factors={cost: 0}, production=100)
    assert (table.sector(0, 1).production, table.sector(0, 1).bundles[2:]) == (100, [0] * 5)
    assert table.country(1).research == 0


def test_divisors_of_zero_kill_nobody_and_cost_nothing():
    factors = {"plague_divisor": 0, "supplies_divisor": 0}
    table, _ = updated(SectorType.HIGHWAY, factors=factors, military=100, plague_stage=3)
    assert (table.sector(0, 1).bundles[:2], table.country(1).money) == ([105, 100], 5000)


@pytest.mark.parametrize(
    ("stage", "next_stage", "remark"),
    [
        (1, 2, "Plague has broken out at 0,1!"),
        (2, 3, "1 sectors updated"),
        (3, 0, "At 0,1 the plague has killed 51 civilians and 0 soldiers."),
        (4, 4, "1 sectors updated"),
    ],
)
def test_plague_stages(stage, next_stage, remark):
    table, seen = updated(SectorType.HIGHWAY, plague_stage=stage, plague_time=20)
    assert seen.startswith(remark)
    assert table.sector(0, 1).plague_stage == next_stage


def test_plague_can_end_a_country():
    table = Table(plague_divisor=50)
    table.put(0, 0, SectorType.HIGHWAY, 1, civilians=100, plague_stage=3)
    alpha = table.sit()
    table.wait(etus=2)
    assert "The plague has emptied your last sector" in alpha.type("update 0,0")
    assert (table.sector(0, 0).owner, table.country(1).status) == (0, Status.DEAD)


@pytest.mark.parametrize(("owner", "sent", "mobility"), [(1, 35, 0), (2, 0, 10)])
def test_a_delivery_goes_as_far_as_mobility_allows_and_not_abroad(owner, sent, mobility):
    table = Table()
    table.put(0, 1, SectorType.FORTRESS, 1, civilians=127, ore=100, mobility=0)
    table.put(1, 2, SectorType.FORTRESS, owner, civilians=1)
    alpha = table.sit()
    alpha.type("deliver o 0,1 (20) 1,2")
    table.wait(etus=10)
    assert ("delivery walkout between 0,1 and 1,2" in alpha.type("update 0,1")) == (sent == 0)
    assert [table.sector(*at).bundles[Item.ORE] for at in ((0, 1), (1, 2))] == [100 - sent, sent]
    assert table.sector(0, 1).mobility == mobility


def test_updating_the_capital_is_free_and_brings_btus():
    table = Table()
    table.set_country(1, btus=10)
    alpha = table.sit()
    table.wait(etus=10)
    alpha.type("update 0,0")
    assert table.country(1).btus == 10 + 10 * 102 * 100 // 5000
