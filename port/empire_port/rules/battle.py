"""The battle for a sector, whether by land or from the sea."""

from collections.abc import Sequence

from empire_formats.enums import Item, NewsType, Status
from empire_port.rules.artillery import can_fire, covering_fire, defensive_shot
from empire_port.rules.damage import surviving
from empire_port.rules.geography import as_seen_by
from empire_port.rules.melee import defending_strength, draw_garrison, fight_on_land
from empire_port.rules.stock import round_to_etu, set_stock
from empire_port.rules.territory import count_own_sectors, hand_over, lose_sector
from empire_port.state import post, seen
from empire_port.state.forces import Party, Purse
from empire_port.state.goods import stock
from empire_port.state.places import Position
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable

SIDES = 4


@replaceable(lambda rules: rules.fight_for)
def fight_for(player: Player, target: Position, parties: Sequence[Party], *, from_sea: bool) -> None:
    """There is a party, perhaps empty, for each side. Afterwards they hold those who are free to go home."""
    world, sector = player.world, player.game.sectors[player.index(*target)]
    garrison = Party(stock(sector, Item.MILITARY), defending_strength(world, sector, from_sea=from_sea))
    if can_fire(world, sector):
        _shell(player, parties, defensive_shot(player, target))
    _shell(player, parties, covering_fire(player, target, target))

    purse = Purse(player)
    fight_on_land(player, parties, garrison, purse, from_sea=from_sea)

    victim, deed = sector.owner, "assault" if from_sea else "attack"
    place = player.place(*as_seen_by(player, victim, *target))
    notice = "attack.your_sector_held" if garrison.soldiers else "attack.your_sector_fell"
    post.notify(player, victim, player.text(notice, place=place, deed=deed, country=player.country.name))
    seen.sector(player, target, owner=victim if garrison.soldiers else player.number, told=victim)
    if garrison.soldiers == 0:
        _occupy(player, target, victim, parties)
    else:
        if any(party.soldiers for party in parties):
            player.say("attack.out_of_btus", deed=deed)
        else:
            player.game.report(NewsType.LOST_ATTACK, player.number, victim)
            player.write("You have been defeated!\n")
        with player.game.sectors.edit(player.index(*target)) as sector:
            set_stock(sector, Item.MILITARY, garrison.soldiers)
    purse.settle()


def _shell(player: Player, parties: Sequence[Party], damage: int) -> None:
    for party in parties:
        party.soldiers = surviving(player, party.soldiers, damage)


def _occupy(player: Player, target: Position, victim: int, parties: Sequence[Party]) -> None:
    game = player.game
    player.say("attack.won")
    seen.sector(player, target, ours=True)
    if game.countries[victim].status != Status.DEITY:
        game.report(NewsType.WON_SECTOR, player.number, victim)
    with game.sectors.edit(player.index(*target)) as sector:
        hand_over(sector, player.number, round_to_etu(player.world, player.now))
        set_stock(sector, Item.MILITARY, draw_garrison(player, parties))
    if victim:
        lose_sector(player, victim, player.number, can_be_fatal=victim != player.number)
    count_own_sectors(player, 1)
