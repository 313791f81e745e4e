"""`empire play`, on a real pseudo-terminal and from a pipe."""

import io
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pexpect
import pytest

from empire_bridge.admin.commands import run_command
from empire_bridge.games.wiring import game_file
from empire_bridge.store import read_game
from empire_formats import names
from empire_formats.enums import Item, SectorType
from empire_formats.records import Country, Sector
from support.served import COMMAND, EMPIRE, PATIENCE, Server, empire
from support.still_world import PASSWORD, SIZE, country_of, ore_of, sector_of, still_files, still_game

UP, LEFT = "\x1b[A", "\x1b[D"


@pytest.fixture
def game(tmp_path):
    return still_game(tmp_path / "game.db")


@pytest.fixture(autouse=True)
def ordinary_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "vt100")
    monkeypatch.setenv("INPUTRC", "/dev/null")


@contextmanager
def playing(folder, *words):
    arguments = [*EMPIRE[1:], "play", *map(str, words)]
    with pexpect.spawn(EMPIRE[0], arguments, cwd=folder, encoding="utf-8", timeout=PATIENCE) as terminal:
        terminal.logfile_read = io.StringIO()
        terminal.delaybeforesend = None
        yield terminal
    assert "Traceback" not in terminal.logfile_read.getvalue()


def ask(terminal, line, ending=COMMAND):
    terminal.sendline(line)
    terminal.expect_exact(ending)
    return terminal.before


def log_in(terminal, name="C1", password=PASSWORD):
    terminal.expect_exact("country name: ")
    ask(terminal, name, "password: ")
    return ask(terminal, password)


def exit_status(terminal):
    terminal.expect(pexpect.EOF)
    return terminal.wait()


def test_a_newcomer_founds_a_country_digs_a_mine_and_finds_it_there_next_time(tmp_path):
    with playing(tmp_path) as terminal:
        terminal.expect_exact("country name: ")
        creation_password = re.search(r"creation password: (\w+)", terminal.before)[1]
        ask(terminal, "Newland", "? ")
        for line in ("y", creation_password, "my-own-secret"):
            ask(terminal, line, ": ")
        first_steps = ask(terminal, "my-own-secret")
        assert "move c 0,0 20" in first_steps
        # The world is a random one, so look around for wilderness.
        ways = {"d": "1,0", "u": "-1,0", "l": "0,-1", "rd": "1,1", "ru": "-1,1", "rr": "0,2", "\\l": "-1,-1"}
        assert "breaking sanctuary" in ask(terminal, "move c 0,0 5", "> ")
        ask(terminal, "e")
        files = read_game(tmp_path / "empire.db").files
        way = next(
            way for way, place in ways.items() if sector_at(files, place).type == SectorType.WILDERNESS
        )
        ask(terminal, "move c 0,0 5", "> ")
        ask(terminal, f"{way}e")
        ask(terminal, f"designate {ways[way]} m")
        for example in re.findall(r"^  ((?:map|census|help).*?)  ", first_steps, re.MULTILINE):
            assert "***" not in ask(terminal, example)
        terminal.sendline("bye")
        assert exit_status(terminal) == 0
    assert "my-own-secret" not in terminal.logfile_read.getvalue()

    with playing(tmp_path) as terminal:
        log_in(terminal, "Newland", "my-own-secret")
        assert re.search(rf" m .* {ways[way]}\s", ask(terminal, f"census {ways[way]}"))
    assert "Nobody has founded" not in terminal.logfile_read.getvalue()
    mine = sector_at(read_game(tmp_path / "empire.db").files, ways[way])
    assert (mine.type, mine.owner) == (SectorType.MINE, 1)


def sector_at(files, place):
    country, (row, column) = country_of(files, 1), map(int, place.split(","))
    index = (country.capital_row + row) % 32 * 32 + (country.capital_column + column) % 32
    return Sector.codec.decode(files[names.SECTORS], index * Sector.codec.size)


def test_lines_can_be_edited_and_recalled_but_passwords_cannot(game, tmp_path):
    with playing(tmp_path, game) as terminal:
        log_in(terminal)
        assert "Unknown Empire command: C1" in ask(terminal, UP)
        ask(terminal, f"move o 0,0  re{LEFT * 3}7")
        ask(terminal, UP)
    assert PASSWORD not in terminal.logfile_read.getvalue()
    assert ore_of(read_game(game).files, 1) == [36, 14]


def test_control_c_waits_for_the_games_next_poll_and_control_d_fails_one_read(game, tmp_path):
    with playing(tmp_path, game) as terminal:
        log_in(terminal)
        terminal.send("half a li")
        terminal.expect_exact("half a li")
        terminal.sendintr()
        terminal.expect_exact(COMMAND)
        assert "Interrupt!!!" in ask(terminal, "nation")
        ask(terminal, "move o 0,0 7 r", "> ")
        terminal.sendeof()
        terminal.expect_exact(COMMAND)
        terminal.sendeof()
        terminal.expect_exact("C1 off at")
        assert exit_status(terminal) == 0
    assert ore_of(read_game(game).files, 1) == [43, 7]


def test_control_c_discards_the_rest_of_a_fight_but_not_its_result(tmp_path):
    files = still_files()
    sectors = bytearray(files[names.SECTORS])
    for number in (1, 2):  # evenly matched, for a fight of many seconds
        airport = sector_of(files, number, 2)
        airport.bundles[Item.MILITARY] = 127
        offset = (number * SIZE + 2) * Sector.codec.size
        sectors[offset : offset + Sector.codec.size] = Sector.codec.encode(airport)
    files[names.SECTORS] = bytes(sectors)
    attacker, countries, size = country_of(files, 1), files[names.COUNTRIES], Country.codec.size
    attacker.btus = 300  # a fight counts them in hundredths, in 16 bits
    files[names.COUNTRIES] = countries[:size] + Country.codec.encode(attacker) + countries[2 * size :]
    game = still_game(tmp_path / "game.db", files=files)
    with playing(tmp_path, game) as terminal:
        log_in(terminal)
        ask(terminal, "attack 1,2", "? ")
        terminal.sendline("127")
        terminal.expect("[@!]")
        terminal.sendintr()
        terminal.expect_exact(COMMAND)
        shown = 1 + len(re.findall("[@!]", terminal.before))
    after = read_game(game).files
    fallen = 254 - sum(sector_of(after, number, 2).bundles[Item.MILITARY] for number in (1, 2))
    assert shown < 127 <= fallen


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_at_the_direction_prompt_loses_nothing(game, tmp_path, number):
    with playing(tmp_path, game) as terminal:
        log_in(terminal)
        ask(terminal, "move o 0,0 7 r", "> ")
        terminal.kill(number)
        assert exit_status(terminal) == (None if number == signal.SIGKILL else 0)
    assert COMMAND in empire("play", game, typed=f"C1\n{PASSWORD}\n".encode()).stdout
    assert ore_of(read_game(game).files, 1) == [43, 7]


def test_play_joins_a_server_and_hears_the_host(game, tmp_path):
    with Server(game) as server:
        with playing(tmp_path, game) as terminal:
            log_in(terminal)
            terminal.send("move o 0,0 7")
            terminal.expect_exact("0,0 7")
            run_command(game_file(game), ["say", "tea", "time"])
            terminal.expect(r"tea time\s+\[\S+ Command: move o 0,0 7")
            ask(terminal, " r", "> ")
            run_command(game_file(game), ["remove", "C1"])
            terminal.expect("disconnected you.*C1 off at")
            assert exit_status(terminal) == 0
        with playing(tmp_path, game) as terminal:
            log_in(terminal)
            server.kill()
            terminal.expect_exact("has stopped")
            assert exit_status(terminal) == 2
    assert ore_of(read_game(game).files, 1) == [43, 7]


def test_log_copies_the_screen_without_passwords_and_spares_the_game(game, tmp_path):
    (tmp_path / "diary").write_text("earlier\n")
    lines = [
        "C1",
        PASSWORD,
        "log game.db",
        "log diary",
        "realm 1",
        "change name",
        PASSWORD,
        "",
        "log",
        "nation",
    ]
    done = empire("play", game, typed="\n".join(lines).encode(), cwd=tmp_path)
    diary = (tmp_path / "diary").read_text()
    assert diary.startswith("earlier\n")
    assert "Command: realm 1\n" in diary
    assert "nation" not in diary
    assert PASSWORD not in diary + done.stdout
    assert "game.db is part of the game itself" in done.stderr
    assert b"Command" not in game.read_bytes()


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_piped_input_reads_however_it_was_saved_and_its_end_hangs_up(game, encoding, line_end):
    lines = ["C1", PASSWORD, "", "caf\xe9", "move o 0,0 7", "r"]
    done = empire("play", game, typed=line_end.join(lines).encode(encoding))
    assert (done.returncode, done.stderr) == (0, "")
    assert "Command: caf\xe9\nUnknown Empire command: caf\xe9\n" in done.stdout
    assert "C1 off at" in done.stdout
    assert ore_of(read_game(game).files, 1) == [43, 7]


def test_a_paste_stops_at_a_line_that_is_too_long(game, tmp_path):
    with playing(tmp_path, game) as terminal:
        log_in(terminal)
        terminal.send(f"{'x' * 499}\nmove o 0,0 7 re\n")
        terminal.expect_exact("longer than 498")
        ask(terminal, "bye", "off at")
    assert ore_of(read_game(game).files, 1) == [50, 0]


def test_piped_input_stops_at_a_line_that_is_too_long(game):
    done = empire("play", game, typed=f"C1\n{PASSWORD}\n{'x' * 499}\nmove o 0,0 7 re\n".encode())
    assert done.returncode == 2
    assert "line 3: That line is longer than 498" in done.stderr
    assert ore_of(read_game(game).files, 1) == [50, 0]


def test_play_loads_nothing_that_only_a_server_needs(game):
    command = [sys.executable, "-X", "importtime", *EMPIRE[1:], "play", game]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sqlite3" in loaded
    assert not loaded & {"asyncio", "aiohttp", "socket", "serial", "logging"}
