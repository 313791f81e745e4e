"""How sightings are merged, dated and stored."""

import pytest

from empire_bridge.seats.atlas import Atlas, Changes, atlas_of, file_sightings
from empire_bridge.seats.atlas_feed import AtlasFeed
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame
from empire_port.events import Line
from empire_port.sightings import SeenRow, SeenSector
from support.still_world import ORE, still_game


@pytest.fixture
def game(tmp_path):
    with LiveGame.open(still_game(tmp_path / "game.db"), sync=False) as game:
        game.run_clock(0)
        yield game


@pytest.fixture
def seat(game):
    return LocalSeat(game, 1)


def known(game, row, column):
    """As it is in memory, which must be as it is stored."""
    facts = atlas_of(game, 1).sector(row, column)
    assert facts == Atlas(game.notes, 1).sector(row, column)
    return facts


def file(game, *sightings):
    with game.transaction():
        file_sightings(game, 1, sightings)


def test_a_later_map_dates_a_sector_but_not_its_figures(game, seat):
    seat.send(Line("census 0,0"))
    listed = known(game, 0, 0)
    assert (listed["ore"], listed["ours"], listed["surveyed"]) == (ORE, True, listed["seen"])
    atlas_of(game, 1).watchers.add(changes := Changes())
    game.skip(120)
    seat.send(Line("map 0,0"))
    assert known(game, 0, 0) == listed | {"seen": listed["seen"] + 120}
    assert changes.sectors == {(1, 0)}


def test_a_census_keeps_the_thresholds_that_a_dump_showed(game, seat):
    seat.send(Line("dump 0,0"))
    dumped = known(game, 0, 0)
    seat.send(Line("move o 0,0 1 re"))
    seat.send(Line("census 0,0"))
    assert "ore_threshold" in dumped and known(game, 0, 0) == dumped | {"ore": ORE - 1}


def test_land_that_is_lost_keeps_only_what_outlasts_a_conquest(game, seat):
    seat.send(Line("census 0,0"))
    file(game, SeenRow(1, 0, "?"))
    facts = known(game, 0, 0)
    assert facts["foreign"] and facts["designation"] == "c" and "iron" in facts and "ore" not in facts


def test_the_same_map_is_merged_again_after_other_news(game, seat):
    file(game, SeenRow(1, 9, "-"), SeenSector(1, 9, designation="m", ore=5))
    file(game, SeenRow(1, 9, "-"))
    facts = known(game, 0, 9)
    assert facts["designation"] == "-" and "ore" not in facts


def test_a_large_atlas_is_fed_in_parts_and_misses_no_change(game, seat):
    file(game, *(SeenRow(row, 0, "-" * 64) for row in range(40)))
    feed = AtlasFeed(game, 1)
    parts = [feed.take()]
    file(game, SeenRow(0, 0, "^"))  # which was in the first part
    while parts[-1].sectors:
        parts.append(feed.take())
    assert [len(part.sectors) for part in parts] == [1000, 1000, 560, 1, 0]
    assert parts[3].sectors[0]["designation"] == "^"
