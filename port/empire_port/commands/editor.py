"""The small line editor for telegrams, messages, propaganda and the host's texts."""

import re

from empire_formats import names
from empire_formats.records import TELEGRAM_MAX
from empire_port.arithmetic import u16
from empire_port.state.player import Player

LONGEST_TEXT = TELEGRAM_MAX - 1
_LINE_NUMBER = re.compile(r".[^0-9]*([0-9]+) *", re.DOTALL)


async def compose(player: Player, what: str, file_name: str = "", header: str = "") -> str | None:
    """Text typed, or taken from one of the host's texts, and then edited. None if it is cancelled."""
    editor = _Editor(player, what, header)
    if file_name:
        # The original opens any file in the game's folder, passwords and all.
        known = {name.lower(): name for name in names.HOST_TEXTS}.get(file_name.lower())
        if not (known and editor.load(known)):
            player.write(f"** can't read file '{file_name}'\n")
            return None
    else:
        player.say("post.begin_text", what=what, room=editor.room)
        await editor.append()
    return editor.text if await editor.revise(may_be_empty=False) else None


async def edit_file(player: Player, name: str) -> None:
    """A missing file is made at once, and stays even if the edit is cancelled."""
    editor = _Editor(player, "edit")
    if not editor.load(name):
        player.game.files.replace(name, b"")
        await editor.append()
    if await editor.revise(may_be_empty=True):
        player.game.files.replace(name, editor.text.encode("latin-1"))


class _Editor:
    def __init__(self, player: Player, what: str, header: str = "") -> None:
        self.player = player
        self.what = what
        self.header = header
        self.lines: list[str] = []

    @property
    def text(self) -> str:
        return self.header + "".join(line + "\n" for line in self.lines)

    @property
    def room(self) -> int:
        return LONGEST_TEXT - len(self.text)

    def load(self, name: str) -> bool:
        """As much as fits. Its last character becomes a line feed, whatever it was."""
        content = (self.player.game.files.read(name) or b"")[:LONGEST_TEXT]
        if content:
            self.lines = content[:-1].partition(b"\0")[0].decode("latin-1").split("\n")
        return bool(content)

    async def append(self) -> None:
        player = self.player
        while self.room and await player.read(f"{len(self.lines) + 1}: ") and player.line.text != ".":
            self.lines.append(player.line.text[: self.room - 1])

    async def revise(self, *, may_be_empty: bool) -> bool:
        """True to send. An empty answer sends, and so does a hang-up."""
        player = self.player
        while self.text or may_be_empty:
            if not await player.read(player.text("post.editor_prompt")) or player.line.at_end:
                return True
            player.line.skip_blanks()
            match player.line.peek().lower():
                case "s":
                    return True
                case "c":
                    player.write(f"** {self.what} cancelled\n")
                    return False
                case "l":
                    player.write("".join(f"{number}: {line}\n" for number, line in enumerate(self.lines, 1)))
                case "r":
                    self._replace()
                case "d":
                    self._delete()
                case "i":
                    self._insert()
                case "a":
                    await self.append()
        player.write(f"** empty {self.what} - cancelled\n")
        return False

    def _chosen_line(self, usage: str, *, lowest: int = 1) -> int | None:
        """The index of the line whose number is typed. The cursor moves past that number."""
        line = self.player.line
        if not (typed := _LINE_NUMBER.match(line.text, line.position)):
            self.player.say(usage)
            return None
        if not lowest <= (number := u16(int(typed[1]))) <= len(self.lines):
            self.player.complain("invalid line number")
            return None
        line.position = typed.end()
        return max(0, number - 1)

    def _replace(self) -> None:
        player = self.player
        if (index := self._chosen_line("post.how_to_replace")) is None:
            return
        delimiter = player.line.take()
        if not delimiter or player.line.rest.count(delimiter) < 2:
            player.say("post.how_to_replace")
            return
        old, new, _ = player.line.rest.split(delimiter, 2)
        if not self.lines[index] or old not in self.lines[index]:
            player.write(f"** '{old}' not found\n")
        elif len(new) - len(old) > self.room:
            player.complain(player.text("post.no_room_to_replace"))
        else:
            self.lines[index] = self.lines[index].replace(old, new, 1)

    def _delete(self) -> None:
        if (index := self._chosen_line("post.how_to_delete")) is not None:
            del self.lines[index]

    def _insert(self) -> None:
        if (index := self._chosen_line("post.how_to_insert", lowest=0)) is None:
            return
        if len(self.player.line.rest) < self.room:
            self.lines.insert(index, self.player.line.rest)
        else:
            self.player.complain(self.player.text("post.no_room_to_insert"))
