"""Play robots against each other on 32 x 32 worlds, by the victory rule of solo games.

    .venv/bin/python tools/robot_tournament.py                    # every match, on 10 seeds
    .venv/bin/python tools/robot_tournament.py hard,easy --seeds 3

A match is a list of strengths. `released` is the robot of the first release, which is read from git. Each
game is a live one, with every visit in the sandbox. The players change places from seed to seed. The exit
status is 1 if one of the usual matches falls short of its mark.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

from empire_bridge.games.wiring import WIRING
from empire_bridge.scripting.playing import run_at_seat, unattended_seat
from empire_bridge.scripting.robots import ETUS_BETWEEN_VISITS, STRENGTHS
from empire_bridge.scripting.sources import Source, shipped
from empire_bridge.seats.founding import found_country
from empire_bridge.seats.pacing import finish
from empire_bridge.store import LiveGame, Settings, create_game
from empire_bridge.turns import victory
from empire_port.chance import live_seed
from empire_port.editions import ruleset
from empire_port.editions.interface import CountryStatus, WorldOrder

RELEASE = "ad0bb4f"
LONGEST_GAME = 5000  # ETUs
# The share of its games that the first player must win or, among equals, that somebody must.
MARKS = {"hard,released": 0.9, "hard,normal": 0.7, "normal,easy": 0.7, "hard,hard,hard,hard": 0.8}

_START = 4453 * 86400
_PLACES = 5  # with the deity's


class Result(NamedTuple):
    winner: int | None  # an index into the players
    etus: int
    sectors: list[int]
    money: list[int]


@cache
def released_robot() -> Source:
    """Its parts as one script, with a `require` of its own."""

    def part(name: str) -> str:
        path = f"{RELEASE}:bridge/empire_bridge/scripting/scripts/{name}.lua"
        try:
            return subprocess.check_output(["git", "show", path], cwd=Path(__file__).parent, encoding="utf-8")
        except (OSError, subprocess.CalledProcessError):
            sys.exit(f"The released robot is read from commit {RELEASE}, which needs a full git clone.")

    parts = "".join(
        f"parts.{name} = function(...)\n{part(name)}\nend\n"
        for name in ("army", "explore", "land", "navy", "upkeep")
    )
    loader = (
        "local parts, loaded = {}, {}\n"
        "local function require(name)\n"
        "  loaded[name] = loaded[name] or parts[name](name)\n"
        "  return loaded[name]\n"
        "end\n"
    )
    return Source("released.lua", loader + parts + part("robot"))


def play(players: Sequence[str], seed: int, longest: int = LONGEST_GAME) -> Result:
    now, chance = _START, random.Random(seed)
    order = WorldOrder(now, range(seed * 100, seed * 100 + 40), (32, 32), max(_PLACES, 1 + len(players)))
    numbers = [1 + (index + seed) % len(players) for index in range(len(players))]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.db")
        create_game(path, ruleset().make_world(order).files, Settings(clear_passwords=True))
        with LiveGame.open(path, sync=False, clock=lambda: now) as game:
            game.new_seed = lambda: live_seed(chance.randrange)  # type: ignore[method-assign]
            with game.transaction():
                for number in sorted(numbers):
                    with closing(found_country(game, f"Robot{number}", "secret")):
                        pass
                victory.play_for_conquest(game)
            etus = 0
            while etus + ETUS_BETWEEN_VISITS <= longest and not victory.victory_notice(game):
                for number, player in sorted(zip(numbers, players, strict=True)):
                    _visit(game, number, player)
                etus += ETUS_BETWEEN_VISITS
                now += ETUS_BETWEEN_VISITS * game.records.world().seconds_per_etu
                WIRING.catch_up(game)
            winners = [each.number for each in victory.final_standings(game) if each.is_winner]
            standings, countries = game.records.standings(), game.records.countries()
    return Result(
        numbers.index(winners[0]) if winners else None,
        etus,
        [standings[number].sectors for number in numbers],
        [countries[number].money for number in numbers],
    )


def _visit(game: LiveGame, number: int, player: str) -> None:
    if game.records.countries()[number].status == CountryStatus.ACTIVE:
        source = released_robot() if player == "released" else shipped("robot")
        with game.transaction(), unattended_seat(game, number) as seat:
            finish(run_at_seat(seat, number, source, {"strength": player}))


def play_match(match: str, seeds: Sequence[int]) -> bool:
    players, successes = match.split(","), 0
    among_equals = len(set(players)) == 1
    for seed in seeds:
        winner, etus, sectors, money = play(players, seed)
        successes += winner is not None if among_equals else winner == 0
        outcome = "no winner" if winner is None else f"player {winner + 1} ({players[winner]}) wins"
        print(
            f"{match} seed {seed}: {outcome} after {etus} ETUs; sectors {sectors}, money {money}", flush=True
        )
    deed = "ended in a victory" if among_equals else f"won by {players[0]}"
    print(f"{match}: {successes} of {len(seeds)} {deed}\n", flush=True)
    return successes >= MARKS.get(match, 0) * len(seeds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("matches", nargs="*", default=list(MARKS), metavar="MATCH")
    parser.add_argument("--seeds", type=int, default=10, metavar="N", help="how many worlds")
    parser.add_argument("--first", type=int, default=1, metavar="SEED")
    args = parser.parse_args()
    if unknown := {each for match in args.matches for each in match.split(",")} - {*STRENGTHS, "released"}:
        parser.error(f"there is no robot called {min(unknown)!r}")
    seeds = range(args.first, args.first + args.seeds)
    shortfalls = [match for match in args.matches if not play_match(match, seeds)]
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
