"""A real SMTP server on loopback, which files mail into a Maildir for each recipient."""

import asyncio
import email
import email.policy
import mailbox
import threading
from pathlib import Path

from aiosmtpd.smtp import SMTP


class MailServer:
    def __init__(self, folder, **options):
        self.folder = Path(folder)
        self.refusals = {}  # an address, and the reply that it meets
        self._loop = asyncio.new_event_loop()
        starting = self._loop.create_server(
            lambda: SMTP(self, hostname="localhost", loop=self._loop, **options), "127.0.0.1", 0
        )
        self._server = self._loop.run_until_complete(starting)
        self.port = self._server.sockets[0].getsockname()[1]
        self.place = f"127.0.0.1:{self.port}"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._server.close()
        tasks = asyncio.all_tasks(self._loop)
        for task in tasks:
            task.cancel()
        if tasks:
            self._loop.run_until_complete(asyncio.wait(tasks))
        self._loop.close()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        for address in envelope.rcpt_tos:
            data = f"Return-Path: <{envelope.mail_from}>\r\n".encode() + envelope.content
            mailbox.Maildir(self.maildir(address)).add(data)
        return "250 OK"

    def maildir(self, address):
        mailbox.Maildir(self.folder / address)
        return self.folder / address

    def received(self, address):
        return read_maildir(self.maildir(address))


def read_maildir(folder):
    """The new messages, in the order in which the game wrote them."""
    parsed = [
        email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
        for path in (Path(folder) / "new").iterdir()
    ]
    return sorted(parsed, key=lambda message: message["Message-ID"])
