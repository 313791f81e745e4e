"""Room in the game file for what is not the game: orders that wait, reports, mail already seen."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any


class Notes:
    """JSON values by kind and key. Written inside `LiveGame.transaction`, they commit with its steps.

    They are not journalled, and the engine never sees them.
    """

    def __init__(
        self, database: sqlite3.Connection, transaction: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._database = database
        self._transaction = transaction

    def get(self, kind: str, key: str, default: Any = None) -> Any:
        found = self._database.execute("SELECT json FROM notes WHERE kind = ? AND key = ?", (kind, key))
        return next((json.loads(text) for (text,) in found), default)

    def items(self, kind: str) -> list[tuple[str, Any]]:
        """Every note of a kind, in the order of their keys."""
        found = self._database.execute("SELECT key, json FROM notes WHERE kind = ? ORDER BY key", (kind,))
        return [(key, json.loads(text)) for key, text in found]

    def put(self, kind: str, key: str, value: Any) -> None:
        with self._transaction():
            self._database.execute(
                "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", (kind, key, json.dumps(value))
            )

    def delete(self, kind: str, key: str) -> None:
        with self._transaction():
            self._database.execute("DELETE FROM notes WHERE kind = ? AND key = ?", (kind, key))
