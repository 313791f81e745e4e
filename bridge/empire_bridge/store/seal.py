"""The row that every commit rewrites. It ties a game's file to its own write-ahead log."""

import os
import sqlite3
from typing import NamedTuple

from empire_bridge.store.tables import SEAL

TOKEN_MARK = "seal:"


class Seal(NamedTuple):
    token: str = ""  # random
    previous: str = ""  # the token of the commit before
    next_entry: int = 1  # of the journal
    time: int = 0
    open_as: bytes = b""  # the file's path, while a process owns it

    def following(self) -> "Seal":
        return self._replace(token=TOKEN_MARK + os.urandom(8).hex(), previous=self.token)


def read_seal(database: sqlite3.Connection) -> Seal:
    return Seal(*SEAL.only_row(database))


def write_seal(database: sqlite3.Connection, seal: Seal) -> None:
    SEAL.put(database, [(1, *seal)])
