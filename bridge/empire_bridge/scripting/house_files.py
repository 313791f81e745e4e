"""House rules as a game keeps them: in two extra files of its own, so that they are journalled with it."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from empire_bridge.scripting.effects import Effect
from empire_bridge.store import LiveGame
from empire_formats.errors import EmpireError
from empire_port.events import HOST, HostWrite

VERSION = 1
RULES_FILE, STATE_FILE = "house.rules", "house.state"


@dataclass
class Rules:
    """A script, and what it declared when the host set it. The calendar and the effects need no Lua."""

    name: str = ""
    text: str = ""
    start_year: int | None = None  # None without a calendar
    space_race: bool = True  # whether the second slowdown counts
    effects: list[Effect] = field(default_factory=list)
    hooks: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.effects = [Effect(*effect) for effect in self.effects]


@dataclass
class State:
    year: int | None = None  # the calendar's. It outlasts the rules, so that it never goes back
    applied: dict[str, int] = field(default_factory=dict)  # to each factor
    granted: dict[str, int] = field(default_factory=dict)  # by hooks, to each effect
    memory: Any = None


def read_rules(game: LiveGame) -> Rules:
    rules: Rules = _read(game, RULES_FILE, Rules)
    return rules


def read_state(game: LiveGame) -> State:
    state: State = _read(game, STATE_FILE, State)
    return state


def write(game: LiveGame, value: Rules | State) -> None:
    name = RULES_FILE if isinstance(value, Rules) else STATE_FILE
    data = json.dumps({"version": VERSION, **asdict(value)}, sort_keys=True).encode() + b"\n"
    if data != game.read_file(name):
        game.step(HOST, HostWrite(name, data))


def _read(game: LiveGame, name: str, kind: type) -> Any:
    if not (data := game.read_file(name)):
        return kind()
    try:
        stored = dict(json.loads(data))
        if stored.pop("version") == VERSION:
            return kind(**stored)
    except (ValueError, KeyError, TypeError):
        pass
    raise EmpireError(f"{game.path}: its {name} is damaged, or is from a later release.")
