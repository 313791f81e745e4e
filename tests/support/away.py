"""A still world with a clock that the test moves, for orders, turns and mail."""

import json
import sqlite3
from contextlib import closing
from email.message import EmailMessage
from itertools import count
from pathlib import Path

from empire_bridge.admin import turn_settings
from empire_bridge.games.wiring import WIRING
from empire_bridge.mail import exchange, post_office
from empire_bridge.orders import submission
from empire_bridge.seats.access import LocalAccess
from empire_bridge.store import LiveGame
from empire_bridge.store.live import local_time
from empire_formats import names
from empire_formats.records import Country, Sector
from empire_port.events import HOST, HostWrite
from support.still_world import PASSWORD, SIZE, country_of, ore_of, still_game

DAY = 86400
GAME_ADDRESS = "empire@example.org"
MOVE_ONE_ORE = "move o 0,0 1 re\n"
FROM_C1 = f"country C1\nsecret {PASSWORD}\n"

_numbers = count()


class Realm:
    def __init__(self, path):
        self.path = path if Path(path).exists() else still_game(path)
        self.time = local_time()
        self._open()

    def _open(self):
        self.game = LiveGame.open(self.path, sync=False, clock=lambda: self.time)
        self.access = LocalAccess(self.game, WIRING)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.game.close()

    def reopen(self):
        self.game.close()
        self._open()

    def wait(self, days=0, seconds=0):
        self.time += days * DAY + seconds
        WIRING.catch_up(self.game)

    def host(self, name, setting=None):
        return self.access.call(getattr(turn_settings, name), setting=setting)

    def order(self, text, country=1, remote=False):
        """All that the sender is told."""
        receipt = self.access.call(submission.take_file, country=country, text=text, remote=remote)
        return submission.tell(
            receipt, self.access.call(submission.follow, country=country, batch=receipt["batch"])
        )

    def report(self, country=1, date=None):
        return self.access.call(submission.fetch_report, country=country, date=date)

    def mail(self, message=None, anyone_may_join=False):
        """Deliver a message, or its body, and take all the mail that is then due."""
        if message is not None:
            data = letter(message) if isinstance(message, str) else message
            self.said = exchange.take_message(
                self.access, data, GAME_ADDRESS, anyone_may_join=anyone_may_join
            )
        due = exchange.answers_due(self.access)
        for each in due:
            self.access.call(post_office.mark_sent, key=each.key)
        return due

    def country(self, number):
        return country_of(self.game.engine.files.snapshot(), number)

    def ore_moved(self, country=1):
        return ore_of(self.game.engine.files.snapshot(), country)[1]

    def telegrams(self, country):
        return self.game.read_file(names.telegrams(country)).decode("latin-1")

    def give(self, owner, row, columns):
        """Country N's capital is at row N, column 0."""
        for column in columns:
            self._edit(names.SECTORS, Sector, row * SIZE + column, owner=owner)

    def set_country(self, number, **values):
        self._edit(names.COUNTRIES, Country, number, **values)

    def _edit(self, name, kind, index, /, **values):
        record = kind.codec.decode(self.game.read_file(name), index * kind.codec.size)
        for field, value in values.items():
            setattr(record, field, value)
        self.game.step(HOST, HostWrite(name, kind.codec.encode(record), index * kind.codec.size))


def letter(body, sender="ann@example.org", **headers):
    message = EmailMessage()
    message["From"], message["To"] = f"Ann <{sender}>", GAME_ADDRESS
    for name, value in (
        {"Subject": "orders", "Message_ID": f"<{next(_numbers)}@example.org>"} | headers
    ).items():
        if value is not None:
            message[name.replace("_", "-")] = value
    message.set_content(body)
    return message.as_bytes()


def journal_and_notes(path):
    """All that the game has recorded of what it was sent, with the host's writes decoded."""
    with closing(sqlite3.connect(path)) as database:
        events = [event for (event,) in database.execute("SELECT event FROM journal")]
        notes = [" ".join(row) for row in database.execute("SELECT kind, key, json FROM notes")]
    writes = [bytes.fromhex(json.loads(each).get("data", "")).decode("latin-1") for each in events]
    return "\n".join(events + notes + writes)
