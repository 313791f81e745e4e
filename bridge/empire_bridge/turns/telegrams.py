"""Telegrams from the game itself."""

from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import plain_line
from empire_port.editions.interface import CountryStatus
from empire_port.events import HostLog, HostMessage

_LONGEST_MESSAGE = 990


def send_telegram(game: LiveGame, country: int, text: str) -> None:
    """It is anonymous, as the game's own notices are, and is cut to a telegram's length."""
    body = "".join(f"{plain_line(line)}\n" for line in text.splitlines())
    game.apply(game.records.send_telegram(country, body, game.now()))


def announce(game: LiveGame, text: str) -> None:
    """Tell every country by telegram, those who are on by a message too, and the log."""
    line = plain_line(" ".join(text.split()))[:_LONGEST_MESSAGE]
    with game.transaction():
        for country in game.records.countries():
            if country.status not in (CountryStatus.IDLE, CountryStatus.VISITOR):
                send_telegram(game, country.number, text)
        game.apply([HostMessage(line), HostLog(line)])
