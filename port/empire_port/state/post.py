"""Carrying telegrams and messages between countries."""

from typing import NamedTuple

from empire_formats import names
from empire_formats.enums import Notify
from empire_formats.records import NOBODY, TELEGRAM_MAX, TelegramHead
from empire_port.sightings import OwnFigures
from empire_port.state.game import Game
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable

HOST_HEADER = "******:\n"


class Waiting(NamedTuple):
    """Offsets into a country's telegrams: how far it has been told of them, and where they end."""

    seen: int
    end: int

    @property
    def new_telegrams(self) -> bool:
        return self.end != self.seen

    @property
    def old_telegrams(self) -> bool:
        return self.seen != 0


def pack_telegram(recipient: int, sender: int, time: int, text: str) -> bytes:
    body = text.encode("latin-1") + b"\0"
    return TelegramHead.codec.encode(TelegramHead(recipient, sender, len(body), time)) + body


def unpack_telegram(game: Game, name: str, offset: int) -> tuple[TelegramHead, str] | None:
    """The entry at an offset of a telegram or propaganda file, if a whole one is there."""
    size = TelegramHead.codec.size
    if len(stored := game.files.read_part(name, offset, size)) < size:
        return None
    head = TelegramHead.codec.decode(stored)
    body = game.files.read_part(name, offset + size, head.length)
    if not 0 < len(body) == head.length <= TELEGRAM_MAX:
        return None
    return head, body.partition(b"\0")[0].decode("latin-1")


def send_telegram(game: Game, recipient: int, sender: int, time: int, text: str) -> None:
    country = game.countries[recipient]
    entry = pack_telegram(recipient, sender, time, text)
    game.files.write(names.telegrams(recipient), country.telegrams_end, entry)
    country.telegrams_end += len(entry)
    game.countries.store_unnoticed(recipient, country)


def notify(player: Player, country: int, text: str = "", time: int | None = None) -> None:
    """Tell a country of something that befell it: on the screen if it is the player's own.

    Whatever is waiting on the player's screen goes into the notice too, so that a held remark can end up with
    the wrong country, as it does in the original.
    """
    player.write(text)
    if country == player.number:
        player.write("\n")
        return
    game, notice = player.game, player.screen.take_pending() + "\n"
    recipient = game.countries[country]
    if recipient.notify != Notify.MESSAGE or not recipient.logged_on:
        send_telegram(game, country, NOBODY, player.now if time is None else time, notice)
    client = game.roster.newest_client_of(country)
    if recipient.notify != Notify.TELEGRAM and recipient.logged_on and client is not None:
        game.roster.queue(client, HOST_HEADER + notice)


def check_telegrams(game: Game, number: int) -> Waiting:
    """Once announced, a telegram is no longer new."""
    country = game.countries[number]
    waiting = Waiting(country.telegrams_seen, country.telegrams_end)
    if waiting.new_telegrams:
        country.telegrams_seen = country.telegrams_end
        game.countries.store_unnoticed(number, country)
    return waiting


def open_mailbox(player: Player) -> None:
    """From now on the country's messages come to this client."""
    roster = player.game.roster
    roster.countries[player.client] = player.number
    # The original's first check for mail also swallows the word that its records have changed.
    roster.stale_world.discard(player.client)
    roster.stale_country.discard(player.client)
    waiting = check_telegrams(player.game, player.number)
    if waiting.old_telegrams:
        player.write("You have old telegrams.\n")
    if waiting.new_telegrams:
        announce_telegrams(player, waiting)
        player.see(OwnFigures(unread=True))


@replaceable(lambda rules: rules.announce_telegrams)
def announce_telegrams(player: Player, waiting: Waiting) -> None:
    player.write("You have new telegrams.\n")


def show_messages(player: Player) -> None:
    for message in player.game.roster.take_messages(player.client):
        player.write(message)
