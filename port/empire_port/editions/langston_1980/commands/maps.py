"""`map` and `route`."""

from empire_formats.langston_1980.enums import DESIGNATION_LETTERS, Designation
from empire_formats.langston_1980.records import CONTRACT, SectorRecord
from empire_port.editions.langston_1980.commands.census import seen_route
from empire_port.editions.langston_1980.commands.deliver import ask_goods
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.rules.geography import delivery_step
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.tables import letter_of
from empire_port.sightings import FOREIGN, UNSEEN

# The efficiency that a sector needs to see a place, by the square of its distance.
_SIGHT = {0: -128, 1: -128, 2: 20, 4: 40, 5: 60, 8: 80}
_IN_SIGHT = [(across, down, _SIGHT[across**2 + down**2]) for across in range(-2, 3) for down in range(-2, 3)]
_DRAWN_ONLY_IF_OWN = DESIGNATION_LETTERS[Designation.CAPITAL :]

_WIDEST_ROUTE = 41
_ARROWS = {
    (-1, -1): "\\ ", (0, -1): "^^", (1, -1): " /",
    (-1, 0): "< ", (0, 0): "  ", (1, 0): " >",
    (-1, 1): "/ ", (0, 1): "vv", (1, 1): " \\",
    (-1, -2): "\0 ", (0, -2): "\0 ", (1, -2): " \0",  # a price left from an exchange ends the row
}  # fmt: skip


async def map_(player: Representative) -> None:
    box, visible = await ask.chart_box(player, player.words[1]), set()
    for y in box.rows:
        for x in box.columns:
            await player.teletype.count_work()
            if (sector := player.sectors.find(x, y)) and player.sectors.is_own:
                visible |= {
                    _spot(x + across, y + down)
                    for across, down, needs in _IN_SIGHT
                    if sector.efficiency >= needs
                }
    player.write(scale(box.columns, "    "))
    for y in box.rows:
        player.write(f"{y:3} ")
        letters = ""
        for x in box.columns:
            await player.teletype.count_work()
            is_seen = _spot(x, y) in visible
            letters += _map_letter(player, player.sectors[x, y]) if is_seen else UNSEEN
            is_damaged = is_seen and not 0 <= player.sectors.held.designation <= Designation.EXCHANGE
            player.write("??" if is_damaged else " " + letters[-1])
        player.write(f" {y}\n")
        player.see_row(min(box[:2]), y, letters[:: box.columns.step])
        for x, letter in zip(box.columns, letters, strict=True):
            if letter in _DRAWN_ONLY_IF_OWN and not player.is_deity:
                player.see_sector(x, y, ours=True, owner=player.number)
    player.write(scale(box.columns, "    "))


def _spot(x: int, y: int) -> int:
    """What is visible is marked on a chart of 128 by 128, whose rows run into each other."""
    return (x + y * 128) % (128 * 128)


def _map_letter(player: Representative, sector: SectorRecord) -> str:
    is_nature = sector.designation <= Designation.SANCTUARY or (
        sector.designation == Designation.WILDERNESS and not sector.owner
    )
    return letter_of(sector) if is_nature or player.sectors.is_own else FOREIGN


def scale(columns: range, margin: str = "") -> str:
    """The tens and the units of each x."""
    tens = "".join(" -" if -10 < x < 0 else f" {abs(x) // 10}" for x in columns)
    units = "".join(f" {abs(x) % 10}" for x in columns)
    return f"{margin}{tens}\n{margin}{units}\n"


async def route(player: Representative) -> None:
    box = await ask.chart_box(player, player.words[2])
    if len(box.columns) > _WIDEST_ROUTE:
        raise player.refuse(player.text("census.too_wide", most=_WIDEST_ROUTE))
    goods = await ask_goods(player)
    heading = "    " + "".join(f"{x:3}" if x < -9 else f"{x:2} " for x in box.columns) + "\n"
    player.write(heading)
    for y in box.rows:
        await player.teletype.count_work(len(box.columns))
        row = ""
        for x in box.columns:
            if not ((sector := player.sectors.find(x, y)) and player.sectors.is_own):
                row += "   "
                continue
            delivery = sector.deliveries[goods.number]
            if delivery != CONTRACT and sector.designation == Designation.EXCHANGE:
                delivery = 0
            row += _route_cell(delivery, letter_of(sector))
            facts = {f"{goods.field}_route": seen_route(delivery)}
            player.see_sector(
                x, y, ours=None if player.is_deity else True, designation=letter_of(sector), **facts
            )
        row = row.partition("\0")[0]
        player.write(f"{y:3} {row} {y}\n")
    player.write(heading)


def _route_cell(delivery: int, letter: str) -> str:
    if delivery == CONTRACT:
        return f"${letter}$"
    arrows = _ARROWS.get(delivery_step(delivery))
    return letter.join(arrows) if arrows else ""
