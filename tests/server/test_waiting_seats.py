"""A seat waits when its line drops, and only its own player can take it over."""

import pytest

from empire_bridge.admin.commands import run_command
from empire_bridge.games.wiring import game_file
from empire_bridge.store import check_journal, read_game
from empire_port.events import Line, LogTo
from support.served import Server, eventually
from support.still_world import PASSWORD, ore_of, still_game


@pytest.fixture
def game(tmp_path):
    return game_file(still_game(tmp_path / "game.db"))


@pytest.fixture
def server(game):
    with Server(game, "--seat-wait", "600", "--no-sync") as server:
        yield server


def come_back(caller, ending, password=PASSWORD):
    caller.until("name: ")
    caller.ask("C1", "password: ")
    return caller.ask(password, ending)


def drop_in_mid_move(server):
    with server.call() as caller:
        caller.log_in("C1").ask("move o 0,0 7", "> ")
    server.await_text("its seat waits")


def test_a_dropped_line_resumes_at_the_same_prompt_for_the_right_password_alone(game, server):
    drop_in_mid_move(server)
    assert "the seat waits" in run_command(game, ["who"])
    with game.reach() as access:
        assert access.sit(1).answer.prompt is None
    with server.call() as caller:
        assert "incorrect" in come_back(caller, "password: ", "a-guess")
        assert caller.ask(PASSWORD, "> ").endswith(":0,0> ")
        caller.ask("re")
    assert ore_of(read_game(game).files, 1) == [43, 7]
    assert not check_journal(game).problems


def test_a_login_takes_over_a_line_that_still_seems_alive_and_sends_nothing_unfinished(game, server):
    with server.call() as old, server.call() as new:
        old.log_in("C1").ask("telegram 2", "1: ")
        old.ask("first half", "2: ")
        come_back(new, "2: ")
        assert "somewhere else" in old.rest()
        with game.reach() as access:
            assert "No telegrams" in access.sit(2).send(Line("read")).text
        for line in ("second half", ".", "s"):
            new.send(line)
        new.until("Command: ")
    assert b"first half\nsecond half" in read_game(game).files["telegrams.02"]


def test_the_hosts_own_terminal_takes_a_seat_over_but_never_hands_on_its_trust(game, server):
    drop_in_mid_move(server)
    with game.reach() as access, server.call() as caller:
        host = access.sit(local=True)
        host.send(Line("C1"))
        assert host.send(Line(PASSWORD)).text.endswith(":0,0> ")
        host.send(Line("re"))
        host.close()
        host = access.sit(1, local=True)
        assert LogTo("x") in host.send(Line("log x")).output
        come_back(caller, "Command: ")
        assert "logging turned on" not in caller.ask("log y")
        eventually(lambda: host.notices() is not None and host.answer.prompt is None)


def test_a_program_keeps_its_seat(game, server):
    with game.reach() as access, server.call() as caller:
        program = access.sit(1)
        caller.until("name: ")
        caller.ask("C1", "password: ")
        caller.send(PASSWORD)
        assert "Command: " not in caller.rest()
        assert program.send(Line("nation")).at_command


@pytest.mark.parametrize("words", [["remove", "C1"], ["password", "C1", "another"], ["shutdown", "wait"]])
def test_the_host_hangs_a_waiting_seat_up_at_once(game, server, words):
    drop_in_mid_move(server)
    run_command(game, words)
    server.await_text(r"client 1 \(.*\) left")
    assert ore_of(read_game(game).files, 1) == [50, 0]


def test_a_seat_waits_only_so_long(game):
    with Server(game, "--seat-wait", "0.2") as server:
        drop_in_mid_move(server)
        server.await_text(r"client 1 \(.*\) left")
        with server.call() as caller:
            assert "left off" not in come_back(caller, "Command: ")


def test_the_originals_discipline_has_no_commands_of_ours_and_no_wait(game):
    with Server(game, "--seat-wait", "600", "--raw", "127.0.0.1:0,discipline=original") as server:
        server.port = int(server.await_text(r"(?s)raw .*raw 127\.0\.0\.1:(\d+)")[1])
        with server.call() as caller:
            assert "Unknown Empire command: /help" in caller.log_in("C1").ask("/help")
        server.await_text(r"client 1 \(.*\) left")
        assert "seat waits" not in server.printed


def test_a_message_shows_once_as_it_is_sent(server):
    with server.call() as sender, server.call() as reader:
        sender.log_in("C1")
        reader.log_in("C2")
        sender.ask("message 2 tea time")
        reader.until("tea time")
        reader.until("Command: ")
        assert "tea time" not in reader.ask("nation") + reader.ask("nation")
