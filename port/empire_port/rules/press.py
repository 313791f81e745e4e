"""How the newspaper weighs what has happened."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from empire_formats.enums import NewsType
from empire_formats.records import COUNTRY_MAX, News
from empire_port.arithmetic import divide, s16, u32

_LEAST_SCOOP = 10


class Story(NamedTuple):
    message: str
    page: int
    goodwill: int = 0


STORIES: dict[int, Story] = {
    NewsType.NOTHING: Story("news.nothing", page=3),
    NewsType.WON_SECTOR: Story("news.won_sector", page=1, goodwill=-3),
    NewsType.LOST_ATTACK: Story("news.lost_attack", page=1, goodwill=-3),
    NewsType.SPY_SHOT: Story("news.spy_shot", page=2, goodwill=-1),
    NewsType.SENT_TELEGRAM: Story("news.sent_telegram", page=2, goodwill=1),
    NewsType.SIGNED_TREATY: Story("news.signed_treaty", page=3, goodwill=3),
    NewsType.MADE_LOAN: Story("news.made_loan", page=3, goodwill=2),
    NewsType.REPAID_LOAN: Story("news.repaid_loan", page=3, goodwill=1),
    NewsType.MADE_SALE: Story("news.made_sale", page=3),
    NewsType.GRANTED_SECTOR: Story("news.granted_sector", page=2, goodwill=2),
    NewsType.SHELLED_SECTOR: Story("news.shelled_sector", page=1, goodwill=-2),
    NewsType.SHELLED_SHIP: Story("news.shelled_ship", page=1, goodwill=-2),
    NewsType.TOOK_UNOCCUPIED: Story("news.took_unoccupied", page=2),
    NewsType.SHIP_TORPEDOED: Story("news.ship_torpedoed", page=1),
    NewsType.FIRED_BACK: Story("news.fired_back", page=1),
    NewsType.BROKE_SANCTUARY: Story("news.broke_sanctuary", page=2),
    NewsType.BOMBED_SECTOR: Story("news.bombed_sector", page=1, goodwill=-2),
    NewsType.BOMBED_SHIP: Story("news.bombed_ship", page=1, goodwill=-2),
    NewsType.BOARDED_SHIP: Story("news.boarded_ship", page=1, goodwill=-2),
    NewsType.FAILED_BOARDING: Story("news.failed_boarding", page=1, goodwill=-3),
    NewsType.FIRED_FLAK: Story("news.fired_flak", page=1, goodwill=-1),
    NewsType.SEIZED_SECTOR: Story("news.seized_sector", page=3, goodwill=-2),
    NewsType.HONORED_TREATY: Story("news.honored_treaty", page=2, goodwill=-1),
    NewsType.VIOLATED_TREATY: Story("news.violated_treaty", page=1, goodwill=-4),
    NewsType.DISSOLVED: Story("news.dissolved", page=1),
    NewsType.HIT_MINE: Story("news.hit_mine", page=1),
    NewsType.DECLARED_ALLIANCE: Story("news.declared_alliance", page=1, goodwill=5),
    NewsType.DECLARED_NEUTRALITY: Story("news.declared_neutrality", page=1),
    NewsType.DECLARED_WAR: Story("news.declared_war", page=1, goodwill=-5),
    NewsType.DISAVOWED_ALLIANCE: Story("news.disavowed_alliance", page=1, goodwill=-5),
    NewsType.DISAVOWED_WAR: Story("news.disavowed_war", page=1, goodwill=5),
    NewsType.STORM_HIT_SECTOR: Story("news.storm_hit_sector", page=2),
    NewsType.STORM_HIT_SHIP: Story("news.storm_hit_ship", page=2),
    NewsType.PLAGUE_OUTBREAK: Story("news.plague_outbreak", page=1),
    NewsType.PLAGUE_DEATHS: Story("news.plague_deaths", page=1),
    NewsType.CHANGED_NAME: Story("news.changed_name", page=2),
    NewsType.DEPTH_CHARGED: Story("news.depth_charged", page=1, goodwill=-2),
    NewsType.DESTROYED: Story("news.destroyed", page=1, goodwill=-3),
    NewsType.DESTROYED_BY_PLAGUE: Story("news.destroyed_by_plague", page=1),
    NewsType.DESTROYED_BY_HURRICANE: Story("news.destroyed_by_hurricane", page=1),
}


@dataclass
class Goodwill:
    """What one country has shown to another, in the older and the newer half of the days read."""

    past: int = 0
    recent: int = 0

    @property
    def scoop(self) -> int:
        return max(abs(self.recent) // 2, abs(s16(self.recent - self.past)))


Pair = tuple[int, int]


def tally_goodwill(items: Iterable[News], now: int, recent_seconds: int) -> dict[Pair, Goodwill]:
    tally: dict[Pair, Goodwill] = {}
    for item in items:
        story = STORIES.get(item.type)
        if story and story.goodwill and item.actor != item.victim:
            pair = divmod(item.actor * COUNTRY_MAX + item.victim, COUNTRY_MAX)
            goodwill = tally.setdefault(pair, Goodwill())
            if u32(now - item.time) > recent_seconds:
                goodwill.past = s16(goodwill.past + story.goodwill)
            else:
                goodwill.recent = s16(goodwill.recent + story.goodwill)
    return tally


def biggest_scoop(tally: dict[Pair, Goodwill]) -> Pair | None:
    worthy = [pair for pair in sorted(tally) if tally[pair].scoop >= _LEAST_SCOOP]
    return max(worthy, key=lambda pair: tally[pair].scoop, default=None)


def is_contrary(shown: Goodwill, returned: Goodwill) -> bool:
    """Whether the other country's answer is unlike enough to be worth a second headline."""
    half = divide(-shown.recent, 2)
    return returned.recent >= half if shown.recent < 0 else shown.recent > 0 and returned.recent <= half


def headline(goodwill: Goodwill) -> str:
    past, recent = goodwill.past, goodwill.recent
    fading = abs(past) > abs(recent)
    if past < 0 and recent < 0:
        return (
            "news.carnage" if not fading else "news.more_aggression" if recent < -10 else "news.peace_talks"
        )
    if recent < 0:
        return _turn_for_the_worse(past, recent, fading)
    if past < 0 and fading:
        return "news.hatchet" if recent > 5 else "news.tensions_ease" if past < -16 else "news.forgotten"
    if past < 0:
        return "news.new_era" if recent > 10 else "news.makes_friends"
    return "news.good_deeds" if not fading else "news.honeymoon" if recent - past < -20 else "news.cooled"


def _turn_for_the_worse(past: int, recent: int, fading: bool) -> str:
    if fading:
        return "news.betrayal" if past > 10 else "news.rift"
    if recent >= -12:
        return "news.breakdown"
    return "news.reversal" if past > 8 else "news.havoc" if recent < -20 else "news.violence"
