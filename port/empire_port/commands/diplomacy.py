"""Declaring how one country stands toward another."""

from empire_formats.enums import NewsType, Relation
from empire_port.dialogue import ask
from empire_port.sightings import SeenRelation
from empire_port.state.player import Player

_RELATIONS = {"neutrality": Relation.NEUTRAL, "alliance": Relation.ALLIED, "war": Relation.WAR}
_STANCES = {Relation.NEUTRAL: "neutral", Relation.ALLIED: "allied", Relation.WAR: "at war"}
_DECLARATIONS = {
    Relation.NEUTRAL: NewsType.DECLARED_NEUTRALITY,
    Relation.ALLIED: NewsType.DECLARED_ALLIANCE,
    Relation.WAR: NewsType.DECLARED_WAR,
}
_DISAVOWALS = {Relation.ALLIED: NewsType.DISAVOWED_ALLIANCE, Relation.WAR: NewsType.DISAVOWED_WAR}


async def declare(player: Player) -> None:
    relation = _RELATIONS[await ask.choice(player, "Enter relationship: ", tuple(_RELATIONS))]
    other = await ask.country(player, "Declare with which country? ")
    if other == player.number:
        raise player.refuse(player.text("diplomacy.with_yourself"))
    if disavowal := _DISAVOWALS.get(player.country.relations[other]):
        player.game.report(disavowal, player.number, other)
    with player.game.countries.edit(player.number) as country:
        country.relations[other] = player.country.relations[other] = relation
    player.see(SeenRelation(other, player.game.countries[other].name, _STANCES[relation]))
    player.game.report(_DECLARATIONS[relation], player.number, other)
