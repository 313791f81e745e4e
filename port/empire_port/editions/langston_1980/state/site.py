"""The computer around the game: its users, terminals, files and time zone.

A recording was made under a small stand-in for Unix, which `RecordedSite` is. A live game has the host's own
computer in its place, and only the host's own terminal may reach that.
"""

from abc import ABC, abstractmethod
from functools import partial
from typing import TYPE_CHECKING

from empire_formats.langston_1980.enums import Rank
from empire_formats.langston_1980.records import NAME_SIZE, NationRecord
from empire_port.editions.langston_1980 import dates
from empire_port.editions.langston_1980.state.teletype import PLAIN
from empire_port.events import Connect, Request

if TYPE_CHECKING:
    from empire_port.editions.langston_1980.state.player import Representative

PRIVILEGED_USER = 3
FOLDER = "/usr/emp"

_LOGIN_NAMES = {PRIVILEGED_USER: "psl"} | dict(
    enumerate(("ann", "bob", "cal", "dot", "eve", "fay", "gus"), 11)
)
LONGEST_FILE_NAME = 14
_NO_FILE = "No such file or directory"


class Site(ABC):
    user: int
    terminal: int
    is_privileged: bool
    keeper: str  # whom a player should turn to
    keeper_login: str
    hashes_passwords: bool  # so a password may be typed only at a prompt for one
    shows_pages: bool
    prints_nul: bool  # that ends a telegram, which his terminals did not show

    def __init__(self, player: "Representative", connection: Connect) -> None:
        self._player = player
        self._connection = connection

    @abstractmethod
    def wall_clock(self, time: int) -> int: ...

    @abstractmethod
    def zone(self, time: int) -> str: ...

    @abstractmethod
    def login_name(self, user: int) -> str: ...

    @abstractmethod
    def is_in_use(self, number: int, nation: NationRecord) -> bool: ...

    @abstractmethod
    def recognizes(self, nation: NationRecord) -> bool:
        """Whether this user may play it, given its password."""

    @abstractmethod
    def password(self, typed: str) -> str:
        """As much of it as counts."""

    def allows_files(self) -> bool:
        """If not, the player is told so."""
        return True

    @abstractmethod
    async def read_file(self, name: str) -> str | None: ...

    @abstractmethod
    async def execute(self, name: str) -> None: ...

    @abstractmethod
    def start_copy(self, action: str, subject: str) -> None:
        """To "write" or "append" to a file, or to "pipe" to a command."""

    def end_copy(self) -> None:
        self._player.teletype.copy = None

    def run_shell(self) -> None:
        return


class RecordedSite(Site):
    """Its current folder is the game's own. The shell ends at once, and pipes and `nroff` print nothing."""

    keeper, keeper_login = "Peter Langston", _LOGIN_NAMES[PRIVILEGED_USER]
    hashes_passwords = shows_pages = False
    prints_nul = True

    def __init__(self, player: "Representative", connection: Connect) -> None:
        super().__init__(player, connection)
        self.user = connection.user or 0
        self.terminal = ord((connection.terminal or "a")[0])
        self.is_privileged = self.user == PRIVILEGED_USER

    def wall_clock(self, time: int) -> int:
        return dates.eastern(time)

    def zone(self, time: int) -> str:
        return "EST " if time - dates.eastern(time) == 5 * 3600 else "EDT "

    def login_name(self, user: int) -> str:
        return _LOGIN_NAMES.get(user & 0xFF, "????")

    def is_in_use(self, number: int, nation: NationRecord) -> bool:
        return not self.is_privileged and nation.terminal not in (0, self.terminal)

    def recognizes(self, nation: NationRecord) -> bool:
        return self.is_privileged or nation.user in (0, self.user) or nation.rank in (Rank.NEW, Rank.VISITOR)

    def password(self, typed: str) -> str:
        return typed

    async def read_file(self, name: str) -> str | None:
        data = self._player.files.read(name[:LONGEST_FILE_NAME])
        return None if data is None else data.decode("latin-1")

    async def execute(self, name: str) -> None:
        text = await self.read_file(name)
        if text is None:
            self._player.teletype.write_uncopied(f"{name}: {_NO_FILE}\n")
        self._player.teletype.execute(text)

    def start_copy(self, action: str, subject: str) -> None:
        files, teletype, name = self._player.files, self._player.teletype, subject[:LONGEST_FILE_NAME]
        teletype.copy = None
        if action == "pipe":
            teletype.copy = len
        elif action == "append" and files.read(name) is None:
            teletype.write_uncopied(f"Can't open '{subject}': Bad file number\n")
        elif "/" in subject or not subject:
            teletype.write_uncopied(f"Can't open '{subject}': {_NO_FILE if subject else 'Is a directory'}\n")
        else:
            if action == "write":
                files.replace(name, b"")
            teletype.copy = partial(self._append, name)

    def _append(self, name: str, text: str) -> None:
        self._player.files.append(name, text.encode("latin-1", "replace"))


class LiveSite(Site):
    """Nobody has a user number, and the host's own terminal is privileged. The game's clock has no zone."""

    user, terminal = 0, ord("a")
    keeper, keeper_login = "the host", "host"
    hashes_passwords = shows_pages = True
    prints_nul = False

    def __init__(self, player: "Representative", connection: Connect) -> None:
        super().__init__(player, connection)
        self.is_privileged = connection.local
        self._copying = Request("screen")
        self._copied: list[str] = []

    def wall_clock(self, time: int) -> int:
        return time

    def zone(self, time: int) -> str:
        return ""

    def login_name(self, user: int) -> str:
        return "????"

    def is_in_use(self, number: int, nation: NationRecord) -> bool:
        """By who is connected, since a country that was sent off when the game went down keeps its mark."""
        return number in self._player.game.roster.countries.values()

    def recognizes(self, nation: NationRecord) -> bool:
        return self.is_privileged or nation.rank != Rank.DEITY or self._connection.country is not None

    def password(self, typed: str) -> str:
        return typed[: NAME_SIZE - 1]

    def allows_files(self) -> bool:
        if not self.is_privileged:
            self._player.say("system.host_only")
        return self.is_privileged

    async def read_file(self, name: str) -> str | None:
        teletype, text = self._player.teletype, ""
        teletype.sent.append(Request("send", name))
        while (line := await teletype.wait(PLAIN)) is not None:
            text += line + "\n"
        return text or None

    async def execute(self, name: str) -> None:
        self._player.teletype.sent.append(Request("execute", name))

    def start_copy(self, action: str, subject: str) -> None:
        self._copying, self._copied = Request(action, subject), []
        self._player.teletype.copy = self._copied.append

    def end_copy(self) -> None:
        """The host can only divert text, so the copy is handed over whole, once it has been shown."""
        if self._copied:
            self._player.teletype.sent += [self._copying, "".join(self._copied), Request("screen")]
        self._copied = []
        super().end_copy()

    def run_shell(self) -> None:
        self._player.teletype.sent.append(Request("shell"))
