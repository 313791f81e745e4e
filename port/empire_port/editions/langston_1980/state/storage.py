"""Reading and writing records, as one player's program does. Nothing is locked or buffered."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import TYPE_CHECKING, Generic, TypeVar

from empire_formats.codec import Record
from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Designation, Stance
from empire_formats.langston_1980.records import NATION_COUNT, NationRecord, SectorRecord
from empire_port.arithmetic import remainder, s16
from empire_port.state.files import Files

if TYPE_CHECKING:
    from empire_port.editions.langston_1980.state.player import Representative

R = TypeVar("R", bound=Record)

_WEAKEST_SPAN = 20


def overlaid(record: R, data: bytes) -> R:
    """What a read leaves. One that comes up short changes only the first fields."""
    codec = record.codec
    return codec.decode(data if len(data) == codec.size else data + codec.encode(record)[len(data) :])


def write_if_present(files: Files, name: str, offset: int, data: bytes) -> None:
    if files.read(name) is not None:
        files.write(name, offset, data)


class GrowingFile(Generic[R]):
    """Ships, loans or treaties. It is read whole, so that a trail knows where it ended."""

    def __init__(self, player: "Representative", name: str, held: str, offset_bits: int = 16) -> None:
        self._player = player
        self._name = name
        self._held = held
        self._offset_mask = (1 << offset_bits) - 1

    @property
    def held(self) -> R:
        record: R = getattr(self._player.overlay, self._held)
        return record

    def find(self, number: int) -> R | None:
        size = self.held.codec.size
        offset = number * size & self._offset_mask
        data = (self._player.files.read(self._name) or b"")[offset : offset + size]
        setattr(self._player.overlay, self._held, overlaid(self.held, data))
        return self.held if len(data) == size else None

    def __iter__(self) -> Iterator[tuple[int, R]]:
        most = (self._offset_mask + 1) // self.held.codec.size
        for number in range(most):
            if (record := self.find(number)) is None:
                return
            yield number, record

    def first_free(self, is_free: Callable[[R], bool]) -> int:
        """Or else the number after the last."""
        following = 0
        for number, record in self:
            if is_free(record):
                return number
            following = number + 1
        return following

    def store(self, number: int, record: R) -> None:
        offset = number * record.codec.size & self._offset_mask
        write_if_present(self._player.files, self._name, offset, record.codec.encode(record))


class Nations:
    def __init__(self, player: "Representative") -> None:
        self._player = player

    def find(self, number: int) -> NationRecord | None:
        if not 0 <= number < NATION_COUNT:
            return None
        player, size = self._player, NationRecord.codec.size
        data = player.files.read_part(names.NATIONS, number * size, size)
        player.overlay.nation = overlaid(player.overlay.nation, data)
        if len(data) < size:
            player.write(f"Getnat({number}) read failure {len(data)} # {size}\n")
            return None
        player.overlay.nation_number = number
        return player.overlay.nation

    def __getitem__(self, number: int) -> NationRecord:
        """If there is no such country, the last one read."""
        return self.find(number) or self._player.overlay.nation

    def __iter__(self) -> Iterator[tuple[int, NationRecord]]:
        for number in count():
            if (nation := self.find(number)) is None:
                return
            yield number, nation

    def store(self, number: int, nation: NationRecord) -> bool:
        player = self._player
        player.overlay.nation = nation
        if number != player.overlay.nation_number:
            player.say("system.nation_misplaced", keeper=player.site.keeper)
            return False
        player.files.write(names.NATIONS, number * nation.codec.size, nation.codec.encode(nation))
        return True

    def name(self, number: int) -> str:
        nation = self.find(number)
        return nation.name if nation else ""

    def stance(self, number: int, toward: int) -> Stance | None:
        nation = self.find(number)
        word, shift = _stance_bits(toward)
        return Stance(nation.stances[word] >> shift & 3) if nation else None

    def set_stance(self, number: int, toward: int, stance: Stance) -> None:
        nation = self[number]
        word, shift = _stance_bits(toward)
        nation.stances[word] = s16(nation.stances[word] & ~(3 << shift) | stance << shift)
        self.store(number, nation)


def _stance_bits(country: int) -> tuple[int, int]:
    """Counted modulo 7, so that country 7 shares the deity's bits."""
    return country >> 3 & 3, 14 - 2 * (country % 7)


class Sectors:
    """By x and y from the capital. Reading here never updates a sector."""

    def __init__(self, player: "Representative") -> None:
        self._player = player

    @property
    def held(self) -> SectorRecord:
        return self._player.overlay.sector

    @property
    def is_own(self) -> bool:
        """Of the last sector read, as it was then."""
        return self._player.overlay.sector_is_own

    def find(self, x: int, y: int) -> SectorRecord | None:
        player, index, size = self._player, self._index(x, y), SectorRecord.codec.size
        overlay = player.overlay
        data = player.files.read_part(names.SECTORS, index * size, size) if index >= 0 else b""
        sector = overlay.sector = overlaid(overlay.sector, data)
        if len(data) < size:
            return None
        if not _is_sound(sector):
            self._complain("system.sector_damaged")
            return None
        overlay.sector_index = index
        overlay.sector_is_own = sector.owner == player.number or player.is_deity
        return sector

    def __getitem__(self, place: tuple[int, int]) -> SectorRecord:
        """If it can't be read, the last one that was."""
        return self.find(*place) or self.held

    def __setitem__(self, place: tuple[int, int], sector: SectorRecord) -> None:
        """A weak span falls, and a sector with nobody in it loses its owner."""
        player = self._player
        if not _is_sound(sector):
            self._complain("system.sector_unsound")
            return
        if sector.designation == Designation.BRIDGE_SPAN and sector.efficiency < _WEAKEST_SPAN:
            sector.designation = Designation.SEA
            sector.mobility = sector.defender = sector.civilians = sector.military = 0
            sector.shells = sector.guns = sector.planes = sector.ore = sector.bars = 0
            player.say("system.span_falls", x=place[0], y=place[1])
            player.see_sector(*place, ours=False, designation=".")
        if not (sector.civilians or sector.military):
            sector.owner = 0
        if not sector.owner:
            sector.updated = 0
        if (index := self._index(*place)) != player.overlay.sector_index:
            self._complain("system.sector_misplaced")
            return
        player.files.write(names.SECTORS, index * sector.codec.size, sector.codec.encode(sector))

    def everywhere(self) -> Iterator[tuple[int, int, SectorRecord]]:
        """Straight from the file, with each place unwrapped."""
        player, size = self._player, SectorRecord.codec.size
        data = player.files.read(names.SECTORS) or b""
        for index in range(min(len(data) // size, player.width * player.height)):
            y, x = divmod(index, player.width)
            sector = SectorRecord.codec.decode(data, index * size)
            yield x - player.overlay.capital_x, y - player.overlay.capital_y, sector

    def _index(self, x: int, y: int) -> int:
        """More than a world to the left, the column is negative, and so lies in the row above."""
        player = self._player
        width, height, overlay = player.width, player.height, player.overlay
        row = remainder(height + y + overlay.capital_y, height)
        return row * width + remainder(width + x + overlay.capital_x, width)

    def _complain(self, message: str) -> None:
        site = self._player.site
        self._player.say(message, keeper=site.keeper, login=site.keeper_login)


def _is_sound(sector: SectorRecord) -> bool:
    return 0 <= sector.designation <= Designation.EXCHANGE
