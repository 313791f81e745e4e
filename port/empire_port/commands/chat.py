"""Talking with players who are on now."""

from empire_formats.enums import Status
from empire_formats.records import NOBODY
from empire_port.arithmetic import u16
from empire_port.commands import telegrams
from empire_port.commands.editor import compose
from empire_port.dialogue import ask
from empire_port.state import post
from empire_port.state.player import Player


async def message(player: Player) -> None:
    game, name = player.game, player.country.name
    named_on_line = not player.line.at_end
    number = await ask.country(player, player.text("post.message_to"), visitors=True)
    recipient = game.countries[number]
    player.line.skip_blanks()
    text: str | None = f"{name}: {player.line.rest}\n"
    if player.line.at_end or not named_on_line:
        text = await compose(player, "message", header=f"{name}:\n")
    if text is None:
        return

    tried_at = player.now
    if (client := game.roster.newest_client_of(number)) is not None:
        if not game.roster.queue(client, _stray_header(recipient.last_on) + text):
            player.complain(player.text("post.queue_full"))
    elif player.country.status not in (Status.DEITY, Status.ACTIVE):
        player.complain("no longer logged in")
    elif await ask.yes(player, player.text("post.as_telegram")):
        telegrams.send(player, number, tried_at, text, to_deity=recipient.status == Status.DEITY)


def _stray_header(leftover_time: int) -> str:
    """The original leaves the sender unset, so half of the last time that it read stands for it."""
    return post.HOST_HEADER if u16(leftover_time) == NOBODY else ""


async def chat(player: Player) -> None:
    roster, name = player.game.roster, player.country.name
    player.say("post.chat_begins")
    for client, country in roster.countries.items():
        if client in roster.chatting and country != 0:
            player.write(f"Chatting: {player.game.countries[country].name}\n")
    roster.chatting.add(player.client)
    _tell_others(player, f"***{name}: <ENTERED>\n")
    while True:
        post.show_messages(player)
        if not await player.read(f"{name}> ") or player.line.text == ".":
            break
        if player.line.text:
            _tell_others(player, f"{name}: {player.line.text}\n")
    player.game.roster.chatting.discard(player.client)
    _tell_others(player, f"***{name}: <EXITED>\n")
    player.write("Leaving chat mode.\n")


def _tell_others(player: Player, text: str) -> None:
    roster = player.game.roster
    for client in roster.chatting - {player.client}:
        roster.queue(client, _stray_header(player.leftover_time) + text)
