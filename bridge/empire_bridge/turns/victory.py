"""The victory check, which a host may switch on."""

from dataclasses import replace
from typing import NamedTuple

from empire_bridge.seats.bans import close_game, reopen_game
from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.turns.hooks import Hooks
from empire_bridge.turns.schedule import Schedule, keep_turns, read_schedule, set_turn_length
from empire_bridge.turns.telegrams import announce
from empire_port.editions.interface import CountryStatus

TURNS_TO_HOLD = 4
CONQUEST_TURN_ETUS = 48

_LEAST_SHARE_OF_LAND = 6  # as a divisor; so that nobody wins while most of the world is still empty
_CONTENDING = (CountryStatus.ACTIVE, CountryStatus.DEAD)


class Placing(NamedTuple):
    """A row of the standings."""

    number: int
    name: str
    status: CountryStatus
    sectors: int
    money: int
    technology: float
    is_winner: bool = False


class Lead(NamedTuple):
    """Who has had enough land to win, and at how many turns running."""

    country: int
    turns: int


_LEAD = NoteKind("victory", Lead), "lead"
_WON = NoteKind("victory", str), "won"
_STANDINGS = NoteKind("victory", list[Placing]), "standings"


def play_for_conquest(game: LiveGame) -> None:
    """Set the turns and the victory of a solo game."""
    with game.transaction():
        set_turn_length(game, CONQUEST_TURN_ETUS * game.records.world().seconds_per_etu)
        keep_turns(game, replace(read_schedule(game), victory="conquest"))


def describe_goal(game: LiveGame) -> str:
    schedule = read_schedule(game)
    if schedule.victory == "capitals":
        return "To win, hold every capital."
    if schedule.victory == "sectors":
        return (
            f"To win, hold {schedule.victory_sectors} sectors for {TURNS_TO_HOLD} turns, "
            "with no rival above half of that."
        )
    if schedule.victory == "conquest":
        return (
            f"To win, hold every capital, or hold more land than all your rivals together, "
            f"and at least {_least_land(game)} sectors, for {TURNS_TO_HOLD} turns running."
        )
    return "There is no victory check."


def judge(game: LiveGame, turn: int, hooks: Hooks) -> None:
    """At the end of a turn: look for a winner and announce one, once."""
    if victory_notice(game):
        return
    standard, how = _standard_winner(game, read_schedule(game))
    winner = hooks.choose_winner(turn, standard)
    if winner is not None and 0 < winner < len(game.records.countries()):
        declare_winner(
            game, winner, f"in {hooks.date(turn)}, {how if winner == standard else 'by the house rules'}"
        )
        hooks.on_victory(turn, winner)


def declare_winner(game: LiveGame, winner: int, how: str) -> None:
    notice = f"{game.records.countries()[winner].name} has won the game {how}."
    ranks = [each._replace(is_winner=each.number == winner) for each in standings(game)]
    with game.transaction():
        game.notes.put(*_WON, notice)
        game.notes.put(*_STANDINGS, sorted(ranks, key=lambda each: not each.is_winner))
        announce(game, notice)
        if read_schedule(game).victory_ends_game:
            close_game(game, f"The game is over. {notice}")


def victory_notice(game: LiveGame) -> str:
    """What was announced. It is empty until somebody has won."""
    return game.notes.get(*_WON, "")


def final_standings(game: LiveGame) -> list[Placing]:
    """As they were at the victory, the winner first. Empty until somebody has won."""
    return game.notes.get(*_STANDINGS) or []


def standings(game: LiveGame) -> list[Placing]:
    """Of every country that has played, the largest first. They are secret until somebody has won."""
    ranks = [
        Placing(each.number, each.name, each.status, standing.sectors, each.money, each.technology)
        for each, standing in zip(game.records.countries(), game.records.standings(), strict=True)
        if each.status in (*_CONTENDING, CountryStatus.RESIGNED)
    ]
    return sorted(ranks, key=lambda each: -each.sectors)


def current_lead(game: LiveGame) -> Lead | None:
    return game.notes.get(*_LEAD)


def start_contest_afresh(game: LiveGame) -> None:
    for kind, key in (_LEAD, _WON, _STANDINGS):
        game.notes.delete(kind, key)
    reopen_game(game)


def _standard_winner(game: LiveGame, schedule: Schedule) -> tuple[int | None, str]:
    if not schedule.victory:
        return None, ""
    if schedule.victory != "sectors" and (holder := holder_of_every_capital(game)):
        return holder, "by holding every capital"
    ranks = standings(game)
    active = [each.number for each in ranks if each.status == CountryStatus.ACTIVE]
    if len(active) == 1 < len(ranks):
        return active[0], "as the last country standing"
    if schedule.victory == "capitals" or not active:
        return None, ""
    first, *rivals = [each for each in ranks if each.status in _CONTENDING]
    held, runner_up = first.sectors, rivals[0].sectors if rivals else 0
    if schedule.victory == "sectors":
        is_enough = held >= schedule.victory_sectors >= 2 * runner_up
        how = f"by holding {schedule.victory_sectors} sectors, with no rival above half of that"
    else:
        is_most = held > sum(each.sectors for each in rivals)
        is_enough = bool(rivals) and is_most and held >= _least_land(game)
        how = "by holding most of the settled land"
    return _lasting_leader(game, first.number if is_enough and first.number in active else None), how


def _least_land(game: LiveGame) -> int:
    return sum(owner is not None for owner in game.records.owners()) // _LEAST_SHARE_OF_LAND


def holder_of_every_capital(game: LiveGame) -> int | None:
    countries = game.records.countries()
    pairs = zip(countries, game.records.standings(), strict=True)
    holders = [standing.capital_holder for each, standing in pairs if each.status in _CONTENDING]
    if len(holders) < 2 or len(set(holders)) != 1 or holders[0] >= len(countries):
        return None
    return holders[0] if countries[holders[0]].status == CountryStatus.ACTIVE else None


def _lasting_leader(game: LiveGame, leader: int | None) -> int | None:
    if leader is None:
        game.notes.delete(*_LEAD)
        return None
    earlier, turns = game.notes.get(*_LEAD, (leader, 0))
    turns = turns + 1 if earlier == leader else 1
    game.notes.put(*_LEAD, Lead(leader, turns))
    return leader if turns >= TURNS_TO_HOLD else None
