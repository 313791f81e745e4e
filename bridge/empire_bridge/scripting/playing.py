"""Runs a player's script at a seat. The script learns only what its country has been shown."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, NamedTuple

from empire_bridge.scripting import tables
from empire_bridge.scripting.sandbox import Budget, ScriptFailed, Stop, run_script
from empire_bridge.scripting.sources import Source
from empire_bridge.seats.access import Access
from empire_bridge.seats.connection import ServerGone
from empire_bridge.seats.countries import require_country
from empire_bridge.seats.dialogue import Dialogue
from empire_bridge.seats.jobs import Job, Owner, job
from empire_bridge.seats.pacing import Paced, finish
from empire_bridge.seats.seat import Answer, LocalSeat, Seat
from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.store.plain_text import plain_line, prompt_words
from empire_formats.errors import EmpireError
from empire_port.discipline import printable
from empire_port.editions.interface import CountryStatus
from empire_port.events import EndOfFile, Line
from empire_port.sightings import OwnFigures, Sighting, Vantage

MOST_LINES = 5000  # each is journalled for ever
MOST_READINGS = 500
MOST_PRINTED = 1 << 20
LARGEST_MEMORY = 256 * 1024

MEMORY = NoteKind("script memory", object)
_BUDGET = Budget()

Show = Callable[[str], object]
CallJob = Callable[..., Any]


class Briefing(NamedTuple):
    country: int
    is_deity: bool
    vantage: list[int]  # the true position, which the script is not given
    dialect: dict[str, Any]  # how the edition writes places and asks for listings
    memory: Any


@job
def brief(owner: Owner, who: str, script: str) -> Briefing:
    game = owner.game
    country, commands = require_country(game, who), game.edition.commands
    dialect = {
        "columns_first": game.edition.columns_first,
        "sectors": "dump" if "dump" in commands else "census",
        "ships": "ships" if "ships" in commands else "ship",
    }
    is_deity = game.records.countries()[country].status == CountryStatus.DEITY
    memory = game.notes.get(MEMORY, f"{country} {script}")
    return Briefing(country, is_deity, list(game.records.vantage(country)), dialect, memory)


@job
def remember(owner: Owner, country: int, script: str, memory: Any) -> None:
    owner.game.notes.put(MEMORY, f"{country} {script}", memory)


@job
def read_atlas(owner: Owner, country: int, box: list[int] | None, ours: bool | None) -> list[tables.Table]:
    return tables.known_sectors(owner.game, country, box, ours)


@job
def read_contacts(owner: Owner, country: int) -> list[tables.Table]:
    return tables.known_ships(owner.game, country)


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
    """Log in, run a script and log off. `show` gets what it prints, and `trace` its whole dialogue."""
    briefing = Briefing(*access.call(brief, who=str(who), script=source.name))
    with closing(access.sit(briefing.country)) as seat:
        services = _ScriptServices(seat, briefing, access.call, show, trace)
        finish(services.run(source, arguments or {}, budget))


def run_at_seat(
    seat: LocalSeat, country: int, source: Source, arguments: dict[str, str], show: Show = len
) -> Paced[None]:
    """Run a script in the game's owner, at a seat that is at the Command prompt. It is left there."""
    call = partial(_call_here, seat.game)
    briefing = call(brief, who=str(country), script=source.name)
    services = _ScriptServices(seat, briefing, call, show, len)
    try:
        yield from services.run(source, arguments, _BUDGET)
    finally:
        finish(services.end_command())


@contextmanager
def unattended_seat(game: LiveGame, country: int) -> Iterator[LocalSeat]:
    """A visit with no person at it. `tickle` goes on counting from when the last person left."""
    seat = LocalSeat(game, country, sliced=True)
    try:
        yield seat
    finally:
        with game.transaction():
            last_run = game.records.world().last_run
            seat.close()
            game.apply(game.records.set_last_run(last_run))


def _call_here(game: LiveGame, function: Job, **arguments: Any) -> Any:
    return function(Owner(game, None), **arguments)


class _ScriptServices:
    """What `lua/player.lua` may ask for."""

    def __init__(self, seat: Seat, briefing: Briefing, call: CallJob, show: Show, trace: Show) -> None:
        self._seat = seat
        self._briefing = briefing
        self._call = partial(call, country=briefing.country)
        self._show = show
        self._trace = trace
        self._vantage = Vantage(*briefing.vantage)
        self._lines = self._printed = self._readings = 0
        self._figures: dict[str, Any] = {}  # in the latest Command prompt
        self._dialogue: Dialogue | None = None  # of the latest command
        self._sightings: list[Sighting] = []

    def run(self, source: Source, arguments: dict[str, str], budget: Budget) -> Paced[None]:
        if self._seat.answer.prompt is None:
            raise EmpireError(f"{source.name} was not run: {self._seat.answer.text.strip()}")
        briefing = self._briefing
        self._take_in(self._seat.answer)
        given = {"arguments": arguments, "figures": self._figures, **briefing.dialect}
        given |= {"country": briefing.country, "memory": briefing.memory}
        given |= {"rows": self._vantage.rows, "columns": self._vantage.columns}
        offered = "command", "answer", "give_up", "print", "read", "atlas", "contacts"
        services = {name: getattr(self, name) for name in offered}
        memory = (yield from run_script(source, "player", given, services, budget)) or []
        if len(json.dumps(memory)) > LARGEST_MEMORY:
            raise ScriptFailed(f"{source.name}: empire.memory may hold at most {LARGEST_MEMORY // 1024} KB")
        if memory != (briefing.memory or []):
            self._call(remember, script=source.name, memory=memory)

    def command(self, line: str) -> Paced[dict[str, Any]]:
        with self._speaking():
            yield from self.end_command()  # an error in an answering function may have left one half done
            if self._seat.answer.prompt is None:
                raise Stop(f"the country has left the game: {self._seat.answer.text.strip()}")
            self._sightings = []
            self._dialogue = Dialogue(self._seat, self._hear)
            yield from self._dialogue.begin(line)
            return (yield from self._state(self._dialogue))

    def answer(self, line: str) -> Paced[dict[str, Any]]:
        assert self._dialogue
        with self._speaking():
            yield from self._dialogue.answer(Line(line))
            return (yield from self._state(self._dialogue))

    def give_up(self) -> Paced[dict[str, Any]]:
        assert self._dialogue
        with self._speaking():
            yield from self.end_command()
            return (yield from self._state(self._dialogue))

    def end_command(self) -> Paced[None]:
        if self._dialogue and self._seat.answer.prompt:
            yield from self._dialogue.give_up()

    @contextmanager
    def _speaking(self) -> Iterator[None]:
        if self._lines >= MOST_LINES:
            raise Stop(f"stopped after sending {MOST_LINES:,} lines to the game")
        try:
            yield
        except ServerGone as error:
            raise Stop(str(error)) from error

    def _state(self, dialogue: Dialogue) -> Paced[dict[str, Any]]:
        """The next question with what led up to it, or else the whole command's result."""
        if dialogue.question and dialogue.question.secret:
            yield from dialogue.give_up()
        if dialogue.question:
            latest = dialogue.latest
            return self._figures | {"text": latest.text, "prompt": prompt_words(latest.output).strip()}
        return self._figures | {"text": dialogue.text, "unanswered": dialogue.unanswered}

    def _hear(self, sent: Line | EndOfFile, answer: Answer) -> None:
        self._lines += 1
        self._trace(f"{plain_line(sent.text)}\n" if isinstance(sent, Line) else "\n")
        self._sightings += answer.sightings
        self._take_in(answer)

    def _take_in(self, answer: Answer) -> None:
        self._trace(answer.text)
        for seen in answer.sightings if answer.at_command else ():
            if type(seen) is Vantage:
                self._vantage = seen
            elif type(seen) is OwnFigures and seen.btus is not None:
                minutes = seen.minutes_used if seen.minutes_left is None else seen.minutes_left
                self._figures = {"btus": seen.btus, "minutes": minutes}

    def print(self, text: str) -> None:
        self._printed += len(text) + 100
        if self._printed > MOST_PRINTED:
            raise Stop(f"stopped after printing about {MOST_PRINTED >> 20} MB")
        self._show(printable(text))

    def read(self, report: str) -> Any:
        """What the latest command has shown, as a table."""
        return tables.READERS[report](tables.Sighted(self._sightings, self._vantage, self._briefing.is_deity))

    def atlas(self, choice: dict[str, Any]) -> Any:
        self._count_reading()
        return self._call(read_atlas, box=choice["box"] or None, ours=choice.get("ours"))

    def contacts(self) -> Any:
        self._count_reading()
        return self._call(read_contacts)

    def _count_reading(self) -> None:
        """The game's owner does this work, so the script's own limit of time does not cover it."""
        self._readings += 1
        if self._readings > MOST_READINGS:
            raise Stop(f"stopped after reading the atlas {MOST_READINGS} times")
