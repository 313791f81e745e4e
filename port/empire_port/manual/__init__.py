"""Our own pages for `help` and `doc`, as text files in a folder for each."""

from functools import cache
from importlib.resources import files


@cache
def pages(shelf: str) -> dict[str, str]:
    """Topic to text. A topic is only ever looked up here, and so is never a path."""
    entries = files(__package__).joinpath(shelf).iterdir()
    return {
        entry.name.removesuffix(".txt"): entry.read_text("utf-8")
        for entry in entries
        if entry.name.endswith(".txt")
    }
