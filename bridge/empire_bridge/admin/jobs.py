"""The half of each host's command that runs in the game's owner."""

import time

from empire_bridge.seats.countries import require_country
from empire_bridge.seats.jobs import Owner, RunningServer, Visitor, job
from empire_bridge.store.passwords import password_field, password_offset
from empire_formats import names
from empire_formats.clock import format_time
from empire_formats.errors import EmpireError
from empire_formats.records import Country
from empire_formats.world import World
from empire_port.events import HOST, HostLog, HostWrite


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


def _name(country: Country) -> str:
    return country.name.replace("\n", "?")  # an old save could otherwise forge a row


def _minutes_since(moment: float) -> str:
    return "{}:{:02}".format(*divmod(int(time.monotonic() - moment), 60))


@job
def list_visitors(owner: Owner) -> str:
    labels = {n: f"{n:2} {_name(country)}" for n, country in enumerate(owner.game.countries())}
    rows = [
        f"@{visit.client:<6} {'(logging in)' if visit.country is None else labels.get(visit.country, '?'):34}"
        f" {_minutes_since(visit.opened):>7} {_minutes_since(visit.last_heard):>6}  {visit.origin}"
        for visit in _hub(owner).visits.values()
    ]
    heading = f"{'Line':7} {'Country':34} {'On':>7} {'Idle':>6}  From"
    return "\n".join([heading, *rows]) if rows else "Nobody is connected."


@job
def list_countries(owner: Owner) -> str:
    playing = owner.game.playing()
    rows = [
        f"{number:2} {_name(country):31} {getattr(country.status, 'name', '?').lower():8}"
        f" {'now' if number in playing else format_time(country.last_on)}"
        for number, country in enumerate(owner.game.countries())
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
    if who is None:
        file, offset, whose = names.WORLD, password_offset(World), "founding a country"
    else:
        number = require_country(game, who)
        whose = _name(game.countries()[number])
        if number in game.playing():
            # The player's own copy of the record would be written back over the change.
            raise EmpireError(f"{whose} is logged on. Use `remove` first.")
        file, offset = names.COUNTRIES, number * Country.codec.size + password_offset(Country)
    game.step(HOST, HostWrite(file, password_field(stored), offset))
    game.step(HOST, HostLog(f"The host set the password for {whose}."))
    return whose


@job
def read_text(owner: Owner, name: str) -> str:
    return owner.game.read_file(name).decode("latin-1")


@job
def write_text(owner: Owner, name: str, text: str) -> None:
    owner.game.step(HOST, HostWrite(name, text.encode("latin-1")))
