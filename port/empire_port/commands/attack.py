"""`attack`: taking a sector from the four next to it."""

from empire_formats.enums import Item, NewsType, SectorType, Status
from empire_port.arithmetic import divide, u16
from empire_port.commands.route import DOWN, LEFT, RIGHT, UP
from empire_port.dialogue import ask
from empire_port.rules.battle import fight_for
from empire_port.rules.geography import as_seen_by
from empire_port.rules.melee import attacking_strength, marching_cost
from empire_port.rules.sector_update import access_sector, update_sector
from empire_port.rules.stock import set_stock
from empire_port.rules.territory import count_own_sectors, is_deserted, set_own_status
from empire_port.state import post, seen
from empire_port.state.forces import Party
from empire_port.state.goods import stock
from empire_port.state.places import Position
from empire_port.state.player import Player
from empire_port.state.terms import sector_name


async def attack(player: Player) -> None:
    position = await ask.sector(player, "Attack which sector? ")
    target = access_sector(player, *position)
    sides = [heading.after(position) for heading in (UP, LEFT, RIGHT, DOWN)]
    if problem := _problem(player, target.type, _update_own_sectors(player, sides)):
        player.complain(problem)
        return
    military = stock(target, Item.MILITARY) // 10 * 10
    seen.sector(player, position, target.type, efficiency=target.efficiency, military=military, rough=True)
    player.say(
        "attack.target",
        place=player.place(*position),
        efficiency=target.efficiency,
        kind=sector_name(target.type),
        military=military,
    )
    player.line.discard_rest()

    parties: list[Party] = []
    for side in sides:
        if (party := await ask.optional(_muster(player, side, target.type))) is None:
            break
        parties.append(party)
    marched = [(side, party) for side, party in zip(sides, parties, strict=False) if party.soldiers]
    if len(parties) < len(sides):
        place = player.place(*as_seen_by(player, target.owner, *position))
        notice = player.text("attack.called_off", country=player.country.name, place=place)
        post.notify(player, target.owner, notice)
    elif marched:
        fight_for(player, position, parties, from_sea=False)
    else:
        player.complain(player.text("attack.nobody_sent"))
    for side, party in marched:
        _march_home(player, side, party.soldiers)


def _update_own_sectors(player: Player, positions: list[Position]) -> int:
    """Give how many of them are the player's."""
    owned = 0
    for position in positions:
        if player.game.sectors[player.index(*position)].owner == player.number:
            access_sector(player, *position)
            owned += 1
    return owned


def _problem(player: Player, target: SectorType, own_neighbours: int) -> str | None:
    if own_neighbours == 0:
        return player.text("attack.no_border")
    if target == SectorType.SANCTUARY:
        return "can't attack sanctuaries"
    if target == SectorType.SEA:
        return "can't attack water"
    return None


async def _muster(player: Player, position: Position, target: SectorType) -> Party:
    sector = player.game.sectors[player.index(*position)]
    soldiers = stock(sector, Item.MILITARY)
    if sector.owner != player.number or soldiers == 0:
        return Party()
    cost = marching_cost(player.world, sector.type, target)
    most, place = min(soldiers, _affordable(sector.mobility, cost)), player.place(*position)
    if most == 0:
        player.write(f"Not enough mobility in {place}.\n")
        return Party()
    # What the last side's update had to say has not been sent yet, and becomes part of the prompt.
    prompt = player.screen.take_pending() + player.text(
        "attack.how_many", military=soldiers, place=place, most=most
    )
    if player.line.at_end:  # or else the question is not shown
        seen.sector(player, position, ours=True, military=soldiers)
    return _march_out(player, position, await ask.quantity(player, prompt, most), cost)


def _affordable(mobility: int, cost: int) -> int:
    return u16(divide(mobility * 1000, cost))


def _march_out(player: Player, position: Position, wanted: int, cost: int) -> Party:
    sector = update_sector(player, *position)
    soldiers = stock(sector, Item.MILITARY)
    going = min(wanted, soldiers)
    if going * cost // 1000 > sector.mobility:
        going = _affordable(sector.mobility, cost)
    sector.mobility -= going * cost // 1000
    set_stock(sector, Item.MILITARY, soldiers - going)
    if going < wanted:
        player.say("attack.fewer_soldiers", soldiers=going)
    if going and sector.type == SectorType.SANCTUARY:
        player.write("You are breaking sanctuary!!!\n")
        sector.type = SectorType.CAPITAL
        seen.sector(player, position, sector.type)
        player.game.report(NewsType.BROKE_SANCTUARY, player.number)
    player.game.sectors[player.index(*position)] = sector
    return Party(going, attacking_strength(player.world, sector))


def _march_home(player: Player, position: Position, soldiers: int) -> None:
    with player.game.sectors.edit(player.index(*position)) as sector:
        set_stock(sector, Item.MILITARY, stock(sector, Item.MILITARY) + soldiers)
        if is_deserted(sector):
            sector.owner = 0  # its checkpoint and defender stay
    if not is_deserted(sector):
        return
    player.say("war.sector_left_empty", place=player.place(*position))
    seen.sector(player, position, owner=0)
    if count_own_sectors(player, -1).sector_count == 0:
        player.say("attack.nation_gone")
        set_own_status(player, Status.DEAD)
