"""The edition, as the bridge knows it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Self

from empire_formats.errors import EmpireError
from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import DESIGNATION_LETTERS
from empire_formats.langston_1980.records import NAME_SIZE, TELEGRAM_SIZE, NationRecord, SectorRecord
from empire_port.editions.interface import (
    WORLD_CHOICES,
    Contents,
    Edition,
    NewWorld,
    Records,
    Referee,
    WorldOrder,
)
from empire_port.editions.langston_1980.client import PdpReferee
from empire_port.editions.langston_1980.creation.create import Creator
from empire_port.editions.langston_1980.dates import CLOCK_OFFSET
from empire_port.editions.langston_1980.fixes import Mend
from empire_port.editions.langston_1980.records import PdpRecords, map_passwords
from empire_port.editions.langston_1980.state.player import CATALOGUE
from empire_port.editions.langston_1980.visit.table import COMMANDS
from empire_port.state.files import Files
from empire_port.text import Wording

if TYPE_CHECKING:
    from empire_port.creation.console import Console

_DEITY = "god"
_SIDES = (16, 32, 64, 128)
_MOST_SECTORS = 4096  # past which `empcre` overruns its table of rivers
_LAST_SECOND = 0x7FFFFFFF


@dataclass(frozen=True)
class Langston1980(Edition):
    mends: frozenset[Mend] = frozenset()

    name = names.EDITION
    commands = MappingProxyType({each.word: each for each in COMMANDS})
    columns_first = True
    sector_letters = DESIGNATION_LETTERS
    required_files = names.REQUIRED
    texts = MappingProxyType({"greeting": names.GREETING})
    clock_offset = CLOCK_OFFSET
    longest_name = longest_password = NAME_SIZE - 1
    usual_deity_password = usual_creation_password = "godpassword"
    how_to_found = f"""\
Nobody has a country in this world yet. In Langston's game the host adds them:
  empire host GAME add NAME
Then play again, and type that name and its password. The deity, who can see and
change everything, is {_DEITY}. Its password is {usual_deity_password}, unless you chose others.
"""
    first_steps = """
You begin with two sanctuaries, at x,y 0,0 and 1,0. Try these:
  map -4:5,-3:3     the land around you: - is wilderness, . sea, ^ mountain
  census #          what your sectors hold
  move c 0,0 20     send out 20 civilians: steer with u d l r, and end with e
  designate 0,1 m   make a sector that you have settled a mine
  list              all the commands; info and a command explains it
  bye               leave; the game is saved after every line
The prompt shows the minutes that you have used today, and your BTUs.
"""
    first_look = ("nation", "census #", "map -4:4,-4:4")
    telegram_room = TELEGRAM_SIZE - 2
    addressed_messages = False
    has_robots = False

    def with_fixes(self, names: Iterable[str]) -> Self:
        names = set(names)
        if unknown := names - set(Mend):
            raise EmpireError(f"there is no fix called {min(unknown)!r}; choose from {', '.join(Mend)}")
        return replace(self, mends=self.mends | frozenset(map(Mend, names)))

    @property
    def fix_names(self) -> Sequence[str]:
        return tuple(Mend)

    def referee(self, contents: Contents, wording: Wording) -> Referee:
        return PdpReferee(contents, self.mends, wording)

    def records(self, files: Files) -> Records:
        return PdpRecords(self, files)

    def wording(self, original: str) -> Wording:
        from empire_formats.langston_1980.original_copy import read_tape

        wording = Wording.from_copy(read_tape(original), CATALOGUE)
        if not wording.found:
            raise EmpireError(f"{original} holds none of the messages of Langston's Empire")
        return wording

    def check_files(self, contents: Contents) -> None:
        if len(contents[names.NATIONS]) < NationRecord.codec.size:
            raise EmpireError(f"{names.NATIONS} is too short to hold the deity")
        length = len(contents[names.SECTORS])
        width, height = names.world_size(length, contents.get(names.SIZE, b""))
        if length != width * height * SectorRecord.codec.size:
            raise EmpireError(
                f"{names.SECTORS} has {length} bytes, which is not a world of {width} x {height} sectors"
            )

    def map_passwords(self, contents: Contents, change: Callable[[str], str]) -> dict[str, bytes]:
        return map_passwords(contents, change)

    def make_world(self, order: WorldOrder) -> NewWorld:
        password = self.usual_deity_password if order.deity_password is None else order.deity_password
        if len(password) > self.longest_password or max(password, default="") > "\xff":
            raise EmpireError(
                f"--deity-password has at most {self.longest_password} Western (Latin-1) letters"
            )
        order = order._replace(deity_password=None)
        files = self._create(order, lambda secret: password if secret else _DEITY, len, Wording())
        return NewWorld(files, [f"The deity is {_DEITY}. To add a country: empire host GAME add NAME"])

    def ask_world(self, order: WorldOrder, console: "Console") -> dict[str, bytes] | None:
        return self._create(
            order, lambda secret: console.next_line(secret=secret), console.write, console.wording
        )

    def text_answers(self, lines: Sequence[str]) -> Sequence[str | None]:
        return [*lines, None]

    def _create(
        self,
        order: WorldOrder,
        read: Callable[[bool], str | None],
        write: Callable[[str], object],
        wording: Wording,
    ) -> dict[str, bytes]:
        for choice in WORLD_CHOICES:
            if choice != "size" and getattr(order, choice) is not None:
                raise EmpireError(
                    f"with the {self.name} rules, --{choice.replace('_', '-')} can't be chosen here"
                )
        width, height = order.size or names.USUAL_SIZE
        if width not in _SIDES or height not in _SIDES or width * height > _MOST_SECTORS:
            sides = ", ".join(map(str, _SIDES))
            limits = f"each side of --size is one of {sides}, for at most {_MOST_SECTORS} sectors"
            raise EmpireError(f"with the {self.name} rules, {limits}")
        if order.now + CLOCK_OFFSET > _LAST_SECOND:
            raise EmpireError(f"with the {self.name} rules, --clock is at most {_LAST_SECOND}")
        return Creator((width, height), order.now + CLOCK_OFFSET, read, write, wording).run(
            [str(order.seeds[0])]
        )


RULES = Langston1980()
