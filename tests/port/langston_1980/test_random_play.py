"""Random play of langston-1980. EMPIRE_RANDOM_GAMES=50 makes 100,000 steps of it."""

import os

import pytest

from empire_bridge.saves import convert, load
from empire_bridge.store import Settings, create_game
from empire_port.editions.langston_1980.fixes import Mend
from empire_port.engine import Engine
from empire_port.events import HangUp, Recover
from support.langston_1980 import RULES, PdpMonkey, PdpTable

GAMES = int(os.environ.get("EMPIRE_RANDOM_GAMES", "4"))
STEPS = 2000
WORLDS = ("war", "navy", "society", "works", "plague", "storm", "edge", "small", "broke")


@pytest.mark.parametrize("seed", range(GAMES))
def test_nothing_is_raised_and_a_crash_ends_as_a_hang_up_would(seed, tmp_path):
    table = PdpTable(WORLDS[seed % len(WORLDS)], Mend if seed % 4 == 3 else ())
    monkey, engine, crashes = PdpMonkey(table, seed), table.engine, 0
    for step in range(STEPS):
        client, event, reply = monkey.step()
        if reply.error:
            raise AssertionError(f"step {step}: {event}") from reply.error
        if reply.prompt and monkey.chance.random() < 0.05:
            restarted = Engine(engine.files.snapshot(), engine.rules)
            assert restarted.step(client, Recover(reply.recovery), table.now).error is None
            hung_up = engine.step(client, HangUp(), table.now)
            assert restarted.files.snapshot() == engine.files.snapshot(), f"step {step}: {event}"
            engine.revert(hung_up)
            crashes += 1
    assert crashes > 20

    files = engine.files.snapshot()
    create_game(tmp_path / "game.db", files, Settings(RULES, clear_passwords=True))
    convert(tmp_path / "game.db", tmp_path / "game.json", to="json")
    assert load(tmp_path / "game.json").files == files
