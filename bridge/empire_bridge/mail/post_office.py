"""The half of play by mail that runs in the game's owner. A letter commits with its effects."""

import hashlib
import hmac
import json
import zlib
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from empire_bridge.mail.joining import join
from empire_bridge.orders import outbox, queue, running
from empire_bridge.orders.order_file import Reading
from empire_bridge.orders.queue import Correspondent
from empire_bridge.seats.countries import find_country, find_remote_country
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import LiveGame, NoteKind
from empire_formats.clock import SECONDS_PER_DAY, format_time
from empire_formats.errors import EmpireError
from empire_port.discipline import printable
from empire_port.editions.interface import CountryStatus

SHORTEST_SECRET = 8
MOST_GUESSES = 10  # at one country's secret, or at the invitation, in an hour
MOST_REFUSALS = 5  # answered to one address in a day, since anyone can write another's address in From

_HOW_TO_WRITE = """\
To give orders, begin your message with these two lines, and put one order on each line after them:

    country YOUR COUNTRY'S NAME
    secret YOUR SECRET

To found a country, begin it with these. The last is needed if the host has given you an invitation.

    join A NAME OF YOUR CHOICE
    secret A SECRET OF YOUR CHOICE
    invitation THE HOST'S WORD
"""


class Sealed(NamedTuple):
    """A letter whose secrets have been turned into the forms in which a game may store them."""

    address: str
    message_id: str
    date: str
    country: str
    joins: bool
    secret_length: int  # 0 unless it is Latin-1, since any other letter would match every other
    secret: list[str]  # a new country gets the first
    invitation: list[str]
    orders: str
    trouble: str
    remark: str = ""


@dataclass(frozen=True)
class _Mailbox:
    address: str = ""
    proof: str = ""
    forwarded: int = 0  # bytes of the country's telegrams
    crc: int = 0  # of those bytes


class _Tally(NamedTuple):
    since: int
    marks: int


_MAILBOXES = NoteKind("mail-players", _Mailbox)
_SEEN = NoteKind("mail-seen", int)
_REFUSALS = NoteKind("mail-refusals", _Tally)
_GUESSES = NoteKind("mail-guesses", _Tally)


@job
def password_form(owner: Owner) -> tuple[str | None, int]:
    """The salt, or None for a game that keeps its passwords in the clear; and the room for one."""
    settings = owner.game.settings
    return None if settings.clear_passwords else settings.salt, owner.game.edition.longest_password


@job
def take_letter(owner: Owner, sealed: list[Any], anyone_may_join: bool) -> str:
    """Act on a letter, unless that has been done. Returns a line for the host, which quotes none of it."""
    game, letter = owner.game, Sealed(*sealed)
    identity = letter.message_id or [letter.date, letter.address, letter.country, letter.orders]
    key = hashlib.sha256(json.dumps([identity, letter.secret[:1]]).encode()).hexdigest()
    if game.notes.get(_SEEN, key):
        return "seen before"
    game.notes.put(_SEEN, key, game.now())
    try:
        country, welcome = _admit(game, letter, anyone_may_join)
    except _Refused as refusal:
        if _count(game, _REFUSALS, letter.address.lower(), SECONDS_PER_DAY, add=1) <= MOST_REFUSALS:
            body = f"{refusal}\nNothing was done.\n\n{_HOW_TO_WRITE}"
            outbox.post(game, letter.address, "your message was not accepted", body, letter.message_id)
        return f"refused: {refusal}"
    mailbox = game.notes.get(_MAILBOXES, str(country), _Mailbox())
    mailbox = replace(mailbox, address=letter.address, proof=_proof(game, country))
    game.notes.put(_MAILBOXES, str(country), mailbox)
    _take_orders(game, country, letter, welcome)
    if owner.hub:
        owner.hub.wake()
    return f"{'founded' if welcome else 'orders for'} {game.records.countries()[country].name}"


@job
def collect_mail(owner: Owner) -> list[outbox.Outgoing] | None:
    """All that is to be sent. None while mailed orders are running, whose reports are about to come."""
    game = owner.game
    if any(each.correspondent and not running.is_held(game, each) for each in queue.waiting(game)):
        return None
    for country, mailbox in game.notes.items(_MAILBOXES):
        is_remote = find_remote_country(game, country) == int(country)
        if is_remote and mailbox.proof == _proof(game, int(country)):
            _forward_telegrams(game, int(country), mailbox)
    return outbox.unsent(game)


@job
def mark_sent(owner: Owner, key: str) -> None:
    outbox.forget(owner.game, key)


class _Refused(Exception):
    """The sender is not known to be a player, so the message quotes nothing of theirs."""


def _admit(game: LiveGame, letter: Sealed, anyone_may_join: bool) -> tuple[int, str]:
    if letter.trouble:
        raise _Refused(letter.trouble)
    if not (letter.country and letter.secret):
        raise _Refused("The message does not begin with a country and a secret.")
    countries = game.records.countries()
    number = find_remote_country(game, letter.country)
    if letter.joins and find_country(game, letter.country) is None:
        return _join(game, letter, anyone_may_join)
    wrong = "That name is taken. Try another." if letter.joins else "The country or the secret is wrong."
    if number is None:
        raise _Refused(wrong)
    # Strangers' guesses must not shut out the player, who alone would get the answer to a right one.
    is_known = game.notes.get(_MAILBOXES, str(number), _Mailbox()).address == letter.address
    _prove(game, f"{number} {is_known}", letter.secret, countries[number].password, wrong)
    return number, ""


def _join(game: LiveGame, letter: Sealed, anyone_may_join: bool) -> tuple[int, str]:
    longest = game.edition.longest_password
    if not SHORTEST_SECRET <= letter.secret_length <= longest:
        raise _Refused(f"Choose a secret of {SHORTEST_SECRET} to {longest} Western (Latin-1) characters.")
    if (password := game.records.world().password) and not anyone_may_join:
        wrong = "To join, you need the right invitation. Ask the host for the game's creation password."
        if not letter.invitation:
            raise _Refused(wrong)
        _prove(game, "invitation", letter.invitation, password, wrong)
    try:
        return join(game, letter.country, letter.secret[0])
    except EmpireError as error:
        raise _Refused(str(error)) from None


def _prove(game: LiveGame, target: str, offered: list[str], stored: str, wrong: str) -> None:
    if _count(game, _GUESSES, target, 3600) >= MOST_GUESSES:
        raise _Refused("There have been too many wrong secrets. Send a new message in an hour.")
    if not (stored and any(hmac.compare_digest(each.encode(), stored.encode()) for each in offered)):
        _count(game, _GUESSES, target, 3600, add=1)
        raise _Refused(wrong)


def _proof(game: LiveGame, country: int) -> str:
    """It changes with the password, so whoever knew the old one gets no more of the country's telegrams."""
    passwords = [each.password for each in game.records.countries()[country : country + 1]]
    return hashlib.sha256("".join(passwords).encode()).hexdigest()


def _count(game: LiveGame, kind: NoteKind[_Tally], key: str, seconds: int, add: int = 0) -> int:
    """A tally that starts afresh so many seconds after its first mark."""
    since, count = game.notes.get(kind, key, (0, 0))
    if game.now() - since >= seconds:
        since, count = game.now(), 0
    if add:
        game.notes.put(kind, key, _Tally(since, count + add))
    return count + add


def _take_orders(game: LiveGame, country: int, letter: Sealed, welcome: str) -> None:
    """Orders that run at once are answered by their report alone."""
    verdict = "" if welcome else "There was no order in your message."
    try:
        reading = queue.check(game, country, letter.orders)
    except EmpireError as error:  # if it went further, this letter would block all those behind it
        reading, verdict = Reading([], []), str(error)
    if letter.remark:
        reading.problems.insert(0, letter.remark)
    if reading.orders:
        to = Correspondent(letter.address, letter.message_id)
        try:
            batch = queue.submit(game, country, reading, remote=True, correspondent=to)
        except queue.TooMany as error:
            verdict = f"{error} These were not accepted."
        else:
            if running.is_held(game, batch):
                verdict = f"Accepted {queue.count_orders(reading)}, to run {queue.when_it_runs(game, batch)}."
            elif not welcome:
                return
    body = welcome + "\n".join([*reading.problems, verdict, ""])
    outbox.post(game, letter.address, "welcome" if welcome else "your orders", body, letter.message_id)


def _forward_telegrams(game: LiveGame, country: int, mailbox: _Mailbox) -> None:
    """Each goes once, and stays in the game for `read`."""
    countries = game.records.countries()
    data = game.records.mailbox(country)
    is_same_file = zlib.crc32(data[: mailbox.forwarded]) == mailbox.crc
    senders: dict[int | None, str] = {each.number: each.name for each in countries}
    shown = [
        printable(f"From {senders.get(each.sender, 'the system')}, {format_time(each.time)}:\n\n{each.text}")
        for each in game.records.telegrams_in(data[mailbox.forwarded if is_same_file else 0 :])
    ]
    if shown:
        game.notes.put(_MAILBOXES, str(country), replace(mailbox, forwarded=len(data), crc=zlib.crc32(data)))
        if countries[country].status != CountryStatus.RESIGNED:
            outbox.post(game, mailbox.address, "telegrams", "\n".join(shown))
