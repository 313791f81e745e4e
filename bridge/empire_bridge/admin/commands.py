"""The host's commands. Slow work is done here, in the caller, and only the rest in the game's owner."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from empire_bridge.admin import banning, clock, jobs, safekeeping, status, texts, turn_settings
from empire_bridge.admin.script_commands import house_rules_command, robot_command
from empire_bridge.scripting.library import allow_scripts
from empire_bridge.seats.access import GameFile
from empire_bridge.seats.jobs import Job
from empire_bridge.store import read_settings_of
from empire_bridge.store.database import require_file
from empire_bridge.store.passwords import make_up_password, stored_form
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_formats.errors import EmpireError
from empire_formats.typed_text import PUNCTUATION
from empire_port.discipline import printable
from empire_port.editions import ruleset


def _ask_server(game: GameFile, job: Job, **arguments: Any) -> str:
    if not game.is_served():
        raise EmpireError(f"No server is running {game}.")
    return str(game.call(job, **arguments))


def _say(game: GameFile, text: str, who: str | None = None) -> str:
    if len(text) > LONGEST_LINE:
        raise EmpireError(f"A message may have at most {LONGEST_LINE} characters.")
    return _ask_server(game, jobs.send_message, text=text.translate(PUNCTUATION), who=who)


def _shutdown(game: GameFile, when: str = "now") -> str:
    if when.lower() not in ("now", "wait"):
        raise EmpireError("Use: shutdown [now|wait]")
    return _ask_server(game, jobs.shut_down, wait=when.lower() == "wait")


def _stored_password(game: GameFile, given: str | None) -> tuple[str, str]:
    """A password, made up unless it is given, and its stored form."""
    settings = read_settings_of(game)
    longest = ruleset(settings.rules).longest_password
    password = given or make_up_password(longest)
    if given == "" or plain_line(password) != password or len(password) > longest:
        raise EmpireError(f"A password is 1 to {longest} printable Latin-1 characters.")
    return password, stored_form(password, settings)


def _password(game: GameFile, who: str | None, given: str | None = None) -> str:
    password, stored = _stored_password(game, given)
    whose = game.call(jobs.set_password, who=who, stored=stored)
    return f"The password for {whose} is " + ("set." if given else f"now: {password}")


def _add(game: GameFile, name: str, given: str | None = None) -> str:
    password, stored = _stored_password(game, given)
    number = game.call(jobs.add_country, name=name, stored=stored)
    return f"Founded {name}, country {number}." + ("" if given else f" Its password is: {password}")


def _in_owner(job: Job, *names: str) -> Callable[..., str]:
    """A command that is one job. The arguments that are not typed are None."""
    return lambda game, *typed: str(game.call(job, **dict(zip_longest(names, typed))))


class HostCommand(NamedTuple):
    arguments: str  # [optional] ones come last; TEXT... takes the rest of the line
    purpose: str
    run: Callable[..., str]


COMMANDS = {
    "status": HostCommand(
        "[--json]", "show the clock, players, robots, queue, disk and backups", status.status
    ),
    "who": HostCommand("", "list the connections", lambda game: _ask_server(game, jobs.list_visitors)),
    "countries": HostCommand("", "list the countries", _in_owner(jobs.list_countries)),
    "say": HostCommand("TEXT...", "send a message to everyone connected", _say),
    "tell": HostCommand(
        "WHO TEXT...",
        "send a message to one country (name or number) or line (@N)",
        lambda game, who, text: _say(game, text, who),
    ),
    "remove": HostCommand(
        "WHO",
        "disconnect a country or a line",
        lambda game, who: _ask_server(game, jobs.remove_player, who=who),
    ),
    "password": HostCommand("COUNTRY [NEW]", "set a country's password, or make one up", _password),
    "creation-password": HostCommand(
        "[NEW]", "the same, for founding a country", lambda game, new=None: _password(game, None, new)
    ),
    "add": HostCommand("NAME [PASSWORD]", "found a country for a player", _add),
    "ban": HostCommand(
        "[WHO]", "list the bans, or ban a country, an address or a network", _in_owner(banning.ban, "who")
    ),
    "unban": HostCommand("WHO", "lift a ban", _in_owner(banning.unban, "who")),
    "set": HostCommand("NAME FILE", "load a text: greeting, login, logout, bulletin, temp", texts.load),
    "show": HostCommand("NAME", "print one of those texts, or the game's log", texts.show),
    "clear": HostCommand("NAME", "empty one of those texts, or the log", texts.clear),
    "pause": HostCommand("", "stop the game's clock, as for a holiday", _in_owner(clock.pause)),
    "resume": HostCommand("", "start it again from where it stands", _in_owner(clock.resume)),
    "minutes": HostCommand(
        "[N]", "show or set each country's minutes a day", _in_owner(clock.minutes, "setting")
    ),
    "turns": HostCommand(
        "[LENGTH]",
        "show the turn, or set its length: 30m, 12h, 1d",
        _in_owner(turn_settings.turns, "setting"),
    ),
    "schedule": HostCommand(
        "[on|off]", "hold files of orders for the next turn", _in_owner(turn_settings.schedule, "setting")
    ),
    "victory": HostCommand(
        "[RULE] [stop]",
        "win by: capitals, conquest, N sectors or off; stop ends the game then",
        _in_owner(turn_settings.contest, "setting", "afterwards"),
    ),
    "house-rules": HostCommand(
        "[FILE|off]", "show the house rules, or set them from a Lua file", house_rules_command
    ),
    "robot": HostCommand(
        "[ACTION] [NAME] [STRENGTH]",
        "list the robots; or add one, or start or stop it for a country",
        robot_command,
    ),
    "scripts": HostCommand(
        "[on|off]", "let players upload and run scripts", _in_owner(allow_scripts, "setting")
    ),
    "backup": HostCommand("FILE", "copy the game, with its history, to a new file", safekeeping.backup),
    "backups": HostCommand(
        "[EVERY] [KEEP] [FOLDER]",
        "list the automatic backups; or set them: 6h, 1d, off, now",
        safekeeping.rotate,
    ),
    "restore": HostCommand("FILE", "put a backup in the game's place", safekeeping.restore),
    "history": HostCommand(
        "TIME FILE", "write the game as it stood at TIME to a new file", safekeeping.history
    ),
    "check": HostCommand("", "replay the journal and compare it with the stored game", safekeeping.check),
    "prune": HostCommand("TIME", "drop the history before TIME", safekeeping.prune),
    "shutdown": HostCommand(
        "[now|wait]", "stop the server at once, or when the players have left", _shutdown
    ),
}


def describe_commands() -> str:
    return "\n".join(f"  {f'{word} {each.arguments}':32} {each.purpose}" for word, each in COMMANDS.items())


def run_command(game: GameFile, words: Sequence[str]) -> str:
    """Carry out one command, and return what to tell the host."""
    word, arguments = words[0].lower(), list(words[1:])
    if word in ("help", "?"):
        return describe_commands()
    if word not in COMMANDS:
        raise EmpireError(f"There is no command {words[0]!r}. The commands are:\n{describe_commands()}")
    command = COMMANDS[word]
    wanted = command.arguments.split()
    if command.arguments.endswith("...") and len(arguments) > len(wanted):
        arguments[len(wanted) - 1 :] = [" ".join(arguments[len(wanted) - 1 :])]
    if not sum(not name.startswith("[") for name in wanted) <= len(arguments) <= len(wanted):
        raise EmpireError(f"Use: {word} {command.arguments}".strip())
    if word != "restore":
        require_file(game)
    return printable(command.run(game, *arguments))
