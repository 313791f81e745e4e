"""telegram and read."""

from empire_formats import names
from empire_formats.clock import format_time
from empire_formats.enums import Status
from empire_formats.records import NOBODY, TelegramHead
from empire_port.commands import telegrams
from empire_port.commands.editor import LONGEST_TEXT
from empire_port.dialogue import ask
from empire_port.editions.common.host import request, require_local
from empire_port.sightings import OwnFigures
from empire_port.state import post
from empire_port.state.player import Player


async def telegram(player: Player, longest: int = LONGEST_TEXT) -> None:
    is_on_line = not player.line.at_end
    number = await ask.country(player, player.text("post.telegram_to"))
    player.line.skip_blanks()
    if file_name := player.line.rest.strip() if is_on_line else "":
        require_local(player)
        request(player, "send", file_name)
        text = await _take_file(player, longest)
    else:
        player.say("editions.begin_telegram", name=player.game.countries[number].name)
        text = await _take_typing(player, longest)
    if player.cancelling or not text.strip():
        raise player.refuse("nothing sent")
    to_deity = player.game.countries[number].status == Status.DEITY
    telegrams.send(player, number, player.now, text, to_deity=to_deity)
    player.write("Prayer sent.\n" if to_deity else "Telegram sent.\n")


async def _take_typing(player: Player, longest: int) -> str:
    """It goes on to the end even when full, so that no line of it is taken for a command."""
    text = ""
    while await player.read(f"<{max(0, longest - len(text))}> ") and player.line.text != ".":
        text = (text + player.line.text + "\n")[: longest + 1]
    player.write("" if player.line.text else "\n")
    return _cut(player, text, longest)


async def _take_file(player: Player, longest: int) -> str:
    """The host types the file's lines for the player, so that the journal has them."""
    text = ""
    while await player.read():
        text = (text + player.line.text + "\n")[: longest + 1]
    return _cut(player, text, longest)


def _cut(player: Player, text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    player.say("editions.telegram_cut", most=longest)
    return text[: longest - 1] + "\n"


def mailbox(player: Player, start: int = 0) -> list[tuple[TelegramHead, str]]:
    game, entries = player.game, []
    end, name = game.countries[player.number].telegrams_end, names.telegrams(player.number)
    while start < end and (entry := post.unpack_telegram(game, name, start)):
        entries.append(entry)
        start += TelegramHead.codec.size + entry[0].length
    return entries


async def read(player: Player) -> None:
    entries = mailbox(player)
    player.see(OwnFigures(unread=False))
    if not entries:
        player.write("No telegrams\n")
        return
    for head, text in entries:
        title = (
            "BULLETIN!"
            if head.sender == NOBODY
            else f"Telegram from {player.game.countries[head.sender].name},"
        )
        player.write(f"{title} dated {format_time(head.time)}\n{text}\n")
    post.check_telegrams(player.game, player.number)
    if await ask.yes(player, "Burn what you read? "):
        telegrams.delete_telegrams(player, sum(TelegramHead.codec.size + head.length for head, _ in entries))
