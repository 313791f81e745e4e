"""update and enlist, and bringing sectors up to date before 2.0's commands change them."""

from collections.abc import Iterator

from empire_formats.enums import ITEM_LETTERS, Item, SectorType
from empire_formats.records import NO_DELIVERY, Realm, Sector
from empire_port.commands import production, sectors
from empire_port.dialogue import ask, parse, scan
from empire_port.dialogue.conditions import sector_matches
from empire_port.editions.common.arguments import preview, put_back
from empire_port.rules.geography import DIRECTIONS
from empire_port.rules.sector_update import update_sector
from empire_port.rules.stock import MOST_BUNDLES
from empire_port.state import seen
from empire_port.state.choices import Sectors
from empire_port.state.places import Box
from empire_port.state.player import Player
from empire_port.state.replacing import usual
from empire_port.state.slices import Sliced
from empire_port.state.terms import item_name


def whole_world(player: Player) -> Box:
    rows, columns = player.world.rows, player.world.columns
    return Box(-(rows // 2), (rows - 1) // 2, -(columns // 2), (columns - 1) // 2)


async def bring_up_to_date(player: Player, box: Box) -> None:
    async for row, column in scan.each_place(player, box, stoppable=True):
        if player.game.sectors[player.index(row, column)].owner == player.number:
            update_sector(player, row, column)


async def preview_updated(player: Player, prompt: str) -> Sectors:
    chosen = await preview(player, prompt, scan.read_sectors)
    await bring_up_to_date(player, chosen.box)
    return chosen


async def ask_updated(player: Player, prompt: str) -> Sectors:
    chosen = await scan.ask_sectors(player, prompt)
    await bring_up_to_date(player, chosen.box)
    player.line.skip_blanks()
    return chosen


async def run_update(player: Player, *, always_sets_realm: bool) -> None:
    line = player.line
    is_whole = line.at_end or line.peek().isalpha()
    box, conditions = (whole_world(player), ()) if is_whole else scan.read_sectors(player)
    line.skip_blanks()
    manner = "" if line.at_end else parse.choice(player, ("quiet", "verbose"))
    player.quiet = manner == "quiet"
    held = []
    async for row, column in scan.each_place(player, box, stoppable=True):
        before = player.game.sectors[player.index(row, column)]
        if conditions and not (before.owner == player.number and sector_matches(player, conditions, before)):
            continue
        sector = update_sector(player, row, column)
        if sector.owner == player.number:
            held.append((row, column))
            if manner == "verbose" and sector.last_update != before.last_update:
                _report_backlogs(player, row, column, sector)
    if held and (is_whole or always_sets_realm):
        _set_first_realm(player, held)
    else:
        player.write(f"{len(held)} sectors updated.\n")


def _report_backlogs(player: Player, row: int, column: int, sector: Sector) -> None:
    for item, ahead in deliveries_from(sector, row, column):
        is_full = player.game.sectors[player.index(*ahead)].bundles[item] == MOST_BUNDLES
        if is_full and sector.bundles[item] > sector.threshold[item]:
            here, there = player.place(row, column), player.place(*ahead)
            player.write(f"Backlog of {item_name(item)}: {here} to {there}\n")


def deliveries_from(sector: Sector, row: int, column: int) -> Iterator[tuple[Item, tuple[int, int]]]:
    for item, direction in zip(Item, sector.direction, strict=True):
        if direction < NO_DELIVERY:
            down, across = DIRECTIONS[direction]
            yield item, (row + down, column + across)


def _set_first_realm(player: Player, held: list[tuple[int, int]]) -> None:
    rows, columns = zip(*held, strict=True)
    with player.game.countries.edit(player.number) as country:
        country.realms[0] = player.country.realms[0] = Realm(min(rows), max(rows), min(columns), max(columns))
    player.say("editions.realm_set", realm=sectors.describe_realm(player, 0), count=len(held))


def realm(player: Player) -> None:
    if "?" in player.line.rest:
        raise player.refuse(player.text("editions.plain_realm"))
    sectors.realm(player)


def show_realm(player: Player, number: int) -> None:
    player.write(f"Realm {number} is {sectors.describe_realm(player, number)}\n")


async def contract(player: Player) -> None:
    await preview_updated(player, "Sector(s) to contract: ")
    await production.contract(player)


async def checkpoint(player: Player) -> None:
    await preview_updated(player, "Checkpoint which sectors? ")
    await sectors.checkpoint(player)


async def deliver(player: Player) -> None:
    item = await ask.item(player, player.text("production.which_goods"))
    player.line.skip_blanks()
    await preview_updated(player, player.text("production.which_senders"))
    put_back(player, ITEM_LETTERS[item])
    await production.deliver(player)


def describe_delivery(player: Player, row: int, column: int, sector: Sector, item: Item) -> str:
    ahead = dict(deliveries_from(sector, row, column))[item]
    seen.delivery(player, (row, column), item, sector.direction[item], None)
    return (
        f"{usual(production.describe_delivery)(player, row, column, sector, item)}, to {player.place(*ahead)}"
    )


async def enlist(player: Player) -> None:
    await call_up(player, *await ask_levy(player))


async def ask_levy(player: Player) -> tuple[Sectors, int]:
    chosen = await ask_updated(player, "Enter sectors for enlistment: ")
    return chosen, await ask.quantity(player, "Total number to enlist: ", 32767)


async def call_up(player: Player, chosen: Sectors, wanted: int) -> int:
    """Each sector gives its share of those who can be spared. Gives how many came."""
    places, spare = {}, {}
    async for row, column, sector in scan.each_sector(player, chosen):
        index = player.index(row, column)
        places[index], spare[index] = (row, column), _liable(sector)
    available = sum(spare.values())
    total = left = min(wanted, available)
    async for index, most in Sliced(player, spare.items(), stoppable=True):
        recruits = most and left * most // available
        available, left = available - most, left - recruits
        if recruits:
            with player.game.sectors.edit(index) as sector:
                came = min(recruits, _liable(sector))  # others may have acted between slices
                sector.bundles[Item.CIVILIANS] -= came
                sector.bundles[Item.MILITARY] += came
            total -= recruits - came
            player.say("production.enlisted", count=came, place=player.place(*places[index]))
    player.write(f"{total} new enlistees.\n")
    return total


def _liable(sector: Sector) -> int:
    if sector.type == SectorType.URBAN:
        return 0
    return min(sector.bundles[Item.CIVILIANS] // 2, MOST_BUNDLES - sector.bundles[Item.MILITARY])
