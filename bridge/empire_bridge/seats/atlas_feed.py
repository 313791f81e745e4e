"""A country's atlas for a reader that keeps its own copy: all of it once, and then what has changed."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from empire_bridge.seats.atlas import Atlas, Changes, Facts, atlas_of
from empire_bridge.store import LiveGame
from empire_port.sightings import Vantage

SECTORS_AT_ONCE = 1000  # other visitors are served between the parts of a large atlas


class AtlasUpdate(NamedTuple):
    is_whole: bool  # the reader must forget what it had, as when the capital has moved
    sectors: list[Facts]  # each replaces what was known of its place
    ships: list[Facts] | None  # all of them, if any has changed


class AtlasFeed:
    def __init__(self, game: LiveGame, country: int) -> None:
        self._game, self._country = game, country
        self._changes = Changes()
        self._source: tuple[Atlas, Vantage | None] | None = None
        self._unsent: Iterator[Facts] = iter(())

    def take(self) -> AtlasUpdate:
        """If it has `SECTORS_AT_ONCE`, more may follow. Not for use in a transaction, which may be undone."""
        atlas = atlas_of(self._game, self._country)
        is_whole = self._source != (atlas, atlas.vantage)
        if not is_whole and (rest := self._next_part()):
            return AtlasUpdate(False, rest, None)
        changes, self._changes = self._changes, Changes()
        atlas.watchers.add(self._changes)
        self._source = atlas, atlas.vantage
        self._unsent = atlas.sectors(None if is_whole else changes.sectors)
        return AtlasUpdate(is_whole, self._next_part(), atlas.ships() if is_whole or changes.ships else None)

    def _next_part(self) -> list[Facts]:
        return list(islice(self._unsent, SECTORS_AT_ONCE))
