"""map and route."""

from functools import partial

from empire_formats.enums import SECTOR_LETTERS, SectorType
from empire_formats.records import NO_DELIVERY
from empire_port.commands.chart import ChartFrame
from empire_port.dialogue import ask, scan
from empire_port.dialogue.conditions import sector_matches
from empire_port.sightings import GOODS
from empire_port.state import seen
from empire_port.state.choices import Conditions
from empire_port.state.places import Box
from empire_port.state.player import Player
from empire_port.state.slices import Sliced
from empire_port.state.survey import field_of, records_in
from empire_port.state.terms import sector_letter

_WIDEST_MAP = 516
_LIGHTNESS = 3  # a sector takes far less time to draw than to list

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
        await _draw_matching(player, ChartFrame(player, box, gap=gap), conditions, gap)
        return
    box = box._replace(right=min(box.right, box.left + _WIDEST_MAP - 1))
    await ChartFrame(player, box, gap=gap).draw_sectors(
        partial(_visible, player), empty=gap, lightness=_LIGHTNESS
    )


async def route(player: Player) -> None:
    item = await ask.item(player, player.text("maps.which_goods"))
    player.line.skip_blanks()
    box = scan.check_size(player, await ask.box(player, player.text("maps.which_routes")))
    chart, ours = ChartFrame(player, box, margin=" "), None if player.is_deity else True

    def cell(row: int, column: int) -> str:
        sector = player.game.sectors[player.index(row, column)]
        if sector.owner != player.number and not player.is_deity:
            return "   "
        direction = min(sector.direction[item], NO_DELIVERY)
        seen.sector(player, (row, column), sector.type, **{f"{GOODS[item]}_route": direction}, ours=ours)
        return _ARROWS[direction].format(sector_letter(sector.type))

    await chart.draw(lambda row: " " + "".join([cell(row, column) for column in chart.columns]))


async def _draw_matching(player: Player, chart: ChartFrame, conditions: Conditions, gap: str) -> None:
    """With conditions, a map shows only the player's own sectors."""
    letters = _FOR_DEITY if player.is_deity else _PLAIN
    player.write(chart.ruler + "\n")
    async for row in Sliced(player, chart.rows, len(chart.columns)):
        player.write(chart.row_start(row))
        drawn, is_stopped = "", False
        for column in chart.columns:
            sector = player.game.sectors[player.index(row, column)]
            is_known = sector.owner == player.number or player.is_deity
            is_shown = is_known and sector_matches(player, conditions, sector)
            drawn += letters[sector.type] if is_shown else " "
            player.write(gap + drawn[-1])
            if is_stopped := player.interrupted():
                break
        seen.chart(
            player,
            Box(row, row, chart.columns.start, chart.columns.stop - 1),
            drawn,
            ours=None if player.is_deity else True,
        )
        if is_stopped:
            return
        player.write(chart.row_end(row))
    player.write("\n" + chart.ruler)


def _visible(player: Player, box: Box) -> str:
    """A country sees its own sectors and those that touch them. The deity sees all."""
    width = box.right - box.left + 3  # with a border all round
    records = records_in(player, Box(box.top - 1, box.bottom + 1, box.left - 1, box.right + 1))
    types, owners = field_of(records, "type"), field_of(records, "owner")
    if player.is_deity:
        drawn = types.translate(_FOR_DEITY.encode())
    else:
        # The whole box is one number, with a byte for each sector, so that all are decided at once.
        held = _where(owners, player.number)
        beside = held | held << 8 | held >> 8
        in_view = beside | beside << 8 * width | beside >> 8 * width
        plain, foreign = (int.from_bytes(types.translate(each.encode())) for each in (_PLAIN, _FOREIGN))
        letters = _choose(held | _where(owners, 0), plain, foreign)
        drawn = _choose(in_view, letters, int.from_bytes(b" " * len(types))).to_bytes(len(types))
    text = drawn.decode()
    return "".join([text[start + 1 : start + width - 1] for start in range(width, len(text) - width, width)])


def _where(owners: bytes, owner: int) -> int:
    """A mask with all bits set in the bytes of that owner's sectors."""
    return int.from_bytes(owners.translate((bytes(owner) + b"\xff").ljust(256, b"\0")))


def _choose(mask: int, inside: int, outside: int) -> int:
    return inside & mask | outside & ~mask
