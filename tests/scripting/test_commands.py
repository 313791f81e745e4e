"""`empire script`, `empire host` and `empire play --robots`, as real processes and with a real server."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from empire_bridge.store import read_game
from empire_formats import names
from support.served import EMPIRE, Server, empire, eventually
from support.still_world import still_game

STUCK = "local at = ('a'):rep(60):find(('a*'):rep(30) .. 'b')"
DOCS = Path(__file__).resolve().parents[2] / "docs" / "scripting.md"


def written(path, text):
    path.write_text(text)
    return path


def log_of(game):
    return read_game(game).files[names.LOG].decode()


def test_players_are_answered_while_a_script_and_a_hook_are_stuck(tmp_path):
    game = still_game(tmp_path / "game.db")
    script = written(tmp_path / "stuck.lua", f"print(empire.nation().name, arg.word)\n{STUCK}")
    rules = written(tmp_path / "house.lua", f"function on_message()\n{STUCK}\nend")
    with Server(game) as server, server.call() as player:
        player.log_in("C2")
        command = [*EMPIRE, "script", str(game), "--as", "c1", str(script), "--set", "word=here"]
        with subprocess.Popen([sys.executable, "-u", *command[1:]], stdout=subprocess.PIPE) as stuck:
            assert stuck.stdout.readline().split() == [b"C1", b"here"]
            assert re.search(r"logged on.*C1", player.ask("country"))
            assert stuck.poll() is None
            stuck.terminate()
        eventually(lambda: not re.search(r"logged on.*C1", player.ask("country")))

        assert "Hooks: on_message" in empire("host", game, "house-rules", rules).stdout
        orders = written(tmp_path / "orders.txt", "write system\nhello\nend\n")
        with subprocess.Popen(
            [*EMPIRE, "orders", str(game), "--as", "C1", str(orders)], stdout=subprocess.DEVNULL
        ):
            eventually(lambda: waiting_calls(game))
            answered = 0
            while waiting_calls(game):
                player.ask("nation")
                answered += 1
        # A server that waited for the hook could answer only once meanwhile.
        assert answered > 20
        server.await_text("house.lua, line 2: stopped after 2 seconds")


def waiting_calls(game):
    with closing(sqlite3.connect(f"file:{game}?mode=ro", uri=True)) as database:
        return database.execute("SELECT count(*) FROM notes WHERE kind = 'house calls'").fetchone()[0]


def test_a_newcomer_gets_an_opponent_with_one_flag(tmp_path):
    game = tmp_path / "solo.db"
    typed = b"Me\ny\ncreationpassword\nsecret\nsecret\ncountry\nbye\n"
    done = empire("play", game, "--quick", "--robots", "1", typed=typed)
    assert done.returncode == 0, done.stderr
    assert "Robot, a robot, will play against you." in done.stdout
    assert "To found yours" in done.stdout
    assert re.search(r"Active +Me\n.*Active +Robot\n", done.stdout)
    assert log_of(game).count("Country Robot logged on.") == 2  # to be founded, and to play

    with Server(game) as server:
        server.type("robot add Tin")
        server.await_text("The robot plays Robot, Tin.")
        eventually(lambda: log_of(game).count("Country Tin logged off.") == 2)
        assert empire("host", game, "robot", "stop", "robot").stdout == "The robot plays Tin.\n"
    assert "failed" not in log_of(game)


def test_a_failing_script_exits_2_with_its_line(tmp_path):
    game = still_game(tmp_path / "game.db")
    script = written(tmp_path / "mine.lua", "empire.command('census 0,0')\nempire.nothing()")
    done = empire("script", game, "--as", "1", script, "--trace")
    assert done.returncode == 2
    assert done.stderr == "empire: mine.lua, line 2: attempt to call a nil value (field 'nothing')\n"
    assert "Command: census 0,0\n" in done.stdout


def test_a_game_without_scripts_loads_none_of_this(tmp_path):
    game = still_game(tmp_path / "game.db")
    command = [sys.executable, "-X", "importtime", *EMPIRE[1:], "play", str(game)]
    imported = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    assert "empire_bridge.games.wiring" in imported
    assert "scripting" not in imported and "lupa" not in imported


def test_the_manuals_examples_run(world):
    player, house = re.findall(r"```lua\n(.*?)```", DOCS.read_text(), re.DOTALL)
    world.run("robot")
    assert re.search(r"^Visit 1: \$5000\n", world.run(player), re.MULTILINE)
    rules = world.declare(house)
    assert (rules.start_year, len(rules.effects), len(rules.hooks)) == (-4000, 7, 3)
