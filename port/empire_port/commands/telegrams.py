"""Sending and reading telegrams, and placing propaganda."""

from empire_formats import names
from empire_formats.clock import format_time
from empire_formats.enums import NewsType, Status
from empire_formats.records import NOBODY, TelegramHead
from empire_port.commands.editor import compose
from empire_port.dialogue import ask, parse
from empire_port.sightings import OwnFigures
from empire_port.state import post
from empire_port.state.fixes import Fix
from empire_port.state.player import Cancelled, Player

_MOST_RECIPIENTS = 100


async def telegram(player: Player) -> None:
    game = player.game
    to_all = player.is_deity and player.line.take_if("*")
    recipients, file_name = ([], _source_file(player)) if to_all else await _addresses(player)
    if (text := await compose(player, "telegram", file_name)) is None:
        return
    if to_all:
        founded = range(player.world.country_count)
        recipients = [
            each for each in founded if game.countries[each].status in (Status.ACTIVE, Status.DEITY)
        ]
    for recipient in recipients:
        send(player, recipient, player.now, text, to_deity=game.countries[recipient].status == Status.DEITY)


def send(player: Player, recipient: int, time: int, text: str, *, to_deity: bool) -> None:
    """A telegram is news, unless a deity is at either end."""
    post.send_telegram(player.game, recipient, player.number, time, text)
    if not (player.is_deity or to_deity):
        player.game.report(NewsType.SENT_TELEGRAM, player.number, recipient)


async def _addresses(player: Player) -> tuple[list[int], str]:
    # A name given at the prompt is still on the line, so it is read again here and gets two copies.
    recipients = [await ask.country(player, player.text("post.telegram_to"))]
    file_name, all_known = "", True
    line = player.line
    line.skip_blanks()
    while not line.at_end and len(recipients) < _MOST_RECIPIENTS:
        if line.peek() == "<":
            file_name = _source_file(player)
        else:
            try:
                recipients.append(parse.country(player))
            except Cancelled:
                all_known = False
        line.skip_blanks()
    if not all_known:
        raise Cancelled
    return recipients, file_name


def _source_file(player: Player) -> str:
    """The name after a `<`, if there is one."""
    player.line.skip_blanks()
    if not player.line.take_if("<"):
        return ""
    player.line.skip_blanks()
    return player.line.take_word()


async def read(player: Player) -> None:
    game, mailbox = player.game, names.telegrams(player.number)
    offset = 0
    while offset < game.countries[player.number].telegrams_end:
        if (entry := post.unpack_telegram(game, mailbox, offset)) is None:
            game.log(player.text("post.log_unreadable"))
            break
        offset += TelegramHead.codec.size + entry[0].length
        await _show_and_answer(player, *entry)
    player.see(OwnFigures(unread=False))
    if offset == 0:
        player.write("No telegrams\n")
    elif await ask.yes(player, "Delete these telegrams? "):
        delete_telegrams(player, offset)
    else:
        post.check_telegrams(game, player.number)


async def _show_and_answer(player: Player, head: TelegramHead, text: str) -> None:
    if head.sender == NOBODY:
        player.write(f"{format_time(head.time)}: anonymous telegram:\n\n{text}\n")
        return
    sender = player.game.countries[head.sender]
    player.write(f"{format_time(head.time)}: telegram from {sender.name}:\n\n{text}\n")
    shown_at = player.now  # the reply bears this time, however long it takes to write
    if await ask.yes(player, "Reply to this telegram? ") and (reply := await compose(player, "telegram")):
        send(player, head.sender, shown_at, reply, to_deity=sender.status == Status.DEITY)


def delete_telegrams(player: Player, read_up_to: int) -> None:
    """One that arrived while the question was waiting goes too."""
    game, mailbox = player.game, names.telegrams(player.number)
    country = game.countries[player.number]
    kept = b""
    if player.has(Fix.LOST_TELEGRAM):
        kept = game.files.read_part(mailbox, read_up_to, max(0, country.telegrams_end - read_up_to))
    country.telegrams_seen, country.telegrams_end = 0, len(kept)
    game.countries.store_unnoticed(player.number, country)
    game.files.replace(mailbox, kept)


async def propaganda(player: Player) -> None:
    if (text := await compose(player, "propaganda", _source_file(player))) is None:
        raise Cancelled
    game = player.game
    entry = post.pack_telegram(0, player.number, player.now, text)
    game.files.append(names.propaganda(player.now // game.day_length()), entry)
