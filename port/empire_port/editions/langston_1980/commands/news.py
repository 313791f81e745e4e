"""`headlines` and `newspaper`."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

from empire_formats.langston_1980.enums import Verb
from empire_formats.langston_1980.records import NATION_COUNT, NewsRecord
from empire_port.arithmetic import s8, s32
from empire_port.editions.langston_1980.pdp11 import to_long
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.rules.constants import constants
from empire_port.editions.langston_1980.rules.credit import DAY
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.state.typed import integer

NUMBER_NAMES = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)  # fmt: skip

# For each verb, the good will that it shows and its page.
_STORIES: dict[int, tuple[int, int]] = {
    Verb.NOTHING: (0, 3),
    Verb.WON_SECTOR: (-3, 1),
    Verb.REPULSED: (-3, 1),
    Verb.SPY_SHOT: (-1, 2),
    Verb.SENT_TELEGRAM: (1, 2),
    Verb.SIGNED_TREATY: (3, 3),
    Verb.MADE_LOAN: (2, 3),
    Verb.REPAID_LOAN: (1, 3),
    Verb.MADE_SALE: (0, 3),
    Verb.GRANTED_LAND: (2, 2),
    Verb.SHELLED_LAND: (-2, 1),
    Verb.SHELLED_SHIP: (-2, 1),
    Verb.TOOK_EMPTY_LAND: (0, 2),
    Verb.WAS_TORPEDOED: (0, 1),
    Verb.FIRED_BACK: (0, 1),
    Verb.BROKE_SANCTUARY: (0, 2),
    Verb.BOMBED_LAND: (-2, 1),
    Verb.BOMBED_SHIP: (-2, 1),
    Verb.BOARDED_SHIP: (-2, 1),
    Verb.REPELLED_BOARDING: (-3, 1),
    Verb.FIRED_FLAK: (-1, 1),
    Verb.SEIZED_SECTOR: (-2, 3),
    Verb.HONORED_TREATY: (-1, 2),
    Verb.BROKE_TREATY: (-4, 1),
    Verb.DISSOLVED: (0, 1),
    Verb.HIT_MINE: (0, 1),
    Verb.DECLARED_ALLIANCE: (5, 1),
    Verb.DECLARED_NEUTRALITY: (0, 1),
    Verb.DECLARED_WAR: (-5, 1),
    Verb.ENDED_ALLIANCE: (-5, 1),
    Verb.ENDED_WAR: (5, 1),
    Verb.STORM_ON_LAND: (0, 2),
    Verb.STORM_AT_SEA: (0, 2),
    Verb.PLAGUE_OUTBREAK: (0, 1),
    Verb.PLAGUE_DEATHS: (0, 1),
    Verb.CHANGED_NAME: (0, 2),
}
_MOST_HEADLINES = 5
_LEAST_SCOOP = 10
_LINKS = ("Meanwhile", "On the other hand", "At the same time", "Although")
_OPEN_STORIES = 64
_SAME_EVENT = 900  # seconds
_COLUMN = 61


@dataclass
class _GoodWill:
    """One country's toward another, in the older and the newer half of the period."""

    past: int = 0
    recent: int = 0

    @property
    def scoop(self) -> int:
        return max(abs(self.recent) // 2, abs(self.recent - self.past))


@dataclass
class _Story:
    item: NewsRecord
    times: int  # 0 once it is printed


def _period(player: Representative) -> int | None:
    """In seconds, if the command line gives one that is not too long."""
    seconds = s32(integer(player.words[1]) * DAY)
    return seconds if player.words[1].is_given and seconds <= constants(player).news_life else None


async def headlines(player: Representative) -> None:
    if (period := _period(player)) is None:
        period = to_long(constants(player).news_life)
    rule = ":" * 50 + "\n"
    motto = player.text("news.motto")
    player.write(f"\n        -=[  EMPIRE NEWS  ]=-\n{rule}{motto}{rule}       {player.date(player.now)}")
    feelings: dict[tuple[int, int], _GoodWill] = defaultdict(_GoodWill)
    for item in post.all_news(player):
        age, feeling = s32(player.now - item.time), feelings[item.actor, item.victim]
        good_will = _STORIES.get(item.verb, (0, 0))[0] if age <= period and item.actor != item.victim else 0
        if age > period >> 1:
            feeling.past += good_will
        else:
            feeling.recent += good_will
    printed = 0
    while printed < _MOST_HEADLINES:
        pair = max(product(range(NATION_COUNT), range(NATION_COUNT)), key=lambda each: feelings[each].scoop)
        player.write("\n")
        if feelings[pair].scoop < _LEAST_SCOOP:
            break
        _print_headline(player, feelings, *pair, feelings[pair].scoop)
        printed += 1
    if printed <= 1:
        player.write("Relative calm prevails.\n")


def _print_headline(
    player: Representative, feelings: dict[tuple[int, int], _GoodWill], actor: int, victim: int, scoop: int
) -> None:
    """And the other side's, if that has changed at least half as much."""
    feeling = feelings.pop((actor, victim))
    if player.is_deity:
        player.write(f"{feeling.past:<3}=>{feeling.recent:3}  ")
    player.say(
        _headline(feeling.past, feeling.recent),
        actor=player.nations.name(actor),
        victim=player.nations.name(victim),
    )
    player.write("\n")
    change = feelings[victim, actor].recent - feelings[victim, actor].past
    if abs(change) >= scoop // 2:
        player.write(f"\t{_LINKS[change % 4]}\n")
        _print_headline(player, feelings, victim, actor, scoop)


def _headline(past: int, recent: int) -> str:
    is_fading = abs(past) > abs(recent)
    match past >= 0, recent >= 0, is_fading:
        case False, False, False:
            return "news.carnage"
        case False, False, True:
            return "news.aggression" if recent < -10 else "news.peace_talks"
        case True, False, False if recent >= -12:
            return "news.breakdown"
        case True, False, False if past > 8:
            return "news.reversal"
        case True, False, False:
            return "news.havoc" if recent < -20 else "news.violence"
        case True, False, True:
            return "news.betrayal" if past > 10 else "news.rift"
        case False, True, False:
            return "news.new_era" if recent > 10 else "news.friends"
        case False, True, True if recent > 5:
            return "news.hatchet"
        case False, True, True:
            return "news.tensions_ease" if past < -16 else "news.forgotten"
        case True, True, False:
            return "news.good_deeds"
    return "news.honeymoon" if recent - past < -20 else "news.cooled"


async def newspaper(player: Representative) -> None:
    await headlines(player)
    period = _period(player)
    since = to_long(player.now - constants(player).news_life) if period is None else s32(player.now - period)
    player.say("news.since", date=player.date(since))
    for page in (1, 2, 3):
        player.write(f"\n\t=== page {page} ===\n")
        stories: list[_Story] = []
        for item in post.all_news(player):
            if _STORIES.get(item.verb, (0, 0))[1] == page and item.time >= since:
                _gather(player, stories, item)
        while _print_oldest(player, stories):
            pass


def _gather(player: Representative, stories: list[_Story], item: NewsRecord) -> None:
    """Like items within a quarter of an hour make one story. When there is no room, the oldest is printed."""
    for story in stories:
        first = story.item
        is_alike = (first.actor, first.verb, first.victim) == (item.actor, item.verb, item.victim)
        if story.times and is_alike and abs(s32(item.time - first.time)) <= _SAME_EVENT:
            story.times = s8(story.times + 1)
            return
    if len(stories) < _OPEN_STORIES:
        stories.append(_Story(item, 1))
    elif free := next((story for story in reversed(stories) if not story.times), None) or _print_oldest(
        player, stories
    ):
        free.item, free.times = item, 1


def _print_oldest(player: Representative, stories: list[_Story]) -> _Story | None:
    story = min(
        (story for story in stories if story.times > 0), key=lambda story: story.item.time, default=None
    )
    if story is None:
        return None
    item, times = (
        story.item,
        f"{NUMBER_NAMES[story.times] if story.times < len(NUMBER_NAMES) else story.times} times",
    )
    player.write(f"{player.date(item.time):16.16}  ")
    leads_with_times = player.random() % 4 == 0
    actor = player.nations.name(item.actor)
    line = f"{actor} " + player.text(
        f"stories.{Verb(item.verb).name.lower()}", victim=player.nations.name(item.victim)
    )
    if story.times > 1:
        line = f"{times} {line}" if leads_with_times else f"{line} {times}"
    if len(line) > _COLUMN:
        end = max(line.rfind(" ", 0, _COLUMN), 40)
        line = f"{line[:end]}\n\t\t  {line[end + 1 :]}"
    player.write(line + "\n")
    story.times = 0
    return story
