"""`empcre`."""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Designation, Rank
from empire_formats.langston_1980.records import (
    NAME_SIZE,
    NATION_COUNT,
    NationRecord,
    PowerDate,
    PowerRecord,
    SectorRecord,
)
from empire_port.editions.langston_1980.creation.land import Landscape
from empire_port.editions.langston_1980.pdp11 import Real
from empire_port.editions.langston_1980.state.player import CATALOGUE
from empire_port.editions.langston_1980.state.site import FOLDER, PRIVILEGED_USER
from empire_port.editions.langston_1980.state.typed import integer, starts_with_digit
from empire_port.text import Wording


class _GivenUp(Exception):
    pass


@dataclass
class Creator:
    """`read(secret)` gives the next line typed, or None at the end."""

    size: tuple[int, int]
    time: int
    read: Callable[[bool], str | None]
    write: Callable[[str], object]
    wording: Wording
    existing: Container[str] = ()
    files: dict[str, bytes] = field(default_factory=dict)

    def run(self, arguments: Sequence[str]) -> dict[str, bytes]:
        """Gives the files that it has made. A seed and a trial's file name come from the first argument."""
        flags = {
            argument[:3] if argument.startswith("-s") else argument[:2]
            for argument in arguments
            if not starts_with_digit(argument)
        }
        if flags - {"-s=", "-t", "-c"}:
            self.write(self.wording.render(CATALOGUE + "create.usage", program="empcre"))
            return {}
        if "-c" in flags:
            self.existing = ()
        seed = integer(arguments[0]) if any(map(starts_with_digit, arguments)) else self.time
        with suppress(_GivenUp):
            if "-s=" in flags:
                self._make_land(arguments[0][2:], seed, is_traced="-t" in flags)
            else:
                self._make_nations()
                self._make_land(names.SECTORS, seed, is_traced="-t" in flags)
                self._make_the_rest()
        return self.files

    def _make(self, name: str, data: bytes = b"") -> None:
        if name in self.existing:
            path = f"{FOLDER}/DATA/{name}" if name in names.REQUIRED else name
            self.write(self.wording.render(CATALOGUE + "create.exists", path=path))
            raise _GivenUp
        self.files[name] = data

    def _make_nations(self) -> None:
        """The places for other countries keep the deity's user, money and date of creation."""
        self._make(names.NATIONS)
        deity = NationRecord.blank()
        self.write("Name for Country 0? ")
        deity.stored_name = (self.read(False) or "")[: NAME_SIZE - 1]
        self.write("Representative's name? ")
        deity.stored_password = (self.read(True) or "")[: NAME_SIZE - 1]
        deity.user, deity.money = PRIVILEGED_USER * 0x101, 12345
        deity.created = Real(self.time // 1800).single()
        vacant = deity.copy()
        vacant.stored_name = vacant.stored_password = ""
        deity.rank, deity.btus = Rank.DEITY, 127
        self.files[names.NATIONS] = b"".join(
            map(NationRecord.codec.encode, [deity] + [vacant] * (NATION_COUNT - 1))
        )
        self.write(f"All praise to {deity.name}!\n")

    def _make_land(self, name: str, seed: int, *, is_traced: bool) -> None:
        land = Landscape(*self.size, seed, self.write)
        land.place_volcanoes_and_gold()
        self._make(name)
        land.raise_land(is_traced=is_traced)
        land.run_rivers()
        land.show_shares()
        seat = land.sectors[0]
        seat.designation, seat.efficiency, seat.civilians = Designation.SANCTUARY, 99, 1
        self.files[name] = b"".join(map(SectorRecord.codec.encode, land.sectors))

    def _make_the_rest(self) -> None:
        self._make(names.SHIPS)
        self._make(names.POWER, bytes(PowerDate.codec.size + NATION_COUNT * PowerRecord.codec.size))
        self.files |= {names.mailbox(number): b"" for number in range(NATION_COUNT)}
        for name in (names.TREATIES, names.LOANS, names.NEWS):
            self._make(name)
        self.files |= names.size_files(self.size, len(self.files[names.SECTORS]))
