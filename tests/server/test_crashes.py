"""`kill -9` at random moments, checked against a model of what each player has been told.

EMPIRE_CRASH_ROUNDS sets how many rounds to run.
"""

import itertools
import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from empire_bridge.store import check_journal, read_game
from empire_formats.enums import Item
from support.served import COMMAND, Server, eventually
from support.still_world import (
    HOME,
    ORE,
    PLANES,
    SOLDIERS,
    country_of,
    ore_of,
    sector_of,
    ship_of,
    still_game,
)

ROUNDS = int(os.environ.get("EMPIRE_CRASH_ROUNDS", "4"))
PLAYERS = 5
JOURNEYS = ("move", "fly", "navigate")
KINDS = ("some linger", "all busy", "at login", "all busy")  # of round


class Holdings(NamedTuple):
    """Whether each thing is at the western (0) or eastern (1) of its two places, and a count of laps."""

    move: int = 0
    fly: int = 0
    navigate: int = 0
    laps: int = 0


def holdings(files, number):
    """What the files say, having checked that nothing is missing, doubled or left logged on."""
    ore = ore_of(files, number)
    assert ore in ([ORE, 0], [ORE - 10, 10])
    airports = [sector_of(files, number, column).bundles for column in (2, 3)]
    aircraft = [(airport[Item.PLANES], airport[Item.MILITARY]) for airport in airports]
    assert aircraft in ([(PLANES, SOLDIERS), (0, 0)], [(PLANES - 1, SOLDIERS - 2), (1, 2)])
    sailed = ship_of(files, number).column - len(HOME)
    assert [sector_of(files, number, len(HOME) + n).ship_count for n in (0, 1)] == [1 - sailed, sailed]
    country = country_of(files, number)
    assert not country.logged_on
    return Holdings(ore[1] // 10, aircraft[1][0], sailed, country.realms[1].right)


class Player:
    def __init__(self, number):
        self.number = number
        self.told = Holdings()  # what a hang-up would leave, as of the last reply seen
        self.pending = self.told  # the same, if the line that has had no reply was taken
        self.inside = None
        self.playing = False
        self.replies = 0

    def lines(self):
        """Each line, with the prompt that follows it, the command it is inside, and the holdings then."""
        state = self.told
        for journey in itertools.cycle(JOURNEYS):
            at = getattr(state, journey)
            start = {"move": f"o 0,{at} 10", "fly": f"0,{2 + at} 1 0", "navigate": self.number - 1}[journey]
            yield f"{journey} {start}", "> ", journey, state
            state = state._replace(**{journey: 1 - at})
            yield "l" if at else "r", "> ", journey, state
            yield "e", COMMAND, None, state
            state = state._replace(laps=(state.laps + 1) % 60)
            yield f"realm 1 0:0,0:{state.laps}", COMMAND, None, state

    def play(self, server, linger_in):
        try:
            with server.call() as caller:
                caller.log_in(f"C{self.number}")
                self.playing = True
                for line, prompt, inside, state in self.lines():
                    self.pending = state
                    caller.ask(line, prompt)
                    self.told, self.inside = state, inside
                    self.replies += 1
                    if linger_in and inside == linger_in and line in "lr":
                        caller.rest()
        except ConnectionError:
            server.process.wait(10)  # nothing but the kill may end a visit

    def check(self, files):
        found = holdings(files, self.number)
        assert found in (self.told, self.pending)
        self.told = self.pending = found
        self.inside, self.playing = None, False


def found_country(server, name):
    try:
        with server.call() as caller:
            caller.found(name, f"{name}'s password")
    except ConnectionError:
        return False
    return True


def play_and_kill(server, players, newcomer, kind, delay):
    """Returns whether the newcomer was told that their country was founded."""
    with ThreadPoolExecutor(len(players) + 1) as threads:
        try:
            stops = JOURNEYS if kind == "some linger" else ()
            games = [
                threads.submit(p.play, server, stop) for p, stop in itertools.zip_longest(players, stops)
            ]
            founding = threads.submit(found_country, server, newcomer) if newcomer else None
            for player, stop in zip(players, stops, strict=False):
                eventually(lambda player=player, stop=stop: player.inside == stop)
            if kind != "at login":
                eventually(lambda: all(player.playing for player in players))
            if founding and stops:
                assert founding.result()
            time.sleep(delay)
        finally:
            server.kill()
        for game in games:
            game.result()
        return bool(founding and founding.result())


@pytest.mark.timeout(120 + 15 * ROUNDS)
def test_a_killed_server_loses_no_command_no_goods_and_no_login(tmp_path):
    chance = random.Random(1990)
    game = still_game(tmp_path / "game.db", PLAYERS)
    players = [Player(number) for number in range(1, PLAYERS + 1)]
    founded, caught = [], Counter()
    for round_number in range(ROUNDS):
        if round_number % 4 == 3:  # an extra kill, around the time that the last crash is being mended
            starting = Server(game)
            lock = tmp_path / "game.db-lock"
            eventually(lambda: lock.exists() and lock.read_text().strip() == str(starting.process.pid))  # noqa: B023
            time.sleep(chance.uniform(0, 0.03))
            starting.kill()
        newcomer = f"New{round_number}" if round_number % 6 == 0 and round_number < 6 * 39 else None
        with Server(game) as server:
            if play_and_kill(server, players, newcomer, KINDS[round_number % 4], chance.uniform(0, 0.5)):
                founded.append(newcomer)
        assert "Traceback" not in server.printed
        files = read_game(game).files
        for player in players:
            caught[player.inside or ("no command" if player.playing else "login")] += 1
            player.check(files)

    with Server(game) as server:
        for player in players:
            with server.call() as caller:
                caller.log_in(f"C{player.number}").ask("bye", " off at ")
        for name in founded:
            with server.call() as caller:
                caller.log_in(name, f"{name}'s password")
    assert [holdings(read_game(game).files, p.number) for p in players] == [p.told for p in players]
    assert all(caught[journey] for journey in JOURNEYS)
    check, replies = check_journal(game), sum(player.replies for player in players)
    assert check.problems == []
    assert check.entries > replies
    print(f"{ROUNDS} rounds, {replies} replies, {len(founded)} countries founded, cut off inside: {caught}")
