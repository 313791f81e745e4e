"""The deity's tools, and `info`."""

from dataclasses import replace

import pytest

from empire_formats import names
from empire_formats.enums import SectorType, ShipType
from empire_port.commands.deity.factors import GROUPS
from empire_port.state import post
from empire_port.state.player import SHOWN_PASSWORD
from support.table import ETU, START, Table


@pytest.fixture
def table():
    return Table()


def keep_the_rest(seat):
    while not seat.reply.prompt.at_command:
        seat.type("")


@pytest.mark.parametrize("command", ["edit sea", "examine world", "flush", "tickle", "translate 1 0,0"])
def test_others_are_refused(table, command):
    said = table.sit(1).type(command)
    assert said.startswith("*** ")
    assert "deity" in said


@pytest.mark.parametrize("group", [group.replace("naval", "naval capacity") for group in GROUPS])
def test_info_shows_what_edit_would_ask(table, group):
    lines = table.sit(1).type(f"info {group}").splitlines()[:-1]
    deity, before = table.sit(0), table.game.read_world()
    asked = deity.type(f"edit {group}", *[""] * len(lines))
    assert lines
    assert all(line in asked for line in lines)
    assert deity.reply.prompt.at_command
    assert table.game.read_world() == before


def test_a_value_is_asked_for_until_it_is_in_range(table):
    deity = table.sit(0)
    said = deity.type("edit production", "128", "-1", "x", str(2**32 + 7))
    keep_the_rest(deity)
    assert all(problem in said for problem in ("too large", "too small", "invalid number"))
    assert table.game.read_world().research_cost == 7


def test_hanging_up_stores_the_answers_so_far(table):
    table.put(3, 3, SectorType.MINE, owner=1, iron=1, gold=2)
    deity = table.sit(0)
    deity.type("edit sector 3,3", "Beta", "200")
    deity.hang_up()
    sector = table.sector(3, 3)
    assert (sector.owner, sector.iron, sector.gold) == (2, 200, 2)


def test_passwords_are_secret_and_cut_to_fit(table):
    deity = table.sit(0)
    deity.type("edit country 2", *[""] * 10)
    assert deity.reply.prompt == SHOWN_PASSWORD
    deity.type("c" * 40, "", "", "edit world", *[""] * 4)
    assert deity.reply.prompt == SHOWN_PASSWORD
    deity.type("w" * 40)
    keep_the_rest(deity)
    assert (table.country(2).password, table.game.read_world().password) == ("c" * 31, "w" * 31)


def test_editing_a_country_puts_its_mail_back_as_it_was(table):
    post.send_telegram(table.game, 2, 1, START, "before\n")
    before, deity = table.file(names.telegrams(2)), table.sit(0)
    deity.type("edit country 2")
    table.game.files.replace(names.telegrams(2), b"")
    table.set_country(2, telegrams_end=0)
    keep_the_rest(deity)
    assert (table.file(names.telegrams(2)), table.country(2).telegrams_end) == (before, len(before))


def test_editing_factors_writes_back_stale_counters(table):
    deity = table.sit(0)
    deity.type("edit flags")
    table.sit(1).type("lend Beta 1 1 1")
    keep_the_rest(deity)
    assert (len(table.game.loans), table.game.read_world().next_loan) == (1, 0)


def test_a_world_of_no_countries_shows_no_relations(table):
    deity = table.sit(0)
    deity.type("edit world", "", "0")
    keep_the_rest(deity)
    assert "Relations: \n\nFleets" in deity.type("examine country 1")


def test_tickle_skips_the_idle_time_and_makes_no_records(table):
    table.launch(5, 5, ShipType.TENDER, owner=1)
    table.sit(1).type("lend Beta 1 1 1")
    table.set_world(next_ship=9, next_loan=9)
    loan = table.game.loans[0]
    table.wait(etus=10)
    table.sit(0).type("tickle")
    assert table.ship(0).last_update == table.sector(10, 10).last_update == table.now
    assert table.game.loans[0] == replace(loan, last_payment=table.now, due=loan.due + 10 * ETU)
    assert (len(table.game.ships), len(table.game.loans)) == (1, 1)


def test_coordinates_translate_both_ways(table):
    deity = table.sit(0)
    assert "is at absolute -11,-14" in deity.type("translate Gamma 1,-2")
    assert "is 1,-2 to Gamma" in deity.type("untranslate Gamma -11,-14")
