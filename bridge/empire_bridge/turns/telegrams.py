"""Telegrams from the game itself."""

from empire_bridge.seats.countries import write_field
from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import plain_line
from empire_formats import names
from empire_formats.enums import Status
from empire_formats.records import NOBODY, TELEGRAM_MAX
from empire_port.events import HOST, HostLog, HostMessage, HostWrite
from empire_port.state.post import pack_telegram


def send_telegram(game: LiveGame, country: int, text: str) -> None:
    """It is anonymous, as the game's own notices are, and is cut to a telegram's length."""
    body = "\n".join(plain_line(line) for line in text.splitlines())[: TELEGRAM_MAX - 2] + "\n"
    entry = pack_telegram(country, NOBODY, game.now(), body)
    end = game.countries()[country].telegrams_end
    with game.transaction():
        game.step(HOST, HostWrite(names.telegrams(country), entry, end))
        write_field(game, country, "telegrams_end", end + len(entry))


def announce(game: LiveGame, text: str) -> None:
    """Tell every country by telegram, those who are on by a message too, and the log."""
    line = plain_line(" ".join(text.split()))[:TELEGRAM_MAX]
    with game.transaction():
        for number, country in enumerate(game.countries()):
            if country.status not in (Status.IDLE, Status.VISITOR):
                send_telegram(game, number, text)
        game.step(HOST, HostMessage(line))
        game.step(HOST, HostLog(line))
