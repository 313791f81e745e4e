"""Handing mail on: to an SMTP server, or into a Maildir."""

import os
import smtplib
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.message import EmailMessage
from email.utils import formatdate
from pathlib import Path
from typing import NamedTuple

from empire_bridge.orders.outbox import Outgoing
from empire_bridge.orders.own_words import with_margin
from empire_formats.errors import EmpireError

Carrier = Callable[[Outgoing], None]

_SMTP_SECONDS = 30
_LONGEST_HEADER = 998


class NotSent(Exception):
    """The server would not take one message. It may take the others."""

    def __init__(self, code: int) -> None:
        super().__init__(f"the mail server answered {code}")
        self.is_final = 500 <= code < 600


class SmtpServer(NamedTuple):
    host: str
    port: int
    user: str | None = None
    password: str = ""
    tls: bool = False  # always used with a user


def compose(mail: Outgoing, sender: str) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, mail.address, mail.subject
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = f"<{mail.key}@{sender.rpartition('@')[2]}>"
    if mail.in_reply_to:
        message["In-Reply-To"] = message["References"] = mail.in_reply_to
    message["Auto-Submitted"] = "auto-replied" if mail.in_reply_to else "auto-generated"
    message["X-Auto-Response-Suppress"] = "All"
    message.set_content(with_margin(mail.body), cte="quoted-printable")
    # To fold a long Message-ID, Python would encode it, and no mailer could then thread the answer.
    message.policy = message.policy.clone(max_line_length=_LONGEST_HEADER)
    return message


@contextmanager
def into_maildir(folder: Path, sender: str) -> Iterator[Carrier]:
    """A message has the same file name at every attempt, so a crash can't deliver it twice."""
    for path in (folder, folder / "tmp", folder / "new", folder / "cur"):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def deliver(mail: Outgoing) -> None:
        name = f"{mail.key}.empire"
        if any((folder / "cur").glob(f"{name}*")):
            return
        with open(os.open(folder / "tmp" / name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(compose(mail, sender).as_bytes())
            file.flush()
            os.fsync(file.fileno())
        os.replace(folder / "tmp" / name, folder / "new" / name)

    yield deliver


@contextmanager
def by_smtp(server: SmtpServer, sender: str) -> Iterator[Carrier]:
    def deliver(mail: Outgoing) -> None:
        try:
            client.send_message(compose(mail, sender), sender, [mail.address])
        except smtplib.SMTPRecipientsRefused as error:
            # A server that won't relay says so at this point, and that is the host's to mend.
            code, words = next(iter(error.recipients.values()))
            if code == 530 or b"5.7." in words or b"relay" in words.lower():
                raise
            raise NotSent(code) from None
        except smtplib.SMTPDataError as error:
            raise NotSent(error.smtp_code) from None

    try:
        client = _connect(server)
        try:
            if server.user:
                client.login(server.user, server.password)
            yield deliver
        finally:
            with suppress(OSError):
                client.quit()
            client.close()
    except (OSError, UnicodeError) as error:
        raise EmpireError(
            f"cannot send through {server.host} port {server.port}: {error}. The mail is kept for next time."
        ) from None


def _connect(server: SmtpServer) -> smtplib.SMTP:
    if server.port == smtplib.SMTP_SSL_PORT:
        return smtplib.SMTP_SSL(
            server.host, server.port, timeout=_SMTP_SECONDS, context=ssl.create_default_context()
        )
    client = smtplib.SMTP(server.host, server.port, timeout=_SMTP_SECONDS)
    try:
        if server.tls or server.user:
            client.starttls(context=ssl.create_default_context())
    except OSError:
        client.close()
        raise
    return client
