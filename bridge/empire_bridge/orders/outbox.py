"""Mail that is written but not yet handed on. It commits with whatever it tells of."""

import os
from typing import NamedTuple

from empire_bridge.store import LiveGame, NoteKind


class Outgoing(NamedTuple):
    key: str  # unique, and the same at every attempt to send it
    address: str
    subject: str
    body: str
    in_reply_to: str


_OUTBOX = NoteKind("outbox", Outgoing)
_POSTED = NoteKind("mail", int), "posted"


def post(game: LiveGame, address: str, subject: str, body: str, in_reply_to: str = "") -> None:
    number = game.notes.get(*_POSTED, 0) + 1
    key = f"{number:010}.{os.urandom(8).hex()}"
    with game.transaction():
        game.notes.put(*_POSTED, number)
        game.notes.put(_OUTBOX, key, Outgoing(key, address, f"Empire: {subject}", body, in_reply_to))


def unsent(game: LiveGame) -> list[Outgoing]:
    return game.notes.values(_OUTBOX)


def forget(game: LiveGame, key: str) -> None:
    game.notes.delete(_OUTBOX, key)
