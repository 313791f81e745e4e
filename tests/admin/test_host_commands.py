"""The host's commands, from a shell and at the server's standard input."""

import re
import sqlite3
from contextlib import closing

import pytest

from empire_bridge.admin.commands import COMMANDS, run_command
from empire_bridge.games.wiring import game_file
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, check_journal, read_game
from empire_bridge.store.live import local_time
from empire_formats import names
from empire_formats.clock import format_time, to_datetime
from empire_formats.errors import EmpireError
from empire_port.events import Line
from support.served import PATIENCE, Server, empire
from support.still_world import PASSWORD, ore_of, still_files, still_game


@pytest.fixture
def game(tmp_path):
    return str(still_game(tmp_path / "game.db"))


def test_a_host_looks_after_a_running_game(game, tmp_path):
    with Server(game) as server, server.call() as one, server.call() as two:
        one.log_in("C1").ask("move o 0,0 7 r", "> ")
        two.log_in("C2")
        assert re.search(r"@1 +1 C1 .* raw 127.0.0.1\n@2 +2 C2 ", empire("host", game, "who").stdout)

        server.type("say Don't go")
        run_command(game_file(game), ["tell", "c2", "just", "you"])
        assert "Don't go" in one.until("Don't go")
        two.until("just you")

        server.type(f'backup "{tmp_path}/a backup.db"')
        server.await_text("Backed up")
        assert ore_of(read_game(tmp_path / "a backup.db").files, 1) == [43, 7]
        server.type("check")
        server.await_text("entries replay to the stored game")

        with pytest.raises(EmpireError, match="C1 is logged on"):
            run_command(game_file(game), ["password", "C1"])
        run_command(game_file(game), ["remove", "@1"])
        last_words = one.rest()
        assert "disconnected you" in last_words
        assert "just you" not in last_words
        new_password = run_command(game_file(game), ["password", "1"]).split()[-1]
        with server.call() as again:
            again.until("name: ")
            again.ask("C1", "password: ")
            assert "incorrect" in again.ask(PASSWORD, "password: ")
            again.ask(new_password)
            again.ask("bye", " off at ")

        assert "(1 now)" in run_command(game_file(game), ["shutdown", "wait"])
        with server.call() as latecomer:
            assert "shutting down" in latecomer.rest()
        two.ask("nation")
        two.send("bye")
        assert server.process.wait(PATIENCE) == 0
    assert check_journal(game).problems == []


def test_the_server_outlives_its_standard_input_and_stops_when_told(game):
    with Server(game) as server, server.call() as caller:
        server.type("frobnicate")
        server.await_text("There is no command 'frobnicate'")
        server.process.stdin.close()
        caller.log_in("C1")
        assert empire("host", game, "shutdown").returncode == 0
        assert "C1 off at" in caller.rest()
        assert server.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_hosts_texts_are_shown_however_they_were_saved(game, tmp_path, encoding):
    for name in ("greeting", "logMess", "empire.hangMess"):
        (tmp_path / "text").write_bytes(f"Caf\xe9\u2019s\x1b[0m\x07\r\n\r\n{name}".encode(encoding))
        run_command(game_file(game), ["set", name, str(tmp_path / "text")])
    assert run_command(game_file(game), ["show", "login"]) == "Caf\xe9's\n\nlogMess"
    with game_file(game).reach() as access:
        seat = access.sit()
        assert "Caf\xe9's\n\ngreeting\n" in seat.answer.text
        seat.send(Line("C1"))
        assert "\nlogMess\n" in seat.send(Line(PASSWORD)).text
        assert seat.close().text.endswith("\nempire.hangMess\n")
    run_command(game_file(game), ["clear", "greeting"])
    assert read_game(game).files[names.CONNECT_MESSAGE] == b""


def test_a_greeting_from_a_dos_bulletin_board_keeps_its_frame(game, tmp_path):
    (tmp_path / "greeting.ans").write_bytes("\x1b[1;33m╔════╗\r\n║ Hi ║\r\n╚════╝\x1b[0m".encode("cp437"))
    run_command(game_file(game), ["set", "greeting", str(tmp_path / "greeting.ans")])
    assert run_command(game_file(game), ["show", "greeting"]) == "+====+\n| Hi |\n+====+"


def test_a_text_that_latin_1_cannot_hold_is_refused_by_line(game, tmp_path):
    (tmp_path / "text").write_text("Cafe\u0301?\n\u041c\u0438\u0440\n", encoding="utf-8")
    with pytest.raises(EmpireError, match="line 2: the game can show only Latin-1"):
        run_command(game_file(game), ["set", "bulletin", str(tmp_path / "text")])


def test_history_takes_a_time_in_each_form_and_check_reports_by_status(game, tmp_path):
    start = local_time() + 10
    for later, line in ((0, "move o 0,0 7 re"), (60, "move o 0,0 1 re")):
        with LiveGame.open(game, clock=lambda later=later: start + later) as live:
            LocalSeat(live, 1).send(Line(line))
    for number, moment in enumerate((start + 30, to_datetime(start + 30), format_time(start + 30))):
        run_command(game_file(game), ["history", str(moment), str(tmp_path / f"{number}.db")])
        assert ore_of(read_game(tmp_path / f"{number}.db").files, 1) == [43, 7]
    with game_file(tmp_path / "0.db").reach() as access:
        (seat := access.sit()).send(Line("C1"))
        assert seat.send(Line(PASSWORD)).prompt.at_command
    with closing(sqlite3.connect(game)) as database, database:
        database.execute("UPDATE journal SET event = replace(event, '0,0 7', '0,0 8')")
    failed = empire("host", game, "check")
    assert failed.returncode == 1
    assert "empire.sector" in failed.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["who"], "No server is running"),
        (["tell", "C1"], "Use: tell WHO TEXT"),
        (["shutdown", "soon"], "Use: shutdown"),
        (["password", "Atlantis"], "no country 'Atlantis'"),
        (["password", "C1", "x" * 32], "1 to 31"),
        (["password", "C1", ""], "1 to 31"),
        (["set", "empire.country", "file"], "no text called"),
        (["set", "bulletin", "no-such-file"], "no-such-file: No such file"),
        (["set", "bulletin", "/dev/zero"], "larger than 64 KB"),
        (["history", "yesterday", "out.db"], "not a time"),
    ],
)
def test_bad_use_is_explained(game, words, message):
    with pytest.raises(EmpireError, match=message):
        run_command(game_file(game), words)


def test_controls_in_an_old_save_reach_neither_console(tmp_path):
    files = still_files()
    files[names.COUNTRIES] = files[names.COUNTRIES].replace(b"C2" + bytes(8), b"C2\x1b[2J\x9b\x07\r\x08")
    files[names.CONNECT_MESSAGE] = files[names.LOG] = b"old\x1b]0;title\x07\x9bm\n"
    game = str(still_game(tmp_path / "game.db", files=files))
    with Server(game) as server, game_file(game).reach() as access:
        access.sit(2)
        server.type("who")
        server.await_text("C2")
        shown = [run_command(game_file(game), words) for words in (["who"], ["countries"], ["show", "log"])]
        shown += [server.printed, empire("play", game, typed=f"C1\n{PASSWORD}\ncountry\n".encode()).stdout]
    shown.append(empire("play", game, typed=f"C1\n{PASSWORD}\ncountry\n".encode()).stdout)
    for text in shown:
        assert "C2?[2J????" in text
        assert text.replace("\n", "").isprintable()
    assert "old?]0;title??m" in shown[-1]


SURVIVALS = {
    "A crash": "test_a_killed_server_loses_no_command",
    "The server is down": "test_a_player_cut_off_by_a_crash",
    "An internal error": "test_an_internal_error_hangs_up_one_player",
    "A full disk": "test_a_full_disk_refuses_the_line",
    "A backup from a full disk": "test_a_backup_to_another_disk",
    "Another program": "test_another_programs_write_lock",
    "The host's clock": "test_when_the_hosts_clock_steps_back",
    "The time zone": "test_a_new_game_starts_at_local_time",
    "A backup is moved": "test_a_backup_put_over_a_crashed_game",
    "A served game is renamed": "test_a_served_game_that_is_renamed",
    "A crashed game is renamed": "test_a_crashed_game_that_is_renamed",
    "A game is copied": "test_a_game_that_has_been_parted",
    "`game.db-lock`": "test_deleting_the_lock",
    "A bit flips in the file": "test_no_flipped_bit",
    "The last commit": "test_a_last_commit_that_is_not_whole",
    "A bit flips in the journal": "test_an_altered_entry_of_the_journal",
    "4 KB": "test_any_one_sector_of_the_disk",
}


def test_each_row_of_what_survives_has_its_test(request):
    root = request.config.rootpath
    section = (root / "docs" / "hosting.md").read_text().partition("## What survives")[2].partition("\n#")[0]
    events = re.findall(r"^\| (.*?) \|", section, re.MULTILINE)[1:]
    tests = "".join(
        path.read_text() for room in ("store", "server") for path in root.glob(f"tests/{room}/*.py")
    )
    for event, (start, test) in zip(events, SURVIVALS.items(), strict=True):
        assert event.startswith(start)
        assert f"def {test}" in tests


def test_the_manual_lists_every_command(request):
    manual = (request.config.rootpath / "docs" / "hosting.md").read_text()
    assert [word for word in COMMANDS if f"`{word}" not in manual] == []


def test_scripts_and_a_robots_strength_are_set_as_the_manual_says(tmp_path):
    game = tmp_path / "game.db"
    empire("new", game, "--seed", 23)
    assert "may not upload" in empire("host", game, "scripts", "off").stdout
    assert "Tin (hard)" in empire("host", game, "robot", "add", "Tin", "hard").stdout
