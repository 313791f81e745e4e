"""`empire new --rules`."""

import io
from collections import Counter

import pytest

from empire_bridge.cli.main import main
from empire_bridge.saves import load
from support.editions import FIRST, LANGSTON, T


@pytest.fixture
def new(tmp_path):
    def make(rules, *flags):
        path = tmp_path / "game.db"
        status = main(
            ["new", str(path), "--rules", rules, "--seed", "1", "--clear-passwords", *map(str, flags)]
        )
        assert path.exists() == (status == 0)
        return load(path) if status == 0 else None

    return make


@pytest.mark.parametrize(("size", "players"), [(32, 4), (64, 8)])
def test_the_first_releases_two_worlds(new, size, players):
    save = new(FIRST, "--size", size)
    sanctuaries = [each for each in save.sectors if each.type == T.SANCTUARY]
    assert (save.world.rows, save.world.max_countries, save.world.max_minutes) == (size, players + 1, 60)
    assert [(each.bundles, each.mobility, each.efficiency) for each in sanctuaries] == [
        ([127, 127, 0, 0, 0, 127, 0], 100, 100)
    ] * (2 * players)


def test_langstons_world(new):
    kinds = Counter(each.type for each in new(LANGSTON, "--size", 64).sectors)
    shares = [kinds[T.SEA], kinds[T.WILDERNESS] + kinds[T.SANCTUARY], kinds[T.MOUNTAIN]]
    assert [count / 40.96 for count in shares] == pytest.approx([50, 45, 5], abs=2)


def test_the_two_questions(new, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n200\n45\n90\nzeus\nfiat\n"))
    save = new(FIRST, "--ask", "--size", 64)
    assert (save.world.rows, save.world.max_countries, save.world.max_minutes) == (64, 3, 90)
    assert (save.countries[0].password, save.world.password) == ("zeus", "fiat")
    assert "a multiple of 30" in capsys.readouterr().out


@pytest.mark.parametrize("text", ["2\n30\n\nfiat\n", "\ufeff2\r\n30\r\n\r\nfiat\r\n\r\n"])
def test_an_answer_file(new, tmp_path, text):
    (tmp_path / "answers").write_bytes(text.encode())
    save = new(FIRST, "--answers", tmp_path / "answers")
    assert (save.world.max_minutes, save.countries[0].password, save.world.password) == (30, "", "fiat")


def test_what_the_first_release_refuses(new, tmp_path, capsys):
    (tmp_path / "answers").write_text("2\n45\na\nb\n")
    for flags, problem in (
        (["--size", 128], "one of 32, 64"),
        (["--minutes", 45], "30 to 180, in steps of 30"),
        (["--answers", tmp_path / "answers"], "line 2: the minutes must be a multiple of 30"),
    ):
        assert new(FIRST, *flags) is None
        assert problem in capsys.readouterr().err
