"""Reading one mail message: whether a person sent it, who they claim to be, and their orders."""

import codecs
import re
from email.message import Message
from email.utils import getaddresses
from typing import NamedTuple

from empire_bridge.mail.bodies import typed_lines
from empire_bridge.mail.parsing import LARGEST_MESSAGE, parse_headers, parse_message
from empire_bridge.orders.order_file import CREDENTIAL, starts_text
from empire_bridge.orders.scrubbing import hide_secret, scrub_prose
from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed

# Neither may hold `=?`. It would be decoded on its way into the answer's header, line breaks and all.
_ADDRESS = re.compile(r"(?:(?!=\?)[A-Za-z0-9!#$%&'*+/=?^_`{|}~.-]){1,64}@[A-Za-z0-9][A-Za-z0-9.-]{0,250}")
_MESSAGE_ID = re.compile(r"<(?:(?!=\?)[!-;=?-~]){1,250}>")
_MACHINE = re.compile(r"(mailer-daemon|(do[-_.]?)?not?[-_.]?reply)\b", re.IGNORECASE)
_MACHINES_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Failed-Recipients", "List-Id", "List-Unsubscribe")
_MACHINES_SUBJECT = re.compile(
    r"auto(matic)?[- ]?(reply|response)|auto:|out of (the )?office|undeliver|returned mail|failure notice"
    r"|delivery status notification|mail delivery fail",
    re.IGNORECASE,
)


class NotALetter(Exception):
    """The message is neither acted on nor answered, and this says why."""


class Letter(NamedTuple):
    address: str  # for the answer; it proves nothing
    message_id: str
    date: str
    claims: dict[str, str]  # country, join, secret and invitation
    orders: str  # with the claims blanked out
    trouble: str = ""  # why its text could not be read
    remark: str = ""  # to go with the mistakes in its orders


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def read_letter(data: bytes, own_address: str) -> Letter:
    """`data` may be cut off just past LARGEST_MESSAGE."""
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data = decode_typed(data).encode()
        if len(data) <= LARGEST_MESSAGE:
            data = data.removeprefix(codecs.BOM_UTF8).lstrip()
        headers = parse_headers(data)
        address = _person_to_answer(headers, own_address)
        found = _MESSAGE_ID.search(_header(headers, "Message-ID"))
        letter = Letter(address, found[0] if found else "", _header(headers, "Date"), {}, "")
        try:
            lines, unread = typed_lines(parse_message(data), own_address)
        except EmpireError as error:
            return letter._replace(trouble=str(error))
    # Python's parser of mail gives up on malformed input in all of these ways.
    except (RecursionError, AssertionError, ValueError, LookupError, TypeError, EmpireError) as error:
        raise NotALetter(f"it is malformed ({type(error).__name__})") from None
    claims, orders = _split_claims(lines)
    remark = (
        f"Line {unread[0]}: nothing inside a quotation is read. Write above or below it." if unread else ""
    )
    return letter._replace(claims=claims, orders=orders, remark=remark)


def _header(message: Message, name: str) -> str:
    return " ".join(str(message.get(name, "")).split())[:1000]


def _addresses(message: Message, *headers: str) -> list[str]:
    return [address for name in headers for _, address in getaddresses([_header(message, name)]) if address]


def _person_to_answer(message: Message, own_address: str) -> str:
    """RFC 3834, and the habits of the programs that are older than it."""
    senders = _addresses(message, "Reply-To", "From")
    envelope = [*_addresses(message, "Return-Path"), (message.get_unixfrom() or "").removeprefix("From ")]
    if (
        _header(message, "Return-Path").replace(" ", "") == "<>"
        or _header(message, "Auto-Submitted").lower().partition(";")[0].strip() not in ("", "no")
        or _header(message, "Precedence").lower() in ("bulk", "junk", "list", "auto_reply")
        or message.get_content_type() == "multipart/report"
        or any(name in message for name in _MACHINES_HEADERS)
        or any(_MACHINE.match(each) for each in senders + envelope)
        or _MACHINES_SUBJECT.match(_header(message, "Subject"))
    ):
        raise NotALetter("it is a bounce, an automatic reply or bulk mail")
    if own_address.lower() in (each.lower() for each in senders):
        raise NotALetter("it comes from the game's own address")
    if not (usable := [each for each in senders if is_address(each)]):
        raise NotALetter("it has no address to answer")
    return usable[0]


def _split_claims(lines: list[str]) -> tuple[dict[str, str], str]:
    """They come before any telegram, whose own lines may well begin with `secret` or `join`."""
    claims: dict[str, str] = {}
    for index, line in enumerate(lines):
        if starts_text(line):
            break
        if found := CREDENTIAL.fullmatch(scrub_prose(line)):
            value = found[2][1:-1].strip() if re.fullmatch(r'".*"', found[2]) else found[2]
            claim = found[1].lower().replace("password", "secret")
            if claim == "join" and claims.get("country", value).casefold() != value.casefold():
                continue  # a player's stray sentence must not found a second country
            claims.setdefault(claim, value)
            lines[index] = ""
    orders = "\n".join(lines)
    for name in ("secret", "invitation"):
        orders = hide_secret(orders, claims.get(name, ""))
    return claims, orders
