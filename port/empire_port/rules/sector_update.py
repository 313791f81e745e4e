"""Bringing a sector up to the present. Nothing in the world changes until a command causes this."""

from empire_formats.clock import SECONDS_PER_DAY
from empire_formats.enums import NewsType, SectorType, Status
from empire_formats.records import Sector
from empire_formats.world import World
from empire_port.arithmetic import divide, min_u16, s32, u8, u16, u32
from empire_port.rules.deliveries import make_deliveries
from empire_port.rules.industry import INDUSTRIES
from empire_port.rules.plague import run_plague
from empire_port.rules.shift import Shift
from empire_port.rules.stock import MOST_BUNDLES, WORKING_EFFICIENCY, round_to_etu, sink_span
from empire_port.rules.weather import HURRICANE, MONSOON, STORM, pressure
from empire_port.state.goods import CIVILIANS, MILITARY, ORE
from empire_port.state.player import Accounts, Player
from empire_port.state.replacing import replaceable

LONGEST_ABSENCE = 14 * SECONDS_PER_DAY  # after this, all the time since the last update is lost
_LONGEST_SHIFT = 256
_LEAST_WORK = 100
_LEAST_FOREIGN_WORK = 9601
_MOST_MOBILITY = 127
_WEAKEST_SPAN = 20
_PLATOON = 32

_URBAN, _BRIDGE_SPAN = SectorType.URBAN, SectorType.BRIDGE_SPAN


def access_sector(player: Player, row: int, column: int) -> Sector:
    """`update_sector`, and then send the player whatever it had to say."""
    sector = update_sector(player, row, column)
    player.screen.release()
    return sector


@replaceable(lambda rules: rules.update_sector)
def update_sector(player: Player, row: int, column: int) -> Sector:
    """Update and store the sector at the player's coordinates, and give it as it now is."""
    sectors, index = player.game.sectors, player.index(row, column)
    world, now = player.world, player.game.now
    sector = sectors[index]
    workers = sector.bundles[CIVILIANS] + sector.bundles[MILITARY] // 5
    last = sector.last_update
    if not 0 < last <= now or (workers and last < u32(now - LONGEST_ABSENCE)):
        sector.last_update = round_to_etu(world, now)
        sectors[index] = sector
        return sector
    etus = min((now - last) // world.seconds_per_etu, _LONGEST_SHIFT)
    work, owner = etus * workers, sector.owner
    is_mine = owner == player.number
    if work < (_LEAST_WORK if is_mine else _LEAST_FOREIGN_WORK):
        return sector

    if is_mine:
        country, accounts = player.country, player.accounts
    else:
        country, accounts = player.game.countries[owner], Accounts()
    efficiency, civilians = sector.efficiency, sector.bundles[CIVILIANS]
    shift = Shift(
        player, sector, row, column, etus, work, owner, is_mine, country, accounts, efficiency, civilians
    )
    screen = player.screen
    was_held, screen.held = screen.held, True
    _work(shift, world, pressure(world, index // world.columns, index % world.columns))
    make_deliveries(player, sector, row, column)
    screen.held = was_held
    sectors[index] = sector
    return sector


def births(world: World, civilians: int, etus: int) -> int:
    """Outside the cities. Middling populations grow fastest."""
    divisor = world.high_growth_divisor if 31 < civilians < 97 else world.low_growth_divisor
    return divide(etus * civilians, divisor)


def supplies(world: World, military: int, etus: int) -> int:
    """In dollars. Only full platoons cost anything."""
    return divide(military // _PLATOON * etus, world.supplies_divisor)


def _work(shift: Shift, world: World, weather: int) -> None:
    sector = shift.sector
    designation = sector.type
    blown_down = False
    if weather <= HURRICANE:
        blown_down = _suffer_hurricane(shift, world)
    elif weather > MONSOON:
        _build_up(shift, world, weather)
    elif shift.remarks and shift.efficiency != 100:
        shift.player.say("update.monsoon", place=shift.place)
    _grow(shift, world, designation)
    sector.last_update += shift.etus * world.seconds_per_etu
    if (military := sector.bundles[MILITARY]) >= _PLATOON:
        bill = supplies(world, military, shift.etus)
        shift.earnings -= bill
        shift.accounts.supplies += bill
    died_out = run_plague(shift)
    if shift.efficiency >= WORKING_EFFICIENCY and designation in INDUSTRIES:
        INDUSTRIES[designation](shift, world)
    if died_out or blown_down:
        _count_as_lost(shift, to_plague=died_out)
    if shift.earnings:
        _bank_earnings(shift)


def _suffer_hurricane(shift: Shift, world: World) -> bool:
    """True if it was a bridge span, and has fallen."""
    player, sector = shift.player, shift.sector
    player.game.report(NewsType.STORM_HIT_SECTOR, shift.owner)
    if shift.remarks or not shift.is_mine:
        shift.tell_owner(f"Hurricane damage in {shift.owners_place}!")
    percent_left = world.hurricane_land_base + player.random(world.hurricane_land_spread)
    shift.efficiency = u16(shift.efficiency * percent_left) // 100
    sector.efficiency = u8(shift.efficiency)
    sector.mobility = u8(sector.mobility * percent_left // 100)
    if sector.type != _BRIDGE_SPAN or shift.efficiency >= _WEAKEST_SPAN:
        return False
    sink_span(sector)
    player.write("Skreeetch! SPLASH!!!!\n")
    return True


def _build_up(shift: Shift, world: World, weather: int) -> None:
    sector, in_storm = shift.sector, weather <= STORM
    effort = 200 if in_storm else 100
    sector.mobility = min(_MOST_MOBILITY, sector.mobility + shift.etus * world.mobility_scale // effort)
    if shift.efficiency == 100 or shift.country.money <= 0:
        return
    points = min_u16(shift.work // effort, 100 - shift.efficiency)
    if in_storm and shift.remarks and shift.efficiency + points != 100:
        shift.player.say("update.storm", place=shift.place)
    points = u16(points * world.efficiency_scale) // 100
    shift.efficiency += points
    sector.efficiency = u8(shift.efficiency)
    bill = u16(points * world.efficiency_cost)
    shift.earnings -= bill
    shift.accounts.improvements += bill


def _grow(shift: Shift, world: World, designation: SectorType) -> None:
    """The civilians of a span that has just fallen are put back, and live on in the sea."""
    bundles, civilians = shift.sector.bundles, shift.civilians
    if designation == _URBAN:
        housed = min(divide(shift.etus * civilians, world.urban_growth_divisor), bundles[ORE])
        grown = min(MOST_BUNDLES, civilians + housed)
        bundles[ORE] = u8(bundles[ORE] - (grown - civilians))
    elif designation == _BRIDGE_SPAN:
        grown = u16(civilians - divide(shift.etus * civilians, world.bridge_death_divisor))
    else:
        grown = min(MOST_BUNDLES, civilians + births(world, civilians, shift.etus))
    shift.civilians = grown
    bundles[CIVILIANS] = u8(grown)


def _count_as_lost(shift: Shift, *, to_plague: bool) -> None:
    player = shift.player
    with player.game.countries.edit(shift.owner) as country:
        shift.country.sector_count = country.sector_count = u16(country.sector_count - 1)
        if country.sector_count:
            return
        shift.country.status = country.status = Status.DEAD
    if shift.is_mine:
        player.say("update.ended_by_plague" if to_plague else "update.ended_by_hurricane")
    cause = NewsType.DESTROYED_BY_PLAGUE if to_plague else NewsType.DESTROYED_BY_HURRICANE
    player.game.report(cause, shift.owner)


def _bank_earnings(shift: Shift) -> None:
    """The player's own money is stored from `player.accounts`, when the command ends."""
    if shift.is_mine:
        shift.country.money = s32(shift.country.money + shift.earnings)
    else:
        with shift.player.game.countries.edit(shift.owner) as country:
            country.money += shift.earnings
