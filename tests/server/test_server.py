"""`empire serve` as a process: signals, a full disk, a crowd, and what must not leak."""

import re
import resource
import signal
import sqlite3
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from empire_bridge.store import NotSaved, Settings, check_journal, create_game, read_game
from empire_formats import names
from support.served import PATIENCE, Caller, Server, empire
from support.still_world import (
    CREATION_PASSWORD,
    DEITY_PASSWORD,
    PASSWORD,
    country_of,
    ore_of,
    still_files,
    still_game,
)

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /proc and prlimit")


@pytest.fixture
def game(tmp_path):
    return still_game(tmp_path / "game.db")


def test_sigterm_logs_everyone_off_and_leaves_one_file(game, tmp_path):
    with Server(game) as server, server.call() as caller, server.call() as loiterer:
        caller.log_in("C1").ask("move o 0,0 7 r", "> ")
        server.process.send_signal(signal.SIGTERM)
        assert re.search("shutting down.*C1 off at", caller.rest(), re.DOTALL)
        assert "shutting down" in loiterer.rest()
        assert server.process.wait(PATIENCE) == 0
    assert not re.search("Traceback|Warning", server.printed)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.db", "game.db-backups", "printed.txt"]
    with closing(sqlite3.connect(game)) as database:
        assert database.execute("SELECT * FROM recovery").fetchall() == []
    assert ore_of(read_game(game).files, 1) == [43, 7]


def test_a_second_server_is_refused(game):
    with Server(game) as server, server.call() as caller:
        second = empire("serve", game, "--raw", "0")
        assert (second.returncode, second.stderr.count("\n")) == (2, 1)
        assert f"in use by process {server.process.pid}" in second.stderr
        caller.log_in("C1")
        assert "C1" in empire("host", game, "who").stdout


def test_limits_are_set_by_flag_and_the_usual_passwords_draw_a_warning(tmp_path):
    game = tmp_path / "game.db"
    assert empire("new", game, "--size", 16).returncode == 0
    with Server(game, "--max-per-address", "1", "--login-timeout", "1") as server, server.call() as first:
        with server.call() as second:
            assert "Too many connections" in second.rest()
        assert "too long to log in" in first.rest()
    assert server.printed.count("is the usual one") == 2
    refused = empire("serve", game, "--idle-timeout", "nan")
    assert refused.returncode == 2
    assert "--idle-timeout: 'nan' is not a number of seconds" in refused.stderr


def allow_files_of(server, size):
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@linux_only
def test_lines_typed_ahead_of_a_refused_one_answer_no_other_question(game):
    with Server(game) as server, server.call() as mover:
        mover.log_in("C1").ask("move o 0,0 7", "> ")
        allow_files_of(server, Path(f"{game}-wal").stat().st_size)
        mover.socket.sendall(b"r\re\rmove o 0,0 1 r")
        server.await_text("cannot save")
        allow_files_of(server, resource.RLIM_INFINITY)
        assert f"typed ahead has been dropped.\r\n{NotSaved.FOR_PLAYERS}" in mover.until(":0,0> ")
        mover.ask("re")
    assert server.printed.count("cannot save") == 1
    assert ore_of(read_game(game).files, 1) == [43, 7]


@linux_only
def test_a_full_disk_refuses_the_line_says_so_and_loses_nothing(game):
    with Server(game, "--seat-wait", "0") as server, server.call() as mover, server.call() as leaver:
        mover.log_in("C1").ask("move o 0,0 7", "> ")
        leaver.log_in("C2").ask("move o 0,0 9 r", "> ")
        allow_files_of(server, Path(f"{game}-wal").stat().st_size + 100)
        refusal = mover.ask("re", "> ")
        assert "disk is full" in refusal
        assert refusal.endswith(":0,0> ")
        leaver.socket.close()
        with server.call() as latecomer:
            assert NotSaved.FOR_PLAYERS in latecomer.rest()
        assert ore_of(read_game(game).files, 1) == [50, 0]

        allow_files_of(server, resource.RLIM_INFINITY)
        mover.ask("re")
        server.await_text(r"client 2 \(.*\) left")
        with server.call() as returner:
            returner.log_in("C2")
    files = read_game(game).files
    assert (ore_of(files, 1), ore_of(files, 2)) == ([43, 7], [41, 9])
    assert "cannot save" in server.printed
    assert check_journal(game).problems == []


@linux_only
def test_44_countries_play_beside_400_idle_connections_in_flat_memory(tmp_path):
    game = still_game(tmp_path / "game.db", 44)
    lap = ("move o 0,0 5 re", "census 0,0:3", "map -3:3,-3:8", "move o 0,1 5 le", "nation")

    def resident_kilobytes():
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])

    def play(laps):
        seen = threads.map(lambda caller: [caller.ask(line) for line in lap * laps], players)
        # Nothing changes in this world but the prompt, so every lap of a country must read the same.
        for replies in seen:
            bodies = [re.sub(r"\d+", "0", reply) for reply in replies]
            assert bodies == bodies[: len(lap)] * laps

    with Server(game) as server, ExitStack() as stack, ThreadPoolExecutor(44) as threads:
        idle = [stack.enter_context(server.call()) for _ in range(400)]
        for caller in idle:
            caller.until("name: ")
        players = [stack.enter_context(server.call()) for _ in range(44)]
        list(threads.map(lambda number: players[number - 1].log_in(f"C{number}"), range(1, 45)))
        play(6)
        warm = resident_kilobytes()
        play(16)
        grown = resident_kilobytes() - warm
        assert len(empire("host", game, "who").stdout.splitlines()) == 1 + 444
        idle[0].ask("C1", "password: ")
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
    print(f"{warm} KB, and {grown} KB more after {44 * 16 * len(lap)} commands")
    assert grown < 3000  # SQLite's page cache may still fill, up to 2 MB
    assert "Traceback" not in server.printed
    files = read_game(game).files
    assert [ore_of(files, number) for number in range(1, 45)] == [[50, 0]] * 44


def everything_in(path):
    """The raw bytes of a game and its side files, and then each value in it, unpacked and unhexed."""
    found = [each.read_bytes() for each in path.parent.iterdir() if each.is_file()]
    with closing(sqlite3.connect(path)) as database:
        found += [
            zlib.decompress(packed) for (packed,) in database.execute("SELECT zlib FROM snapshot_files")
        ]
        found += [event.encode() for (event,) in database.execute("SELECT event FROM journal")]
    return b"\n".join([*found, *read_game(path).files.values()])


@pytest.mark.parametrize("clear", [False, True])
def test_no_password_is_in_the_file_the_journal_or_the_logs_of_a_default_game(tmp_path, clear):
    """The game that keeps them clear shows that the search would find each one."""
    create_game(game := tmp_path / "game.db", still_files(1), Settings(clear_passwords=clear))
    with Server(game) as server, server.call() as founder, server.call() as deity, server.call() as guesser:
        founder.found("Newland", "my-first-secret")
        for line, ending in (
            ("change password", ": "),
            ("my-first-secret", ": "),
            ("my-second-secret", ": "),
        ):
            founder.ask(line, ending)
        founder.ask("my-second-secret")
        guesser.until("name: ")
        guesser.ask("C1", "password: ")
        guesser.ask("a-near-miss", "password: ")
        deity.log_in("god", DEITY_PASSWORD)
        deity.ask("edit country 1" + "\r" * 10, "*******\r\nPassword: ")
        deity.ask("a-gift-of-god", "? ")
        server.type("creation-password set-by-the-host")
        server.await_text("founding a country is set")
    secrets = [PASSWORD, DEITY_PASSWORD, CREATION_PASSWORD, "my-first-secret", "my-second-secret"]
    secrets += ["a-near-miss", "a-gift-of-god", "set-by-the-host"]
    logs = server.printed.encode() + read_game(game).files[names.LOG]
    assert [secret for secret in secrets if secret.encode() in logs] == []
    stored = everything_in(game)
    leaked = [each for each in secrets if each.encode() in stored or each.encode().hex().encode() in stored]
    assert leaked == (secrets if clear else [])
    assert country_of(read_game(game).files, 2).name == "Newland"


def test_a_remote_player_reaches_no_file_of_the_hosts(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    secret = tmp_path / "diary"
    secret.write_text("TOP-SECRET\n")
    places = [str(secret), "diary", f"../{tmp_path.name}/diary", "game.db", "empire.log", "empire.country"]
    with Server(game) as server:
        for name, password in (("C1", PASSWORD), ("god", DEITY_PASSWORD)):
            with server.call() as caller:
                caller.log_in(name, password)
                for place in [*places, "new-file"]:
                    for command in ("log ", "help ", "doc ", "telegram 2 <", "propaganda <", "nation >"):
                        caller.send(f"{command}{place}")
                        caller.send(".")  # ends a text, if that began one
                        caller.send("s")
                caller.send("bye")
                seen = caller.rest()
            assert f"{name} off at" in seen
            assert not re.search("TOP-SECRET|SQLite|server started|C3", seen)
    assert secret.read_text() == "TOP-SECRET\n"
    assert not (tmp_path / "new-file").exists()
    assert b"TOP-SECRET" not in b"".join(read_game(game).files.values())


def test_a_malformed_web_request_is_not_quoted_in_the_log(tmp_path):
    with Server(still_game(tmp_path / "game.db"), "--web", "0") as server:
        with Caller(int(server.await_text(r"web http://127\.0\.0\.1:(\d+)/")[1])) as caller:
            caller.socket.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nAuthorization : sesame\r\n\r\n")
            assert "400 Bad Request" in caller.rest()
        server.process.terminate()
        assert server.process.wait() == 0
    assert "sesame" not in server.printed
    assert "Traceback" not in server.printed
