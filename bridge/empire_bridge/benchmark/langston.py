"""The update of langston-1980, on a world like the one that 2.0's is measured on."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from empire_bridge.benchmark.bench import Bench
from empire_bridge.benchmark.results import timed
from empire_bridge.benchmark.worlds import DESIGNATIONS, GOODS, MINERALS, MONEY, country_name
from empire_bridge.seats.seat import LocalSeat
from empire_bridge.store import LiveGame
from empire_formats.errors import EmpireError
from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import DESIGNATION_LETTERS, Rank
from empire_formats.langston_1980.records import NationRecord, SectorRecord
from empire_port.editions import ruleset
from empire_port.editions.interface import WorldOrder
from empire_port.events import Line

_HALF_HOUR = 1800


def _settled_world(now: int) -> dict[str, bytes]:
    """64 x 32, made a half hour before `now`, since a sector dated 0 has never been updated."""
    rules = ruleset(names.EDITION)
    files = rules.make_world(WorldOrder(now - _HALF_HOUR, [1])).files
    nation = NationRecord.blank().with_name(country_name(1))
    nation.rank, nation.money, nation.btus = Rank.NORMAL, MONEY, 255
    nation.btus_counted = now + rules.clock_offset
    size, stored = NationRecord.codec.size, files[names.NATIONS]
    sector = SectorRecord.blank()
    sector.owner, sector.efficiency, sector.updated = 1, 100, 1
    sector.minerals = sector.gold = MINERALS
    sector.civilians, sector.military, sector.ore = GOODS.values()
    (width, height), rows = names.USUAL_SIZE, []
    for row in range(height):
        sector.designation = DESIGNATION_LETTERS.index(DESIGNATIONS[row % len(DESIGNATIONS)])
        rows.append(SectorRecord.codec.encode(sector) * width)
    nations = stored[:size] + NationRecord.codec.encode(nation) + stored[2 * size :]
    return files | {names.NATIONS: nations, names.SECTORS: b"".join(rows)}


@contextmanager
def updating(bench: Bench, start: int, turn: int) -> Iterator[Callable[[], float]]:
    """Gives a measure of one update, `turn` seconds after the last."""
    now = start
    path = bench.new_game(_settled_world(now), names.EDITION)
    with LiveGame.open(path, sync=False, clock=lambda: now) as game:
        seat = LocalSeat(game, 1)

        def dates() -> list[int]:
            data, codec = game.read_file(names.SECTORS), SectorRecord.codec
            return [codec.decode(data, at).updated for at in range(0, len(data), codec.size)]

        def update() -> float:
            nonlocal now
            before, now = dates(), now + turn
            for line in ("version", "realm 0"):  # his game reads the clock when it changes program
                seat.send(Line(line))
            seconds = timed(lambda: seat.send(Line("update quiet")), time.process_time)
            if any(old >= new for old, new in zip(before, dates(), strict=True)):
                raise EmpireError("the update passed over some sectors, so its time would mean nothing")
            return seconds

        yield update
