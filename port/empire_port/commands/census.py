"""census, enumerate and dump."""

from collections.abc import Iterable, Sequence

from empire_formats.clock import format_time
from empire_formats.enums import SectorType
from empire_formats.records import NO_DEFENDER
from empire_port.arithmetic import u8, u16
from empire_port.dialogue import scan
from empire_port.sightings import Reason
from empire_port.state.goods import LARGEST_STOCK
from empire_port.state.player import Player
from empire_port.state.survey import Survey

_HEADING = "  cmsgpob des eff min gold mob civl mil   sh  gun  pl  ore bar prod\n"
_SINGLE_SECTOR = 0xFFFF

# How each value of a field is shown.
_THREE_WIDE, _FOUR_WIDE = ([f" {n:{width}}" for n in range(LARGEST_STOCK + 1)] for width in (3, 4))
_OWNERS = [f"{number:2} " for number in range(256)]
_HEX = [f"{byte:02X}" for byte in range(256)]
_HEX_DIGIT = b"0123456789ABCDEF" * 16
_ONE_IF_SET = b"0".ljust(256, b"1")
_CONTRACT, _CHECKPOINT = b" ".ljust(256, b"$"), b" ".ljust(256, b"*")
_DEFENDER = (b"%" * NO_DEFENDER + b" ").ljust(256, b"%")
_DIRECTION = b"01234567".ljust(256)


async def census(player: Player) -> None:
    chosen = await scan.ask_sectors(player, player.text("sectors.which_for_census"))
    heading = " # " + _HEADING if player.is_deity else _HEADING
    player.write(heading + "-" * (len(heading) - 1) + "\n")
    count = 0
    async for survey in scan.each_survey(player, chosen):
        count += len(survey.rows)
        player.write(_census_lines(player, survey))
        player.sightings += survey.sightings(player)
    if u16(count):
        player.write("\n")
    else:
        player.complain("no sectors matched", Reason.NO_SECTORS)


async def enumerate_sectors(player: Player) -> None:
    chosen = await scan.ask_sectors(player, player.text("sectors.which_to_count"))
    count = u16(sum([len(survey.rows) async for survey in scan.each_survey(player, chosen)]))
    player.write(f"{1 if count == _SINGLE_SECTOR else count} sectors matched.\n")


async def dump(player: Player) -> None:
    chosen = await scan.ask_sectors(player, "Sectors to dump? ")
    player.write(format_time(player.request_time) + "\n")
    async for survey in scan.each_survey(player, chosen):
        player.write(_dump_lines(player, survey))
        player.sightings += survey.sightings(player, thresholds=True)


def _census_lines(player: Player, survey: Survey) -> str:
    field, three, four = survey.field, _THREE_WIDE, _FOUR_WIDE
    civilians, soldiers, shells, guns, aircraft, ore, bars = survey.singly("bundles")
    figures = (
        (three, field("efficiency")),
        (three, field("iron")),
        (four, field("gold")),
        (three, field("mobility")),
        (four, civilians),
        (three, soldiers),
        (four, shells),
        (four, guns),
        (three, aircraft),
        (four, ore),
        (three, bars),
        (three, field("production")),
    )
    first, second = (survey.columns, survey.rows) if player.rules.columns_first else survey[:2]
    return _lines(
        *([_shown(_OWNERS, field("owner"))] if player.is_deity else []),
        _marks(survey),
        *(_shown(table, values) for table, values in figures),
        _shown({each: f"  {each:3}," for each in set(first)}, first),
        _shown({each: f"{each}\n" for each in set(second)}, second),
    )


def _marks(survey: Survey) -> list[str]:
    """The start of each line: contract, checkpoint, deliveries, defender and designation."""
    blanks = b" " * len(survey.rows)
    marks = _side_by_side(
        survey.field("price").translate(_CONTRACT),
        survey.field("checkpoint").translate(_CHECKPOINT),
        *(directions.translate(_DIRECTION) for directions in survey.for_each_item("direction")),
        survey.field("defender").translate(_DEFENDER),
        blanks,
        survey.letters().encode(),
        blanks,
    )
    if SectorType.EXCHANGE in survey.field("type"):
        return [f"{each[:2]}xxxxxxx{each[9:]}" if each.endswith("x ") else each for each in marks]
    return marks


def _dump_lines(player: Player, survey: Survey) -> str:
    """Hexadecimal, and in bundles."""
    world, field = player.world, survey.field
    civilians, military, *goods = survey.for_each_item("bundles")
    figures = [civilians, military, *map(field, ("production", "mobility", "efficiency")), *goods]
    columns: list[Sequence[str]] = [
        [_HEX[row % world.rows if row < 0 else u8(row)] for row in survey.rows],
        [_HEX[column % world.columns if column < 0 else u8(column)] for column in survey.columns],
        survey.letters(),
        *(_shown(_HEX, each) for each in (*figures, *map(field, ("defender", "iron", "gold")))),
    ]
    for directions, thresholds in zip(*map(survey.for_each_item, ("direction", "threshold")), strict=True):
        columns += directions.translate(_HEX_DIGIT).decode(), _shown(_HEX, thresholds)
    columns += (field(name).translate(_ONE_IF_SET).decode() for name in ("price", "checkpoint"))
    if player.is_deity:
        columns += (_shown(_HEX, field(name)) for name in ("owner", "plague_stage", "plague_time"))
        columns.append([f"{sector.last_update:08X}" for sector in survey.sectors()])
    return _lines(*columns, "\n" * len(survey.rows))


def _shown(table: Sequence[str] | dict[int, str], values: Iterable[int]) -> list[str]:
    return [table[value] for value in values]


def _lines(*columns: Sequence[str]) -> str:
    cells = [""] * (len(columns) * len(columns[0]))
    for position, column in enumerate(columns):
        cells[position :: len(columns)] = column
    return "".join(cells)


def _side_by_side(*columns: bytes) -> list[str]:
    """Each column has one character for each line."""
    width = len(columns) + 1
    text = bytearray(b"\n" * (width * len(columns[0])))
    for position, column in enumerate(columns):
        text[position::width] = column
    return text.decode().splitlines()
