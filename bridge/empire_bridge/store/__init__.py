"""A live game: one SQLite file that holds the records, and a journal of how they came to be."""

from empire_bridge.store.database import is_game, read_settings_of
from empire_bridge.store.errors import NotSaved
from empire_bridge.store.game_file import StoredGame, back_up, create_game, read_game
from empire_bridge.store.history import JournalCheck, check_journal, read_game_at
from empire_bridge.store.live import LiveGame
from empire_bridge.store.notes import NoteKind
from empire_bridge.store.ownership import GameInUse
from empire_bridge.store.settings import Settings

__all__ = [
    "GameInUse",
    "JournalCheck",
    "LiveGame",
    "NotSaved",
    "NoteKind",
    "Settings",
    "StoredGame",
    "back_up",
    "check_journal",
    "create_game",
    "is_game",
    "read_game",
    "read_game_at",
    "read_settings_of",
]
