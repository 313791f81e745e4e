"""Hand-to-hand fighting, one death at a time. Each of the attacker's deaths costs BTUs."""

from collections.abc import Sequence
from itertools import accumulate

from empire_formats.enums import SectorType
from empire_formats.records import Sector
from empire_formats.world import World
from empire_port.arithmetic import u16
from empire_port.rules.stock import MOST_BUNDLES
from empire_port.state.forces import Party, Purse
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable

_LONGEST_PAUSE = 20
_ATTACKER_DIED, _PARTY_WIPED_OUT, _DEFENDER_DIED = "@", "*", "!"
_TERRAIN = {SectorType.HIGHWAY: 0, SectorType.WILDERNESS: 2, SectorType.MOUNTAIN: 3}
_OTHER_TERRAIN = 1


def marching_cost(world: World, source: SectorType, target: SectorType) -> int:
    """The mobility for one attacking soldier, in thousandths."""
    return world.attack_mobility[_TERRAIN.get(target, _OTHER_TERRAIN)][_TERRAIN.get(source, _OTHER_TERRAIN)]


def attacking_strength(world: World, source: Sector) -> int:
    advantage = world.from_fortress_advantage if source.type == SectorType.FORTRESS else 1
    return _strength(advantage, source.efficiency)


def defending_strength(world: World, sector: Sector, *, from_sea: bool) -> int:
    by_land, by_sea = {
        SectorType.FORTRESS: (world.attack_fortress_advantage, world.assault_fortress_advantage),
        SectorType.CAPITAL: (world.attack_capital_advantage, world.assault_capital_advantage),
        SectorType.BANK: (world.attack_bank_advantage, world.assault_bank_advantage),
    }.get(sector.type, (1, 1))
    return _strength(by_sea if from_sea else by_land, sector.efficiency)


def _strength(advantage: int, efficiency: int) -> int:
    return u16((advantage - 1) * efficiency) // 100 + 1


@replaceable(lambda rules: rules.fight_on_land)
def fight_on_land(
    player: Player, parties: Sequence[Party], garrison: Party, purse: Purse, *, from_sea: bool
) -> None:
    """Fight until one side has no strength left, or the attacker no BTUs."""
    while not purse.is_empty:
        shares = [u16(total) for total in accumulate(party.soldiers * party.strength for party in parties)]
        attack, defence = shares[-1], u16(garrison.soldiers * garrison.strength)
        if from_sea:
            defence = u16(defence * player.world.assault_advantage) // 100
        if not (attack and defence):
            break
        if player.random(attack + defence) < attack:
            garrison.soldiers -= 1
            _show_death(player, _DEFENDER_DIED)
        else:
            purse.pay_for_death()
            party = _draw_party(player, parties, shares)
            party.soldiers -= 1
            _show_death(player, _ATTACKER_DIED if party.soldiers else _PARTY_WIPED_OUT)
    player.write("\n")


def fight_on_deck(player: Player, boarders: int, crew: int, purse: Purse) -> tuple[int, int]:
    """Give how many of each are left."""
    while boarders and crew and not purse.is_empty:
        if player.random(boarders + u16(crew * player.world.boarding_advantage) // 100) < boarders:
            crew -= 1
            _show_death(player, _DEFENDER_DIED)
        else:
            boarders -= 1
            purse.pay_for_death()
            _show_death(player, _ATTACKER_DIED)
    player.write("\n")
    return boarders, crew


def draw_garrison(player: Player, parties: Sequence[Party]) -> int:
    """Take as many of the victors as a sector holds, by lot."""
    garrison = min(MOST_BUNDLES, sum(party.soldiers for party in parties))
    for _ in range(garrison):
        _draw_party(player, parties, list(accumulate(party.soldiers for party in parties))).soldiers -= 1
    return garrison


def _draw_party(player: Player, parties: Sequence[Party], running_totals: Sequence[int]) -> Party:
    lot = player.random(running_totals[-1])
    return next(party for party, total in zip(parties, running_totals, strict=True) if lot < total)


def _show_death(player: Player, mark: str) -> None:
    player.pause(player.random(_LONGEST_PAUSE))
    player.write(mark)
    player.screen.flush()
