"""Calling a hook of the house rules. What it asks for is done only once it has returned, and all together."""

import json
import logging
from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, Any

from empire_bridge.scripting import effects
from empire_bridge.scripting.house_files import read_state
from empire_bridge.scripting.sandbox import Budget, ScriptFailed, Stop, run_script
from empire_bridge.scripting.sources import Source
from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_bridge.turns import victory
from empire_bridge.turns.hooks import Date, Hooks
from empire_bridge.turns.schedule import read_progress
from empire_bridge.turns.telegrams import announce, send_telegram
from empire_formats.errors import EmpireError
from empire_port.events import HOST, HostLog

if TYPE_CHECKING:
    from empire_bridge.scripting.house_rules import HouseRules

BUDGET = Budget(instructions=20_000_000, memory=32 << 20, seconds=2)
MOST_ACTIONS = 100
MOST_ANNOUNCEMENTS = 5  # each is a telegram to every country
LARGEST_MEMORY = 64 * 1024

_CALLS = NoteKind("house calls", dict[str, Any])  # a hook's name and its arguments
_LARGEST_SUM = 2**31 - 1
_LONGEST_TEXT = 1 << 13  # more than a telegram holds
_SHOWN = ("number", "name", "status", "sectors", "money", "technology", "research")


def waiting(game: LiveGame) -> list[tuple[str, dict[str, Any]]]:
    return game.notes.items(_CALLS)


def queue(game: LiveGame, hook: str, arguments: list[Any]) -> None:
    latest = max((int(key) for key, _ in waiting(game)), default=0)
    game.notes.put(_CALLS, f"{latest + 1:012}", {"hook": hook, "arguments": arguments})


def forget_all(game: LiveGame) -> None:
    game.notes.clear(_CALLS)


def make_call(house: "HouseRules", key: str, call: dict[str, Any]) -> Generator[None, None, None]:
    """A call leaves the queue in the same commit as its actions, so a crash neither loses nor repeats it."""
    game, rules, hook = house.game, house.rules, call["hook"]
    turn, actions = read_progress(game).begun, _HookActions(game)
    given = call | {"game": _view(game, turn, house.date(turn)), "memory": read_state(game).memory}
    outcome, failure = None, ""
    try:
        outcome = yield from run_script(
            Source(rules.name, rules.text), "house", given, actions.services, BUDGET
        )
        _check(rules.name, hook, outcome, actions)
    except ScriptFailed as error:
        outcome, failure = None, f"House rules, in {hook}: {error}"
    if type(house)(game).rules != rules:
        return  # the host has changed them meanwhile, so the call is made again
    with game.transaction():
        game.notes.delete(_CALLS, key)
        if outcome is None:
            logging.getLogger("empire").warning("%s", failure)
            _log(game, failure)
        else:
            state = read_state(game)
            state.memory, state.granted = outcome["memory"], state.granted | actions.granted
            house.store(state)
            for action in actions.planned:
                action()
        _take_result(house, turn, call, outcome)
    yield


def _view(game: LiveGame, turn: int, date: Date) -> dict[str, Any]:
    countries = [{name: getattr(each, name) for name in _SHOWN} for each in game.records.countries()]
    return {"turn": turn, "year": date.year, "quarter": date.quarter, "countries": countries[1:]}


def _check(name: str, hook: str, outcome: Any, actions: "_HookActions") -> None:
    if len(json.dumps(outcome["memory"])) > LARGEST_MEMORY:
        raise ScriptFailed(f"{name}: house.memory may hold at most {LARGEST_MEMORY // 1024} KB")
    result = outcome.get("result")
    if result and hook == "on_message" and not isinstance(result, str):
        raise ScriptFailed(f"{name}: on_message must return text, or nothing")
    if result and hook == "check_victory" and not actions.is_country(result):
        raise ScriptFailed(f"{name}: check_victory must return a country's number, or nothing")


def _take_result(house: "HouseRules", turn: int, call: dict[str, Any], outcome: Any) -> None:
    first: Any = next(iter(call["arguments"]), None)
    if call["hook"] == "on_message":
        reply = outcome.get("result") if outcome else "The house rules failed on your message. Tell the host."
        if reply:
            send_telegram(house.game, first, reply)
    elif call["hook"] == "check_victory" and (winner := outcome.get("result") if outcome else first):
        victory.judge(house.game, turn, _Verdict(house, int(winner)))


class _Verdict(Hooks):
    """The house rules, with their winner already chosen."""

    def __init__(self, house: Hooks, winner: int) -> None:
        self._house, self._winner = house, winner

    def date(self, turn: int) -> Date:
        return self._house.date(turn)

    def choose_winner(self, turn: int, winner: int | None) -> int | None:
        return self._winner

    def on_victory(self, turn: int, winner: int) -> None:
        self._house.on_victory(turn, winner)


class _HookActions:
    """What a hook has asked for so far."""

    def __init__(self, game: LiveGame) -> None:
        self.planned: list[Callable[[], None]] = []
        self.granted: dict[str, int] = {}
        self.services: dict[str, Callable[..., Any]] = {
            each.__name__: each
            for each in (self.announce, self.telegram, self.log, self.pay, self.set_effect)
        }
        self._game = game
        self._founded = len(game.records.countries())
        self._count = self._announcements = 0

    def is_country(self, number: Any) -> bool:
        return type(number) in (int, float) and number in range(1, self._founded)

    def announce(self, text: str) -> None:
        self._announcements += 1
        if self._announcements > MOST_ANNOUNCEMENTS:
            raise Stop(f"a hook may make at most {MOST_ANNOUNCEMENTS} announcements")
        self._plan(partial(announce, self._game, text[:_LONGEST_TEXT]))

    def telegram(self, country: Any, text: str) -> None:
        self._plan(partial(send_telegram, self._game, self._country(country), text[:_LONGEST_TEXT]))

    def log(self, text: str) -> None:
        self._plan(partial(_log, self._game, f"House rules: {text[:LONGEST_LINE]}"))

    def pay(self, country: Any, amount: Any) -> None:
        dollars = effects.whole_number(amount, "a payment", _LARGEST_SUM)
        game, number = self._game, self._country(country)
        self._plan(lambda: game.apply(game.records.pay(number, dollars)))

    def set_effect(self, name: str, value: Any) -> None:
        self._tally()
        amount = effects.whole_number(value, "an effect's value", effects.LARGEST_VALUE)
        self.granted[effects.effect_name(name, effects.effect_labels(self._game))] = amount

    def _country(self, number: Any) -> int:
        if not self.is_country(number):
            raise EmpireError(f"no country has the number {str(number)[:20]}")
        return int(number)

    def _plan(self, action: Callable[[], None]) -> None:
        self._tally()
        self.planned.append(action)

    def _tally(self) -> None:
        self._count += 1
        if self._count > MOST_ACTIONS:
            raise Stop(f"a hook may do at most {MOST_ACTIONS} things")


def _log(game: LiveGame, text: str) -> None:
    game.step(HOST, HostLog(plain_line(" ".join(text.split()))))
