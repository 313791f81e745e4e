import pytest

from empire_formats import names
from empire_formats.enums import SectorType, Status
from empire_port.events import Prompt
from support.table import PASSWORD, START, Table

DAY = 24 * 60 * 60


def log_of(table):
    return [line[27:] for line in table.file(names.LOG).decode().splitlines()]


def test_a_player_logs_in_and_out():
    table = Table()
    seat = table.sit(None, local=True)
    assert seat.greeting.endswith("Enter country name: ")
    seat.type("  Alpha")
    assert seat.reply.prompt == Prompt(secret=True, hidden=True)
    assert seat.type(PASSWORD).endswith("last on at Mon Mar 12 09:00:00 1990\n[96:1440] Command: ")
    assert (table.country(1).logged_on, seat.reply.country) == (True, 1)
    table.wait(90)
    assert seat.type("bye") == "Alpha off at Mon Mar 12 09:01:30 1990\n"
    assert (seat.reply.prompt, seat.reply.recovery) == (None, ())
    assert (table.country(1).logged_on, table.country(1).minutes_left) == (False, 1439)
    assert table.game.read_world().last_run == START + 90
    assert log_of(table) == [
        "Local client started.",
        "Country Alpha logged on.",
        "Country Alpha logged off.",
        "Local client terminated.",
    ]


def test_three_wrong_passwords_end_the_visit():
    seat = Table().sit(None)
    assert seat.type("Alpha", "a", "b").count("Password incorrect. - try again.") == 2
    assert seat.type("c") == "Password incorrect. - aborting\n"
    assert (seat.reply.prompt, seat.reply.login_failures) == (None, 1)


def test_a_country_cannot_be_logged_in_twice_but_the_deity_can():
    table = Table()
    table.sit(1), table.sit(0)
    assert table.sit(None).type("Alpha", PASSWORD).endswith("Someone is playing Alpha right now.\n")
    assert table.country(1).logged_on
    assert "playing elsewhere too" in table.sit(0).greeting


def test_a_trusted_caller_needs_a_country_that_exists():
    seat = Table().sit(4)
    assert (seat.greeting, seat.reply.prompt) == ("*** no country has that number ***\n", None)


def test_founding_takes_the_next_place():
    table = Table(password="open")
    assert table.sit(None).type("D" * 40, "y", "open", "mine", "mine").endswith("Command: ")
    country = table.country(4)
    assert (country.name, country.password, country.status) == ("D" * 31, "mine", Status.ACTIVE)
    assert table.game.read_world().country_count == 5


@pytest.mark.parametrize(
    ("lines", "said", "logged"),
    [
        ([""], "", "Empty country name entered."),
        (["Delta", "n"], "OK.\n", "Country Delta creation declined."),
        (["Delta", "y", "shut"], "reconnect to try again.\n", "Bad creation password, country Delta"),
        (["Delta", "y", "open", "a", "b"], "Password not verified.\n", "Unverified password, country Delta"),
        (
            ["Delta", "y", "open", "p" * 32, "p" * 32],
            "31 characters.\n",
            "Unverified password, country Delta",
        ),
    ],
)
def test_founding_can_fail(lines, said, logged):
    table = Table(password="open")
    seat = table.sit(None)
    assert seat.type(*lines).endswith(said)
    assert (seat.reply.prompt, log_of(table)[1]) == (None, logged)
    assert table.game.read_world().country_count == 4


def test_two_founders_race_for_the_last_place():
    table = Table(max_countries=5)
    first, second = table.sit(None), table.sit(None)
    first.type("Delta", "y", "a"), second.type("Echo", "y", "a")
    first.type("a")
    assert second.type("a") == "Another player has just taken the last place.\n"
    assert "room for no new country" in table.sit(None).type("Foxtrot")


@pytest.mark.parametrize("lines", [[], ["Alpha"], ["Delta", "y"], ["Delta", "y", "a"]])
def test_a_hang_up_while_logging_in_changes_no_record(lines):
    table = Table()
    before = table.file(names.WORLD), table.file(names.COUNTRIES)
    seat = table.sit(None)
    seat.type(*lines)
    seat.hang_up()
    assert seat.reply.prompt is None
    assert (table.file(names.WORLD), table.file(names.COUNTRIES)) == before


def test_minutes_run_out_and_come_back_the_next_day():
    table = Table(max_minutes=30)
    table.set_country(1, minutes_left=10)
    seat = table.sit()
    table.wait(10 * 60)
    assert seat.type("").endswith("[96:0] Command: ")
    table.wait(60)
    assert "See you tomorrow." in seat.type("")
    assert "no minutes left today" in table.sit().greeting
    table.wait(DAY)
    assert table.sit().greeting.endswith(":30] Command: ")


def test_the_hosts_texts_are_shown_in_whole_lines():
    table = Table()
    table.game.files.replace(names.CONNECT_MESSAGE, b"hello\nunfinished")
    assert table.sit(None).greeting.endswith("\n\nhello\nEnter country name: ")


def test_a_remark_of_the_update_is_not_shown_at_login():
    table = Table()
    table.put(0, 0, SectorType.MINE, owner=1, civilians=100, ore=127, iron=100)
    table.wait(etus=10)
    assert table.sit().greeting.startswith("Alpha on at")


@pytest.mark.parametrize(("count", "is_full"), [(3, True), (4, False), (45, True)])
def test_a_limit_set_below_the_count_of_countries_stops_nobody(count, is_full):
    table = Table(password="")
    table.set_world(max_countries=3, country_count=count)
    seat = table.sit(None)
    seat.type("Delta")
    assert (seat.reply.prompt is None) == is_full
    if not is_full:
        seat.type("y", "mine", "mine")
        assert (table.country(4).name, table.game.read_world().country_count) == ("Delta", 5)
