"""Declarations, loans and trade."""

import pytest

from empire_formats import names
from empire_formats.enums import Item, LoanState, NewsType, OfferState, Relation, SectorType, ShipType
from empire_formats.records import Loan, TelegramHead
from empire_port.rules import credit
from support.table import ETU, START, Table

DAY = 48


@pytest.fixture
def table():
    return Table()


def borrow(table, terms="1000 48 1"):
    """Beta borrows from Alpha."""
    alpha, beta = table.sit(1), table.sit(2)
    alpha.type(f"lend Beta {terms}")
    beta.type("", "accept 0", "accept")
    return alpha, beta


def money(table):
    return table.country(1).money, table.country(2).money


def market(table, **seller):
    table.put(0, 1, SectorType.EXCHANGE, owner=1, **{"guns": 20} | seller)
    table.put(10, 11, SectorType.EXCHANGE, owner=2)
    return table.sit(1), table.sit(2)


def test_a_new_declaration_disavows_the_old(table):
    table.sit().type("declare war Beta", "declare alliance Beta")
    assert table.country(1).relations[2] == Relation.ALLIED
    kinds = [NewsType.DECLARED_WAR, NewsType.DISAVOWED_WAR, NewsType.DECLARED_ALLIANCE]
    assert table.news() == [(kind, 1, 2) for kind in kinds]


@pytest.mark.parametrize(("etus", "owed"), [(0, 1000), (24, 1240), (48, 1480), (72, 1960)])
def test_interest_is_simple_and_doubles_when_overdue(table, etus, owed):
    loan = Loan(START, START + DAY * ETU, 1000, 0, 1, 48, 1, 2, LoanState.OUTSTANDING)
    assert credit.debt(table.game.read_world(), loan, START + etus * ETU) == owed


def test_a_loan_is_repaid_in_two_parts(table):
    _, beta = borrow(table)
    assert money(table) == (4000, 6000)
    table.wait(etus=24)
    beta.type("repay 0 240")
    assert (table.game.loans[0].amount, table.game.loans[0].paid) == (1000, 240)
    beta.type("repay 0 1000")
    assert table.game.loans[0].state == LoanState.PAID_UP
    assert money(table) == (5240, 4760)


def test_lend_sees_16_bits_of_the_treasury(table):
    table.set_country(1, money=65536)
    table.set_country(2, money=-1)
    assert "treasury is empty" in table.sit(1).type("lend Beta 1 1 1")
    assert "offered loan #0" in table.sit(2).type("lend Alpha 30000 1 1")


def test_hanging_up_at_the_decision_leaves_the_offer_open(table):
    table.sit(1).type("lend Beta 1000 10 1")
    beta, btus = table.sit(2), table.country(2).btus
    assert beta.type("accept 0", "").count("Will you accept") == 2
    beta.hang_up()
    assert beta.reply.prompt is None
    assert table.game.loans[0].state == LoanState.OFFERED
    assert (money(table), table.country(2).btus) == ((5000, 5000), btus)


def test_a_partial_seizure_counts_as_a_payment_made_now(table):
    table.put(10, 11, SectorType.WILDERNESS, owner=2, efficiency=0, mobility=26, iron=0, gold=0)
    alpha, beta = borrow(table)
    table.wait(etus=72)
    # 100 * 5 for the land, and 26 * 10 in eight bits for its mobility.
    assert "worth $504" in alpha.type("collect 0 10,11")
    loan = table.game.loans[0]
    assert (loan.amount, loan.paid, loan.last_payment) == (1960 - 504, 504, table.now)
    assert table.sector(10, 11).owner == 1
    assert "Alpha has taken 0,1 toward loan #0" in beta.type("")


def test_loans_and_lots_that_were_never_made_are_closed(table):
    table.set_world(next_loan=3, next_offer=3)
    alpha = table.sit()
    assert "no open loans" in alpha.type("ledger")
    assert "Lot #2 is not available" in alpha.type("buy 2")
    assert table.file(names.LOANS) == table.file(names.OFFERS) == b""


def test_a_ship_is_sold_by_the_ton(table):
    table.launch(5, 5, ShipType.DESTROYER, owner=1)
    assert "Total value is $600" in table.sit(1).type("price 0 10")
    table.sit(2).type("buy 0", "y")
    assert (table.ship(0).owner, table.ship(0).price, money(table)) == (2, 0, (5600, 4400))
    assert table.game.offers[0].state == OfferState.NONE


def test_a_price_with_no_lot_behind_it_can_be_taken_off(table):
    table.launch(5, 5, ShipType.DESTROYER, owner=1, price=9)
    assert "Lot #0 withdrawn" in table.sit().type("price 0 0")
    assert (table.ship(0).price, table.file(names.OFFERS)) == (0, b"")


def test_an_earlier_owners_price_is_forgotten(table):
    table.launch(5, 5, ShipType.DESTROYER, owner=1)
    table.sit(1).type("price 0 10")
    with table.game.ships.edit(0) as ship:
        ship.owner = 2
    assert "has no price" in table.sit(2).type("price 0", "")
    assert table.ship(0).price == 0


def test_goods_are_priced_in_steps_of_their_production_cost(table):
    alpha, beta = market(table)
    assert "lowest price allowed is $1.00" in alpha.type("price 0,1 g 0.9")
    assert "Price set to $12.00" in alpha.type("price 0,1 g 12.7")
    beta.type("", "buy 0 0,1", "5")
    assert (table.sector(0, 1).bundles[Item.GUNS], table.sector(10, 11).bundles[Item.GUNS]) == (15, 5)
    assert money(table) == (5060, 4940)


def test_a_debtor_can_buy_anything(table):
    table.set_country(2, money=-1)
    alpha, beta = market(table)
    alpha.type("price 0,1 g 127")
    beta.type("", "buy 0 0,1", "20")
    assert table.country(2).money == -1 - 20 * 127


def test_a_buyer_pays_only_for_what_is_still_there(table):
    alpha, beta = market(table)
    alpha.type("price 0,1 g 10")
    beta.type("", "buy 0 0,1")
    with table.game.sectors.edit(1) as exchange:
        exchange.bundles[Item.GUNS] = 3
    assert "only 3" in beta.type("20")
    assert money(table) == (5030, 4970)


def test_an_exchange_that_names_a_lot_never_made_gets_a_new_one(table):
    alpha, _ = market(table, threshold=[200, 7, 0, 5, 0, 0, 0])
    assert "This item is lot #0" in alpha.type("price 0,1 g 10")
    assert len(table.game.offers) == 1


def test_goods_that_cost_nothing_to_make_cannot_be_priced():
    alpha, _ = market(Table(gun_cost=0))
    assert "OK, guns not offered" in alpha.type("price 0,1 g 0")


@pytest.mark.parametrize(("decision", "delay"), [("postpone", 0), ("decline", 100)])
def test_only_a_postponement_is_dated_from_when_the_offer_was_shown(table, decision, delay):
    alpha, beta = table.sit(1), table.sit(2)
    alpha.type("lend Beta 1000 10 1", "bye")
    beta.type("", "accept 0")
    table.wait(100)
    beta.type(decision)
    assert TelegramHead.codec.decode(table.file(names.telegrams(1))).time == START + delay
