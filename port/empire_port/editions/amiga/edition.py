"""A ruleset of the Amiga family, as an edition."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Self

from empire_formats import names
from empire_formats.errors import EmpireError
from empire_formats.records import NAME_MAX
from empire_port.editions.amiga.client import AmigaReferee
from empire_port.editions.amiga.records import AmigaRecords, map_passwords
from empire_port.editions.interface import (
    WORLD_CHOICES,
    Contents,
    Edition,
    NewWorld,
    Records,
    Referee,
    WorldOrder,
)
from empire_port.state.command import Command
from empire_port.state.files import Files
from empire_port.state.fixes import Fix, fixes_named
from empire_port.state.ruleset import Ruleset
from empire_port.text import Wording

if TYPE_CHECKING:
    from empire_port.creation.console import Console
    from empire_port.creation.maker import Maker


class AmigaEdition(Ruleset, Edition):
    commands: Mapping[str, Command]

    required_files = names.REQUIRED
    texts = MappingProxyType(
        {
            "greeting": names.CONNECT_MESSAGE,
            "login": names.LOGIN_MESSAGE,
            "logout": names.LOGOUT_MESSAGE,
            "bulletin": names.BULLETIN,
            "temp": names.SCRATCH,
            "log": names.LOG,
        }
    )
    clock_offset = 0
    longest_name = longest_password = NAME_MAX
    # Those of the answer files that came with the original.
    usual_deity_password = "godpassword"
    usual_creation_password = "creationpassword"
    how_to_found = f"""\
Nobody has founded a country in this world yet. To found yours:
  1. Type a name for it, then y.
  2. Type the creation password: {usual_creation_password}, unless you chose another.
  3. Choose your own password, and type it twice. Passwords do not show.
The deity, who can see and change everything, is god. Its password is
{usual_deity_password}, unless you chose another.
"""
    first_steps = """
You begin with two sanctuaries, at row,column 0,0 and 0,1. Try these:
  map -3:3,-3:4     the land around you: - is wilderness, . sea, ^ mountain
  census #          what your sectors hold
  move c 0,0 20     send out 20 civilians: steer with u d l r, and end with e
  designate 1,0 m   make a sector that you have settled a mine
  help              all the commands
  bye               leave; the game is saved after every line
The prompt shows your BTUs, which commands use up, and your minutes left today.
"""
    first_look = ("nation", "census #", "map -4:4,-4:4")
    telegram_room = 510  # the least of any of these rulesets
    addressed_messages = True
    has_robots = True

    def with_fixes(self, names: Iterable[str]) -> Self:
        return replace(self, fixes=self.fixes | fixes_named(names))

    @property
    def fix_names(self) -> Sequence[str]:
        return tuple(Fix)

    def referee(self, contents: Contents, wording: Wording) -> Referee:
        return AmigaReferee(contents, self, wording)

    def records(self, files: Files) -> Records:
        return AmigaRecords(self, files)

    def wording(self, original: str) -> Wording:
        from empire_formats.original_copy import read_original

        wording = Wording.from_copy(read_original(original))
        if not wording.found:
            raise EmpireError(f"{original} holds none of the messages of Amiga Empire 2.0")
        return wording

    def check_files(self, contents: Contents) -> None:
        """Damage to 2.0's own files is found when they are read from a save."""

    def map_passwords(self, contents: Contents, change: Callable[[str], str]) -> dict[str, bytes]:
        return map_passwords(contents, change)

    def maker(self) -> "type[Maker]":
        from empire_port.creation.maker import Maker

        return Maker

    def make_world(self, order: WorldOrder) -> NewWorld:
        from empire_port.editions.amiga.new_world import make_world

        return make_world(self, self._sized_maker(order), order)

    def ask_world(self, order: WorldOrder, console: "Console") -> dict[str, bytes] | None:
        maker = self._sized_maker(order)
        for name in WORLD_CHOICES:
            if getattr(order, name) is not None and (name != "size" or maker.asks_size):
                flag = name.replace("_", "-")
                raise EmpireError(f"--{flag} can't go with --answers or --ask, which decide it")
        return maker.converse(console, order.seeds, order.now)

    def answer_lines(self, lines: Sequence[str]) -> list[int]:
        """A blank line means nothing, except as the deity's password, before the only other one."""
        filled = [index for index, line in enumerate(lines) if line]
        before = self.maker().answers_before_passwords
        if filled[:-1] == list(range(before)) and not lines[before]:
            return [*range(before + 1), filled[-1]]
        return filled

    def text_answers(self, lines: Sequence[str]) -> list[str]:
        """In the game's editor, a full stop alone ends the text and an empty line then sends it."""
        return [". " if line == "." else line for line in lines] + [".", ""]

    def _sized_maker(self, order: WorldOrder) -> "Maker":
        kind = self.maker()
        if order.size is not None and order.size not in [(side, side) for side in kind.sizes]:
            sizes = ", ".join(map(str, kind.sizes))
            raise EmpireError(f"with the {self.name} rules, --size is one of {sizes}")
        return kind(order.size[0] if order.size else None)
