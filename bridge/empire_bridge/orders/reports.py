"""What came of each file of orders, kept by country and date."""

from empire_bridge.store import LiveGame
from empire_bridge.turns.hooks import Date


def open_report(game: LiveGame, country: int, batch: int, date: Date) -> None:
    game.notes.put(f"reports/{country}", f"{batch:010}", date)


def add_to_report(game: LiveGame, batch: int, part: int, text: str) -> None:
    game.notes.put(f"report/{batch}", f"{part:05}", text)


def batch_report(game: LiveGame, batch: int) -> str:
    return "".join(text for _, text in game.notes.items(f"report/{batch}"))


def batch_date(game: LiveGame, country: int, batch: int) -> Date | None:
    """None until it has begun to run."""
    stored = game.notes.get(f"reports/{country}", f"{batch:010}")
    return Date(*stored) if stored else None


def report_dates(game: LiveGame, country: int) -> list[Date]:
    """Oldest first."""
    return sorted({Date(*date) for _, date in game.notes.items(f"reports/{country}")})


def read_report(game: LiveGame, country: int, date: Date) -> str:
    """All of the country's orders in that quarter. It is empty if there were none."""
    batches = [int(key) for key, stored in game.notes.items(f"reports/{country}") if Date(*stored) == date]
    return "\n".join(batch_report(game, batch) for batch in batches)
