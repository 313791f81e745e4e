"""`power`. A new report is made at most once an hour, unless the deity asks."""

from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Rank
from empire_formats.langston_1980.records import NATION_COUNT, POWER_ENTRIES, PowerDate, PowerRecord
from empire_port.arithmetic import divide, s32
from empire_port.editions.langston_1980.pdp11 import Real, to_long
from empire_port.editions.langston_1980.rules import ships
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.state.storage import write_if_present
from empire_port.editions.langston_1980.tables import GOODS, WARES, class_of

_REPORT_LIFE = 3600
_FIGURES = [field.name for field in PowerRecord.codec.fields() if field.name != "power"]
# Each column after the efficiency: its width, the unit that others see it in, and below what it is exact.
_COLUMNS = {
    "civilians": (7, 100, 299),
    "military": (7, 100, 299),
    "shells": (7, 100, None),
    "guns": (6, 10, None),
    "planes": (5, 10, None),
    "ore": (7, 100, 299),
    "bars": (5, 10, None),
    "ships": (5, 10, None),
    "money": (6, 10, 13),
}


async def power(player: Representative) -> None:
    player.write("     - = [   Empire Power Report   ] = -\n")
    size, head = PowerRecord.codec.size, PowerDate.codec.size
    stored = (player.files.read(names.POWER) or b"").ljust(head + NATION_COUNT * size, b"\0")
    date = PowerDate.codec.decode(stored).time
    if s32(player.now - date) >= _REPORT_LIFE or player.is_deity:
        date = player.now
        stored = PowerDate.codec.encode(PowerDate(date)) + b"".join(
            map(PowerRecord.codec.encode, _survey(player))
        )
        write_if_present(player.files, names.POWER, 0, stored.ljust(head + POWER_ENTRIES * size, b"\0"))
    world, *countries = (
        PowerRecord.codec.decode(stored, head + number * size) for number in range(NATION_COUNT)
    )
    player.write(f"      as of {player.date(date)}")
    player.write("\n\t   sects  eff  civil  milit  shell  guns plane  ore  gold ship  money\n")
    for number, entry in sorted(enumerate(countries, 1), key=lambda each: -each[1].power):
        if entry.power > 0:
            player.write(f"\n{player.nations.name(number):>11.11}")
            player.write(_row(entry, is_exact=player.number in (0, number), is_total=False))
            player.write(f"{Real(entry.power):9.2f}\n" if player.is_deity else "")
    player.write("\t    ---- ---- ------ ------ ------ ----- ---- ------ ---- ---- -----\n")
    player.write("worldwide  " + _row(world, is_exact=False, is_total=True))


def _row(entry: PowerRecord, *, is_exact: bool, is_total: bool) -> str:
    def column(name: str, width: int, unit: int, exact_below: int | None) -> str:
        figure = Real(getattr(entry, name))
        if is_exact or (not is_total and exact_below and figure < exact_below):
            return f"{figure:{width}.0f}"
        return f"{divide(to_long(unit // 2 + figure), unit) * unit:{width}}"

    efficiency = Real(entry.efficiency) / (Real(entry.sectors) + (0.01 if is_total else 0.1))
    figures = "".join(column(name, *layout) for name, layout in _COLUMNS.items())
    return f"{column('sectors', 5, 10, 23)}{efficiency:4.0f}%{figures}k\n"


def _survey(player: Representative) -> list[PowerRecord]:
    """The world's totals, and then each country's. Sectors are not updated for it."""
    entries = [PowerRecord.blank() for _ in range(NATION_COUNT)]
    for _, _, sector in player.sectors.everywhere():
        if 0 < sector.owner < NATION_COUNT:
            totals = {goods.field: goods.total(sector) for goods in GOODS}
            _add(entries[sector.owner], sectors=1, efficiency=sector.efficiency, **totals)
    for _, ship in ships.every(player):
        if 0 < ship.owner < NATION_COUNT:
            cargo = {goods.field: getattr(ship, goods.field) for goods in WARES}
            cargo["civilians" if class_of(ship).civilians else "military"] = ship.crew
            _add(entries[ship.owner], ships=1, power=Real(class_of(ship).tons) / 10, **cargo)
    for number, entry in enumerate(entries[1:], 1):
        nation = player.nations[number]
        if nation.rank < Rank.NO_CAPITAL:
            entry.power = 0
            continue
        entry.money = (Real(nation.money) / 1000).single()
        _rate(entry)
        _add(entries[0], **{name: Real(getattr(entry, name)) for name in _FIGURES})
    return entries


def _add(entry: PowerRecord, **figures: Real | int) -> None:
    for name, figure in figures.items():
        if figure:
            setattr(entry, name, (Real(getattr(entry, name)) + figure).single())


def _rate(entry: PowerRecord) -> None:
    """Land was meant to count. What is read in its place is a float's lowest byte, which is always 0."""
    _add(entry, power=(Real(entry.civilians) + Real(entry.military) + Real(entry.shells)) / 10)
    _add(entry, power=Real(entry.guns) / 3)
    _add(entry, power=Real(entry.planes) + Real(entry.ships))
    _add(entry, power=Real(entry.bars) * 3 + Real(entry.money) * 10)
