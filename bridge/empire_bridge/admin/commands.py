"""The host's commands. Slow work is done here, in the caller, and only the rest in the game's owner."""

import os
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from empire_bridge.admin import jobs, turn_settings
from empire_bridge.seats.access import GameFile
from empire_bridge.seats.jobs import Job
from empire_bridge.store import back_up, check_journal, create_game, read_game_at
from empire_bridge.store.database import read_settings, reading, require_file
from empire_bridge.store.passwords import make_up_password, stored_form
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_formats.clock import format_time, from_datetime
from empire_formats.errors import EmpireError
from empire_formats.typed_text import ESCAPE_CODE, FRAMES, PUNCTUATION, decode_typed
from empire_port.discipline import printable
from empire_port.editions import ruleset

LONGEST_TEXT = 64 * 1024


class CheckFailed(Exception):
    """The journal does not replay to the stored game. The message lists the differences."""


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


def _password(game: GameFile, who: str | None, given: str | None = None) -> str:
    with reading(game) as database:
        settings = read_settings(database)
    longest = ruleset(settings.rules).longest_password
    password = given or make_up_password(longest)
    if given == "" or plain_line(password) != password or len(password) > longest:
        raise EmpireError(f"A password is 1 to {longest} printable Latin-1 characters.")
    whose = game.call(jobs.set_password, who=who, stored=stored_form(password, settings))
    return f"The password for {whose} is " + ("set." if given else f"now: {password}")


def _show(game: GameFile, name: str) -> str:
    text: str = game.call(jobs.read_text, name=name)
    return text.removesuffix("\n") or "(empty)"


def _set(game: GameFile, name: str, source: str) -> str:
    _show(game, name)  # a wrong name is told before a wrong file
    try:
        with open(os.path.expanduser(source), "rb") as file:
            data = file.read(LONGEST_TEXT + 1)
    except OSError as error:
        raise EmpireError(f"{source}: {error.strerror}") from error
    if len(data) > LONGEST_TEXT:
        raise EmpireError(f"{source} is larger than {LONGEST_TEXT // 1024} KB.")
    text = ESCAPE_CODE.sub(
        "", decode_typed(data, source).translate(PUNCTUATION | FRAMES).removesuffix("\x1a")
    )
    # The game shows only whole lines, so the last one must be ended.
    lines = []
    for number, line in enumerate(text.removesuffix("\n").split("\n") if text else [], 1):
        lines.append(plain_line(line) + "\n")
        if len(line) > LONGEST_LINE:
            raise EmpireError(f"{source}, line {number}: longer than {LONGEST_LINE} characters.")
        if lines[-1].count("?") > line.count("?"):
            raise EmpireError(f"{source}, line {number}: the game can show only Latin-1 characters.")
    return f"Set {game.call(jobs.write_text, name=name, text=''.join(lines))}."


def _clear(game: GameFile, name: str) -> str:
    return f"Cleared {game.call(jobs.write_text, name=name, text=None)}."


def _backup(game: GameFile, destination: str) -> str:
    back_up(game, os.path.expanduser(destination))
    return f"Backed up to {destination}."


def _parse_time(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 11:
        return int(text)
    for parse in (datetime.fromisoformat, lambda typed: datetime.strptime(typed, "%a %b %d %H:%M:%S %Y")):
        try:
            moment = parse(text)
        except ValueError:
            continue
        return from_datetime(moment.astimezone() if moment.tzinfo else moment)
    raise EmpireError(f'{text!r} is not a time. Write it as "1990-03-12 09:00", or as the game\'s log does.')


def _history(game: GameFile, moment: str, destination: str) -> str:
    time = _parse_time(moment)
    create_game(os.path.expanduser(destination), *read_game_at(game, time))
    return f"Wrote {destination}: the game as it stood at {format_time(time)}."


def _check(game: GameFile) -> str:
    check = check_journal(game)
    if check.problems:
        raise CheckFailed(printable("\n".join(["The journal does not replay to the game:", *check.problems])))
    return f"{check.entries} journal entries replay to the stored game. {check.unchecked or ''}".strip()


def _turn_setting(name: str) -> Callable[..., str]:
    def run(game: GameFile, setting: str | None = None) -> str:
        return str(game.call(getattr(turn_settings, name), setting=setting))

    return run


def _house_rules(game: GameFile, *words: str) -> str:
    from empire_bridge.admin.script_commands import house_rules_command

    return house_rules_command(game, *words)


def _robot(game: GameFile, *words: str) -> str:
    from empire_bridge.admin.script_commands import robot_command

    return robot_command(game, *words)


class HostCommand(NamedTuple):
    arguments: str  # [optional] ones come last; TEXT... takes the rest of the line
    purpose: str
    run: Callable[..., str]


COMMANDS = {
    "who": HostCommand("", "list the connections", lambda game: _ask_server(game, jobs.list_visitors)),
    "countries": HostCommand("", "list the countries", lambda game: str(game.call(jobs.list_countries))),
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
    "set": HostCommand("NAME FILE", "load a text: greeting, login, logout, bulletin, temp", _set),
    "show": HostCommand("NAME", "print one of those texts, or the game's log", _show),
    "clear": HostCommand("NAME", "empty one of those texts, or the log", _clear),
    "turns": HostCommand(
        "[LENGTH]", "show the turn, or set its length: 30m, 12h, 1d", _turn_setting("turns")
    ),
    "schedule": HostCommand("[on|off]", "hold files of orders for the next turn", _turn_setting("schedule")),
    "victory": HostCommand(
        "[capitals|N|off]", "win by every capital, or by N sectors", _turn_setting("contest")
    ),
    "house-rules": HostCommand(
        "[FILE|off]", "show the house rules, or set them from a Lua file", _house_rules
    ),
    "robot": HostCommand(
        "[ACTION] [NAME]", "list the robots; or add one, or start or stop it for a country", _robot
    ),
    "backup": HostCommand("FILE", "copy the game, with its history, to a new file", _backup),
    "history": HostCommand("TIME FILE", "write the game as it stood at TIME to a new file", _history),
    "check": HostCommand("", "replay the journal and compare it with the stored game", _check),
    "shutdown": HostCommand(
        "[now|wait]", "stop the server at once, or when the players have left", _shutdown
    ),
}


def describe_commands() -> str:
    return "\n".join(f"  {f'{word} {each.arguments}':25} {each.purpose}" for word, each in COMMANDS.items())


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
    require_file(game)
    return printable(command.run(game, *arguments))
