"""What an earlier release stored must open whole. Add a file to `released/` for each new format version.

Each holds the same game: Avalon (password pw) has one telegram, and in the live game its server died while 20
civilians were waiting at the direction prompt of a move.
"""

import gzip
from pathlib import Path

import pytest

from empire_bridge.saves import convert, load
from empire_formats import names
from empire_formats.enums import Item
from empire_formats.records import Sector
from support.served import empire

RELEASED = sorted((Path(__file__).parent / "released").glob("*.gz"))


@pytest.mark.parametrize("stored", RELEASED, ids=lambda path: path.stem)
def test_it_opens_whole_and_plays_on(stored, tmp_path):
    game = tmp_path / stored.stem
    game.write_bytes(gzip.decompress(stored.read_bytes()))
    data = load(game).files[names.SECTORS]
    sectors = [Sector.codec.decode(data, offset) for offset in range(0, len(data), Sector.codec.size)]
    assert sum(sector.bundles[Item.CIVILIANS] for sector in sectors if sector.owner == 1) == 128

    convert(game, tmp_path / "resumed.db", to="game", time="now")
    played = empire("play", tmp_path / "resumed.db", typed=b"Avalon\npw\nread\n")
    assert "telegram from Avalon:\n\nkept\n" in played.stdout
