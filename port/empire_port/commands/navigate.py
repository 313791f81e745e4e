"""`navigate`: sailing a ship or a fleet."""

from dataclasses import dataclass

from empire_formats.enums import Item, NewsType, SectorType, ShipType
from empire_formats.records import NO_FLEET, UNASSIGNED, Sector, Ship
from empire_port.arithmetic import divide, s8, s16
from empire_port.commands.route import END, VIEW, Heading, Next, follow, read_heading, take_order
from empire_port.dialogue import ask
from empire_port.rules.checkpoints import passes_checkpoint
from empire_port.rules.damage import count_ships, damage_ship, ship_index
from empire_port.rules.fleet_membership import fleet_number
from empire_port.rules.geography import absolute
from empire_port.rules.sector_update import access_sector
from empire_port.rules.ship_update import access_ship, storm_damage
from empire_port.rules.stock import WORKING_EFFICIENCY, set_stock
from empire_port.rules.transport import sailing_cost
from empire_port.rules.travel import cost_in_weather, weather_at
from empire_port.rules.weather import HURRICANE
from empire_port.sightings import Reason
from empire_port.state import seen
from empire_port.state.cursor import Cursor
from empire_port.state.goods import stock
from empire_port.state.places import Position, relative
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import sector_name, ship_name

_MOST_SHIPS = 32
_OPEN_WATER = (SectorType.SEA, SectorType.BRIDGE_SPAN)
_MINES_SWEPT = 5
_PERCENT_RISK_PER_MINE = 5


@dataclass
class _Sailing:
    """A ship under way. No sector counts it, and its record's mobility is not kept up, until it stops."""

    number: int
    mobility: int  # in tenths
    under_way: bool = True


@dataclass
class _Voyage:
    player: Player
    ships: list[_Sailing]  # the first is the flagship
    position: Position

    def prompt(self) -> str:
        seen.whereabouts(self.player, self.position)
        least = min(sailing.mobility for sailing in self.ships if sailing.under_way)
        place = self.player.place(*self.position)
        return f"<{_decimal(self.ships[0].mobility)}:{_decimal(least)}: {place}> "

    async def step(self) -> Next:
        player, flagship = self.player, self.ships[0]
        if take_order(player.line, END):
            return Next.STOP
        if take_order(player.line, view_orders(player)):
            here = access_sector(player, *self.position)
            player.write(f"Current sector: {player.place(*self.position)}: {sector_name(here.type)}\n")
            seen.sector(player, self.position, here.type)
            return Next.STEP
        route, start = player.line, player.line.position
        if (heading := read_heading(player, route)) is None:
            return Next.ASK

        ahead = heading.after(self.position)
        cost = heading.cost(sailing_cost(player, player.game.ships[flagship.number]))
        if cost_in_weather(player, cost, weather_at(player, ahead)) > flagship.mobility:
            player.complain("insufficient mobility", Reason.NO_MOBILITY)
            return Next.ASK
        if not await _may_enter(player, ahead):
            return Next.ASK
        self.position = ahead
        for sailing in self.ships:
            if sailing.under_way:
                self._sail(sailing, _heading_read_again(player, route, start))
        return Next.STEP if flagship.under_way else Next.STOP

    def _sail(self, sailing: _Sailing, heading: Heading) -> None:
        """Each ship takes the same step from wherever it is."""
        player = self.player
        ship = player.game.ships[sailing.number]
        behind = _position_of(player, ship)
        ahead, cost = heading.after(behind), heading.cost(sailing_cost(player, ship))
        cost = cost_paid(player, cost, ahead)
        sector = access_sector(player, *ahead) if cost <= sailing.mobility else None
        if sector and (
            sector.type in _OPEN_WATER or (sector.type == SectorType.HARBOR and ahead == self.position)
        ):
            _enter(player, sailing, behind, ahead, sector, cost)
        else:
            player.write(f"{ship_name(ship.type)} #{sailing.number} stops at {player.place(*behind)}\n")
            seen.ship(player, sailing.number, ship.type, behind)
            sailing.under_way = False
            count_ships(player, player.index(*behind), 1)
        if not sailing.under_way:
            _store_mobility(player, sailing)


@replaceable(lambda rules: rules.view_orders)
def view_orders(player: Player) -> tuple[str, ...]:
    return VIEW


@replaceable(lambda rules: rules.cost_paid)
def cost_paid(player: Player, cost: int, position: Position) -> int:
    """The flagship must be able to afford the weather, but no ship pays for it."""
    return cost


async def navigate(player: Player) -> None:
    chosen = await ask.ship_or_fleet(player, player.text("navigate.which"))
    player.line.skip_blanks()
    ready = _ready_ship(player, chosen) if isinstance(chosen, int) else _ready_fleet(player, chosen)
    if not ready:
        return
    flagship = ready[0][1]
    if flagship.mobility < 0:
        player.complain("no mobility", Reason.NO_MOBILITY)
        stay_at_anchor(player, [ship for _, ship in ready])
        return
    if len(ready) > _MOST_SHIPS:
        return

    ships = [_Sailing(number, ship.mobility * 10) for number, ship in ready]
    await follow(player, _Voyage(player, ships, _position_of(player, flagship)))
    for sailing in ships:
        if sailing.under_way:
            count_ships(player, ship_index(player.world, _store_mobility(player, sailing)), 1)


@replaceable(lambda rules: rules.stay_at_anchor)
def stay_at_anchor(player: Player, ships: list[Ship]) -> None:
    """When a voyage is refused, the original forgets to count the ships in their sectors again."""


def _ready_ship(player: Player, number: int) -> list[tuple[int, Ship]]:
    if player.game.ships[number].owner != player.number:
        player.complain(player.text("war.not_your_ship"))
        return []
    ship = access_ship(player, number)
    if ship.efficiency < WORKING_EFFICIENCY:
        if ship.owner:
            player.complain(player.text("navigate.ship_unfit"))
        return []
    count_ships(player, ship_index(player.world, ship), -1)
    return [(number, ship)]


def _ready_fleet(player: Player, letter: str) -> list[tuple[int, Ship]]:
    """Those fit to sail. A fleet's list is taken on trust, whoever owns its ships now."""
    members = _members(player, letter)
    ready: list[tuple[int, Ship]] = []
    for number in members:
        ship = access_ship(player, number)
        if ship.efficiency < WORKING_EFFICIENCY:
            if ship.owner:
                player.say("navigate.member_unfit", kind=ship_name(ship.type), number=number)
            continue
        if len(ready) < _MOST_SHIPS:
            count_ships(player, ship_index(player.world, ship), -1)
        elif len(ready) == _MOST_SHIPS:
            player.complain(player.text("navigate.too_many"))
        ready.append((number, ship))
    if members and not ready:
        player.complain(player.text("navigate.fleet_unfit"))
    return ready


def _members(player: Player, letter: str) -> list[int]:
    if letter == UNASSIGNED:
        player.complain("can't navigate fleet '*'")
        return []
    if (number := fleet_number(player.country, letter)) == NO_FLEET:
        player.complain(player.text("navigate.no_such_fleet"))
        return []
    members = player.game.fleets[number].members
    if not members:
        player.complain("fleet has no ships")
    return members


async def _may_enter(player: Player, position: Position) -> bool:
    sector = access_sector(player, *position)
    if sector.type in _OPEN_WATER:
        return True
    if sector.type == SectorType.HARBOR:
        if sector.owner in (0, player.number) or player.is_deity:
            return True
        if sector.checkpoint:
            return await passes_checkpoint(player, *position, sector)
    player.complain("can't go there")
    return False


def _heading_read_again(player: Player, route: Cursor, start: int) -> Heading:
    """Each ship reads its order from the input buffer, where a checkpoint code may have overwritten it."""
    buffer = Cursor(f"{player.line.text}\0{route.text[len(player.line.text) + 1 :]}")
    buffer.position = start
    return read_heading(player, buffer) or Heading(0, 0)


def _enter(
    player: Player, sailing: _Sailing, behind: Position, ahead: Position, sector: Sector, cost: int
) -> None:
    ship = player.game.ships[sailing.number]
    ship.row, ship.column = absolute(player, *ahead)
    player.game.ships[sailing.number] = ship
    if ship.owner == player.number:
        seen.ship(player, sailing.number, place=ahead, ours=True)
    on_surface = ship.type != ShipType.SUBMARINE
    if on_surface and weather_at(player, ahead) <= HURRICANE:
        ship = storm_damage(player, sailing.number, ship)
        sailing.mobility = after_hurricane(player, ship, sailing.mobility, behind)
    sailing.mobility = s16(sailing.mobility - cost)

    at_sea = sector.type == SectorType.SEA
    mines = sector.bundles[Item.SHELLS] if at_sea else 0
    if ship.owner == 0:
        sailing.under_way = False
    elif ship.efficiency < WORKING_EFFICIENCY:
        # The original counts it in the sector that it has just left.
        _disable(player, sailing, ship, player.index(*behind))
    elif ship.type == ShipType.MINESWEEPER:
        player.write("Sweep sweep...\n")
        if mines:
            player.write(f"Deactivated {_clear_mines(player, ahead, _MINES_SWEPT)} mines\n")
    elif at_sea and on_surface and player.random(100) < mines * _PERCENT_RISK_PER_MINE:
        _strike_mine(player, sailing, ship, ahead)


@replaceable(lambda rules: rules.after_hurricane)
def after_hurricane(player: Player, ship: Ship, mobility: int, behind: Position) -> int:
    """Mobility starts again from the ship's record, which forgets the voyage so far, and wraps at 8 bits."""
    return s8(ship.mobility * 10)


def _strike_mine(player: Player, sailing: _Sailing, ship: Ship, position: Position) -> None:
    world, index = player.world, player.index(*position)
    player.game.report(NewsType.HIT_MINE, ship.owner)
    player.write("Boooommmm!\n")
    _clear_mines(player, position, 1)
    damage = min(100, (world.mine_base + player.random(world.mine_spread)) * world.ship_damage[ship.type])
    kind, place = ship_name(ship.type), player.place(*position)
    player.say("navigate.mine", place=place, damage=damage, kind=kind, number=sailing.number)
    seen.ship(player, sailing.number, ship.type, position)
    ship = damage_ship(player, sailing.number, damage)
    sailing.mobility = divide(sailing.mobility * (100 - damage), 100)
    if ship.owner == 0:
        sailing.under_way = False
        count_ships(player, index, 1)  # sinking took it off a count that it was not on
    elif ship.efficiency < WORKING_EFFICIENCY:
        _disable(player, sailing, ship, index)


def _clear_mines(player: Player, position: Position, most: int) -> int:
    with player.game.sectors.edit(player.index(*position)) as sector:
        cleared = min(most, stock(sector, Item.SHELLS))
        set_stock(sector, Item.SHELLS, stock(sector, Item.SHELLS) - cleared)
    return cleared


def _disable(player: Player, sailing: _Sailing, ship: Ship, counted_in: int) -> None:
    player.say("navigate.disabled", kind=ship_name(ship.type), number=sailing.number)
    sailing.under_way = False
    count_ships(player, counted_in, 1)


def _store_mobility(player: Player, sailing: _Sailing) -> Ship:
    with player.game.ships.edit(sailing.number) as ship:
        ship.mobility = s8(divide(sailing.mobility, 10))
    return ship


def _position_of(player: Player, ship: Ship) -> Position:
    return relative(player.world, player.country, ship.row, ship.column)


def _decimal(tenths: int) -> str:
    return f"{divide(tenths, 10)}.{abs(tenths) % 10}"
