"""map and route."""

from collections.abc import Iterator

from empire_formats import names
from empire_formats.enums import SECTOR_LETTERS, SectorType
from empire_formats.records import NO_DELIVERY, Sector
from empire_port import ask, scan
from empire_port.commands.chart import Chart
from empire_port.conditions import Conditions, sector_matches
from empire_port.parse import Box
from empire_port.player import Player
from empire_port.terms import sector_letter

_WIDEST_MAP = 516
_OFFSETS = {field.name: field.offset for field in Sector.codec.fields()}

# How each designation is drawn, indexed by its byte.
_PLAIN = SECTOR_LETTERS.ljust(256, "?")
_FOR_DEITY = _PLAIN.replace(_PLAIN[SectorType.SEA], " ")
_FOREIGN = "".join(letter if code == SectorType.MOUNTAIN else "?" for code, letter in enumerate(_PLAIN))

_ARROWS = ("^{}^", " {}/", " {}>", " {}\\", "v{}v", "/{} ", "<{} ", "\\{} ", " {} ")


async def draw_map(player: Player) -> None:
    box, conditions = await scan.ask_sectors(player, player.text("maps.which_sectors"))
    player.line.skip_blanks()
    option = player.line.take_word()
    if option not in ("", "compressed"):
        raise player.refuse(player.text("maps.bad_option"))
    gap = "" if option else " "
    if conditions:
        _draw_matching(player, Chart(player, box, gap=gap), conditions, gap)
        return
    box = box._replace(right=min(box.right, box.left + _WIDEST_MAP - 1))
    lines = _visible_rows(player, box)
    Chart(player, box, gap=gap).draw(lambda row: gap + gap.join(next(lines)))


async def route(player: Player) -> None:
    item = await ask.item(player, player.text("maps.which_goods"))
    player.line.skip_blanks()
    box = scan.check_size(player, await ask.box(player, player.text("maps.which_routes")))
    chart = Chart(player, box, margin=" ")

    def cell(row: int, column: int) -> str:
        sector = player.game.sectors[player.index(row, column)]
        if sector.owner != player.number and not player.is_deity:
            return "   "
        return _ARROWS[min(sector.direction[item], NO_DELIVERY)].format(sector_letter(sector.type))

    chart.draw(lambda row: " " + "".join([cell(row, column) for column in chart.columns]))


def _draw_matching(player: Player, chart: Chart, conditions: Conditions, gap: str) -> None:
    """With conditions, a map shows only the player's own sectors."""
    letters = _FOR_DEITY if player.is_deity else _PLAIN
    player.write(chart.ruler + "\n")
    for row in chart.rows:
        player.write(chart.row_start(row))
        for column in chart.columns:
            sector = player.game.sectors[player.index(row, column)]
            is_known = sector.owner == player.number or player.is_deity
            is_shown = is_known and sector_matches(player, conditions, sector)
            player.write(gap + (letters[sector.type] if is_shown else " "))
            if player.interrupted():
                return
        player.write(chart.row_end(row))
    player.write("\n" + chart.ruler)


def _visible_rows(player: Player, box: Box) -> Iterator[list[str]]:
    """A country sees its own sectors and those that touch them. The deity sees all."""
    letters = [_FOR_DEITY if player.is_deity else _FOREIGN] * 256
    if not player.is_deity:
        letters[0] = letters[player.number] = _PLAIN
    sees_from = bytes(player.is_deity or owner == player.number for owner in range(256))
    width = max(0, box.right - box.left + 1) + 2  # with a column on each side
    strips = [_strip(player, row, box.left - 1, width) for row in range(box.top - 1, box.bottom + 2)]
    # One byte for each sector of a row, all in one number, so that a row's neighbours are found at once.
    held = [int.from_bytes(owners.translate(sees_from)) for _, owners in strips]
    for (types, owners), above, level, below in zip(strips[1:], held, held[1:], held[2:], strict=False):
        near = above | level | below
        seen = (near | near << 8 | near >> 8).to_bytes(width + 1)[2:-1]
        sectors = zip(types[1:-1], owners[1:-1], seen, strict=True)
        yield [letters[owner][code] if is_seen else " " for code, owner, is_seen in sectors]


def _strip(player: Player, row: int, left: int, width: int) -> tuple[bytes, bytes]:
    """The designations and the owners along part of a row, without decoding whole records."""
    columns, size = player.world.columns, Sector.codec.size
    absolute_row, start = divmod(player.index(row, left), columns)
    records = player.game.files.read_part(names.SECTORS, absolute_row * columns * size, columns * size)
    laps = (start + width) // columns + 1
    types, owners = (
        (records[_OFFSETS[field] :: size] * laps)[start : start + width] for field in ("type", "owner")
    )
    return types, owners
