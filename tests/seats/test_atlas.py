"""An atlas holds what its country has been shown, and nothing else, through restarts and copies.

tests/port/test_sightings.py holds the sightings to the screen. This holds the atlas to the sightings.
"""

from collections import defaultdict

import pytest

from empire_bridge.saves import convert
from empire_bridge.seats.atlas import atlas_of, file_sightings
from empire_bridge.seats.atlas_feed import AtlasFeed
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame, back_up
from empire_port.events import Line
from empire_port.sightings import SeenRow, SeenSector, SeenShip
from support.monkey import Sightseer
from support.rich_world import rich_table
from support.still_world import still_game
from support.table import SIZE

NOT_STATED = {"row", "column", "seen", "surveyed", "rough", "foreign"}


@pytest.fixture
def game(tmp_path):
    with LiveGame.open(still_game(tmp_path / "game.db"), sync=False) as game:
        yield game


def play(seat, *lines):
    for line in lines:
        seat.send(Line(line))


def land(game, country=1):
    return {(each["row"], each["column"]): each for each in atlas_of(game, country).sectors()}


def given(seen):
    return {
        name: value for name, value in seen._asdict().items() if value is not None and name not in NOT_STATED
    }


@pytest.mark.parametrize("seed", range(2))
def test_in_random_play_an_atlas_has_all_that_was_shown_and_no_more(game, seed):
    table = rich_table(seed)
    monkey, stated, checked = Sightseer(table, seed), defaultdict(set), 0
    for _ in range(1200):
        _, _, reply = monkey.step()
        for country, sighting in [*((reply.country, each) for each in reply.sightings), *reply.filed]:
            if country not in (1, 2, 3):
                continue
            with game.transaction():
                file_sightings(game, country, [sighting])
            atlas = atlas_of(game, country)
            for seen in sighting.sectors(SIZE) if isinstance(sighting, SeenRow) else [sighting]:
                if isinstance(seen, SeenSector) and atlas.vantage:
                    subject, known = seen[:2], atlas.sector(*atlas.vantage.relative(*seen[:2]))
                elif isinstance(seen, SeenShip) and seen.number is not None and atlas.vantage:
                    subject = seen.number
                    known = next((each for each in atlas.ships() if each.get("number") == subject), {})
                    if seen.sunk:
                        assert not known
                        continue
                else:
                    continue
                stated[country, subject] |= given(seen).items()
                facts = {name: value for name, value in known.items() if name not in NOT_STATED}
                assert given(seen).items() <= facts.items() <= stated[country, subject]
                if figures := given(seen).keys() & {"efficiency", "civilians", "military"}:
                    assert figures & set(known.get("rough", ())) == (figures if seen.rough else set())
                checked += 1
    assert checked > 200
    for country in (1, 2, 3):
        atlas = atlas_of(game, country)
        assert all((country, atlas.vantage.absolute(*place)) in stated for place in land(game, country))


def test_the_land_stays_put_when_the_capital_moves_and_survives_every_copy(tmp_path):
    path = still_game(tmp_path / "game.db")
    with LiveGame.open(path, sync=False) as game:
        play(LocalSeat(game, 1), "map -1:1,-1:5", "census 0,0:3", "ships 0,4")
        assert land(game)[0, 0]["ore"] == 50 and land(game)[0, 4]["designation"] == "."
        assert land(game, 2) == {}
    with LiveGame.open(path, sync=False) as game:
        play(LocalSeat(game, 1), "designate 0,2 c")
        moved, ships = land(game), atlas_of(game, 1).ships()
    assert (
        moved[0, -2]["ore"] == 50 and moved[0, -1]["designation"] == "m" and moved[0, 0]["designation"] == "c"
    )
    assert [(each["row"], each["column"]) for each in ships] == [(0, 2)]

    back_up(path, tmp_path / "backup.db")
    convert(path, tmp_path / "copy.db", to="game")
    convert(path, tmp_path / "game.json", to="json")
    convert(tmp_path / "game.json", tmp_path / "from-json.db", to="game")
    for name in ("game.db", "backup.db", "copy.db", "from-json.db"):
        with LiveGame.open(tmp_path / name, sync=False) as game:
            assert (land(game), atlas_of(game, 1).ships()) == (moved, ships), name


def test_lost_land_is_no_longer_ours_and_its_goods_are_forgotten(game):
    play(LocalSeat(game, 1), "census 0,0:3")
    with game.transaction():
        file_sightings(game, 1, [SeenSector(1, 2, ours=False, owner=2)])
    lost = land(game)[0, 2]
    assert (lost["ours"], lost["foreign"], lost["owner"], lost["designation"]) == (False, True, 2, "*")
    assert "planes" not in lost


def test_what_an_undone_step_showed_is_not_kept(game):
    seat = LocalSeat(game, 1)
    with pytest.raises(ZeroDivisionError), game.transaction():
        play(seat, "census 0,0:3")
        assert land(game)
        raise ZeroDivisionError
    assert land(game) == {}


def test_a_feed_gives_everything_once_and_then_only_what_changed(game):
    seat, feed = LocalSeat(game, 1), AtlasFeed(game, 1)
    play(seat, "map -5:5,-5:5", "census 0,0:3")
    first = feed.take()
    assert first.is_whole and len(first.sectors) == len(land(game)) > 4
    play(seat, "designate 0,1 g")
    change = feed.take()
    assert not change.is_whole and [(each["column"], each["designation"]) for each in change.sectors] == [
        (1, "g")
    ]
    assert feed.take() == (False, [], None)
    play(seat, "designate 0,2 c")
    assert feed.take().is_whole
