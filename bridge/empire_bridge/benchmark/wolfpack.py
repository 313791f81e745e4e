"""A Wolfpack Empire server that the user has started, given like work through its deity's login."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from empire_bridge.benchmark import worlds
from empire_bridge.benchmark.client import Address, LineClient
from empire_formats.enums import Item
from empire_formats.errors import EmpireError

# Half of its coordinates are sectors, so these are 2,048 sectors and 192.
MAP = "map *"
CENSUS = "census 0:23,0:15"

_SIZE = 64
_DEITY = ("POGO", "peter")  # the login of every new game
_COUNTRY = ("Benchmark", worlds.PASSWORD)
_LETTERS = {Item.CIVILIANS: "c", Item.MILITARY: "m", Item.ORE: "i"}
_ALL_ITEMS = "cmisgdb"  # those that these designations make or use

# Each line that it sends starts with a code.
_GREETING, _DONE, _PROMPT = b"2 ", b"0 ", rb"(?m)^6 \d+ -?\d+\n\Z"


class Wolfpack:
    def __init__(self, deity: LineClient, player: LineClient, version: str, log: Path | None) -> None:
        self.player = player
        self.name = f"Wolfpack {version}"
        self.log = log
        self._deity = deity

    def start_afresh(self) -> None:
        """After some 30 updates its stores overflow, and complaining of that triples its time."""
        _settle(self._deity)

    def time_update(self) -> float:
        """The CPU time in its log. Without that, how much later than usual it answers, which is longer."""
        deity = self._deity
        turn, logged = self._turn(), len(self._logged_updates())
        usual = min(deity.time("") + deity.time("") for _ in range(3))
        seconds = deity.time("force") + deity.time("") - usual
        if self._turn() != turn + 1:
            raise EmpireError("Wolfpack did not run the update that its deity forced")
        if self.log is None:
            return seconds
        if len(updates := self._logged_updates()) != logged + 1:
            raise EmpireError(f"{self.log} is not the log of that server")
        return sum(map(float, updates[-1]))

    def _turn(self) -> int:
        return int(self._deity.ask("xdump game *").splitlines()[1].split()[3])

    def _logged_updates(self) -> list[tuple[bytes, bytes]]:
        return re.findall(rb"End update (\S+) user (\S+) system", self.log.read_bytes()) if self.log else []


@contextmanager
def wolfpack_at(address: Address, log: Path | None) -> Iterator[Wolfpack]:
    """Gives the whole world to one new country. A game that has any other is left untouched."""
    with _logged_in(address, *_DEITY) as deity:
        deity.acknowledges_at_once = True
        description = deity.ask("version").decode("latin-1")
        version = re.search(r"Empire (\S+)", description)
        if not version or f"World size is {_SIZE} by {_SIZE}." not in description:
            raise EmpireError(f"--wolfpack: its world must be {_SIZE} by {_SIZE}, which is 2,048 sectors")
        countries = re.findall(r'(?m)^1 (\d+) \S+ \S+ "(.+?)"', deity.ask("xdump nat *").decode("latin-1"))
        if countries not in ([("0", _DEITY[0])], [("0", _DEITY[0]), ("1", _COUNTRY[0])]):
            raise EmpireError("--wolfpack: that game has players, and this would overwrite its world")
        if len(countries) == 1:
            deity.ask("add 1 {} {} player".format(*_COUNTRY))
        _settle(deity)
        with _logged_in(address, *_COUNTRY) as player:
            player.ask("capital 0,0")
            if b" 2048 sectors" not in player.ask("census *"):
                raise EmpireError("--wolfpack: its deity could not give the whole world to one country")
            yield Wolfpack(deity, player, version[1], log)


def _settle(deity: LineClient) -> None:
    for row in range(_SIZE):
        letter = worlds.DESIGNATIONS[row % len(worlds.DESIGNATIONS)]
        deity.ask(f"edit land 0:{_SIZE - 1},{row} s {letter} S {letter}")
    deity.ask("edit land 0,0 s c S c")
    for letter in _ALL_ITEMS:
        deity.ask(f"give {letter} * -9999")
    for item, quantity in worlds.GOODS.items():
        deity.ask(f"give {_LETTERS[item]} * {quantity}")
    # Only now, since a sector with nobody in it loses its owner.
    deity.ask(f"edit land * o 1 O 1 e 100 w 100 i {worlds.MINERALS} g {worlds.MINERALS}")
    deity.ask(f"edit country 1 s 4 c 0,0 b 640 u 0 M {worlds.MONEY}")
    deity.ask("enable")


@contextmanager
def _logged_in(address: Address, country: str, password: str) -> Iterator[LineClient]:
    with closing(LineClient(address, rb"\n\Z|[^\x00-\x7f]")) as client:
        if not client.read().startswith(_GREETING):
            raise EmpireError("--wolfpack: the server at {}:{} is not Wolfpack Empire".format(*address))
        for line in (f"coun {country}", f"pass {password}"):
            if not client.ask(line).startswith(_DONE):
                raise EmpireError(f"--wolfpack: {country} cannot log in; the game must be a new one")
        client.prompt = re.compile(_PROMPT + rb"|^3 .*\n\Z")
        if not re.search(_PROMPT, client.ask("play")):
            raise EmpireError(f"--wolfpack: {country} is logged in already")
        yield client
