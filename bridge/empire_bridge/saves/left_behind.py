"""What a live game holds beside its files and settings, and no conversion carries."""

from pathlib import Path

from empire_bridge.store.database import reading

# By the first part of a note's kind.
_WORTH_TELLING = {
    "batches": "orders that are waiting",
    "reports": "reports",
    "mail-players": "the mail players' addresses",
    "outbox": "mail not yet sent",
    "house calls": "calls of the house rules that are waiting",
    "victory": "the standing of the contest for victory",
    "script memory": "what scripts and robots remember",
}


def left_behind(game: Path) -> list[str]:
    """A note for whoever converts it, if there is anything to tell."""
    with reading(game) as database:
        kinds = {kind.partition("/")[0] for (kind,) in database.execute("SELECT DISTINCT kind FROM notes")}
    if held := [words for kind, words in _WORTH_TELLING.items() if kind in kinds]:
        return [
            f"These stay with the source, and only `empire host GAME backup` copies them: {', '.join(held)}."
        ]
    return []
