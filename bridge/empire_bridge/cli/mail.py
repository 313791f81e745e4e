"""Take orders by mail, and answer them."""

import argparse
import os
import re
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from empire_bridge.cli.opening import add_opening_flags, reach_game
from empire_bridge.mail import exchange, post_office
from empire_bridge.mail.delivery import Carrier, NotSent, SmtpServer, by_smtp, into_maildir
from empire_bridge.mail.letters import is_address
from empire_bridge.mail.parsing import LARGEST_MESSAGE
from empire_bridge.orders.outbox import Outgoing
from empire_bridge.seats.access import Access
from empire_bridge.seats.connection import ServerGone
from empire_bridge.store import GameInUse, NotSaved
from empire_bridge.store.database import require_file
from empire_formats.errors import EmpireError

_PASSWORD_VARIABLE = "EMPIRE_SMTP_PASSWORD"
_TRY_AGAIN_LATER = 75  # what a mail server expects of a program that it pipes a message to


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Run it every few minutes: it also sends each turn's reports. See docs/playing-away.md."
    parser.add_argument("game", metavar="GAME", help="the game file")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--maildir",
        type=Path,
        metavar="DIR",
        help="read its unread mail, and not one message on standard input",
    )
    source.add_argument("--send-only", action="store_true", help="read no mail; send what is due")
    carrier = parser.add_mutually_exclusive_group(required=True)
    carrier.add_argument("--smtp", metavar="HOST[:PORT]", help="answer through this server (port 25)")
    carrier.add_argument("--outbox", type=Path, metavar="DIR", help="answer into this Maildir")
    parser.add_argument(
        "--from",
        dest="sender",
        default="empire@localhost",
        metavar="ADDRESS",
        help="the game's (%(default)s)",
    )
    parser.add_argument("--tls", action="store_true", help="insist on STARTTLS; port 465 always has TLS")
    parser.add_argument("--user", help=f"log in to the server, over TLS, with ${_PASSWORD_VARIABLE}")
    parser.add_argument("--anyone-may-join", action="store_true", help="do not ask for the creation password")
    add_opening_flags(parser)


def run(args: argparse.Namespace) -> int:
    require_file(args.game)
    carrier = _carrier(args)
    is_piped = not (args.maildir or args.send_only)
    if is_piped and sys.stdin.isatty():
        raise EmpireError("give --maildir or --send-only, or pipe a message in")
    piped = [_read_piped()] if is_piped else []
    is_stored = False
    try:
        with exchange.one_round_at_a_time(args.game), reach_game(args) as access:
            for data in exchange.unread_messages(args.maildir) if args.maildir else piped:
                print(exchange.take_message(access, data, args.sender, anyone_may_join=args.anyone_may_join))
            is_stored = True
            if due := exchange.answers_due(access):
                _send(access, carrier, due)
    except (EmpireError, OSError) as error:
        if not (is_piped and (is_stored or isinstance(error, GameInUse | NotSaved | ServerGone | OSError))):
            raise
        # With any other status, the mail server would bounce a good message.
        print(f"empire: {error}", file=sys.stderr)
        return _TRY_AGAIN_LATER
    return 0


def _read_piped() -> bytes:
    data = sys.stdin.buffer.read(LARGEST_MESSAGE + 1)
    if not data.strip():
        raise EmpireError("there is no message on standard input; give --maildir or --send-only")
    return data


def _carrier(args: argparse.Namespace) -> AbstractContextManager[Carrier]:
    if not is_address(args.sender):
        raise EmpireError(f"--from: {args.sender!r} is not a plain address, such as empire@example.org")
    if args.outbox:
        if args.maildir and args.outbox.resolve() == args.maildir.resolve():
            raise EmpireError("--outbox must not be the Maildir that is read")
        return into_maildir(args.outbox, args.sender)
    place = re.fullmatch(r"(?:\[([0-9A-Fa-f:.]+)\]|([^:\s]+))(?::([0-9]{1,5}))?", args.smtp)
    if not place or not 0 < int(place[3] or 25) < 65536:
        raise EmpireError(f"--smtp: {args.smtp!r} is not HOST or HOST:PORT")
    password = os.environ.get(_PASSWORD_VARIABLE, "")
    if args.user and not (password and password.isascii()):
        raise EmpireError(f"--user needs its password, in ASCII, in ${_PASSWORD_VARIABLE}")
    return by_smtp(
        SmtpServer(place[1] or place[2], int(place[3] or 25), args.user, password, args.tls), args.sender
    )


def _send(access: Access, carrier: AbstractContextManager[Carrier], due: list[Outgoing]) -> None:
    with carrier as deliver:
        for mail in due:
            try:
                deliver(mail)
                print(f"To {mail.address}: {mail.subject}")
            except NotSent as refusal:
                fate = "dropped" if refusal.is_final else "kept for next time"
                print(f"To {mail.address}: {fate}, as {refusal}.", file=sys.stderr)
                if not refusal.is_final:
                    continue
            access.call(post_office.mark_sent, key=mail.key)
