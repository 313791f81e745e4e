"""The host's `pause`, `resume` and `minutes`."""

from empire_bridge.seats.bans import reopen_game
from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store import LiveGame
from empire_bridge.store.plain_text import whole_number
from empire_bridge.turns.telegrams import announce
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError
from empire_port.events import HostLog

_MINUTES_IN_A_DAY = 24 * 60


def _shared_game(owner: Owner) -> LiveGame:
    if owner.game.settings.solo_country is not None:
        raise EmpireError(
            "This is a solo game: its clock runs while its player is there, and at no other time."
        )
    return owner.game


@job
def pause(owner: Owner) -> str:
    game = _shared_game(owner)
    if not game.is_paused:
        game.run_clock(0)
        announce(game, "The host has paused the game. Its clock stands still until the host resumes it.")
    return f"The game is paused at {format_time(game.now())}."


@job
def resume(owner: Owner) -> str:
    game = _shared_game(owner)
    if not game.is_paused:
        return "The game is not paused."
    reopen_game(game)
    game.run_clock(None)
    announce(game, "The host has resumed the game.")
    return f"The game goes on from {format_time(game.now())}."


@job
def minutes(owner: Owner, setting: str | None) -> str:
    game = owner.game
    if setting is not None:
        if not (minutes := whole_number(setting, 1, _MINUTES_IN_A_DAY)):
            raise EmpireError(f"Use: minutes N, from 1 to {_MINUTES_IN_A_DAY}, which is no limit")
        game.apply([*game.records.set_minutes(minutes), HostLog(f"The host set {minutes} minutes a day.")])
    return f"Each country may be on for {game.records.world().minutes} minutes a day."
