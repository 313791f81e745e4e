"""Mail that is written but not yet handed on. It commits with whatever it tells of."""

import os
from typing import NamedTuple

from empire_bridge.store import LiveGame


class Outgoing(NamedTuple):
    key: str  # unique, and the same at every attempt to send it
    address: str
    subject: str
    body: str
    in_reply_to: str


def post(game: LiveGame, address: str, subject: str, body: str, in_reply_to: str = "") -> None:
    number = game.notes.get("mail", "posted", 0) + 1
    key = f"{number:010}.{os.urandom(8).hex()}"
    with game.transaction():
        game.notes.put("mail", "posted", number)
        game.notes.put("outbox", key, Outgoing(key, address, f"Empire: {subject}", body, in_reply_to))


def unsent(game: LiveGame) -> list[Outgoing]:
    return [Outgoing(*stored) for _, stored in game.notes.items("outbox")]


def forget(game: LiveGame, key: str) -> None:
    game.notes.delete("outbox", key)
