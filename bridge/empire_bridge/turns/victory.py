"""The victory check, which a host may switch on."""

from typing import NamedTuple

from empire_bridge.store import LiveGame, NoteKind
from empire_bridge.turns.hooks import Hooks
from empire_bridge.turns.schedule import read_schedule
from empire_bridge.turns.telegrams import announce
from empire_port.editions.interface import CountryFacts, CountryStatus, Standing

TURNS_TO_HOLD = 4
_CONTENDING = (CountryStatus.ACTIVE, CountryStatus.DEAD)


class _Lead(NamedTuple):
    country: int
    turns: int


_LEAD = NoteKind("victory", _Lead), "lead"
_WON = NoteKind("victory", str), "won"


def judge(game: LiveGame, turn: int, hooks: Hooks) -> None:
    """Look for a winner and announce one, once. The game goes on until the host stops it."""
    if victory_notice(game):
        return
    schedule, countries = read_schedule(game), game.records.countries()
    standard, how = None, ""
    if schedule.victory == "capitals":
        standard, how = _holder_of_every_capital(game, countries), "by holding every capital"
    elif schedule.victory == "sectors":
        standard = _lasting_leader(game, countries, schedule.victory_sectors)
        how = f"by holding {schedule.victory_sectors} sectors, with no rival above half of that"
    winner = hooks.choose_winner(turn, standard)
    if winner is None or not 0 < winner < len(countries):
        return
    notice = (
        f"{countries[winner].name} has won the game in {hooks.date(turn)}, "
        f"{how if winner == standard else 'by the house rules'}."
    )
    game.notes.put(*_WON, notice)
    announce(game, notice)
    hooks.on_victory(turn, winner)


def victory_notice(game: LiveGame) -> str:
    """What was announced. It is empty until somebody has won."""
    return game.notes.get(*_WON, "")


def start_contest_afresh(game: LiveGame) -> None:
    game.notes.delete(*_LEAD)
    game.notes.delete(*_WON)


def _contenders(game: LiveGame) -> dict[int, Standing]:
    pairs = zip(game.records.countries(), game.records.standings(), strict=True)
    return {each.number: standing for each, standing in pairs if each.status in _CONTENDING}


def _holder_of_every_capital(game: LiveGame, countries: list[CountryFacts]) -> int | None:
    contenders = _contenders(game)
    holders = {each.capital_holder for each in contenders.values()}
    if len(contenders) < 2 or len(holders) != 1:
        return None
    holder = holders.pop()
    return holder if holder in contenders and countries[holder].status == CountryStatus.ACTIVE else None


def _lasting_leader(game: LiveGame, countries: list[CountryFacts], wanted: int) -> int | None:
    held = {number: each.sectors for number, each in _contenders(game).items() if each.sectors * 2 > wanted}
    leader = next(iter(held)) if len(held) == 1 else None
    if leader is None or held[leader] < wanted or countries[leader].status != CountryStatus.ACTIVE:
        game.notes.delete(*_LEAD)
        return None
    earlier, turns = game.notes.get(*_LEAD, (leader, 0))
    turns = turns + 1 if earlier == leader else 1
    game.notes.put(*_LEAD, _Lead(leader, turns))
    return leader if turns >= TURNS_TO_HOLD else None
