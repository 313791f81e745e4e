"""Running files of orders."""

import codecs
import re
import shutil
import subprocess
import sys

import pytest

from empire_bridge.cli.main import main
from empire_bridge.games.wiring import timed_tasks
from empire_bridge.orders import queue, running, submission
from empire_bridge.orders.scrubbing import decode_orders
from empire_bridge.seats.jobs import Owner
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import NotSaved, check_journal, read_game
from empire_bridge.turns.hooks import Hooks
from empire_formats import names
from empire_formats.enums import Status
from empire_formats.errors import EmpireError
from empire_port.editions import NAMES
from empire_port.editions.interface import CountryStatus
from empire_port.events import Line
from support.away import DAY, FROM_C1, MOVE_ONE_ORE, Realm, journal_and_notes
from support.served import EMPIRE, Server, empire, eventually
from support.still_world import ORE, PASSWORD, ore_of, still_game

CLEAN = """\
// Tuesday's orders
census 0,-1:1?ore>5
move o 0,0 7
  r
  e
end
fleet A 0
telegram "C2"
  Ol\xe9! It's "peace" - for now...
end
"""
FROM_WORD = """\
//\xa0Tuesday\u2019s orders
Census\xa00,\u20131:1?ore>5\xa0
Move o\xa0\xa00,0\t7
\tR
\tE
End

Fleet A 0
Telegram \u201cC2\u201d
Ol\xe9!\xa0 It\u2019s \u201cpeace\u201d \u2013 for now\u2026
End""".replace("\n\n", "\n").replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
    ],
)
def test_a_file_from_word_or_notepad_gives_the_same_game_and_report_as_a_clean_one(tmp_path, mark, encoding):
    shutil.copy(still_game(tmp_path / "clean.db"), tmp_path / "saved.db")
    with Realm(tmp_path / "clean.db") as clean, Realm(tmp_path / "saved.db") as saved:
        clean.time = saved.time = saved.time + 60
        assert saved.order(decode_orders(mark + FROM_WORD.encode(encoding))) == clean.order(CLEAN)
        games = [each.game.engine.files.snapshot() | {names.LOG: b""} for each in (clean, saved)]
        assert games[0] == games[1]
        assert saved.ore_moved() == 7
        assert saved.country(1).fleets[26] == 0
        assert 'Ol\xe9! It\'s "peace" - for now...\n' in saved.telegrams(2)


def test_an_order_costs_and_does_what_typing_it_would(realm):
    seat = realm.access.sit(2)
    for line in ("move o 0,0 3", "r", "e", "map 0,0:3", "designate 0,2 w"):
        seat.send(Line(line))
    seat.close()
    realm.order("move o 0,0 3\n r\n e\nend\nmap 0,0:3\ndesignate 0,2 w")
    ordered, typed, idle = map(realm.country, (1, 2, 3))
    assert ordered.btus == typed.btus < idle.btus
    assert realm.ore_moved(1) == realm.ore_moved(2) == 3


def test_an_unanswered_prompt_is_abandoned_and_does_not_eat_the_next_line(realm):
    report = realm.order("move o 0,0 5\n" + MOVE_ONE_ORE + "designate 0,1")
    assert re.search(r'Line 1: abandoned, with no answer for "<.*:0,0>"', report)
    assert "Line 3: abandoned" in report
    assert ore_of(realm.game.engine.files.snapshot(), 1) == [ORE - 1, 1]


def test_answers_left_over_are_not_taken_for_commands(realm):
    report = realm.order(f"nation\n  {MOVE_ONE_ORE}end")
    assert "Line 1: nothing asked for the last 1 of its answers." in report
    assert realm.ore_moved() == 0


def test_a_file_with_mistakes_still_runs_but_one_with_no_order_is_refused(realm):
    assert "Line 1: there is no such command" in realm.order("xyzzy\n" + MOVE_ONE_ORE)
    assert realm.ore_moved() == 1
    with pytest.raises(EmpireError, match="no order in that file"):
        realm.order("xyzzy")


def test_orders_after_bye_are_reported_as_not_run(realm):
    assert "Line 2: not run" in realm.order("bye\n" + MOVE_ONE_ORE)
    assert realm.ore_moved() == 0


def test_orders_wait_for_the_next_days_minutes(realm):
    realm.set_country(1, minutes_left=0, last_on=realm.game.now())
    assert "to run with the next day's minutes, on " in realm.order(MOVE_ONE_ORE)
    realm.reopen()
    realm.wait()
    assert realm.ore_moved() == 0
    realm.wait(days=1)
    assert realm.ore_moved() == 1
    assert "Ran 1 of 1 order." in realm.report()


def test_mailed_orders_outlast_a_visit_that_uses_up_the_minutes_and_their_sender_is_told(realm):
    realm.wait(seconds=DAY - realm.game.now() % DAY)
    realm.set_country(1, minutes_left=1, last_on=realm.game.now())
    seat = realm.access.sit(1)
    assert "when C1 logs off" in realm.mail(FROM_C1 + MOVE_ONE_ORE)[0].body
    realm.wait(seconds=120)
    assert seat.send(Line("nation")).prompt is None
    (notice,) = realm.mail()
    assert "next day's minutes" in notice.body
    assert (realm.mail(), realm.ore_moved()) == ([], 0)
    realm.wait(days=1)
    assert "Ran 1 of 1 order." in realm.mail()[0].body
    assert realm.ore_moved() == 1


def begin(realm, text, until_moved):
    """The timed tasks, stopped part of the way through a file."""
    submission.take_file(Owner(realm.game, None), country=1, text=text, remote=False)
    tasks = timed_tasks(realm.game)
    while realm.ore_moved() < until_moved:
        next(tasks)
    return tasks


def test_a_file_whose_minutes_run_out_goes_on_the_next_day(realm):
    realm.wait(seconds=DAY - realm.game.now() % DAY)
    realm.set_country(1, minutes_left=1, last_on=realm.game.now())
    tasks = begin(realm, MOVE_ONE_ORE * 5, until_moved=2)
    realm.time += 120
    list(tasks)
    (waiting,) = realm.access.call(submission.list_waiting, country=1)
    assert waiting["summary"].startswith("The last 2 of 5 orders, to run with the next day's minutes")
    assert (waiting["orders"], realm.ore_moved()) == (MOVE_ONE_ORE * 2, 3)
    realm.wait(days=1)
    assert realm.report().count("> move o") == realm.ore_moved() == 5


def test_a_file_that_has_begun_can_be_withdrawn(realm):
    tasks = begin(realm, MOVE_ONE_ORE * 5, until_moved=2)
    assert submission.withdraw(Owner(realm.game, None), country=1) == 1
    list(tasks)
    assert (realm.ore_moved(), realm.game.playing()) == (2, set())
    assert realm.report().endswith("Line 3: not run, nor any after it, since the file was withdrawn.\n")


def test_a_heavy_file_takes_turns_with_other_countries_files(realm):
    tasks = begin(realm, MOVE_ONE_ORE * 30, until_moved=2)
    submission.take_file(Owner(realm.game, None), country=2, text=MOVE_ONE_ORE * 3, remote=False)
    while realm.ore_moved(2) < 3:
        next(tasks)
    assert realm.ore_moved(1) <= 6
    list(tasks)
    assert (realm.ore_moved(1), realm.ore_moved(2), realm.game.playing()) == (30, 3, set())


@pytest.mark.parametrize("scheduled", [False, True])
@pytest.mark.parametrize(("replace", "moved"), [(True, 4), (False, 7)])
def test_to_replace_is_to_withdraw_what_waits_however_it_was_sent(realm, scheduled, replace, moved):
    realm.host("schedule", "on" if scheduled else "off")
    seat = realm.access.sit(1)
    realm.order(MOVE_ONE_ORE)
    realm.mail(FROM_C1 + MOVE_ONE_ORE * 2)
    receipt = realm.access.call(
        submission.take_file, country=1, text=MOVE_ONE_ORE * 4, remote=True, replace=replace
    )
    assert ("in place of the 2 files" in receipt["accepted"]) == replace
    seat.close()
    realm.wait(days=1)
    assert realm.ore_moved() == moved


def test_orders_wait_while_their_country_is_logged_in(realm):
    seat = realm.access.sit(1)
    assert realm.order(MOVE_ONE_ORE) == "Accepted 1 order, to run when C1 logs off.\n"
    realm.order(MOVE_ONE_ORE)
    realm.order(MOVE_ONE_ORE, country=2)
    assert (realm.ore_moved(1), realm.ore_moved(2)) == (0, 1)
    seat.close()
    realm.wait()
    assert realm.ore_moved(1) == 2


def test_orders_reach_no_host_file_and_no_password(realm, tmp_path):
    (tmp_path / "private").write_text("confidential\n")
    report = realm.order(
        f'log "{tmp_path}/written"\npropaganda "<{tmp_path}/private"\nx\nend\n'
        f'propaganda "<empire.country"\nx\nend\nexamine country 2\n'
        f"password {PASSWORD}\nchange password\n{PASSWORD}\nnew-one\nnew-one\nend\n"
    )
    assert report.count("can't read file") == 2
    assert not (tmp_path / "written").exists()
    for private in (PASSWORD, "new-one", realm.country(2).password, "confidential"):
        assert private not in report + journal_and_notes(realm.path)
    with pytest.raises(EmpireError, match="deity"):
        realm.order("nation", country=0)


def test_write_reaches_one_country_or_all_and_splits_a_long_text(realm):
    words = [f"word{number}" for number in range(400)]
    report = realm.order(f"write c2\n{' '.join(words)}\n.\ncancel\nend\nwrite * To All\nwrite system Hello")
    assert re.findall(r"word\d+", realm.telegrams(2)) == words
    assert "\n. \ncancel\n" in realm.telegrams(2)
    assert ["To All" in realm.telegrams(number) for number in range(4)] == [False, False, True, True]
    assert "no house rule that reads messages" in report


def test_read_alone_shows_the_telegrams_and_keeps_them(realm):
    realm.order("write C1 First\nwrite C1 Second", country=2)
    report = realm.order("read")
    assert "First" in report
    assert "Second" in report
    assert "abandoned" not in report
    assert "Second" in realm.telegrams(1)


def test_resign(realm):
    realm.order("resign\n" + MOVE_ONE_ORE)
    assert realm.country(1).status == Status.RESIGNED
    assert realm.ore_moved() == 0
    assert "Sent" not in realm.order("write C1 Hello", country=2)


def test_an_order_that_fails_is_undone_and_the_next_one_runs(realm, monkeypatch):
    monkeypatch.setattr(Hooks, "on_message", lambda *_: 1 / 0)
    assert "Line 1: undone" in realm.order("write system Hello\n" + MOVE_ONE_ORE)
    assert realm.ore_moved() == 1


def test_a_file_that_is_cut_short_goes_on_where_it_stopped(realm):
    chores = begin(realm, MOVE_ONE_ORE * 5, until_moved=2)
    chores.close()
    realm.reopen()
    assert realm.report().count("> move o") == realm.ore_moved() == 5
    assert check_journal(realm.path).problems == []


LONG_ORDER = "census -63:64,-63:64\n"


def between_slices(realm, text):
    submission.take_file(Owner(realm.game, None), country=1, text=text, remote=False)
    tasks = timed_tasks(realm.game)
    while not (realm.game.playing() and running._seats[realm.game, 1].answer.is_busy):
        next(tasks)
    return tasks


def test_others_play_between_the_slices_of_a_long_order(realm):
    tasks, other = between_slices(realm, LONG_ORDER), LocalSeat(realm.game, 2)
    for _ in tasks:
        other.send(Line("move o 0,0 1 re"))
    assert realm.ore_moved(2) > 10
    whole = LocalSeat(realm.game, 1).send(Line(LONG_ORDER.strip())).before_prompt
    assert whole in realm.report() and realm.report().endswith("Ran 1 of 1 order.\n")


def test_a_long_order_that_is_cut_short_says_so_and_is_not_run_again(realm):
    between_slices(realm, LONG_ORDER + MOVE_ONE_ORE).close()
    realm.reopen()
    assert realm.report().count("> census") == realm.ore_moved() == 1
    assert "Line 1: stopped midway" in realm.report()
    assert check_journal(realm.path).problems == []


def test_a_file_can_be_withdrawn_between_slices(realm):
    tasks = between_slices(realm, LONG_ORDER + MOVE_ONE_ORE)
    assert submission.withdraw(Owner(realm.game, None), country=1) == 1
    list(tasks)
    assert (realm.ore_moved(), realm.game.playing(), queue.waiting(realm.game)) == (0, set(), [])


def test_a_full_disk_loses_no_order_and_repeats_none(realm):
    chores = begin(realm, MOVE_ONE_ORE * 5, until_moved=2)
    realm.game._database.execute("PRAGMA query_only = ON")
    with pytest.raises(NotSaved):
        next(chores)
    realm.game._database.execute("PRAGMA query_only = OFF")
    realm.wait()
    assert realm.ore_moved() == 5
    assert realm.game.playing() == set()


def test_limits_on_what_one_country_can_make_the_host_store(realm, monkeypatch):
    monkeypatch.setattr(running, "LARGEST_REPORT", 300)
    monkeypatch.setattr(queue, "MOST_IN_A_TURN", 1)
    report = realm.order("help move\n" * 20 + MOVE_ONE_ORE, remote=True)
    assert len(report) < 3000
    assert realm.ore_moved() == 1
    with pytest.raises(EmpireError, match="in this turn"):
        realm.order("nation", remote=True)
    realm.wait(days=1)
    realm.order("nation", remote=True)
    realm.access.sit(1)
    for _ in range(queue.MOST_WAITING):
        realm.order("nation")
    with pytest.raises(EmpireError, match="waiting already"):
        realm.order("nation")


@pytest.mark.parametrize("rules", NAMES)
def test_every_ruleset_takes_orders_and_mail(tmp_path, rules):
    assert main(["new", str(tmp_path / "game.db"), "--rules", rules, "--seed", "5"]) == 0
    with Realm(tmp_path / "game.db") as realm:
        for name in ("C1", "C2"):
            (welcome,) = realm.mail(f"join {name}\nsecret {PASSWORD}", anyone_may_join=True)
            assert f"Welcome, {name}" in welcome.body
            assert "***" not in welcome.body
        words, stolen = [f"word{number}" for number in range(200)], tmp_path / "stolen"
        report = realm.order(
            f"census #\ntelegram C2\nBy telegram\nend\nwrite *\n{' '.join(words)}\nend\nread\n"
            f'census # ">{stolen}"\ncensus # "| touch {stolen}"\nshell\nexecute "{stolen}"\n'
        )
        assert not re.search("abandoned|undone|not run", report), report
        assert not stolen.exists()
        mailed = "".join(each.body for each in realm.mail())
        assert "By telegram\n" in mailed
        assert re.findall(r"word\d+", mailed) == words
        (reply,) = realm.mail(FROM_C1 + "resign")
        gone = CountryStatus.DEAD if rules == "langston-1980" else CountryStatus.RESIGNED
        assert realm.game.records.countries()[1].status == gone, reply.body
    assert check_journal(tmp_path / "game.db").problems == []


def test_a_country_tied_to_the_hosts_terminal_takes_no_mail(tmp_path):
    assert main(["new", str(tmp_path / "game.db"), "--rules", "langston", "--seed", "5"]) == 0
    with Realm(tmp_path / "game.db") as realm:
        realm.mail(f"join C1\nsecret {PASSWORD}", anyone_may_join=True)
        assert "Ran 1 of 1" in realm.mail(FROM_C1 + "nation")[0].body
        seat = realm.access.sit(1, local=True)
        for line in ("telegram 1", "While it is open", "."):
            seat.send(Line(line))
        assert "While it is open" in realm.mail()[0].body
        for line in ("change user", PASSWORD, "me", "telegram 1", "For my eyes only", "."):
            seat.send(Line(line))
        seat.close()
        assert realm.mail() == []
        assert "Nothing was done" in realm.mail(FROM_C1 + "nation")[0].body


def test_the_command(tmp_path, capsys):
    game, file = still_game(tmp_path / "game.db"), tmp_path / "orders.txt"
    file.write_bytes(("xyzzy\r\n" + MOVE_ONE_ORE).encode("utf-16"))

    def run(command, *words, status=0):
        assert main([command, str(game), *map(str, words)]) == status
        return "".join(capsys.readouterr())

    assert run("orders", "--as", "c1", file, "--check", status=1).startswith("Line 1: ")
    assert ore_of(read_game(game).files, 1)[1] == 0
    report = run("orders", file, "--as", 1)
    assert ore_of(read_game(game).files, 1)[1] == 1
    assert run("orders", "--as", "C1", "--report", "1/1") == report
    assert "at the next turn" in run("host", "schedule", "on")
    assert "at the next turn" in run("orders", "--as", "C1", file)
    assert "in place of" not in run("orders", "--as", "C1", file, "--no-replace")
    assert run("orders", "--as", "C1", "--waiting").count(MOVE_ONE_ORE) == 2
    assert "in place of the 2 files" in run("orders", "--as", "C1", file)
    assert run("orders", "--as", "C1", "--withdraw") == "Files withdrawn: 1.\n"
    assert "no country" in run("orders", "--as", "C9", file, status=2)
    assert "absent" in run("orders", "--as", "C1", tmp_path / "absent", status=2)
    assert "FILE" in run("orders", "--as", "C1", status=2)


def test_a_server_runs_waiting_orders_when_the_player_leaves(tmp_path):
    game = still_game(tmp_path / "game.db")
    with Server(game) as server, server.call() as caller:
        caller.log_in("C1")
        assert (
            "when C1 logs off" in empire("orders", game, "--as", 1, "-", typed=MOVE_ONE_ORE.encode()).stdout
        )
        assert "Ran 1 of 1" in empire("orders", game, "--as", 2, "-", typed=MOVE_ONE_ORE.encode()).stdout
        assert [ore_of(read_game(game).files, number)[1] for number in (1, 2)] == [0, 1]
        caller.send("bye")
        eventually(lambda: ore_of(read_game(game).files, 1)[1] == 1)


def test_a_killed_run_is_finished_by_the_next_command(tmp_path):
    game, file = still_game(tmp_path / "game.db"), tmp_path / "orders.txt"
    file.write_text((MOVE_ONE_ORE + "map -30:30,-30:30\n" * 3) * 30)
    with subprocess.Popen([*EMPIRE, "orders", game, "--as", "1", file], stdout=subprocess.DEVNULL) as process:
        eventually(lambda: ore_of(read_game(game).files, 1)[1])
        process.kill()
    report = empire("orders", game, "--as", "1", "--report").stdout
    assert report.count("> move o") == ore_of(read_game(game).files, 1)[1] == 30


def test_a_game_that_uses_none_of_it_loads_and_stores_none_of_it(tmp_path):
    game = still_game(tmp_path / "game.db")
    command = [sys.executable, "-X", "importtime", *EMPIRE[1:], "play", game]
    played = subprocess.run(command, input=f"C1\n{PASSWORD}\nnation\nbye\n", capture_output=True, text=True)
    assert "Status of C1" in played.stdout
    assert "empire_bridge.seats.access" in played.stderr
    assert "empire_bridge.orders" not in played.stderr
    assert read_game(game).settings.extras == {}
