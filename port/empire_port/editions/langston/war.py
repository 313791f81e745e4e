"""The deeds that a treaty can forbid, and the battle that is always fought out."""

from collections.abc import Sequence

from empire_formats.enums import Item, SectorType, ShipType
from empire_formats.records import Sector, Ship
from empire_port.commands import assault, attack, build, sectors, spy
from empire_port.dialogue import ask, parse, scan
from empire_port.editions.common import land
from empire_port.editions.common.arguments import preview
from empire_port.editions.langston.state import TreatyTerm
from empire_port.editions.langston.treaties import report_breach, warn_of_breach
from empire_port.rules import battle, melee
from empire_port.rules.geography import DIRECTIONS
from empire_port.rules.neighbours import neighbour_of
from empire_port.rules.sector_update import update_sector
from empire_port.state.choices import Sectors
from empire_port.state.forces import Party, Purse
from empire_port.state.places import Position
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import usual
from empire_port.state.slices import Sliced

_SECTORS_PER_BTU = 40


async def attack_sector(player: Player) -> None:
    target = await preview(player, "Attack which sector? ", parse.sector)
    await warn_of_breach(player, TreatyTerm.SECTOR_ATTACKS, _owner(player, target))
    await attack.attack(player)


async def assault_sector(player: Player) -> None:
    target = await preview(player, "Assault which sector? ", parse.sector)
    await warn_of_breach(player, TreatyTerm.SHIP_ATTACKS, _owner(player, target))
    await assault.assault(player)


def _owner(player: Player, position: tuple[int, int]) -> int:
    return player.game.sectors[player.index(*position)].owner


def fight_for(player: Player, target: Position, parties: Sequence[Party], *, from_sea: bool) -> None:
    report_breach(
        player, TreatyTerm.SHIP_ATTACKS if from_sea else TreatyTerm.SECTOR_ATTACKS, _owner(player, target)
    )
    usual(battle.fight_for)(player, target, parties, from_sea=from_sea)


class _BottomlessPurse(Purse):
    @property
    def is_empty(self) -> bool:
        return False


def fight_on_land(
    player: Player, parties: Sequence[Party], garrison: Party, purse: Purse, *, from_sea: bool
) -> None:
    """It lasts until one side is gone. Afterwards the attacker pays for the dead of both."""
    before = sum(party.soldiers for party in (*parties, garrison))
    usual(melee.fight_on_land)(player, parties, garrison, _BottomlessPurse(player), from_sea=from_sea)
    for _ in range(before - sum(party.soldiers for party in (*parties, garrison))):
        purse.pay_for_death()


async def board(player: Player) -> None:
    prize = await preview(player, "Board which ship? ", parse.ship)
    await warn_of_breach(player, TreatyTerm.SHIP_ATTACKS, player.game.ships[prize].owner)
    await assault.board(player)


def send_boarders(player: Player, own_number: int, boarders: int, number: int, sighted: Ship) -> None:
    report_breach(player, TreatyTerm.SHIP_ATTACKS, sighted.owner)
    usual(assault.send_boarders)(player, own_number, boarders, number, sighted)
    with player.game.ships.edit(number) as prize:
        if prize.owner != sighted.owner:
            prize.price = 0


def _shelling(target: Sector | Ship) -> TreatyTerm:
    return TreatyTerm.SHIP_SHELLING if isinstance(target, Ship) else TreatyTerm.SECTOR_SHELLING


async def before_firing(player: Player, target: Sector | Ship) -> None:
    await warn_of_breach(player, _shelling(target), target.owner)


def after_firing(player: Player, target: Sector | Ship) -> None:
    report_breach(player, _shelling(target), target.owner)


def joins_in(player: Player, ship: Ship, target: Ship) -> bool:
    return True


async def enlist(player: Player) -> None:
    chosen, wanted = await land.ask_levy(player)
    await warn_of_breach(player, TreatyTerm.ENLISTING)
    if await land.call_up(player, chosen, wanted):
        report_breach(player, TreatyTerm.ENLISTING)


async def build_in(player: Player) -> None:
    chosen = await land.preview_updated(player, "Sectors to build in? ")
    if await _has_harbor(player, chosen):
        await warn_of_breach(player, TreatyTerm.SHIPBUILDING)
    line, start = player.line, player.line.position
    scan.read_sectors(player)
    line.skip_blanks()
    line.text, line.position = line.text[: line.position + 1], start  # of a name, the first letter counts
    await build.build(player)


async def _has_harbor(player: Player, chosen: Sectors) -> bool:
    async for _, _, sector in scan.each_sector(player, chosen):
        if sector.type == SectorType.HARBOR:
            return True
    return False


def new_ship(player: Player, kind: ShipType, row: int, column: int) -> Ship:
    report_breach(player, TreatyTerm.SHIPBUILDING)
    return usual(build.new_ship)(player, kind, row, column)


async def defend(player: Player) -> None:
    """One fortress is asked for, and serves the whole area."""
    await land.preview_updated(player, "Enter sectors to defend: ")
    line, start = player.line, player.line.position
    scan.read_sectors(player)
    line.skip_blanks()
    if line.at_end:
        line.text += " " + player.place(*await ask.sector(player, "From which fortress? "))
    player.line, line.position = line, start
    await sectors.defend(player)


async def spy_from(player: Player) -> None:
    """The sectors named are those that the spies leave."""
    chosen = await scan.ask_sectors(player, "Spy from which sectors? ")
    top, bottom, left, right = chosen.box
    cost = 0 if player.is_deity else -(-(bottom - top + 1) * max(1, right - left + 1) // _SECTORS_PER_BTU)
    if cost > player.country.btus:
        player.lacks_btus()
        raise Cancelled
    targets = await _borderland(player, chosen)
    if not targets:
        raise player.refuse(player.text("spy.none_adjacent"))
    victims = sorted({_owner(player, place) for place in targets})
    for victim in victims:
        await warn_of_breach(player, TreatyTerm.SPYING, victim)
    with player.game.countries.edit(player.number) as country:
        country.btus = player.country.btus = max(0, player.country.btus - cost)
    for victim in victims:
        report_breach(player, TreatyTerm.SPYING, victim)
    async for place in Sliced(player, targets, stoppable=True):
        sector = update_sector(player, *place)
        home = neighbour_of(player, *place, player.number, garrisoned=True)
        if home and sector.owner in victims:
            spy.spy_on(player, *place, sector, home)


async def _borderland(player: Player, chosen: Sectors) -> list[tuple[int, int]]:
    around = {
        player.index(row + down, column + across): (row + down, column + across)
        async for row, column, sector in scan.each_sector(player, chosen)
        if sector.owner == player.number and sector.bundles[Item.MILITARY]
        for down, across in DIRECTIONS
    }
    return sorted(place for place in around.values() if _owner(player, place) not in (0, player.number))
