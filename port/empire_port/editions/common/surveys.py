"""map and power, and the deity's three records."""

from empire_formats import names
from empire_formats.records import PowerHead
from empire_port.commands import power
from empire_port.commands.chart import ChartFrame, letter_by_letter
from empire_port.commands.deity import edit, examine
from empire_port.dialogue import scan
from empire_port.dialogue.conditions import sector_matches
from empire_port.editions.common.arguments import narrow
from empire_port.state.places import Box, places_in
from empire_port.state.player import Player
from empire_port.state.terms import sector_letter

_RECORDS = ("country", "sector", "ship")


async def draw_map(player: Player, mountain: str = " ^") -> None:
    """The player's sectors that meet the conditions, and all that touch them."""
    box, conditions = await scan.ask_sectors(player, player.text("maps.which_sectors"))
    in_view: set[tuple[int, int]] = set()
    bordered = Box(box.top - 1, box.bottom + 1, box.left - 1, box.right + 1)
    async for row, column in scan.each_place(player, bordered, stoppable=True):
        sector = player.game.sectors[player.index(row, column)]
        if (sector.owner == player.number or player.is_deity) and sector_matches(player, conditions, sector):
            in_view.update(places_in(Box(row - 1, row + 1, column - 1, column + 1)))

    def cell(row: int, column: int) -> str:
        if (row, column) not in in_view:
            return " "
        sector = player.game.sectors[player.index(row, column)]
        is_foreign = sector.owner not in (0, player.number) and not player.is_deity
        return "?" if is_foreign else sector_letter(sector.type)

    chart = ChartFrame(player, box)
    await chart.draw_sectors(letter_by_letter(cell), mountain=mountain)


async def show_power(player: Player, fresh_for_etus: int) -> None:
    head = player.game.files.read_part(names.POWER, 0, PowerHead.codec.size)
    made = PowerHead.codec.decode(head).time if len(head) == PowerHead.codec.size else 0
    if 0 <= player.now - made <= fresh_for_etus * player.world.seconds_per_etu:
        power.show_report(player, *power.stored_report(player))
    else:
        power.show_report(player, player.now, await power.recompute(player))


async def edit_record(player: Player) -> None:
    if player.is_deity:
        await narrow(player, "Edit", _RECORDS)
    await edit.edit(player)


async def examine_record(player: Player) -> None:
    if player.is_deity:
        await narrow(player, "Examine", _RECORDS)
    await examine.examine(player)
