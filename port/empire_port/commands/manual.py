"""The command list, `help`, `doc` and `log`."""

from empire_port.dialogue.pages import show_page
from empire_port.events import LogTo
from empire_port.manual import pages
from empire_port.state.command import Command
from empire_port.state.player import Player

_COLUMN_WIDTH = 25
_SAME_TOPIC = {"?": "commands", "list": "commands", "empcre": "hosting", "seremp": "hosting"}


def list_commands(player: Player) -> None:
    list_costs(player)
    player.say("frame.after_command_list")


def list_costs(player: Player) -> None:
    player.write("Empire commands are:\n\n")
    row = ""
    for word in sorted(word for word, command in player.rules.commands.items() if command.listed):
        row += list_entry(player.rules.commands[word])
        if len(row) > 2 * _COLUMN_WIDTH:
            player.write(row + "\n")
            row = ""
        else:
            row += " " * (-len(row) % _COLUMN_WIDTH)
    if row:
        player.write(row + "\n")


def list_entry(command: Command) -> str:
    if not command.cost:
        return command.word
    return f"{command.word} - {command.cost} BTU" + ("" if command.cost == 1 else "'s")


def help_on(player: Player) -> None:
    _show_topics(player, "help")


def doc(player: Player) -> None:
    _show_topics(player, "doc")


def _show_topics(player: Player, shelf: str) -> None:
    if player.line.at_end:
        list_commands(player)
    while not player.line.at_end:
        topic = player.line.take_word()
        page = _page(player, shelf, topic.lower())
        if page:
            show_page(player, page)
        else:
            player.write(f'No {shelf} for topic "{topic}"\n')


def _page(player: Player, shelf: str, topic: str) -> str | None:
    if original := player.wording.original_pages.get(shelf, {}).get(topic):
        return original
    page = pages(shelf).get(_SAME_TOPIC.get(topic, topic))
    if page and shelf == "help" and (command := player.rules.commands.get(topic)):
        return f"{list_entry(command)}: {command.summary}.\n\n{page}"
    return page


def log(player: Player) -> None:
    # The original passes the file's name without ending it, so the rest of the line is all name.
    name = player.line.rest or None
    if player.connection.local:
        player.screen.sent.append(LogTo(name))
        player.complain("logging turned on" if name else "logging turned off")
    elif name:
        player.complain(player.text("frame.log_is_local"))
