"""The half of each host's command that runs in the game's owner."""

import time
from contextlib import closing

from empire_bridge.seats.countries import require_country
from empire_bridge.seats.founding import found_country
from empire_bridge.seats.jobs import Owner, RunningServer, Visitor, job
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError
from empire_port.editions.interface import CountryFacts
from empire_port.events import HostLog


def _hub(owner: Owner) -> RunningServer:
    if owner.hub is None:
        raise EmpireError(f"No server is running {owner.game.path}.")
    return owner.hub


def _visits_of(owner: Owner, who: str) -> list[Visitor]:
    visits = _hub(owner).visits.values()
    found = [visit for visit in visits if f"@{visit.client}" == who]
    if not found and not who.startswith("@"):
        number = require_country(owner.game, who)
        found = [visit for visit in visits if visit.country == number]
    if not found:
        raise EmpireError(f"{who} is not connected. `who` lists those who are.")
    return found


def _name(country: CountryFacts) -> str:
    return country.name.replace("\n", "?")  # an old save could otherwise forge a row


def _minutes_since(moment: float) -> str:
    return "{}:{:02}".format(*divmod(int(time.monotonic() - moment), 60))


@job
def list_visitors(owner: Owner) -> str:
    labels = {each.number: f"{each.number:2} {_name(each)}" for each in owner.game.records.countries()}
    rows = [
        f"@{visit.client:<6} {'(logging in)' if visit.country is None else labels.get(visit.country, '?'):34}"
        f" {_minutes_since(visit.opened):>7} {_minutes_since(visit.last_heard):>6}  {visit.origin}"
        + (" (dropped; the seat waits)" if visit.is_waiting else "")
        for visit in _hub(owner).visits.values()
    ]
    heading = f"{'Line':7} {'Country':34} {'On':>7} {'Idle':>6}  From"
    return "\n".join([heading, *rows]) if rows else "Nobody is connected."


@job
def list_countries(owner: Owner) -> str:
    playing = owner.game.playing()
    rows = [
        f"{number:2} {_name(country):31} {country.status:8}"
        f" {'now' if number in playing else format_time(country.last_on)}"
        for number, country in enumerate(owner.game.records.countries())
    ]
    return "\n".join([f"{'#':>2} {'Country':31} {'Status':8} Last on", *rows])


@job
def send_message(owner: Owner, text: str, who: str | None = None) -> str:
    visits = list(_hub(owner).visits.values()) if who is None else _visits_of(owner, who)
    for visit in visits:
        visit.notice(f"Message from the host: {text}")
    return f"Sent to {len(visits)} connected."


@job
def remove_player(owner: Owner, who: str) -> str:
    for visit in _visits_of(owner, who):
        visit.dismiss("The host has disconnected you. All that you have done is saved.")
    return f"Disconnected {who}."


@job
def shut_down(owner: Owner, wait: bool) -> str:
    hub = _hub(owner)
    hub.shut_down(wait=wait)
    players = [visit for visit in hub.visits.values() if visit.country is not None]
    if not (wait and players):
        return "Shutting down."
    for visit in players:
        visit.notice("The server will shut down when everyone has left.")
    return f"Nobody else may connect. Shutting down when the players have left ({len(players)} now)."


@job
def set_password(owner: Owner, who: str | None, stored: str) -> str:
    """Store a country's password or, for nobody, the one that founds a country. Returns whose it is."""
    game = owner.game
    number = None if who is None else require_country(game, who)
    whose = "founding a country" if number is None else _name(game.records.countries()[number])
    was_waiting = number is not None and owner.hub and owner.hub.end_wait(number)
    if number in game.playing() and not was_waiting:
        # The player's own copy of the record would be written back over the change.
        raise EmpireError(f"{whose} is logged on. Use `remove` first.")
    game.apply(
        [*game.records.set_password(number, stored), HostLog(f"The host set the password for {whose}.")]
    )
    return whose


@job
def add_country(owner: Owner, name: str, stored: str) -> int | None:
    with closing(found_country(owner.game, name, stored)) as seat:
        return seat.country
