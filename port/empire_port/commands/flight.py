"""Planes in the air: following a route, looking down and bombing."""

from dataclasses import dataclass

from empire_formats.enums import NewsType, SectorType, ShipType
from empire_formats.records import Sector, Ship
from empire_port.commands.designate import collapse_spans
from empire_port.commands.landing import land, tell_owner
from empire_port.commands.route import END, VIEW, Heading, Next, follow, read_heading, take_order
from empire_port.dialogue import ask
from empire_port.rules.aircraft import bomb_damage, crash_damage, flying_cost, has_flak
from empire_port.rules.checkpoints import passes_checkpoint
from empire_port.rules.damage import SINKING_EFFICIENCY, Weapon, attack_ship, damage_sector, surviving
from empire_port.rules.flak import NAVIGABLE, face_flak, has_enemies, is_hostile
from empire_port.rules.geography import absolute
from empire_port.rules.sector_update import access_sector
from empire_port.rules.travel import cost_in_weather, tenths_rounded_up, weather_at
from empire_port.rules.weather import HURRICANE
from empire_port.state import seen
from empire_port.state.forces import Squadron
from empire_port.state.places import Position
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import sector_name

_BOMB = ("b", "0")
_WORST_LOSS_IN_HURRICANE = 50


async def fly_route(player: Player, squadron: Squadron) -> None:
    player.line.skip_blanks()
    await follow(player, _Flight(player, squadron, has_enemies(player)))


@dataclass
class _Flight:
    player: Player
    squadron: Squadron
    at_war: bool  # as it was at take-off

    def prompt(self) -> str:
        squadron = self.squadron
        seen.whereabouts(self.player, squadron.position)
        fuel, place = f"{squadron.fuel // 10}.{squadron.fuel % 10}", self.player.place(*squadron.position)
        return f"<{fuel}:{squadron.planes}:{squadron.bombs}:{place}> "

    async def step(self) -> Next:
        player, line = self.player, self.player.line
        if take_order(line, END):
            await land(player, self.squadron)
            return Next.STOP
        if line.peek() in (*VIEW, *_BOMB) and not can_circle(player, self.squadron):
            return Next.ASK
        if take_order(line, VIEW):
            self._look_down()
        elif take_order(line, _BOMB):
            await self._bomb()
        elif (heading := read_heading(player, line)) is None or not await self._advance(heading):
            return Next.ASK
        return Next.STEP if self.squadron.planes else Next.STOP

    def _face_flak(self) -> None:
        if self.at_war:
            self.squadron.planes = face_flak(self.player, self.squadron.position, self.squadron.planes)

    def _look_down(self) -> None:
        player, position = self.player, self.squadron.position
        self._face_flak()
        sector = player.game.sectors[player.index(*position)]
        efficiency = sector.efficiency // 10 * 10
        player.write(f"Current sector: {player.place(*position)}: {efficiency}% {sector_name(sector.type)}\n")
        seen.sector(player, position, sector.type, efficiency=efficiency, rough=True)

    async def _bomb(self) -> None:
        player, squadron = self.player, self.squadron
        self._face_flak()
        if squadron.planes == 0:
            player.complain(player.text("fly.no_planes_left"))
            return
        if squadron.bombs == 0:
            player.complain("you have no bombs")
            return
        sector = access_sector(player, *squadron.position)
        if sector.type == SectorType.SEA or (
            sector.type in NAVIGABLE and await ask.yes(player, player.text("fly.bomb_a_ship"))
        ):
            await _bomb_ship(player, squadron, sector)
        else:
            _bomb_sector(player, squadron, sector)
        squadron.bombs -= 1

    async def _advance(self, heading: Heading) -> bool:
        """It is the weather of the sector being left that counts."""
        player, squadron = self.player, self.squadron
        behind = squadron.position
        weather = weather_at(player, behind)
        cost = flight_cost(player, heading.cost(flying_cost(squadron.bombs)), weather)
        if cost > squadron.fuel:
            player.complain("insufficient fuel")
            return False
        squadron.fuel -= cost
        squadron.position = heading.after(behind)
        if weather <= HURRICANE:
            _crash_in_hurricane(player, squadron, behind)
        if squadron.planes:
            await self._cross_defences()
        return True

    async def _cross_defences(self) -> None:
        player, squadron = self.player, self.squadron
        sector = access_sector(player, *squadron.position)
        if sector.type in NAVIGABLE:
            self._face_flak()
        elif _is_enemy_battery(player, sector):
            if not sector.checkpoint:
                self._face_flak()
            elif not await passes_checkpoint(player, *squadron.position, sector):
                squadron.planes = face_flak(player, squadron.position, squadron.planes)


@replaceable(lambda rules: rules.flight_cost)
def flight_cost(player: Player, hundredths: int, weather: int) -> int:
    return tenths_rounded_up(cost_in_weather(player, hundredths, weather))


@replaceable(lambda rules: rules.can_circle)
def can_circle(player: Player, squadron: Squadron) -> bool:
    """In 2.0 it takes no fuel to look down or to bomb."""
    return True


def _is_enemy_battery(player: Player, sector: Sector) -> bool:
    if sector.owner in (0, player.number) or player.is_deity:
        return False
    return has_flak(sector) and is_hostile(player, sector.owner)


def _crash_in_hurricane(player: Player, squadron: Squadron, behind: Position) -> None:
    """The owner of the sector ahead is told, but the wrecks fall on the one behind."""
    left = surviving(player, squadron.planes, player.random(_WORST_LOSS_IN_HURRICANE + 1))
    crashed, squadron.planes = squadron.planes - left, left
    if crashed == 0:
        return
    sector = access_sector(player, *squadron.position)
    if sector.owner != player.number:
        tell_owner(player, sector.owner, squadron.position, sector, "fly.crashed_on_you", crashed)
    if damage := crash_damage(player, crashed):
        damage_sector(player, player.index(*behind), damage, player.number)
    player.say("fly.lost_to_hurricane", planes=crashed)


def _bomb_sector(player: Player, squadron: Squadron, sector: Sector) -> None:
    position = squadron.position
    player.write("Bombs away...\n")
    tell_owner(player, sector.owner, position, sector, "fly.bombed_you", squadron.planes)
    player.game.report(NewsType.BOMBED_SECTOR, player.number, sector.owner)
    damage = bomb_damage(player, squadron.planes)
    sector = damage_sector(player, player.index(*position), damage, player.number)
    if sector.type == SectorType.BRIDGE_HEAD and sector.efficiency < SINKING_EFFICIENCY:
        collapse_spans(player, *position)


async def _bomb_ship(player: Player, squadron: Squadron, sector: Sector) -> None:
    if sector.ship_count == 0:
        player.say("fly.no_ships_below")
        return
    named = None
    while True:
        player.line.skip_blanks()
        if (number := await ask.optional(ask.ship(player, "Bomb which ship? "))) is None:
            player.write("OK, nothing bombed.\n")
            if named:
                _mistake_for_bridge_head(player, squadron.position, named.technology >> 8, named.efficiency)
            return
        named = player.game.ships[number]
        if not (problem := _target_problem(player, squadron.position, named)):
            break
        player.complain(problem)
    player.write("Bombs away...\n")
    name = player.country.name
    ship = attack_ship(player, number, bomb_damage(player, squadron.planes), Weapon.BOMB, name)
    if named.owner == player.number:  # the news item's victim lies over the ship's record
        _mistake_for_bridge_head(player, squadron.position, named.owner, ship.efficiency)
    else:  # the notice to its owner does: a time, and then the attacker's name
        _mistake_for_bridge_head(player, squadron.position, player.now >> 24, ord(name.ljust(2)[1]))


def _mistake_for_bridge_head(player: Player, position: Position, designation: int, efficiency: int) -> None:
    """The original takes two bytes of whatever it last handled for those of the sector below.

    If they happen to spell a wrecked bridge head, the spans around that nothing holds up fall.
    """
    if designation == SectorType.BRIDGE_HEAD and efficiency < SINKING_EFFICIENCY:
        collapse_spans(player, *position)


def _target_problem(player: Player, position: Position, ship: Ship) -> str | None:
    if ship.owner == 0:
        return player.text("fly.target_sunk")
    if (ship.row, ship.column) != absolute(player, *position):
        return player.text("fly.target_elsewhere")
    if ship.type == ShipType.SUBMARINE:
        return player.text("fly.target_submerged")
    return None
