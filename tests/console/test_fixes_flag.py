import pytest

from empire_bridge.store import check_journal, read_game
from empire_port.state.fixes import Fix
from support.served import empire


def test_the_choice_is_kept_until_it_is_changed(tmp_path):
    game = tmp_path / "game.db"
    for words, kept in (
        (["new", game, "--size", "16", "--fixes"], set(Fix)),
        (["play", game], set(Fix)),
        (["play", game, "--fixes", "BTU-wrap, free-scout"], {"btu-wrap", "free-scout"}),
        (["play", game, "--fixes", "none"], set()),
    ):
        assert empire(*words).returncode == 0
        assert set(read_game(game).settings.fixes) == kept
    assert check_journal(game).problems == []


@pytest.mark.parametrize("command", ["new", "play", "serve"])
def test_an_unknown_fix_is_named(tmp_path, command):
    result = empire(command, tmp_path / "game.db", "--fixes", "speed")
    assert result.returncode == 2
    assert "no fix called 'speed'" in result.stderr
    assert not list(tmp_path.iterdir())
