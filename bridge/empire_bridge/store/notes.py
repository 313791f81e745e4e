"""Typed values that are stored beside the game: waiting orders, reports, atlases, mail already seen."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, overload

from empire_bridge.store.tables import NOTES

Value = TypeVar("Value")
Default = TypeVar("Default")

AllNotes = dict[str, dict[str, Any]]  # plain JSON values, by kind and key

_LAST_CHARACTER = "\U0010ffff"


@dataclass(frozen=True)
class NoteKind(Generic[Value]):
    """The name under which notes are stored, and their type. Both are in users' games, and can't change.

    The type is any that msgspec converts. A NamedTuple is stored as an array and a dataclass as an object;
    either may gain fields that have defaults.
    """

    name: str
    type: type[Value]
    is_simple: bool = False  # it holds no float and no player's text, so a much quicker encoder will do

    def of(self, owner: object) -> "NoteKind[Value]":
        """A separate set of such notes, for one country or one file of orders: `reports/3`."""
        return NoteKind(f"{self.name}/{owner}", self.type, self.is_simple)

    def decode(self, text: str) -> Value:
        import msgspec  # not needed before the first prompt

        if self.is_simple:
            return msgspec.json.decode(text, type=self.type)
        return msgspec.convert(json.loads(text), self.type, str_keys=True)

    def encode(self, value: Value) -> str:
        import msgspec

        if self.is_simple:
            return msgspec.json.encode(value).decode()
        return json.dumps(msgspec.to_builtins(value))


class Notes:
    """Values by kind and key. Written inside `LiveGame.transaction`, they commit with its steps.

    They are not journalled, and the engine never sees them.
    """

    def __init__(
        self, database: sqlite3.Connection, transaction: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._database = database
        self._transaction = transaction

    @overload
    def get(self, kind: NoteKind[Value], key: str) -> Value | None: ...
    @overload
    def get(self, kind: NoteKind[Value], key: str, default: Default) -> Value | Default: ...
    def get(self, kind: NoteKind[Any], key: str, default: Any = None) -> Any:
        found = self._database.execute("SELECT json FROM notes WHERE kind = ? AND key = ?", (kind.name, key))
        return next((kind.decode(text) for (text,) in found), default)

    def items(self, kind: NoteKind[Value], prefix: str = "") -> list[tuple[str, Value]]:
        """The notes whose keys begin with `prefix`, in the order of their keys. It reads no others."""
        found = self._database.execute(
            "SELECT key, json FROM notes WHERE kind = ? AND key BETWEEN ? AND ? ORDER BY key",
            (kind.name, prefix, prefix + _LAST_CHARACTER),
        )
        return [(key, kind.decode(text)) for key, text in found]

    def values(self, kind: NoteKind[Value], prefix: str = "") -> list[Value]:
        return [value for _, value in self.items(kind, prefix)]

    def put(self, kind: NoteKind[Value], key: str, value: Value) -> None:
        self.update(kind, {key: value})

    def update(self, kind: NoteKind[Value], values: Mapping[str, Value]) -> None:
        with self._transaction():
            NOTES.put(self._database, ((kind.name, key, kind.encode(each)) for key, each in values.items()))

    def delete(self, kind: NoteKind[Any], key: str) -> None:
        with self._transaction():
            self._database.execute("DELETE FROM notes WHERE kind = ? AND key = ?", (kind.name, key))

    def clear(self, kind: NoteKind[Any], prefix: str = "") -> None:
        """Delete the notes whose keys begin with `prefix`."""
        with self._transaction():
            self._database.execute(
                "DELETE FROM notes WHERE kind = ? AND key BETWEEN ? AND ?",
                (kind.name, prefix, prefix + _LAST_CHARACTER),
            )


def read_notes(database: sqlite3.Connection) -> AllNotes:
    """Every note, for a copy of the game."""
    notes: AllNotes = {}
    for kind, key, text in NOTES.rows(database):
        notes.setdefault(kind, {})[key] = json.loads(text)
    return notes


def write_notes(database: sqlite3.Connection, notes: AllNotes) -> None:
    NOTES.put(
        database, ((kind, key, json.dumps(each)) for kind in notes for key, each in notes[kind].items())
    )
