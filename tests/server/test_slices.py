"""A long command takes turns with the other players, and a crash between its slices loses nothing."""

import random

import pytest

from empire_bridge.games.wiring import game_file
from empire_bridge.store import LiveGame, check_journal, read_game
from empire_formats import names
from empire_formats.enums import SectorType
from empire_formats.records import Sector
from empire_port.events import Continue, Interrupt, Line
from support.served import Server
from support.still_world import SIZE, country_of, ore_of, still_game

SCANS = ("census -63:64,-63:64", "map -99:99,-99:99", "update -63:64,-63:64", "spy -63:64,-63:64")


@pytest.mark.parametrize("seed", range(3))
def test_others_play_at_every_slice_and_the_server_is_killed_between_two(tmp_path, seed):
    chance, game = random.Random(seed), game_file(still_game(tmp_path / "game.db"))
    moved = 0
    with Server(game, "--no-sync") as server, game.reach() as access:
        scanner, mover = access.sit(1), access.sit(2)
        assert scanner.take(Line("designate -63:64,-63:64?des=m g")).is_busy  # the one scan that writes
        for _ in range(chance.randrange(20, 45)):
            scanner.take(Continue() if scanner.answer.is_busy else Line(chance.choice(SCANS)))
            assert mover.send(Line("move o 0,0 1 re")).at_command
            moved += 1
        while not scanner.answer.is_busy:
            scanner.take(Line(chance.choice(SCANS)))
        server.kill()
    LiveGame.open(game).close()
    files = read_game(game).files
    assert ore_of(files, 2) == [50 - moved, moved]
    assert (
        Sector.codec.decode(files[names.SECTORS], (SIZE + 1) * Sector.codec.size).type == SectorType.GOLD_MINE
    )
    assert not country_of(files, 1).logged_on
    check = check_journal(game)
    assert check.entries > 2 * moved and not (check.problems or check.unchecked)


def test_an_interrupt_stops_a_scan_midway(tmp_path):
    with game_file(still_game(tmp_path / "game.db"), sync=False).reach() as access:
        seat = access.sit(1, local=True)
        whole = seat.send(Line("map -99:99,-99:99")).text
        first = seat.take(Line("map -99:99,-99:99"))
        assert first.is_busy and whole.startswith(first.text)
        seat.take(Interrupt())
        rest = seat.send(Continue())
        assert rest.at_command and "Interrupt" in rest.text and len(first.text + rest.text) < len(whole) / 2
