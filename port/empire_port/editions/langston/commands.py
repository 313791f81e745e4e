"""The prompt, the syntax, the reports and the manual."""

from empire_formats.clock import format_time
from empire_formats.enums import Item, SectorType
from empire_formats.records import NO_DEFENDER, NO_DELIVERY, UNASSIGNED, PowerEntry, Sector
from empire_port.arithmetic import divide
from empire_port.commands import manual, move
from empire_port.dialogue import ask, conditions, parse, scan
from empire_port.dialogue.pages import show_page
from empire_port.editions.common import land, ships, surveys, telegrams
from empire_port.editions.common.host import request, require_local
from empire_port.editions.common.pages import find_page
from empire_port.rules.checkpoints import passes_checkpoint
from empire_port.sightings import OwnFigures
from empire_port.state import post
from empire_port.state.choices import Conditions, Ships
from empire_port.state.goods import quantities
from empire_port.state.places import Position
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import usual
from empire_port.state.terms import item_name, sector_letter

_NO_FLEET = "~"
_LONGEST_TELEGRAM = 512
_POWER_FRESH_FOR = 2  # time units: an hour
_PAGE_LINES = 22
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_POWER_HEADING = " sect    civ    mil   gun     sh   pl  eff  bar ship        $  power  country\n"
_CENSUS_HEADING = "   sect    cmsgpob  des  eff min gold mob  civ mil   sh  gun  pl  ore bar prod\n"
_CENSUS_LINE = "%4s,%-4s%s%s%s%s %s %3d%% %3d  %3d %3d %4d %3d %4d %4d %3d %4d %3d  %3d\n"


def command_prompt(player: Player) -> str:
    used = max(0, player.world.max_minutes - player.country.minutes_left)
    player.see(OwnFigures(player.country.btus, minutes_used=used))
    return f"[{used}:{player.country.btus}] Command: "


def read_conditions(player: Player, *, for_ships: bool) -> Conditions:
    """A blank may come before them."""
    if player.line.rest.lstrip(" \t").startswith("?"):
        player.line.skip_blanks()
    return usual(conditions.read_conditions)(player, for_ships=for_ships)


def read_ships(player: Player) -> Ships:
    if player.line.take_if(_NO_FLEET):
        return Ships(UNASSIGNED, read_conditions(player, for_ships=True))
    return usual(scan.read_ships)(player)


async def ask_item(player: Player, prompt: str) -> Item:
    """Its name, or as much of that as is typed."""

    def read(player: Player) -> Item:
        found = parse.completions(map(item_name, Item), player.line.take_word())
        if len(found) != 1:
            raise player.refuse("invalid item type")
        return Item[found[0].upper()]

    return await ask.argument(player, prompt, read)


async def may_take_from(player: Player, start: Position) -> bool:
    """Goods can be taken from a foreign sector with its checkpoint's code, and from an open highway."""
    if await usual(move.may_take_from)(player, start):
        return True
    sector = player.game.sectors[player.index(*start)]
    if sector.type == SectorType.SANCTUARY or not sector.checkpoint:
        return sector.type == SectorType.HIGHWAY
    if not await passes_checkpoint(player, *start, sector):
        raise Cancelled
    return True


async def census(player: Player) -> None:
    chosen = await land.ask_updated(player, player.text("sectors.which_for_census"))
    player.write(f"{format_time(player.now)}\n{_CENSUS_HEADING}")
    count = 0
    async for survey in scan.each_survey(player, chosen):
        player.write("".join(map(_census_line, survey.rows, survey.columns, survey.sectors())))
        player.sightings += survey.sightings(player, owners=not player.is_deity)
        count += len(survey.rows)
    player.write(f"{count} sector{'' if count == 1 else 's'}\n")


def _census_line(row: int, column: int, sector: Sector) -> str:
    return _CENSUS_LINE % (
        column,
        row,
        "$" if sector.price else " ",
        "*" if sector.checkpoint else " ",
        "".join(str(way) if way < NO_DELIVERY else "." for way in sector.direction),
        " " if sector.defender == NO_DEFENDER else "%",
        f" {sector_letter(sector.type)} ",
        sector.efficiency,
        sector.iron,
        sector.gold,
        sector.mobility,
        *quantities(sector),
        sector.production,
    )


async def update(player: Player) -> None:
    await land.run_update(player, always_sets_realm=True)


async def draw_map(player: Player) -> None:
    await surveys.draw_map(player, "##" if player.diverted else " ^")


async def power(player: Player) -> None:
    await surveys.show_power(player, _POWER_FRESH_FOR)


def show_power_table(player: Player, rows: list[tuple[PowerEntry, str]]) -> None:
    player.write(_POWER_HEADING)
    for entry, name in rows:
        player.write(
            f"{entry.sectors:5} {entry.civilians:6} {entry.military:6} {entry.guns:5} {entry.shells:6}"
            f" {entry.planes:4} {divide(entry.efficiency, entry.sectors):3}% {entry.bars:4} {entry.ships:4}"
            f" {entry.money:8} {entry.power:6}  {name}\n"
        )


async def ship(player: Player) -> None:
    await ships.list_ships(player, _NO_FLEET)


async def fleetadd(player: Player) -> None:
    await ships.fleetadd(player, _NO_FLEET)


async def telegram(player: Player) -> None:
    await telegrams.telegram(player, _LONGEST_TELEGRAM)


def announce_telegrams(player: Player, waiting: post.Waiting) -> None:
    count = len(telegrams.mailbox(player, waiting.seen))
    if count > 1:
        player.say("langston.telegrams", count=_COUNTS[count - 2] if count <= 10 else "several")
    else:
        player.say("langston.one_telegram")


async def execute(player: Player) -> None:
    require_local(player)
    if player.line.at_end:
        await player.read("Execute which file? ")
    if name := player.line.rest.strip():
        request(player, "execute", name)


def shell(player: Player) -> None:
    require_local(player)
    player.say("langston.shell")
    request(player, "shell")
    player.write("Back in Empire.\n")


def list_commands(player: Player) -> None:
    manual.list_costs(player)
    player.say("langston.after_list")


async def info(player: Player) -> None:
    if player.line.rest.strip() == "commands":
        commands = sorted(player.rules.commands.items())
        page = "".join(f"{word:11}{command.summary}\n" for word, command in commands if command.listed)
    else:
        page = find_page(player, __package__)
    lines = page.splitlines(keepends=True)
    for start in range(0, len(lines), _PAGE_LINES):
        if (
            start
            and not player.diverted
            and not (await player.read("More (q stops)? ") and player.line.at_end)
        ):
            return
        show_page(player, "".join(lines[start : start + _PAGE_LINES]))
