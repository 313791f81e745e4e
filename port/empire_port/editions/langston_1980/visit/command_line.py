"""Splitting a command line into words, conditions and a place to copy the output to."""

from empire_port.editions.langston_1980.state.player import MOST_WORDS, Representative
from empire_port.editions.langston_1980.state.typed import NOTHING, Typed, put_text

LONGEST_LINE = 79


def parse(player: Representative, line: str) -> None:
    """A word in quotes may hold spaces. Its closing quote then opens another."""
    buffer, used, starts = player.overlay.words, 0, list[int]()
    player.conditions = ""
    while (line := line.lstrip(" ")) and not line.startswith("|") and len(starts) < MOST_WORDS:
        end = '"' if line.startswith('"') else " "
        word, closer, rest = line.removeprefix('"').partition(end)
        line = closer + rest
        put_text(buffer, word + "\0", used)
        if word.startswith(">"):
            _copy(player, "append" if word.startswith(">>") else "write", word[1:].removeprefix(">"))
        elif word.startswith("?"):
            player.conditions = word[1:]
        else:
            starts.append(used)
        used += len(word) + 1
    if line.startswith("|"):
        if command := line[1:].lstrip(" "):
            _copy(player, "pipe", command)
        else:
            player.say("commands.empty_pipe")
    player.words = [Typed.at(buffer, start) for start in starts] + [NOTHING] * (MOST_WORDS - len(starts))


def _copy(player: Representative, action: str, subject: str) -> None:
    if player.site.allows_files():
        player.site.start_copy(action, subject)
