"""langston-1980 through each part of the bridge, as a host and a player use it."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

import asyncssh
import pytest
from playwright.sync_api import expect, sync_playwright

from empire_bridge.cli.main import main
from empire_bridge.saves import load
from empire_bridge.seats.atlas import atlas_of
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, check_journal, read_game
from empire_formats.langston_1980.enums import Designation
from empire_port.events import Line
from support.away import Realm, journal_and_notes
from support.browser import Visitor
from support.langston_1980 import RULES
from support.saves import files_in
from support.served import Server, empire
from support.terminals import Caller, empire_serving

PASSWORD = "swordfish"
COMMAND = "Command : "
LOG_IN = [("country? ", "Ys"), ("password? ", PASSWORD)]
SETTLE = [(COMMAND, "move c 0,0 20"), ("> ", "u"), ("> ", "e")]


def run(*words):
    assert main(list(map(str, words))) == 0


def landscape(game, designation_of):
    save = load(game)
    for index, sector in enumerate(save.sectors):
        if index and not sector.owner:
            sector.designation = designation_of(index)
    save.write(game.with_name("land.json"))
    game.unlink()
    run("convert", game.with_name("land.json"), game, "--to", "game")
    game.with_name("land.json").unlink()


@pytest.fixture
def game(tmp_path):
    """Where a country starts goes by the clock. So that Ys has wilderness above it, odd rows start as sea."""
    path = tmp_path / "game.db"
    run("new", path, "--rules", RULES, "--seed", 5, "--size", "32x16")
    landscape(path, lambda index: Designation.SEA if index // 32 % 2 else Designation.WILDERNESS)
    for name in ("Ys", "Mu"):
        run("host", path, "add", name, PASSWORD)
    landscape(path, lambda _: Designation.WILDERNESS)
    return path


def held_by_ys(game):
    return [sector for sector in load(game).sectors if sector.owner == 1]


def has_settled(game):
    return sorted(sector.civilians for sector in held_by_ys(game)) == [20, 107, 127]


def play(game, *lines):
    typed = "".join(line + "\n" for line in ("Ys", PASSWORD, *lines, "bye")).encode()
    return empire("play", game, typed=typed, cwd=game.parent)


def test_new_takes_its_flags_and_refuses_the_amigas(tmp_path, capsys):
    made = [tmp_path / name for name in ("a.db", "b.db")]
    for path in made:
        flags = ["--seed", 9, "--clock", 330_000_000, "--size", "32x16", "--deity-password", "pogo"]
        run("new", path, "--rules", RULES, *flags, "--clear-passwords", "--fixes", "carrier-fuel")
    assert read_game(made[0]).files == read_game(made[1]).files
    save = load(made[0])
    assert (len(save.sectors), save.countries[0].password) == (512, "pogo")
    assert save.settings.fixes == ("carrier-fuel",)
    for flags, said in (
        (["--minutes", "5"], "--minutes"),
        (["--size", "48"], "16, 32, 64, 128"),
        (["--fixes", "btu-wrap"], "true-constants"),
        (["--deity-password", "x" * 20], "at most 19"),
    ):
        assert main(["new", str(tmp_path / "c.db"), "--rules", RULES, *flags]) == 2
        assert said in capsys.readouterr().err and not (tmp_path / "c.db").exists()


def test_new_asks_his_two_questions(tmp_path):
    (tmp_path / "answers").write_text("Pogo\npossum\n")
    run("new", tmp_path / "a.db", "--rules", RULES, "--answers", tmp_path / "answers", "--size", 16)
    assert load(tmp_path / "a.db").countries[0].name == "Pogo"


def test_the_hosts_own_terminal_has_files_and_programs(game, monkeypatch):
    folder = game.parent
    (folder / "orders").write_text("move c 0,0 20\nue\n")
    (folder / "letter").write_text("By file\n")
    (folder / "shell").write_text("#!/bin/sh\ntouch visited\n")
    (folder / "shell").chmod(0o700)
    monkeypatch.setenv("SHELL", str(folder / "shell"))
    lines = ("execute orders", "census # >list", "nation >>list", "nation | tee piped", "telegram Mu letter")
    assert play(game, *lines, "shell").returncode == 0
    assert has_settled(game) and (folder / "visited").exists()
    assert all(part in (folder / "list").read_text() for part in ("2 sectors", "Nation Report"))
    assert "Nation Report" in (folder / "piped").read_text()
    assert b"By file" in read_game(game).files["emptel02"]
    assert check_journal(game).problems == []


def test_a_caller_has_none_of_them_and_cannot_be_the_deity(game, monkeypatch):
    target = game.with_name("target")
    game.with_name("orders").write_text("move c 0,0 20\nue\n")
    monkeypatch.chdir(game.parent)
    with empire_serving(game, "--raw", 0) as places:
        with Caller.dial(places["raw"]) as caller:
            caller.converse(LOG_IN)
            for line in ("shell", "execute orders", "nation >target", "nation | tee target", "tel 2 orders"):
                caller.converse([(COMMAND, line)])
                caller.until(b"host's own")
        with Caller.dial(places["raw"]) as caller:
            caller.converse([("country? ", "god"), ("password? ", "godpassword")])
            assert COMMAND.encode() not in caller.until_closed()
    assert "creation" not in game.with_name("server.log").read_text()
    assert not target.exists() and len(held_by_ys(game)) == 2


@pytest.mark.parametrize("kind", ["telnet", "raw", "rlogin", "pty"])
def test_a_telegram_is_ended_by_control_d_on_each_line(game, kind):
    where = f"{game.with_name('line')},rest=0.1" if kind == "pty" else 0
    with (
        empire_serving(game, f"--{kind}", where) as places,
        (Caller.open if kind == "pty" else Caller.dial)(places[kind]) as caller,
    ):
        caller.send({"rlogin": b"\0ann\0\0vt100/9600\0", "pty": b"\r"}.get(kind, b""))
        caller.converse([*LOG_IN, *SETTLE, (COMMAND, "telegram Mu"), ("^D", "Ahoy")])
        caller.send(b"\x04")
        caller.converse([(COMMAND, "bye")])
        caller.until(b"Bye-bye")
    assert has_settled(game) and b"Ahoy\n" in read_game(game).files["emptel02"]


def test_ssh(game):
    async def visit(host, port):
        plain = {"known_hosts": None, "config": None, "client_keys": None, "agent_path": None}
        async with asyncssh.connect(host, int(port), username="Ys", **plain) as connection:
            return await connection.run(input="".join(f"{line}\n" for _, line in LOG_IN + SETTLE) + "bye\n")

    with empire_serving(game, "--ssh", 0) as places:
        assert "Bye-bye" in asyncio.run(visit(*places["ssh"].split(":"))).stdout
    assert has_settled(game)


def test_a_door(game):
    game.with_name("door32.sys").write_text("0\n0\n38400\nBBS\n1\nAnn\nYs\n10\n60\n1\n1\n")
    typed = "".join(f"{line}\r" for _, line in LOG_IN + SETTLE) + "bye\r"
    assert "Bye-bye" in empire("door", game, game.with_name("door32.sys"), typed=typed.encode()).stdout
    assert has_settled(game)


def test_a_seat_waits_in_the_middle_of_a_move(game):
    with empire_serving(game, "--raw", 0) as places:
        with Caller.dial(places["raw"]) as caller:
            caller.converse(LOG_IN + SETTLE[:2])
            caller.until(b"0,-1> ")
        with Caller.dial(places["raw"]) as caller:
            caller.converse([*LOG_IN, ("0,-1> ", "e")])
            caller.until(COMMAND.encode())
    assert has_settled(game)


def test_a_killed_server_leaves_a_move_as_a_hang_up_would(game):
    with Server(game) as server, Caller.dial(f"127.0.0.1:{server.port}") as caller:
        caller.converse(LOG_IN + SETTLE + SETTLE[:2])
        caller.until(b"0,-1> ")
        server.kill()
    assert "[0:71] Command" in play(game).stdout  # both moves are paid for
    assert has_settled(game) and check_journal(game).problems == []


def test_no_password_is_kept_as_typed_even_when_it_is_changed(game):
    said = play(game, "change representative", PASSWORD, "marlinspike").stdout
    assert "marlinspike" not in said and "Command" not in play(game).stdout
    assert COMMAND in empire("play", game, typed=b"Ys\nmarlinspike\nbye\n").stdout
    with closing(sqlite3.connect(game)) as database:
        stored = journal_and_notes(game) + b"".join(read_game(game).files.values()).decode("latin-1")
        stored += "".join(database.iterdump())
    assert PASSWORD not in stored and "marlinspike" not in stored


def test_history_and_the_atlas(game, tmp_path):
    with LiveGame.open(game) as live:
        start = live.now()
    with LiveGame.open(game, clock=lambda: start + 60) as live:
        seat = LocalSeat(live, 1)
        for line in ("move c 0,0 20 ue", "census -1:1,-1:1", "map -2:3,-2:2"):
            seat.send(Line(line))
        known = {(each["column"], each["row"]): each for each in atlas_of(live, 1).sectors()}
        assert (known[0, -1]["civilians"], known[0, -1]["ours"], known[0, 0]["designation"]) == (
            20,
            True,
            "c",
        )
        assert known[0, 1]["designation"] == "-" and not known[0, 1].get("ours")
        seat.close()
    run("host", game, "history", start + 30, tmp_path / "earlier.db")
    assert len(held_by_ys(tmp_path / "earlier.db")) == 2 and has_settled(game)
    run("inspect", game, "--as", "Ys", "--map", tmp_path / "known.svg")
    assert ">sanctuary<" in (tmp_path / "known.svg").read_text()


def test_orders_and_mail(game):
    with Realm(game) as realm:
        assert "is now yours" in realm.order("move c 0,0 20 ue\n")
        (reply,) = realm.mail(f"country Ys\nsecret {PASSWORD}\ndesignate 0,-1 m\ncensus 0,-1\n")
        assert "1 sector" in reply.body and PASSWORD not in reply.body
    assert has_settled(game) and Designation.MINE in [sector.designation for sector in held_by_ys(game)]


def test_lua_gives_commands_and_reads_sectors(game, capsys):
    game.with_name("settle.lua").write_text("""
        empire.command("move c " .. empire.place(0, 0) .. " 20", "u", "e")
        for _, sector in ipairs(empire.sectors()) do print(empire.place(sector), sector.civilians) end
        print(empire.nation().money, #empire.ships(), #empire.map(-1, 1, -1, 2))
    """)
    capsys.readouterr()
    run("script", game, "--as", "Ys", game.with_name("settle.lua"))
    printed = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert printed == [["0,-1", "20"], ["0,0", "107"], ["1,0", "127"], ["5000", "0", "12"]]


def test_a_game_goes_out_to_his_folder_and_is_played_again(game, tmp_path):
    play(game, "move c 0,0 20 ue")
    run("convert", game, tmp_path / "DATA", "--to", RULES)
    assert files_in(tmp_path / "DATA")["empsect"] == read_game(game).files["empsect"]
    run("inspect", tmp_path / "DATA")
    run("convert", tmp_path / "DATA", tmp_path / "again.db", "--to", "game")
    run("host", tmp_path / "again.db", "password", "Ys", PASSWORD)
    assert "3 sectors" in play(tmp_path / "again.db", "census -1:1,-1:1").stdout


def test_the_host_speaks_to_a_player(game):
    with empire_serving(game, "--raw", 0) as places, Caller.dial(places["raw"]) as caller:
        caller.converse(LOG_IN)
        caller.until(COMMAND.encode())
        run("host", game, "tell", "Ys", "Closing soon")
        caller.send(b"nation\r")
        caller.until(b"Closing soon")


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_browser_has_his_map_his_commands_and_an_end_of_file(game):
    with (
        sync_playwright() as playwright,
        empire_serving(game, "--web", 0) as places,
        Visitor(
            playwright.chromium.launch(executable_path=shutil.which("chromium")), places["web"]
        ) as player,
    ):
        player.converse([*LOG_IN, *SETTLE, (COMMAND, "map -2:3,-2:2"), (COMMAND, "census -1:1,-1:1")])
        player.expect_prompt(COMMAND)
        player.choose(-1, 0)
        player.expect_sector("0,-1 wilderness", civilians="20")
        player.press("Designate")
        player.press("m mine")
        player.send()
        expect(player.page.locator("#sector-name")).to_have_text("0,-1 mine")
        player.converse([(COMMAND, "telegram Mu"), ("^D", "Ahoy")])
        player.line.press("Control+d")
        player.expect_prompt(COMMAND)
    assert b"Ahoy\n" in read_game(game).files["emptel02"]
