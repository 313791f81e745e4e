"""Empire's commands, as processes of a Windows Python. `test_wine.py` runs this file under Wine.

On Windows itself:  .venv\\Scripts\\python -m pytest --noconftest tests\\windows\\on_windows.py
"""

import asyncio
import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import asyncssh
import pytest

from empire_bridge.scripting.sandbox import Budget, ScriptFailed, run_script
from empire_bridge.scripting.sources import Source
from empire_bridge.seats.pacing import finish
from empire_bridge.system.control_channel import address_path
from support.served import EMPIRE, PATIENCE, Caller, Server, empire
from support.still_world import PASSWORD

SETTLED = "Sector 0,2 is now yours."
LISTENERS = ["--telnet", "0", "--rlogin", "0", "--ssh", "0", "--web", "0"]


def succeeds(*words, **options):
    done = empire(*words, **options)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout


def port(server, kind):
    return int(server.await_text(rf"{kind} \S*127\.0\.0\.1:(\d+)")[1])


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """A world in which a move was made over telnet, just before the server was killed."""
    assert sys.platform == "win32"
    game = tmp_path_factory.mktemp("Zürich files") / "game.db"
    succeeds("new", game, "--size", 32, "--seed", 5)
    with Server(game, "--telnet", "0") as server, Caller(port(server, "telnet")) as caller:
        server.await_text("Serving")
        caller.until("name: ")
        for line, ending in (("Avalon", "? "), ("y", ": "), ("creationpassword", ": "), (PASSWORD, ": ")):
            caller.ask(line, ending)
        caller.ask(PASSWORD)
        caller.ask("move c 0,1 20 r", "> ")
        assert SETTLED in caller.ask("e")
        server.kill()
    return game


def has_the_move(census):
    return re.search(r"(?m) 20 .* 0,2\r*$", census)


@pytest.fixture(scope="class")
def server(game):
    with Server(game, *LISTENERS) as server:
        server.await_text("Serving")
        yield server
        server.type("shutdown")
        assert server.process.wait(PATIENCE) == 0, server.printed
        assert "Traceback" not in server.printed and "failed" not in server.printed, server.printed


class TestAfterTheRestart:
    @pytest.mark.parametrize("kind", ["telnet", "raw", "rlogin"])
    def test_nothing_was_lost(self, server, kind):
        with Caller(port(server, kind)) as caller:
            if kind == "rlogin":
                caller.socket.sendall(b"\0\0Avalon\0vt100/9600\0")
            assert has_the_move(caller.log_in("Avalon").ask("census 0,2"))
            caller.ask("bye", "off at")

    def test_ssh(self, server):
        async def call():
            plain = {"known_hosts": None, "config": None, "client_keys": None, "agent_path": None}
            async with asyncssh.connect(
                "127.0.0.1", port(server, "ssh"), username="x", **plain
            ) as connection:
                return await connection.run(input=f"Avalon\n{PASSWORD}\ncensus 0,2\nbye\n")

        assert has_the_move(asyncio.run(call()).stdout)

    def test_the_web_page(self, server):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port(server, 'web')}/") as page:
            assert b"<title>" in page.read()

    def test_a_second_server_is_refused(self, server, game):
        done = empire("serve", game, "--raw", 0)
        assert done.returncode == 2 and "in use" in done.stderr

    def test_the_host_and_a_player_join_the_server(self, server, game, tmp_path):
        succeeds("host", game, "backup", tmp_path / "copy.db")
        assert (tmp_path / "copy.db").exists()
        assert has_the_move(succeeds("play", game, typed=f"Avalon\r\n{PASSWORD}\r\ncensus 0,2\r\n".encode()))

    def test_the_control_channel_takes_no_request_without_its_secret(self, server, game):
        stored = Path(address_path(game))
        assert stored.is_relative_to(os.environ["LOCALAPPDATA"])
        with Caller(int(stored.read_bytes()[64:])) as stranger:
            stranger.socket.sendall(b'{"version": 1, "visit": {}}'.ljust(31) + b"\n")
            assert stranger.rest() == ""

    def test_a_door_on_an_inherited_socket_twice(self, server, game, tmp_path):
        with socket.create_server(("127.0.0.1", 0)) as bbs, Caller(bbs.getsockname()[1]) as caller:
            line = bbs.accept()[0]
            line.set_inheritable(True)
            lines = [2, line.fileno(), 38400, "BBS", 1, "Caller", "Avalon", 100, 60, 1, 1]
            (tmp_path / "DOOR32.SYS").write_text("\n".join(map(str, lines)))
            for _ in range(2):
                door = subprocess.Popen([*EMPIRE, "door", game, tmp_path], close_fds=False)
                assert has_the_move(caller.log_in("Avalon").ask("census 0,2"))
                caller.ask("bye", "off at")
                assert door.wait(PATIENCE) == 0
            line.close()


def test_a_door_on_standard_input_and_output(game):
    drop_file = Path(__file__).parents[1] / "transports" / "drop_files" / "DORINFO1.DEF"
    screen = succeeds("door", game, drop_file, typed=f"Avalon\r{PASSWORD}\rcensus 0,2\rbye\r".encode())
    assert has_the_move(screen) and "\r\r" not in screen


def test_a_lua_script_and_a_file_of_orders(game, tmp_path):
    (tmp_path / "count.lua").write_text('print(#empire.sectors() .. " sectors")')
    assert "3 sectors" in succeeds("script", game, "--as", "Avalon", tmp_path / "count.lua")
    (tmp_path / "orders.txt").write_text("census 0,2\n")
    assert has_the_move(succeeds("orders", game, "--as", "Avalon", tmp_path / "orders.txt"))


@pytest.mark.parametrize(
    ("source", "complaint"),
    [('string.find(("a"):rep(99), ("a*"):rep(99) .. "b")', "seconds"), ('x = ("x"):rep(1 << 28)', "memory")],
)
def test_a_script_is_stopped_at_its_limits(source, complaint):
    given = {"arguments": {}, "figures": {}, "memory": {}}
    with pytest.raises(ScriptFailed, match=complaint):
        finish(run_script(Source("greedy.lua", source), "player", given, {}, Budget(seconds=0.3)))


def test_a_game_goes_to_an_adf_and_back(game, tmp_path):
    succeeds("convert", game, tmp_path / "disk.adf", "--allow-loss")
    assert (tmp_path / "disk.adf").stat().st_size == 901_120
    succeeds("convert", tmp_path / "disk.adf", tmp_path / "back.db")
    assert "Avalon" in succeeds("inspect", tmp_path / "back.db")


def test_a_recording_replays():
    assert re.search(
        r"Scripts: 1 same\r\n", succeeds("replay", "amiga-2.0/war/war-across-the-map-seam.jsonl")
    )


def test_what_cannot_work_says_so(game):
    for words, complaint in ((["serve", game, "--pty", "line"], "--pty needs"), (["compare"], "Windows")):
        done = empire(*words)
        assert done.returncode == 2 and complaint in done.stderr and "Traceback" not in done.stderr
