"""power."""

from collections import defaultdict

from empire_formats import names
from empire_formats.clock import format_time
from empire_formats.enums import ShipType, Status
from empire_formats.records import COUNTRY_MAX, PowerEntry, PowerHead
from empire_port.arithmetic import divide, s32, u32
from empire_port.dialogue import ask, scan
from empire_port.sightings import Reason
from empire_port.state.fixes import Fix
from empire_port.state.goods import quantities
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import replaceable
from empire_port.state.slices import Sliced

_HEADING = " sect    civ    mil    sh   gun  pl  bar   % ship    $     pow  country\n" + "-" * 75 + "\n"


async def power(player: Player) -> None:
    may_recompute = player.is_deity or player.world.anyone_forces_power
    option = player.line.take_word()
    if option == "force" and may_recompute:
        show_report(player, player.now, await recompute(player))
        return
    if option:
        player.complain(
            player.text("power.deity_forces") if option == "force" else "unknown option to 'power'"
        )
    time, entries = stored_report(player)
    is_stale = time < u32(player.now - player.world.seconds_per_etu * names.ETUS_PER_DAY)
    if is_stale and may_recompute and await ask.yes(player, player.text("power.recompute")):
        time, entries = player.now, await recompute(player)
    show_report(player, time, entries)


def power_rating(entry: PowerEntry) -> int:
    return (
        (entry.efficiency + entry.guns) // 3
        + (entry.civilians + entry.military + entry.shells + entry.tons) // 10
        + divide(entry.money, 100)
        + entry.planes
        + entry.ships
        + entry.bars * 5
    )


def stored_report(player: Player) -> tuple[int, list[PowerEntry]]:
    data, start, size = player.game.files.read(names.POWER), PowerHead.codec.size, PowerEntry.codec.size
    if data is None or len(data) < start:
        if data is not None:
            player.game.log(player.text("power.log_no_header"))
        raise player.refuse("power report not available", Reason.NO_POWER_REPORT)
    head = PowerHead.codec.decode(data)
    if head.count != min(COUNTRY_MAX, (len(data) - start) // size):
        raise player.refuse("power report invalid")
    return head.time, [PowerEntry.codec.decode(data, start + n * size) for n in range(head.count)]


async def recompute(player: Player) -> list[PowerEntry]:
    """From the records as they stand, with no update. The deity's entry stays first, and has no rating."""
    player.write("Please wait, recomputing power...\n")
    if player.interrupted():
        raise Cancelled
    game = player.game
    totals: dict[int, PowerEntry] = defaultdict(PowerEntry.blank)
    await _add_sectors(player, totals)
    await _add_ships(player, totals)
    entries = [totals[number] for number in range(player.world.country_count)]
    for number, entry in enumerate(entries):
        entry.country, entry.money = number, game.countries[number].money
        rating = power_rating(entry) if number else 0
        # A debt that outweighs all the rest wraps round, and puts its country first.
        entry.power = max(0, rating) if player.has(Fix.DEBTOR_POWER) else u32(rating)
    entries[1:] = sorted(entries[1:], key=lambda entry: -entry.power)
    if player.is_deity:
        _audit_sector_counts(player, entries[1:])
    head = PowerHead.codec.encode(PowerHead(player.now, len(entries)))
    game.files.replace(names.POWER, head + b"".join(map(PowerEntry.codec.encode, entries)))
    player.write("Power report updated\n\n")
    return stored_report(player)[1]


async def _add_sectors(player: Player, totals: dict[int, PowerEntry]) -> None:
    sectors = player.game.sectors
    async for index in Sliced(player, range(player.world.rows * player.world.columns)):
        sector = sectors[index]
        entry = totals[sector.owner]
        civilians, military, shells, guns, planes, _, bars = quantities(sector)
        entry.sectors += 1
        entry.efficiency += sector.efficiency
        entry.civilians += civilians
        entry.military += military
        entry.shells += shells
        entry.guns += guns
        entry.planes += planes
        entry.bars += bars


async def _add_ships(player: Player, totals: dict[int, PowerEntry]) -> None:
    async for _, ship in scan.all_ships(player):
        entry = totals[ship.owner]
        entry.ships += 1
        entry.tons += player.world.ship_cost[ship.type]
        if ship.type == ShipType.FREIGHTER:
            entry.civilians += ship.crew
        else:
            entry.military += ship.crew
        entry.shells += ship.shells
        entry.guns += ship.guns
        entry.planes += ship.planes
        entry.bars += ship.bars


def _audit_sector_counts(player: Player, entries: list[PowerEntry]) -> None:
    for entry in entries:
        country = player.game.countries[entry.country]
        if country.sector_count != entry.sectors:
            player.say(
                "power.miscounted", name=country.name, found=entry.sectors, recorded=country.sector_count
            )


def show_report(player: Player, time: int, entries: list[PowerEntry]) -> None:
    player.say("power.title", time=format_time(time))
    countries = ((entry, player.game.countries[entry.country]) for entry in entries[1:])
    show_table(player, [(entry, each.name) for entry, each in countries if each.status == Status.ACTIVE])
    player.write("\n")


@replaceable(lambda rules: rules.show_power_table)
def show_table(player: Player, rows: list[tuple[PowerEntry, str]]) -> None:
    player.write(_HEADING)
    for entry, name in rows:
        player.write(
            f"{entry.sectors:5}{entry.civilians:7}{entry.military:7}{entry.shells:6}{entry.guns:5}"
            f"{entry.planes:5}{entry.bars:5}{divide(entry.efficiency, entry.sectors):4}{entry.ships:4}"
            f"{entry.money:8}{s32(entry.power):6}  {name}\n"
        )
