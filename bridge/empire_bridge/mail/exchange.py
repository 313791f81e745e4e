"""One round of the mail: letters in, answers out. Slow work is done here, and not in the game's owner."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from empire_bridge.mail import post_office
from empire_bridge.mail.letters import Letter, NotALetter, read_letter
from empire_bridge.mail.parsing import LARGEST_MESSAGE
from empire_bridge.orders.outbox import Outgoing
from empire_bridge.seats.access import Access
from empire_bridge.store.passwords import digest
from empire_bridge.store.plain_text import plain_line
from empire_bridge.system.locks import Locked, LockFile
from empire_formats.errors import EmpireError
from empire_port.discipline import printable

# Even a game with clear passwords gets only a digest of a secret, which so stays out of its journal.
_CLEAR_GAMES_SALT = "mail"


@contextmanager
def one_round_at_a_time(game: str) -> Iterator[None]:
    """A mail server may start several at once, and they would all send the same answers."""
    lock = None
    while not lock:
        try:
            lock = LockFile(f"{os.path.realpath(game)}-mail-lock")
        except Locked:
            time.sleep(0.05)
    with closing(lock):
        yield


def take_message(access: Access, data: bytes, own_address: str, *, anyone_may_join: bool) -> str:
    """Returns a line for the host."""
    try:
        letter = read_letter(data, own_address)
    except NotALetter as reason:
        return f"Ignored a message: {reason}."
    sealed = _seal(letter, *access.call(post_office.password_form))
    outcome = access.call(post_office.take_letter, sealed=sealed, anyone_may_join=anyone_may_join)
    return printable(f"From {letter.address}: {' '.join(outcome.split())}")


def unread_messages(folder: Path) -> Iterator[bytes]:
    """Oldest first. Each is marked as read when the next is asked for, and so only after it is stored."""
    if not all((folder / part).is_dir() for part in ("new", "cur")):
        raise EmpireError(f"{folder} is not a Maildir: it needs the folders new and cur.")
    # A mail reader moves a message to cur as soon as it has listed it.
    unread = [
        path
        for part in ("new", "cur")
        for path in (folder / part).iterdir()
        if path.is_file() and not path.name.startswith(".") and not {"S", "T"} & set(_flags(path))
    ]
    for path in sorted(unread, key=lambda path: (path.stat().st_mtime_ns, path.name)):
        with path.open("rb") as file:
            data = file.read(LARGEST_MESSAGE + 1)
        yield data
        flags = "".join(sorted(_flags(path) + "S"))
        path.rename(folder / "cur" / f"{path.name.partition(':2,')[0]}:2,{flags}")


def answers_due(access: Access) -> list[Outgoing]:
    while (unsent := access.call(post_office.collect_mail)) is None:
        time.sleep(0.05)
    return [Outgoing(*mail) for mail in unsent]


def _flags(path: Path) -> str:
    return path.name.partition(":2,")[2]


def _seal(letter: Letter, salt: str | None, longest: int) -> post_office.Sealed:
    def forms(claim: str) -> list[str]:
        if not (typed := letter.claims.get(claim)):
            return []
        return (
            [digest(typed, _CLEAR_GAMES_SALT, longest), typed]
            if salt is None
            else [digest(typed, salt, longest)]
        )

    secret = letter.claims.get("secret", "")
    return post_office.Sealed(
        address=letter.address,
        message_id=letter.message_id,
        date=letter.date,
        country=letter.claims.get("join") or letter.claims.get("country", ""),
        joins="join" in letter.claims,
        secret_length=len(secret) if plain_line(secret) == secret else 0,
        secret=forms("secret"),
        invitation=forms("invitation"),
        orders=letter.orders,
        trouble=letter.trouble,
        remark=letter.remark,
    )
