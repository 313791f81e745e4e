"""Runs a player's script at a seat. The script learns only what its own commands show."""

import json
import re
from collections.abc import Callable
from contextlib import closing
from typing import Any, NamedTuple

from empire_bridge.scripting import reports
from empire_bridge.scripting.sandbox import Budget, Paced, ScriptFailed, Stop, finish, run_script
from empire_bridge.scripting.sources import Source
from empire_bridge.seats.access import Access
from empire_bridge.seats.connection import ServerGone
from empire_bridge.seats.countries import require_country
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.seats.seat import Seat
from empire_bridge.store import NoteKind
from empire_bridge.store.plain_text import plain_line, prompt_words
from empire_formats.errors import EmpireError
from empire_port.discipline import printable
from empire_port.events import EndOfFile, Line

MOST_LINES = 5000  # each is journalled for ever
MOST_PRINTED = 1 << 20
LARGEST_MEMORY = 256 * 1024

MEMORY = NoteKind("script memory", object)
_BUDGET = Budget()
_COMMAND_PROMPT = re.compile(r"\[(\d+):(-?\d+)\]")
_READERS: dict[str, Callable[..., Any]] = {
    "sectors": reports.read_sectors,
    "ships": reports.read_ships,
    "nation": reports.read_nation,
    "countries": reports.read_countries,
    "world": reports.read_world,
    "factors": reports.read_factors,
    "chart": reports.read_chart,
}

Show = Callable[[str], object]


class Briefing(NamedTuple):
    country: int
    columns_first: bool
    has_tables: bool
    memory: Any


@job
def brief(owner: Owner, who: str, script: str) -> Briefing:
    game = owner.game
    country, rules = require_country(game, who), game.edition
    memory = game.notes.get(MEMORY, f"{country} {script}")
    return Briefing(country, rules.columns_first, rules.has_robots, memory)


@job
def remember(owner: Owner, country: int, script: str, memory: Any) -> None:
    owner.game.notes.put(MEMORY, f"{country} {script}", memory)


def play_script(
    access: Access,
    who: int | str,
    source: Source,
    *,
    arguments: dict[str, str] | None = None,
    show: Show = len,
    trace: Show = len,
    budget: Budget = _BUDGET,
) -> None:
    """One visit by a script. `show` gets what it prints, and `trace` its whole dialogue with the game."""
    briefing = Briefing(*access.call(brief, who=str(who), script=source.name))
    with closing(access.sit(briefing.country)) as seat:
        memory = finish(visit(seat, briefing, source, arguments, show=show, trace=trace, budget=budget))
    if memory != (briefing.memory or []):
        access.call(remember, country=briefing.country, script=source.name, memory=memory)


def visit(
    seat: Seat,
    briefing: Briefing,
    source: Source,
    arguments: dict[str, str] | None = None,
    *,
    show: Show = len,
    trace: Show = len,
    budget: Budget = _BUDGET,
) -> Paced[Any]:
    """Run a script at a seat just taken, and return its memory for the next visit."""
    if seat.answer.prompt is None:
        raise EmpireError(f"{source.name} was not run: {seat.answer.text.strip()}")
    served = _ScriptServices(seat, show, trace)
    given = {"arguments": arguments or {}, "state": served.state(), **briefing._asdict()}
    services: dict[str, Callable[..., Any]]
    services = {"send": served.send, "print": served.print, "read": served.read}
    memory = yield from run_script(source, "player", given, services, budget)
    if len(json.dumps(memory)) > LARGEST_MEMORY:
        raise ScriptFailed(f"{source.name}: empire.memory may hold at most {LARGEST_MEMORY // 1024} KB")
    return memory or []


class _ScriptServices:
    def __init__(self, seat: Seat, show: Show, trace: Show) -> None:
        self._seat = seat
        self._show = show
        self._trace = trace
        self._lines = self._printed = 0
        self._said = ""  # in answer to the latest line

    def state(self) -> dict[str, Any]:
        answer = self._seat.answer
        self._trace(answer.text)
        if answer.prompt is None:
            return {"text": answer.text, "gone": True}
        words = prompt_words(answer.output)
        if answer.prompt.at_command and (found := _COMMAND_PROMPT.search(words)):
            return {"text": answer.before_prompt, "btus": int(found[1]), "minutes": int(found[2])}
        return {"text": answer.text, "prompt": words.strip(), "secret": answer.prompt.secret}

    def send(self, line: str | None = None) -> dict[str, Any]:
        """With no line, the prompt meets an end of file."""
        prompt = self._seat.answer.prompt
        if prompt is None:
            raise Stop(f"the country has left the game: {self._said.strip()}")
        self._lines += 1
        if self._lines > MOST_LINES:
            raise Stop(f"stopped after sending {MOST_LINES:,} lines to the game")
        event = EndOfFile() if line is None or prompt.secret else Line(line)
        try:
            answer = self._seat.send(event)
        except ServerGone as error:
            raise Stop(str(error)) from error
        self._trace(f"{plain_line(event.text)}\n" if isinstance(event, Line) else "\n")
        self._said = answer.text
        return self.state()

    def print(self, text: str) -> None:
        self._printed += len(text) + 100
        if self._printed > MOST_PRINTED:
            raise Stop(f"stopped after printing about {MOST_PRINTED >> 20} MB")
        self._show(printable(text))

    def read(self, report: str, *arguments: Any) -> Any:
        """Turn what the game has just printed into a table."""
        return _READERS[report](self._said, *arguments)
