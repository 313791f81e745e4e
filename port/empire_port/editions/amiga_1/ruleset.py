"""Amiga Empire's first release. Its document lists no BTU costs, so they are 2.0's."""

from empire_port.creation.maker import Maker
from empire_port.editions.amiga.edition import AmigaEdition
from empire_port.editions.amiga_1 import commands, update
from empire_port.editions.amiga_1.maker import FirstMaker
from empire_port.editions.common import host
from empire_port.editions.common import table as common
from empire_port.editions.common.table import as_in_2_0, new, rewritten
from empire_port.state.command import table
from empire_port.state.fixes import Fix

COMMANDS = table(
    *common.COMMANDS,
    *as_in_2_0("assault attack board build dump spy"),
    rewritten("?", "amiga_1.commands.help_on"),
    rewritten(
        "census", "amiga_1.commands.take_census", summary="Update your sectors, and list what they hold"
    ),
    rewritten(
        "change", "amiga_1.commands.change", summary="Set your name or password, or play another country"
    ),
    rewritten("defend", "amiga_1.commands.defend"),
    rewritten("designate", "common.designate.designate"),
    rewritten("enlist", "common.land.enlist"),
    new("fleetadd", "common.ships.fleetadd", "Put ships into a fleet", cost=1),
    rewritten("help", "amiga_1.commands.help_on", listed=True),
    rewritten("lookout", "amiga_1.commands.look_out"),
    rewritten("map", "common.surveys.draw_map"),
    rewritten("message", "amiga_1.commands.message", summary="Write a line on the host's screen"),
    rewritten("power", "amiga_1.commands.power"),
    rewritten("radar", "amiga_1.commands.scan_by_radar"),
    rewritten("ships", "common.ships.list_ships"),
    rewritten("telegram", "common.telegrams.telegram", summary="Write to another country"),
    rewritten("tend", "amiga_1.commands.tend"),
    rewritten("update", "amiga_1.commands.update"),
)


class FirstRelease(AmigaEdition):
    addressed_messages = False
    has_robots = False

    def maker(self) -> type[Maker]:
        return FirstMaker


_OWN = FirstRelease(
    "amiga-1.0",
    COMMANDS,
    banner="editions.first_banner",
    realms=4,
    fixes=frozenset(Fix),
    obey=host.obey_with_files,
    update_sector=update.update_sector,
    pressure_at=commands.calm,
    plague_line=commands.no_plague_line,
    plague_values=commands.no_plague_values,
    sector_fields=commands.no_plague_fields,
    look_overland=commands.no_view_overland,
    view_orders=commands.no_view_from_ships,
)
RULES = common.with_common_replacements(_OWN)
