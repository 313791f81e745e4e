"""Tables for the two editions that follow their manuals."""

import re

from empire_formats.enums import SectorType
from empire_port.editions import ruleset
from empire_port.events import Request
from support.table import Table

FIRST, LANGSTON = "amiga-1.0", "langston"
T = SectorType


def edition_table(name):
    """Alpha's capital is at 0,0, so its coordinates are the absolute ones. Nobody's capital is working."""
    rules = ruleset(name)
    table = Table(rules, **rules.maker().factors)
    for number in (1, 2, 3):
        table.set_country(number, notify=0)
    return table


def neighbours(table):
    """Give Beta the same coordinates as Alpha."""
    table.set_country(2, capital_row=0, capital_column=0)


def player_of(seat):
    return seat.table.engine._clients[seat.client].player


def requests(seat):
    return [tuple(part) for part in seat.reply.output if isinstance(part, Request)]


def words(text):
    return " ".join(text.split())


def figures(pattern, text):
    return [int(found) for found in re.findall(pattern, text)]


AMIGA_FAMILY = ("amiga-2.0", "amiga-1.0", "langston")  # the rules that play on 2.0's records
