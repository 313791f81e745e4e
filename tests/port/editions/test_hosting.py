"""The host's files and programs, and `serve --one-line`, with the real commands."""

import os
import subprocess
import termios
from contextlib import contextmanager

import pexpect
import pytest

from empire_bridge.cli.main import main
from empire_bridge.console.host_requests import HostRequests
from empire_bridge.store import Settings, check_journal, create_game, read_game
from empire_port.events import EndOfFile, Line, Request
from support.editions import FIRST, LANGSTON, edition_table
from support.served import COMMAND, EMPIRE, PATIENCE, Caller, Server, empire, eventually
from support.table import PASSWORD


def game_of(rules, folder):
    path = folder / "game.db"
    create_game(path, edition_table(rules).engine.files.snapshot(), Settings(rules, clear_passwords=True))
    return path


def play(game, *lines):
    typed = "".join(f"{line}\n" for line in ("Alpha", PASSWORD, *lines)).encode()
    done = empire("play", game, typed=typed, cwd=game.parent)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_files_and_programs(tmp_path):
    game = game_of(LANGSTON, tmp_path)
    daily = "update >out\r\nnews >>out\r\nmap # >>out\r\ncensus >>out\r\n#\r\nship >>out\r\n"
    (tmp_path / "empdaily").write_bytes(b"\xef\xbb\xbf" + daily.encode())
    (tmp_path / "out").write_text("yesterday's")
    (tmp_path / "threat").write_text("Pay up.\n.\nbye\n")
    (tmp_path / "loop").write_text("execute loop\nexecute loop\n")
    (tmp_path / "last").write_text("bye\nnation\n")
    shown = play(
        game,
        "execute empdaily",
        "nation | tr a-z A-Z | tee copy",
        "telegram Beta threat",
        "telegram Beta missing",
        "realm 1 >game.db",
        "realm 2 >no/such",
        "execute loop",
        "execute last",
    )
    report = (tmp_path / "out").read_text()
    assert all(
        each in report and each not in shown
        for each in ("Realm 0 is now", "EMPIRE NEWS", "1 sector", "ship(s)")
    )
    assert all(each not in report for each in ("yesterday's", "Command:", "which sectors"))
    assert (tmp_path / "copy").read_text().startswith("STATUS OF ALPHA")
    for each in (
        "STATUS OF ALPHA",
        "missing: No such",
        "nothing sent",
        "the game itself ***\nRealm 1",
        "Realm 2",
    ):
        assert each in shown
    assert shown.count("execute loop") == 9
    assert "Status of" not in shown
    assert b"Pay up.\n.\nbye\n" in read_game(game).files["telegrams.02"]
    for name in ("empdaily", "threat", "loop", "last"):
        (tmp_path / name).unlink()
    checked = check_journal(game)
    assert (checked.problems, checked.unchecked) == ([], None)


def test_files_that_will_not_do(tmp_path, capsys):
    (tmp_path / "long").write_text("nation\n" + "x" * 499)
    (tmp_path / "huge").write_bytes(bytes(2**20 + 1))
    requests = HostRequests(str(tmp_path / "game.db"))
    for name, problem in (
        ("long", "line 2 is longer"),
        ("huge", "more than 1048576"),
        (".", "not a plain file"),
    ):
        requests.carry_out(Request("execute", str(tmp_path / name)))
        assert (problem in capsys.readouterr().out, requests.next_queued()) == (True, None)
    requests.carry_out(Request("send", str(tmp_path / "long")))
    requests.drop_commands()
    events = [requests.next_queued().event for _ in range(4)]
    assert events == [Line("nation"), Line("x" * 498), Line("x"), EndOfFile()]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full to stand for a full disk")
def test_what_a_full_disk_refuses_is_shown(capsys):
    requests = HostRequests("game.db")
    requests.carry_out(Request("write", "/dev/full"))
    requests.write("the census\n")
    assert capsys.readouterr().out == "*** /dev/full: No space left on device ***\nthe census\n"


def test_a_server_gives_files_only_to_its_own_terminal(tmp_path):
    game = game_of(LANGSTON, tmp_path)
    with Server(game) as server, server.call() as caller:
        caller.log_in("Beta", PASSWORD)
        for line in (f"nation >{tmp_path}/remote", f"nation | touch {tmp_path}/remote", "shell", "execute x"):
            assert "host's own terminal" in caller.ask(line)
        play(game, "nation >local")
    assert "Status of Alpha" in (tmp_path / "local").read_text()
    assert not (tmp_path / "remote").exists()


@contextmanager
def at_terminal(*words):
    environment = os.environ | {"TERM": "dumb", "SHELL": "/bin/sh", "PS1": "sh> ", "ENV": ""}
    arguments = [*EMPIRE[1:], *map(str, words)]
    with pexpect.spawn(EMPIRE[0], arguments, encoding="utf-8", timeout=PATIENCE, env=environment) as terminal:
        terminal.delaybeforesend = None
        yield terminal


def converse(terminal, *exchanges):
    for expected, line in exchanges:
        terminal.expect_exact(expected)
        terminal.sendline(line)


LOG_IN = (("name: ", "Alpha"), ("password: ", PASSWORD))


def test_shell_in_private(tmp_path):
    with at_terminal("serve", game_of(LANGSTON, tmp_path), "--one-line", "private") as terminal:
        converse(terminal, *LOG_IN, (COMMAND, "shell"), ("sh> ", "echo $((6 * 7)); exit"))
        terminal.expect(r"42\s+Back in Empire")
        terminal.expect_exact(COMMAND)
        terminal.sendcontrol("\\")
        terminal.expect_exact("Alpha off at")
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == 0


def test_control_c_ends_a_command_at_either_end_of_a_server(tmp_path):
    game = game_of(LANGSTON, tmp_path)
    (tmp_path / "orders").write_text("telegram Beta\nNever mind.\n")
    with Server(game) as server, server.call() as caller, at_terminal("play", game) as terminal:
        caller.log_in("Beta", PASSWORD)
        caller.ask("telegram Alpha", "<512> ")
        caller.ask("Never mind.", "<500> ")
        assert "nothing sent" in caller.ask("half a li\x03realm 1")
        converse(terminal, *LOG_IN, (COMMAND, f"execute {tmp_path}/orders"))
        terminal.expect_exact("<500> ")
        terminal.sendintr()
        converse(terminal, ("nothing sent", "bye"))
        terminal.expect_exact("Alpha off at")
    assert not any(b"Never mind" in content for content in read_game(game).files.values())
    checked = check_journal(game)
    assert (checked.problems, checked.unchecked) == ([], None)


def test_the_quit_key_leaves_from_a_question(tmp_path):
    game = game_of(LANGSTON, tmp_path)
    with Server(game) as server, server.call() as caller:
        caller.log_in("Beta", PASSWORD).ask("telegram Alpha", "<512> ")
        caller.ask("Never mind.", "<500> ")
        caller.socket.sendall(b"half a li\x1c")
        assert "Beta off at" in caller.rest()
    assert not any(b"Never mind" in content for content in read_game(game).files.values())


def test_one_line(tmp_path):
    with at_terminal("serve", game_of(FIRST, tmp_path), "--one-line", "--raw", "127.0.0.1:0") as console:
        console.expect(r"raw 127\.0\.0\.1:(\d+)\s")
        port = int(console.match[1])

        def is_busy():
            with Caller(port) as another:
                return "The line is busy" in another.rest()

        converse(console, ("or QUIT.", "quit"), ("or QUIT.", "message"))
        console.expect_exact("Nobody is playing")
        with Caller(port) as caller:
            caller.log_in("Beta", PASSWORD)
            assert is_busy()
            caller.ask("message", ": ")
            caller.ask("Anyone \x1b[2Jthere?")
            converse(console, ("Message from Beta: Anyone there?", "message"), ("Message: ", "Just me."))
            converse(console, ("will be told", "play"))
            console.expect_exact("You will be next")
            assert "Number of sectors" in caller.ask("nation", "Message from the host: Just me.")
            caller.ask("bye", "off at")
        converse(console, *LOG_IN)
        console.expect_exact(COMMAND)
        assert is_busy()
        console.sendintr()
        converse(console, ("^C", "bye"))
        console.expect_exact("or QUIT.")
        with Caller(port) as caller:
            caller.log_in("Beta", PASSWORD)
            console.sendline("QUIT")
            console.expect_exact("will be told")
            assert "needs the machine back" in caller.ask("realm 0")
            assert console.isalive()
            caller.ask("bye", "off at")
        console.expect(pexpect.EOF)
        assert console.wait() == 0


def test_a_serial_port_runs_at_1200_and_is_left_as_it_was(tmp_path):
    far, near = os.openpty()
    before = termios.tcgetattr(near)
    command = [*EMPIRE, "serve", game_of(FIRST, tmp_path), "--one-line", "--serial", os.ttyname(near)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        try:
            eventually(lambda: termios.tcgetattr(near)[4] == termios.B1200)
            server.communicate(b"QUIT\n", PATIENCE)
        finally:
            server.kill()
    assert (server.returncode, termios.tcgetattr(near)) == (0, before)
    os.close(far)
    os.close(near)


@pytest.mark.parametrize("flags", ["", "--web 0", "--raw 0 --raw 0", "private --raw 0"])
def test_one_line_means_one(tmp_path, capsys, flags):
    assert main(["serve", str(game_of(FIRST, tmp_path)), "--one-line", *flags.split()]) == 2
    assert "--one-line" in capsys.readouterr().err
