"""What a page shows beside its terminal: the atlas and figures, whole once and then as they change."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from empire_bridge.seats.atlas import Facts, atlas_of
from empire_bridge.seats.atlas_feed import SECTORS_AT_ONCE, AtlasFeed
from empire_bridge.store import LiveGame
from empire_bridge.turns.victory import victory_notice
from empire_port.discipline import printable
from empire_port.sightings import STEPS, Sighting, Whereabouts

News = dict[str, Any]


def describe_edition(game: LiveGame) -> News:
    world = game.records.world()
    return asdict(game.records.legend()) | {
        "columns_first": game.edition.columns_first,
        "rows": world.rows,
        "columns": world.columns,
        "time_unit": max(1, world.seconds_per_etu),
        "delivery_steps": STEPS,
    }


class CountryNews:
    def __init__(self, game: LiveGame, country: int) -> None:
        self._game, self._country = game, country
        self._feed = AtlasFeed(game, country)
        self._told: News = {}
        self.settle_mail()

    def settle_mail(self) -> None:
        """The game has said whether there are telegrams. Any that come now, it would announce at an Enter."""
        self._mail_announced = self._mail_size()

    def take(self, under_way: Sequence[Sighting]) -> Iterator[News]:
        """`under_way` is what a command that is still asking has last shown. The map follows it."""
        state = self._state(under_way)
        news = {name: value for name, value in state.items() if self._told.get(name, ...) != value}
        self._told = state
        while True:
            is_whole, sectors, ships = self._feed.take()
            if is_whole:
                news["whole"] = True
            if ships is not None:
                news["ships"] = ships
            if sectors:
                news["sectors"] = sectors
            if news:
                yield news
            if len(sectors) < SECTORS_AT_ONCE:
                return
            news = {}

    def _state(self, under_way: Sequence[Sighting]) -> News:
        atlas, countries = atlas_of(self._game, self._country), self._game.records.countries()
        sides = {each["country"]: _side(each) for each in atlas.report("relations").values()}
        figures = atlas.report("figures")
        stops = [seen for seen in under_way if isinstance(seen, Whereabouts)]
        traveller = atlas.vantage.relative(*stops[-1]) if stops and atlas.vantage else None
        return {
            "now": self._game.now() // 60 * 60,
            "countries": [
                {"name": printable(each.name), "side": sides.get(each.number)} for each in countries
            ],
            "gauges": {
                "btus": figures.get("btus"),
                "minutes": self._minutes_left(figures),
                "money": countries[self._country].money,  # as `nation` would show it
                "unread": figures.get("unread", False) or self._mail_size() > self._mail_announced,
            },
            "traveller": traveller,
            "won": bool(victory_notice(self._game)),
        }

    def _mail_size(self) -> int:
        return len(self._game.records.mailbox(self._country))

    def _minutes_left(self, figures: Facts) -> int | None:
        if "minutes_used" in figures:
            return self._game.records.world().minutes - int(figures["minutes_used"])
        return figures.get("minutes_left")


def _side(relation: Facts) -> str | None:
    stances = {relation.get("stance"), relation.get("their_stance")}
    return "enemy" if stances & {"at war", "hostile"} else "ally" if "allied" in stances else None
