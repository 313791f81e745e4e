"""census, enumerate and dump."""

from collections.abc import Sequence

from empire_formats.clock import format_time
from empire_formats.enums import SECTOR_LETTERS, Item, SectorType
from empire_formats.records import NO_DEFENDER, Sector
from empire_port.arithmetic import u8, u16
from empire_port.dialogue import scan
from empire_port.sightings import NO_ROUTE, Reason, SeenSector
from empire_port.state.goods import LARGEST_STOCK, quantities, unbundled
from empire_port.state.player import Player
from empire_port.state.terms import sector_letter

_HEADING = "  cmsgpob des eff min gold mob civl mil   sh  gun  pl  ore bar prod\n"
_DIRECTION_DIGITS = b"01234567".ljust(256)
_ROUTES = bytes(min(direction, NO_ROUTE) for direction in range(256))
_NO_ROUTES = bytes([NO_ROUTE] * len(Item))
_NOT_GIVEN = (None,) * len(Item)
_EXCHANGE = SectorType.EXCHANGE
_SINGLE_SECTOR = 0xFFFF

# Each figure with the space before it, since looking one up is much quicker than formatting it.
_THREE_WIDE, _FOUR_WIDE = ([f" {n:{width}}" for n in range(LARGEST_STOCK + 1)] for width in (3, 4))
_OWNERS = [f"{number:2} " for number in range(256)]


async def census(player: Player) -> None:
    chosen = await scan.ask_sectors(player, player.text("sectors.which_for_census"))
    is_deity = player.is_deity
    heading = " # " + _HEADING if is_deity else _HEADING
    player.write(heading + "-" * (len(heading) - 1) + "\n")
    count = 0
    async for row, column, sector in scan.each_sector(player, chosen):
        count += 1
        line = _census_line(sector, player.place(row, column))
        player.write(_OWNERS[sector.owner] + line if is_deity else line)
        player.sightings.append(listed(player, row, column, sector, _routes(sector)))
    if u16(count):
        player.write("\n")
    else:
        player.complain("no sectors matched", Reason.NO_SECTORS)


async def enumerate_sectors(player: Player) -> None:
    chosen = await scan.ask_sectors(player, player.text("sectors.which_to_count"))
    count = u16(len([1 async for _ in scan.each_sector(player, chosen)]))
    player.write(f"{1 if count == _SINGLE_SECTOR else count} sectors matched.\n")


async def dump(player: Player) -> None:
    chosen = await scan.ask_sectors(player, "Sectors to dump? ")
    player.write(format_time(player.request_time) + "\n")
    async for row, column, sector in scan.each_sector(player, chosen):
        player.write(_dump_line(player, row, column, sector))
        player.sightings.append(dumped(player, row, column, sector))


def listed(
    player: Player,
    row: int,
    column: int,
    sector: Sector,
    routes: Sequence[int | None],
    thresholds: Sequence[int | None] = _NOT_GIVEN,
    *,
    shows_owner: bool = True,
) -> SeenSector:
    """All that a line of a census or a dump says."""
    owner = sector.owner if shows_owner else None
    return SeenSector._make(
        (
            *player.absolute(row, column),
            None if owner is None else owner == player.number != 0,
            owner,
            sector_letter(sector.type),
            False,
            sector.efficiency,
            sector.iron,
            sector.gold,
            sector.mobility,
            sector.production,
            *quantities(sector),
            sector.price != 0,
            sector.checkpoint != 0,
            sector.defender != NO_DEFENDER,
            *routes,
            *thresholds,
        )
    )


def dumped(player: Player, row: int, column: int, sector: Sector) -> SeenSector:
    return listed(player, row, column, sector, _routes(sector), _thresholds(sector))


def _routes(sector: Sector) -> bytes:
    return _NO_ROUTES if sector.type == _EXCHANGE else bytes(sector.direction).translate(_ROUTES)


def _thresholds(sector: Sector) -> Sequence[int | None]:
    """An exchange keeps its prices there."""
    return _NOT_GIVEN if sector.type == _EXCHANGE else unbundled(sector.type, sector.threshold)


def _census_line(sector: Sector, place: str) -> str:
    three, four = _THREE_WIDE, _FOUR_WIDE
    civilians, soldiers, shells, guns, aircraft, ore, bars = quantities(sector)
    is_exchange = sector.type == _EXCHANGE
    deliveries = "xxxxxxx" if is_exchange else bytes(sector.direction).translate(_DIRECTION_DIGITS).decode()
    return (
        f"{'$' if sector.price else ' '}{'*' if sector.checkpoint else ' '}{deliveries}"
        f"{' ' if sector.defender == NO_DEFENDER else '%'} {SECTOR_LETTERS[sector.type]} "
        f"{three[sector.efficiency]}{three[sector.iron]}{four[sector.gold]}{three[sector.mobility]}"
        f"{four[civilians]}{three[soldiers]}{four[shells]}{four[guns]}{three[aircraft]}{four[ore]}"
        f"{three[bars]}{three[sector.production]}  {' ' * (3 - place.index(','))}{place}\n"
    )


def _dump_line(player: Player, row: int, column: int, sector: Sector) -> str:
    """Hexadecimal, and in bundles."""
    world = player.world
    where = (row % world.rows if row < 0 else u8(row), column % world.columns if column < 0 else u8(column))
    civilians, military, *goods = sector.bundles
    figures = (civilians, military, sector.production, sector.mobility, sector.efficiency, *goods)
    line = (
        _hex(*where) + sector_letter(sector.type) + _hex(*figures, sector.defender, sector.iron, sector.gold)
    )
    for direction, threshold in zip(sector.direction, sector.threshold, strict=True):
        line += f"{direction & 0xF:X}{threshold:02X}"
    line += f"{sector.price != 0:d}{sector.checkpoint != 0:d}"
    if player.is_deity:
        line += _hex(sector.owner, sector.plague_stage, sector.plague_time) + f"{sector.last_update:08X}"
    return line + "\n"


def _hex(*values: int) -> str:
    return bytes(values).hex().upper()
