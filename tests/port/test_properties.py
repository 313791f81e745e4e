"""Random play. EMPIRE_RANDOM_GAMES=500 makes a million steps of it for each ruleset."""

import os

import pytest

from empire_bridge.saves import convert, load
from empire_bridge.store import Settings, create_game
from empire_formats import names
from empire_formats.folder import read_folder
from empire_port import editions
from empire_port.engine import Engine
from empire_port.events import Cancel, HangUp, Recover
from support.editions import AMIGA_FAMILY
from support.monkey import Monkey
from support.rich_world import rich_table

GAMES = int(os.environ.get("EMPIRE_RANDOM_GAMES", "6"))
STEPS = 2000
MOST_TEXT = 2_000_000  # for one step; with the time limit on each test, this is what "bounded" means


@pytest.mark.parametrize("seed", range(GAMES))
@pytest.mark.parametrize("rules", AMIGA_FAMILY)
def test_no_play_breaks_the_game(rules, seed, tmp_path):
    table = rich_table(seed, editions.ruleset(rules))
    monkey = Monkey(table, seed)
    mirror = {name: bytearray(data) for name, data in table.engine.files.snapshot().items()}
    for step in range(STEPS):
        _, event, reply = monkey.step()
        if reply.error:
            raise AssertionError(f"step {step}: {event}") from reply.error
        assert len(reply.text) < MOST_TEXT
        assert not isinstance(event, Cancel) or reply.prompt is None or reply.prompt.at_command
        keep_changes(mirror, table.engine, reply)
    for client in list(monkey.replies):
        reply = table.engine.step(client, HangUp(), table.now)
        assert (reply.error, reply.prompt) == (None, None)
        keep_changes(mirror, table.engine, reply)

    files = table.engine.files.snapshot()
    assert mirror == files
    create_game(tmp_path / "game.db", files, Settings(rules, clear_passwords=True))
    convert(tmp_path / "game.db", tmp_path / "game.json", to="json")
    assert load(tmp_path / "game.json").files == files
    if rules == editions.DEFAULT:
        convert(tmp_path / "game.db", tmp_path / "folder", to="amiga-2.0")
        exported = read_folder(tmp_path / "folder")
        # Where the deity has raised a counter past the end of its file, the export adds vacant records.
        for name in (names.SHIPS, names.FLEETS, names.LOANS, names.OFFERS):
            exported[name] = exported[name][: len(files[name])]
        assert exported == files


def keep_changes(mirror, engine, reply):
    """As a store would, which sees only what each reply lists."""
    for name, offset, size, file_size in reply.changes:
        content = mirror.setdefault(name, bytearray())
        content += bytes(max(0, file_size - len(content)))
        content[offset : offset + size] = engine.files.peek(name, offset, size)
        del content[file_size:]


@pytest.mark.parametrize("seed", range(GAMES // 3))
@pytest.mark.parametrize("rules", AMIGA_FAMILY)
def test_a_crash_at_any_question_ends_as_a_hang_up_would(rules, seed):
    table = rich_table(seed, editions.ruleset(rules))
    monkey, engine = Monkey(table, seed), table.engine
    crashes = 0
    for _ in range(STEPS):
        monkey.step()
        client = monkey.chance.choice([*monkey.replies, None])
        if client is None or monkey.replies[client].prompt.at_command or monkey.chance.random() < 0.7:
            continue
        restarted = Engine(engine.files.snapshot(), engine.rules)
        stored = engine._trails[client].stored
        assert restarted.step(client, Recover(stored), table.now).error is None
        hung_up = engine.step(client, HangUp(), table.now)
        assert restarted.files.snapshot() == engine.files.snapshot()
        engine.revert(hung_up)
        crashes += 1
    assert crashes > 20


def test_a_recovered_client_leaves_under_the_name_that_it_has_now():
    table = rich_table(0, editions.ruleset())
    alpha = table.sit()
    alpha.type("census")
    deity = table.sit(0)
    deity.type("edit country 1", "Omega")
    deity.hang_up()
    restarted = Engine(table.engine.files.snapshot())
    assert "Omega off at" in restarted.step(alpha.client, Recover(alpha.reply.recovery), table.now).text
