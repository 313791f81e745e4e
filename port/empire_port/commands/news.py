"""The headlines and the newspaper."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from empire_formats import names
from empire_formats.clock import format_time
from empire_formats.enums import NewsType
from empire_formats.records import News, TelegramHead
from empire_port.arithmetic import u32
from empire_port.dialogue import parse
from empire_port.dialogue.pages import show_file
from empire_port.rules import press
from empire_port.state import post
from empire_port.state.game import day_length
from empire_port.state.player import Cancelled, Player
from empire_port.state.slices import Sliced

_LINKS = ("Meanwhile", "On the other hand", "At the same time", "Although")
_NEWS_PAGES = (1, 2, 3)
_PROPAGANDA_PAGE = 4


async def headlines(player: Player) -> None:
    await _front_page(player, _day_count(player))


async def newspaper(player: Player) -> None:
    days = _day_count(player)
    await _front_page(player, days)
    length = day_length(player.world)
    start = u32((player.now // length - (days - 1)) * length)
    player.write("\n")
    player.say("news.details", time=format_time(start))
    day_numbers = _day_numbers(player, start, days)
    items = await _items(player, day_numbers)
    for page in _NEWS_PAGES:
        player.write(f"        === page {page} ===\n\n")
        # The original means to test for page 4 here, and tests the number of days.
        if not await _news_page(player, items, page, with_last_story=days != _PROPAGANDA_PAGE):
            return
    player.write(f"        === page {_PROPAGANDA_PAGE} ===\n\n")
    async for day in Sliced(player, day_numbers, stoppable=True):
        async for head, text in Sliced(player, _propaganda(player, day), stoppable=True):
            player.write(f"{player.game.countries[head.sender].name} at {format_time(head.time)}:\n{text}\n")


def _day_count(player: Player) -> int:
    if player.line.at_end:
        return 1
    with suppress(Cancelled):
        if (days := parse.number(player)) > 0:
            return days
    raise player.refuse("invalid day count")


def _day_numbers(player: Player, start: int, days: int) -> list[int]:
    step, stored_length = day_length(player.world), player.game.day_length()
    return [u32(start + day * step) // stored_length for day in range(days)]


async def _items(player: Player, day_numbers: list[int]) -> list[News]:
    size, items = News.codec.size, []
    async for day in Sliced(player, day_numbers, stoppable=True):
        data = player.game.files.read(names.news(day)) or b""
        async for start in Sliced(player, range(0, len(data) - size + 1, size), stoppable=True):
            items.append(News.codec.decode(data, start))
    return items


def _propaganda(player: Player, day: int) -> Iterator[tuple[TelegramHead, str]]:
    offset = 0
    while entry := post.unpack_telegram(player.game, names.propaganda(day), offset):
        yield entry
        offset += TelegramHead.codec.size + entry[0].length


async def _front_page(player: Player, days: int) -> None:
    player.say("news.masthead", time=format_time(player.now))
    show_file(player, names.BULLETIN)
    length = day_length(player.world)
    items = await _items(player, _day_numbers(player, player.now - (days - 1) * length, days))
    tally = press.tally_goodwill(items, player.now, u32(days * (length // 2)))
    player.write("\n")
    if press.biggest_scoop(tally) is None:
        player.write("Relative calm prevails.\n")
    while pair := press.biggest_scoop(tally):
        actor, victim = pair
        shown, returned = tally.pop(pair), tally.pop((victim, actor), press.Goodwill())
        _headline(player, shown, actor, victim)
        if press.is_contrary(shown, returned):
            player.write(f"        {_LINKS[abs(returned.recent) % len(_LINKS)]}\n")
            _headline(player, returned, victim, actor)
        player.write("\n")


def _headline(player: Player, goodwill: press.Goodwill, actor: int, victim: int) -> None:
    countries = player.game.countries
    before, between, after = player.text(press.headline(goodwill)).split("$")
    player.write(f"{before}{countries[actor].name}{between}{countries[victim].name}{after}\n")


async def _news_page(player: Player, items: list[News], page: int, *, with_last_story: bool) -> bool:
    """Like items in a row make one story. False after ^C."""
    on_page = [item for item in items if item.type in press.STORIES and press.STORIES[item.type].page == page]
    stories = [list(run) for _, run in groupby(on_page, lambda item: (item.type, item.actor, item.victim))]
    async for story in Sliced(player, stories[:-1]):
        _tell(player, story)
        if player.interrupted():
            player.write("\n")
            return False
    if stories and with_last_story:
        _tell(player, stories[-1])
    if len(stories) > (0 if with_last_story else 1):
        player.write("\n")
    return True


def _tell(player: Player, story: list[News]) -> None:
    item, countries = story[0], player.game.countries
    deed = player.text(press.STORIES[item.type].message, victim=countries[item.victim].name)
    if item.type == NewsType.DESTROYED and item.actor in (item.victim, 0):
        deed = "DESTROYED itself!!!" if item.actor == item.victim else "has been DESTROYED!!!"
    times = f" {len(story)} times" if len(story) > 1 else ""
    player.write(f"{format_time(item.time)}: {countries[item.actor].name} {deed}{times}\n")
