"""What came of each file of orders, kept by country and date."""

from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.turns.hooks import Date

_DATES = NoteKind("reports", Date)  # of each country, by batch
_PARTS = NoteKind("report", str)  # of each batch


def open_report(game: LiveGame, country: int, batch: int, date: Date) -> None:
    game.notes.put(_DATES.of(country), f"{batch:010}", date)


def add_to_report(game: LiveGame, batch: int, part: int, text: str) -> None:
    game.notes.put(_PARTS.of(batch), f"{part:05}", text)


def batch_report(game: LiveGame, batch: int) -> str:
    return "".join(game.notes.values(_PARTS.of(batch)))


def batch_date(game: LiveGame, country: int, batch: int) -> Date | None:
    """None until it has begun to run."""
    return game.notes.get(_DATES.of(country), f"{batch:010}")


def report_dates(game: LiveGame, country: int) -> list[Date]:
    """Oldest first."""
    return sorted(set(game.notes.values(_DATES.of(country))))


def read_report(game: LiveGame, country: int, date: Date) -> str:
    """All of the country's orders in that quarter. It is empty if there were none."""
    batches = [int(key) for key, stored in game.notes.items(_DATES.of(country)) if stored == date]
    return "\n".join(batch_report(game, batch) for batch in batches)
