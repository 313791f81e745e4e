"""Telegrams, and items for the news."""

from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Rank, Verb
from empire_formats.langston_1980.records import NewsRecord, pack_telegram
from empire_port.arithmetic import s32
from empire_port.editions.langston_1980.state.player import Representative

NEWS_LIFE = 302_400  # three and a half days


def send(player: Representative, sender: int, recipient: int, text: str) -> None:
    nation = player.nations.find(recipient)
    if nation is None or nation.rank == Rank.DEAD or player.files.read(names.mailbox(recipient)) is None:
        return
    player.hold_interrupts()
    player.files.append(names.mailbox(recipient), pack_telegram(sender, player.now, text))
    nation.unannounced += 1
    player.nations.store(recipient, nation)


def bulletin(player: Representative, recipient: int, text: str) -> None:
    send(player, 0, recipient, text)


def report(player: Representative, actor: int, verb: Verb, victim: int = 0) -> None:
    """It replaces the next item that has expired. The search goes on from where the last one stopped."""
    news, overlay, size = player.files.read(names.NEWS), player.overlay, NewsRecord.codec.size
    if news is None:
        return
    position = overlay.news_position
    while position + size <= len(news) and s32(player.now - _item(news, position).time) <= NEWS_LIFE:
        position += size
    if verb == Verb.WON_SECTOR and not victim:
        verb = Verb.TOOK_EMPTY_LAND
    item = NewsRecord(actor, verb, victim, overlay.btus, player.now)
    player.files.write(names.NEWS, position, NewsRecord.codec.encode(item))
    overlay.news_position = position + size if position < len(news) else 0


def all_news(player: Representative) -> list[NewsRecord]:
    news, size = player.files.read(names.NEWS) or b"", NewsRecord.codec.size
    player.overlay.news_position = len(news)
    return [_item(news, position) for position in range(0, len(news) - size + 1, size)]


def _item(news: bytes, position: int) -> NewsRecord:
    return NewsRecord.codec.decode(news, position)
