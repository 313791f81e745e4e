"""The public way to play from Python, with a server and without."""

from contextlib import nullcontext

import pytest

from empire_bridge.games import open_game
from empire_bridge.store import read_game
from empire_formats.errors import EmpireError
from support.served import Server
from support.still_world import ore_of, still_game


@pytest.mark.parametrize("served", [False, True])
def test_a_program_plays_a_country(tmp_path, served):
    path = still_game(tmp_path / "game.db")
    with Server(path) if served else nullcontext(), open_game(path) as game:
        assert game.countries() == ["god", "C1", "C2", "C3"]
        with game.seat("c1") as seat:
            assert "C1 on at" in seat.greeting
            assert seat.send("move o 0,0 7", "r", "e").unanswered is None
            assert seat.send("designate").unanswered
            assert seat.send("map -99:99,-99:99").text.count("\n") > 199
            assert "/map" in seat.send("/help").text
            with pytest.raises(EmpireError, match="C1"), game.seat(1):
                pass
        with pytest.raises(EmpireError, match="no country 'Atlantis'"), game.seat("Atlantis"):
            pass
    assert ore_of(read_game(path).files, 1) == [43, 7]
