"""An edition's manual: its own pages, and those that both share. Each begins with a line `== TOPIC...`."""

import re
from functools import cache
from importlib.resources import files
from textwrap import fill

from empire_port.commands.manual import list_entry
from empire_port.state.player import Player


@cache
def _pages_in(package: str) -> dict[str, str]:
    parts = re.split(r"^== (.*)\n", files(package).joinpath("pages.txt").read_text("utf-8"), flags=re.M)
    return {
        topic: page.rstrip("\n") + "\n"
        for topics, page in zip(parts[1::2], parts[2::2], strict=True)
        for topic in topics.split()
    }


def all_pages(package: str) -> dict[str, str]:
    return _pages_in(__package__) | _pages_in(package)


def find_page(player: Player, package: str) -> str:
    """The page that the next word names or abbreviates, or else a list of them all."""
    pages, typed = all_pages(package), player.line.take_word().lower()
    topics = [typed] if typed in pages else [topic for topic in pages if typed and topic.startswith(typed)]
    if len(topics) != 1:
        return fill("Topics: " + " ".join(sorted(topics or pages)), 78, break_on_hyphens=False) + "\n"
    command = player.rules.commands.get(topics[0])
    return (f"{list_entry(command)}: {command.summary}.\n\n" if command else "") + pages[topics[0]]
