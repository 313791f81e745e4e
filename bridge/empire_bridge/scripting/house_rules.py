"""The turn hooks of a game with house rules. They apply the calendar and effects, and queue Lua's calls."""

from collections import Counter
from collections.abc import Generator
from functools import cached_property

from empire_bridge.scripting import effects, house_calls
from empire_bridge.scripting.calendar import SECOND_SLOWDOWN, SLOWDOWN, next_year
from empire_bridge.scripting.house_files import Rules, State, read_rules, read_state, write
from empire_bridge.store import LiveGame
from empire_bridge.store.settings import HOUSE_RULES
from empire_bridge.turns.hooks import Date, Hooks
from empire_bridge.turns.schedule import read_progress

_MOST_WAITING_MESSAGES = 50


class HouseRules(Hooks):
    def __init__(self, game: LiveGame) -> None:
        self.game = game

    @cached_property
    def rules(self) -> Rules:
        return read_rules(self.game)

    def date(self, turn: int) -> Date:
        year = read_state(self.game).year
        return super().date(turn) if year is None or self.rules.start_year is None else Date(year, 1)

    def totals(self, state: State) -> Counter[str]:
        """Of each effect, in the turn that is under way."""
        year = super().date(read_progress(self.game).begun).year
        if self.rules.start_year is not None and state.year is not None:
            year = state.year
        return effects.totals(self.rules.effects, year, state.granted)

    def following_year(self, state: State) -> int | None:
        if state.year is None or self.rules.start_year is None:
            return state.year
        totals = self.totals(state)
        return next_year(state.year, totals[SLOWDOWN], totals[SECOND_SLOWDOWN] * self.rules.space_race)

    def store(self, state: State) -> None:
        """Write the state, and bring the world's factors into line with it."""
        state.applied = effects.apply_to_world(self.game, self.totals(state), state.applied)
        write(self.game, state)

    def on_turn(self, turn: int) -> None:
        state = read_state(self.game)
        state.year = self.following_year(state)
        self.store(state)
        self._queue("on_turn")

    def on_message(self, country: int, text: str) -> str | None:
        if len(house_calls.waiting(self.game)) >= _MOST_WAITING_MESSAGES:
            return "The house rules have too many messages to read. Write again later."
        if self._queue("on_message", country, text):
            return "The house rules have your message. Any answer will come by telegram."
        return None

    def choose_winner(self, turn: int, winner: int | None) -> int | None:
        return None if self._queue("check_victory", winner) else winner

    def on_victory(self, turn: int, winner: int) -> None:
        self._queue("on_victory", winner)

    def settle(self) -> Generator[None, None, None]:
        while calls := house_calls.waiting(self.game):
            yield from house_calls.make_call(HouseRules(self.game), *calls[0])

    def _queue(self, hook: str, *arguments: object) -> bool:
        if hook in self.rules.hooks:
            house_calls.queue(self.game, hook, list(arguments))
        return hook in self.rules.hooks


def hooks_of(game: LiveGame) -> Hooks:
    return HouseRules(game) if HOUSE_RULES in game.settings.extras else Hooks()


def current_date(game: LiveGame) -> Date:
    return hooks_of(game).date(read_progress(game).begun)
