"""A country's atlas for a reader that keeps its own copy: all of it once, and then what has changed."""

from typing import NamedTuple

from empire_bridge.seats.atlas import Atlas, Changes, Facts, atlas_of
from empire_bridge.store import LiveGame
from empire_port.sightings import Vantage


class AtlasUpdate(NamedTuple):
    is_whole: bool  # the reader must forget what it had, as when the capital has moved
    sectors: list[Facts]  # each replaces what was known of its place
    ships: list[Facts] | None  # all of them, if any has changed


class AtlasFeed:
    def __init__(self, game: LiveGame, country: int) -> None:
        self._game, self._country = game, country
        self._changes = Changes()
        self._source: tuple[Atlas, Vantage | None] | None = None

    def take(self) -> AtlasUpdate:
        """Not for use inside a transaction, which might yet be undone."""
        atlas = atlas_of(self._game, self._country)
        changes, self._changes = self._changes, Changes()
        atlas.watchers.add(self._changes)
        if self._source != (atlas, atlas.vantage):
            self._source = atlas, atlas.vantage
            return AtlasUpdate(True, list(atlas.sectors()), atlas.ships())
        return AtlasUpdate(
            False, list(atlas.sectors(changes.sectors)), atlas.ships() if changes.ships else None
        )
