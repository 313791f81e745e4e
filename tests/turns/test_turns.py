"""Turns, the schedule and victory."""

import re
from dataclasses import replace

import pytest

from empire_bridge.admin import clock, turn_settings
from empire_bridge.saves import convert
from empire_bridge.scripting import house_rules
from empire_bridge.scripting.house_rules import current_date
from empire_bridge.store import check_journal
from empire_bridge.turns.hooks import Date, Hooks
from empire_bridge.turns.schedule import current_turn
from empire_bridge.turns.telegrams import send_telegram
from empire_bridge.turns.victory import final_standings, victory_notice
from empire_formats import names
from empire_formats.enums import Status
from empire_formats.errors import EmpireError
from empire_port.events import Line
from support.away import DAY, FROM_C1, MOVE_ONE_ORE, Realm


@pytest.fixture
def begun(monkeypatch):
    """The turns for which the hook has been called."""
    seen = []
    monkeypatch.setattr(Hooks, "on_turn", lambda _, turn: seen.append(turn))
    return seen


def test_turns_are_days_from_creation_and_four_make_a_year(realm):
    realm.host("schedule", "off")
    realm.time = realm.game.records.world().created + DAY - 1
    assert current_turn(realm.game) == 1
    dates = []
    for _ in range(5):
        realm.wait(seconds=1)
        dates.append(current_date(realm.game))
        realm.time += DAY - 1
    assert dates == [(1, 2), (1, 3), (1, 4), (2, 1), (2, 2)]
    assert str(Date(-4000, 1)) == "4000 BC, quarter 1"


def test_each_turn_passes_once_however_late_and_whoever_opens_the_game(realm, begun):
    realm.wait(days=2)
    realm.host("turns", "1d")
    realm.wait(days=1)
    realm.wait()
    realm.time += 3 * DAY
    realm.reopen()
    seat = realm.access.sit(1)
    assert begun == [4, 5, 6, 7]
    realm.time += DAY
    seat.send(Line("nation"))
    realm.time -= 2 * DAY
    realm.reopen()
    realm.wait()
    assert begun == [4, 5, 6, 7, 8]


def test_a_new_length_neither_repeats_nor_skips_a_turn(realm, begun):
    realm.host("turns", "1 hour")
    realm.wait(seconds=3 * 3600 + 60)
    assert "This is turn 4: year 1, quarter 4. A turn lasts 2 days" in realm.host("turns", "48H")
    realm.wait(days=2)
    assert "This is turn 5" in realm.host("turns", "30m")
    realm.wait(seconds=1800)
    assert begun == [2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("name", "setting"),
    [("turns", each) for each in ("0d", "5", "5s", "2 months", "400d", "-1h")]
    + [("schedule", "daily"), ("contest", "0"), ("contest", "5000"), ("contest", "all")],
)
def test_a_bad_setting_changes_nothing(realm, name, setting):
    with pytest.raises(EmpireError):
        realm.host(name, setting)
    assert realm.game.settings.extras == {}


def test_settings_of_a_later_release_are_refused(realm):
    realm.game.save_settings(replace(realm.game.settings, extras={"turns": {"version": 2}}))
    with pytest.raises(EmpireError, match="later release"):
        realm.wait()


def test_scheduled_orders_run_at_the_next_turn_and_a_later_file_replaces_the_first(realm):
    realm.host("schedule", "on")
    told = realm.order("xyzzy\n" + MOVE_ONE_ORE)
    assert told.startswith("Line 1: there is no such command")
    assert "Accepted 1 order, to run at the next turn" in told
    assert "in place of the file sent earlier" in realm.order(MOVE_ONE_ORE * 2)
    realm.wait(seconds=DAY - 60)
    assert realm.ore_moved() == 0
    realm.wait(days=3)
    assert realm.ore_moved() == 2
    assert realm.report(date=[1, 2]).startswith("Orders for C1: year 1, quarter 2")
    with pytest.raises(EmpireError, match="latest are: 1/2"):
        realm.report(date=[1, 1])


def test_the_order_of_countries_rotates(realm):
    realm.host("schedule", "on")
    for _ in range(4):
        for country in (3, 1, 2):
            realm.order("nation", country)
        realm.wait(days=1)
    logged_on = re.findall(r"Country C(\d) logged on", realm.game.read_file(names.LOG).decode())
    assert "".join(logged_on) == "123" + "231" + "312" + "123"


def test_a_player_who_is_on_at_the_turn_holds_up_only_their_own_orders(realm, begun):
    realm.host("schedule", "on")
    realm.order(MOVE_ONE_ORE, 1)
    realm.order(MOVE_ONE_ORE, 2)
    seat = realm.access.sit(1)
    realm.wait(days=2)
    assert (begun, realm.ore_moved(1), realm.ore_moved(2)) == ([2, 3], 0, 1)
    seat.close()
    realm.wait()
    assert realm.ore_moved(1) == 1


def test_failing_house_rules_are_undone_and_do_not_stop_the_turn(realm, monkeypatch, caplog):
    class Broken(Hooks):
        def on_turn(self, turn):
            send_telegram(realm.game, 1, "half done")
            raise EmpireError("rules.lua, line 3")

    monkeypatch.setattr(house_rules, "hooks_of", lambda _: Broken())
    realm.host("schedule", "on")
    realm.order(MOVE_ONE_ORE)
    realm.wait(days=1)
    assert (realm.ore_moved(), realm.telegrams(1)) == (1, "")
    assert "rules.lua, line 3" in caplog.text


def test_holding_every_capital_wins_and_is_announced_to_all_once(realm):
    realm.host("contest", "capitals")
    realm.give(1, row=2, columns=[0])
    realm.give(1, row=3, columns=[1, 2, 3])
    realm.wait(days=1)
    assert victory_notice(realm.game) == ""
    realm.give(1, row=3, columns=[0])
    realm.set_country(3, status=Status.DEAD)
    seat = realm.access.sit(2)
    realm.wait(days=3)
    notice = "C1 has won the game in year 1, quarter 3, by holding every capital."
    assert [realm.telegrams(number).count(notice) for number in range(4)] == [1] * 4
    assert notice in seat.send(Line("nation")).text
    assert notice in seat.send(Line("read")).text
    assert notice in realm.host("turns")
    assert check_journal(realm.path).problems == []


def test_nobody_wins_by_capitals_without_taking_one_or_with_the_check_off(realm):
    realm.host("contest", "capitals")
    realm.set_country(3, status=Status.RESIGNED)
    realm.wait(days=1)
    assert victory_notice(realm.game) == ""
    realm.host("contest", "off")
    realm.set_country(2, status=Status.ACTIVE)
    realm.give(1, row=2, columns=[0])
    realm.wait(days=1)
    assert victory_notice(realm.game) == ""


def test_sectors_win_when_held_for_four_turns_running_with_no_rival_above_half(realm):
    realm.host("contest", "10")
    realm.give(1, row=50, columns=range(5))  # each country starts with 4
    realm.wait(days=5)
    realm.give(1, row=50, columns=[5])
    realm.give(2, row=51, columns=[0])
    realm.wait(days=3)
    realm.give(2, row=51, columns=[1])
    realm.wait(days=1)
    realm.give(0, row=51, columns=[1])
    realm.wait(days=3)
    assert victory_notice(realm.game) == ""
    realm.wait(days=1)
    assert victory_notice(realm.game).startswith("C1 has won the game in year 4, quarter 2, by holding 10")


def test_house_rules_may_choose_the_winner(realm, monkeypatch):
    celebrated = []
    monkeypatch.setattr(Hooks, "choose_winner", lambda _, turn, winner: 3 if turn >= 3 else None)
    monkeypatch.setattr(Hooks, "on_victory", lambda _, turn, winner: celebrated.append((turn, winner)))
    realm.host("turns", "1d")
    realm.wait(days=5)
    assert celebrated == [(3, 3)]
    assert "by the house rules" in realm.telegrams(1)


def test_turns_go_on_in_a_converted_game(realm, begun, tmp_path):
    realm.host("schedule", "off")
    convert(realm.path, tmp_path / "game.json")
    convert(tmp_path / "game.json", tmp_path / "copy.db")
    with Realm(tmp_path / "copy.db") as copy:
        copy.wait()
        copy.wait(days=2)
    assert begun == [2, 3]


def test_a_conversion_says_what_it_leaves_behind(realm, tmp_path):
    assert convert(realm.path, tmp_path / "untouched.json").notes == []
    realm.order(MOVE_ONE_ORE)
    realm.host("schedule", "on")
    realm.mail(FROM_C1 + MOVE_ONE_ORE)
    notes = " ".join(convert(realm.path, tmp_path / "game.adf").notes)
    assert "orders that are waiting, reports, the mail players' addresses" in notes


@pytest.mark.parametrize("rule", ["capitals", "conquest", "100"])
def test_the_last_country_standing_wins_by_any_rule(realm, rule):
    realm.host("contest", rule)
    realm.set_country(1, status=Status.RESIGNED)
    realm.wait(days=1)
    assert (victory_notice(realm.game), final_standings(realm.game)) == ("", [])
    realm.give(2, row=50, columns=[0])
    realm.set_country(2, status=Status.DEAD)
    realm.wait(days=1)
    assert (
        victory_notice(realm.game)
        == "C3 has won the game in year 1, quarter 3, as the last country standing."
    )
    realm.give(3, row=51, columns=range(9))
    ranks = [(each.name, each.status, each.sectors, each.is_winner) for each in final_standings(realm.game)]
    assert ranks == [("C3", "active", 4, True), ("C2", "dead", 5, False), ("C1", "resigned", 4, False)]
    assert realm.access.sit(3).answer.at_command


def test_conquest_takes_most_of_the_settled_land_and_a_sixth_of_all(realm):
    realm.host("contest", "conquest")
    assert "at least 29 sectors" in realm.host("turns")  # of 44 rows of 4
    for held, rivals in ((28, (4, 4)), (29, (14, 15)), (30, (15, 15))):
        for row, count in enumerate((held, *rivals), 1):
            realm.give(0, row=50 + row, columns=range(40))
            realm.give(row, row=50 + row, columns=range(count - 4))
        realm.wait(days=5)
        assert victory_notice(realm.game) == ""
    realm.give(0, row=53, columns=[0])
    realm.wait(days=3)
    assert victory_notice(realm.game) == ""
    realm.wait(days=1)
    assert victory_notice(realm.game).endswith("by holding most of the settled land.")


def test_a_game_that_stops_at_its_victory_lets_only_the_deity_in_until_it_is_resumed(realm):
    realm.access.call(turn_settings.contest, setting="capitals", afterwards="stop")
    seat = realm.access.sit(1)
    for row in (2, 3):
        realm.give(1, row=row, columns=[0])
    realm.wait(days=1)
    ended = realm.game.now()
    realm.wait(days=9)
    assert realm.game.now() == ended
    for answer in (seat.send(Line(MOVE_ONE_ORE.strip())), realm.access.sit(2).answer):
        assert (answer.prompt, answer.text[:28]) == (None, "The game is over. C1 has won")
    assert (realm.ore_moved(), realm.access.sit(0).answer.at_command) == (0, True)
    realm.access.call(clock.resume)
    realm.wait(seconds=5)
    assert (realm.game.now(), realm.access.sit(2).answer.at_command) == (ended + 5, True)
