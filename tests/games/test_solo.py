"""`empire play --solo`: its clock, `/skip`, its end, and the browser."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pexpect
import pytest

from empire_bridge.games import solo
from empire_bridge.games.wiring import WIRING
from empire_bridge.scripting.robots import ETUS_BETWEEN_VISITS
from empire_bridge.seats.access import LocalAccess
from empire_bridge.seats.seat import Answer, Art
from empire_bridge.store import LiveGame, check_journal, read_game
from empire_bridge.store.host_time import local_time
from empire_bridge.turns import victory
from empire_formats import names
from empire_port.events import Continue, Interrupt, Line, Pause
from support.served import EMPIRE, PATIENCE, empire

DAY = 24 * 3600


class Evening:
    """A solo game against one robot, on a host whose clock moves only when told."""

    def __init__(self, path):
        self.path, self.time = path, local_time()
        solo.create_solo_game(path, 1)
        with self.opened() as access:
            access.call(solo.begin, name="Aurora", strength="easy")

    @contextmanager
    def opened(self):
        with LiveGame.open(self.path, sync=False, clock=lambda: self.time) as game:
            yield LocalAccess(game, WIRING)

    @contextmanager
    def seat(self):
        with self.opened() as access:
            yield access.sit(1, local=True)


@pytest.fixture
def evening(tmp_path):
    return Evening(tmp_path / "solo.db")


def say(seat, line):
    return seat.send(Line(line)).text


def robot_visits(game):
    return game.read_file(names.LOG).count(b"Country Cogsmark logged on.")


def test_it_asks_for_a_name_and_nothing_else(tmp_path):
    first = empire("play", "--solo", typed=b"9 lives\nFerrum\nbye\n", cwd=tmp_path)
    assert first.returncode == 0, first.stderr
    assert "A name begins with a letter" in first.stdout and "assword" not in first.stdout
    assert "Your rivals: Cogsmark, Gearland, Pistonia." in first.stdout and "Guide: " in first.stdout
    again = empire("play", typed=b"bye\n", cwd=tmp_path)
    assert again.stdout.startswith("Ferrum on at")
    assert empire("host", "empire.db", "robot", cwd=tmp_path).stdout.count("easy") == 3


def test_leaving_at_the_question_or_naming_another_kind_of_game_harms_nothing(tmp_path):
    assert empire("play", "--solo", "--robots", 1, cwd=tmp_path).returncode == 0
    assert "Your rivals: Cogsmark." in empire("play", typed=b"Aurora\n", cwd=tmp_path).stdout
    empire("new", "shared.db", cwd=tmp_path)
    refused = empire("play", "shared.db", "--solo", cwd=tmp_path)
    assert refused.returncode == 2 and "is not a solo game" in refused.stderr
    typed = b"Me\ny\ncreationpassword\npw\npw\n/skip 1\n"
    assert "only in a solo game" in empire("play", "shared.db", typed=typed, cwd=tmp_path).stdout


def test_a_game_left_for_a_week_is_as_it_was_left(evening):
    with evening.seat() as seat:
        evening.time += 100
        say(seat, "update 0,0:1")
        left_at, census = seat.game.now(), say(seat, "census 0,0:1")
    before = read_game(evening.path).files
    evening.time += 7 * DAY
    with evening.opened() as access:
        WIRING.catch_up(access.game)
        assert access.game.now() == left_at
        for name in (names.SECTORS, names.COUNTRIES):
            assert access.game.read_file(name) == before[name]
        seat = access.sit(1, local=True)
        assert say(seat, "census 0,0:1").splitlines()[:4] == census.splitlines()[:4]


def test_a_player_who_walks_away_loses_five_minutes_at_most(evening):
    with evening.seat() as seat:
        began = seat.game.now()
        evening.time += 7 * DAY
        assert seat.send(Line("nation")).at_command
        assert seat.game.now() == began + 300


def test_no_limit_of_minutes_ends_a_visit_of_two_days(evening):
    with evening.seat() as seat:
        for _ in range(49):
            seat.game.skip(3599)
            assert seat.player.send(Line("nation")).at_command


def test_robots_make_every_visit_that_falls_in_a_skip(evening):
    with evening.seat() as seat:
        game = seat.game
        began, visits = game.now(), robot_visits(game)
        assert "48 ETUs have passed. It is turn 2." in say(seat, "/skip 48")
        assert game.now() - began == 48 * game.records.world().seconds_per_etu
        assert robot_visits(game) - visits == 48 // ETUS_BETWEEN_VISITS
        for wrong in ("", "0", "481", "soon"):
            assert "Use: /skip N" in say(seat, f"/skip {wrong}")
    assert not check_journal(evening.path).problems


def test_a_skip_shares_the_timed_tasks_with_a_server_and_can_be_stopped(evening):
    with evening.seat() as seat:
        visits = robot_visits(seat.game)
        seat.take(Line("/skip 24"))
        while seat.answer.is_busy:
            next(scheduler := WIRING.timed_tasks(seat.game), None)
            seat.take(Continue())
            list(scheduler)
        assert robot_visits(seat.game) - visits == 2
        seat.take(Line("/skip 480"))
        assert "Stopped." in seat.take(Interrupt()).text and seat.game.playing() == {1}


@pytest.mark.parametrize(("winner", "verdict"), [(1, "VICTORY"), (2, "DEFEAT")])
def test_the_end_is_told_once_with_a_picture_of_the_world(evening, winner, verdict):
    with evening.seat() as seat:
        victory.declare_winner(seat.game, winner, "by a test's decree")
        answer = seat.send(Line(""))
        [ending] = [part for part in answer.output if isinstance(part, Art)]
        picture = re.findall(r"(?m)^(?: [-.12]){32}$", ending)
        assert verdict in ending and len(picture) == 32 and picture[16][32:36] == " 1 1"
        assert re.search(r"\n 1 Aurora +2 +5,000", ending) and "\x1b[30;42m 1" in ending.ansi
        assert "Guide" not in answer.text and verdict not in say(seat, "")


def test_pauses_are_short(evening):
    with evening.seat() as seat:
        shown = seat._present(Answer(["@", Pause(19), "!"], None))
        assert shown.output == ["@", Pause(1), "!"]


def test_at_a_terminal_a_key_ends_a_pause_and_is_kept():
    program = (
        "from empire_bridge.system.keyboard import *; print('go'); wait_for_key(600); print(input().upper())"
    )
    with pexpect.spawn(sys.executable, ["-c", program], timeout=PATIENCE) as terminal:
        terminal.expect("go")
        assert terminal.waitnoecho()
        terminal.send("m")
        while not terminal.getecho():
            assert terminal.isalive()
        terminal.sendline("ap")
        terminal.expect("M")


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_in_the_browser_nobody_logs_in(tmp_path):
    from playwright.sync_api import expect, sync_playwright

    from support.browser import Visitor
    from support.served import eventually

    opened = tmp_path / "opened"
    opener = tmp_path / "browser"
    opener.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    opener.chmod(0o700)
    command, environment = [*EMPIRE, "play", "--solo", "--web", "--robots", "1"], {"BROWSER": str(opener)}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | environment, stdin=subprocess.PIPE) as game:
        try:
            game.stdin.write(b"Aurora\n")
            game.stdin.flush()
            site, _, ticket = eventually(lambda: opened.exists() and opened.read_text().strip()).partition(
                "#"
            )
            assert site.startswith("http://127.0.0.1:")
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                with Visitor(browser, site, path=f"#{ticket}") as player:
                    player.expect_prompt()
                    player.send("/skip 12")
                    expect(player.screen).to_contain_text("12 ETUs have passed")
                with Visitor(browser, site) as stranger:
                    stranger.expect_prompt("name: ")
        finally:
            game.terminate()
    assert game.returncode == 0
