"""`nation` and `country`: reports on one's own country, and on all."""

from collections.abc import Iterator

from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Rank, Stance
from empire_formats.langston_1980.records import NATION_COUNT, NationRecord
from empire_port.arithmetic import s8, s16
from empire_port.editions.langston_1980.commands.census import written
from empire_port.editions.langston_1980.pdp11 import Real
from empire_port.editions.langston_1980.rules.damage import by_technology
from empire_port.editions.langston_1980.rules.update import updated
from empire_port.editions.langston_1980.state.player import Representative, plural
from empire_port.sightings import NationReport, OwnFigures, SeenCountry, SeenRelation

_OWN_RANKS: dict[int, str] = {
    Rank.DEAD: "DEAD",
    Rank.VISITOR: "VISITOR",
    Rank.NEW: "NEW",
    Rank.NO_CAPITAL: "IN FLUX (no capital)",
    Rank.NORMAL: "ACTIVE",
    Rank.DEITY: "GOD",
}
_LISTED_RANKS: dict[int, str] = {
    Rank.VISITOR: "Visitor",
    Rank.NEW: "New",
    Rank.NO_CAPITAL: "In flux",
    Rank.NORMAL: "Active",
    Rank.DEITY: "DEITY",
}
_OUR_STANCES = ("Neutral toward", "Allied with", "Hostile toward", "At war with")
_STANCES = ("neutral", "allied", "hostile", "at war")
_SIZE_BYTES = slice(10, 12)  # where `stat` leaves a file's size, in the scratch buffer


async def nation(player: Representative) -> None:
    own = player.nations[player.number]
    player.write(f"\t{own.name} Nation Report\t{player.date(player.now)}")
    player.write(f"Nation status is {_OWN_RANKS.get(own.rank, f'?{own.rank}?')}")
    player.write(f"     Bureaucratic Time Units: {own.btus}\n")
    player.say("nation.counted", date=player.date(own.btus_counted))
    if own.rank > Rank.NO_CAPITAL:
        capital = updated(player, 0, 0)
        own = player.nations[player.number]
        player.say(
            "nation.capital",
            efficiency=capital.efficiency,
            civilians=capital.civilians,
            s=plural(capital.civilians),
            military=capital.military,
        )
        player.see_sector(0, 0, rough=False, efficiency=capital.efficiency, military=capital.military)
    if own.user:
        player.write(f"Representative's uid: {own.user}  User-name: {player.site.login_name(own.user)}\n")
    else:
        player.write("No specific user-id\n")
    size = _mailbox_size(player)
    player.write(f"Telegram file contains {size} character{plural(size)}\n")
    player.write(
        "".join(f"#{number}  {written(realm)}    " for number, realm in enumerate(own.realms)) + "\n"
    )
    _show_levels(player, own)
    _show_relations(player)


def _mailbox_size(player: Representative) -> int:
    """Each of its two bytes is taken as signed."""
    scratch = player.overlay.scratch
    if (mail := player.files.read(names.mailbox(player.number))) is not None:
        scratch[_SIZE_BYTES] = (len(mail) & 0xFFFF).to_bytes(2, "little")
    low, high = scratch[_SIZE_BYTES]
    return s16((high << 8) + s8(low))


def _show_levels(player: Representative, own: NationRecord) -> None:
    technology, research = Real(own.technology), Real(own.research)
    player.write(f"     The treasury has ${own.money}\n")
    player.write(f"Technology level is {technology:.2f}       Research level is {research:.2f}\n")
    player.write(f"Technology factor : {by_technology(player, player.number, 100):.2f}%")
    player.write(f"      Plague factor : {(technology + 100) / (research + 100):.2f}%\n")
    player.see(NationReport(own.name, None, own.money, float(f"{technology:.2f}"), float(f"{research:.2f}")))
    player.see(OwnFigures(money=own.money))


def _show_relations(player: Representative) -> None:
    player.say("nation.our_stances")
    for number, name in _others(player):
        stance = player.nations.stance(player.number, number) or Stance.NEUTRAL
        player.write(f"{_OUR_STANCES[stance]} {name} ({number})\n")
        if stance:
            player.see(SeenRelation(number, name, _STANCES[stance]))
    player.say("nation.their_stances", name=player.nations.name(player.number))
    for number, name in _others(player):
        stance = player.nations.stance(number, player.number) or Stance.NEUTRAL
        player.write(f"{name} -- {_STANCES[stance]}\n")
        if stance:
            player.see(SeenRelation(number, name, _STANCES[stance], theirs=True))


def _others(player: Representative) -> Iterator[tuple[int, str]]:
    for number in range(NATION_COUNT):
        if number != player.number and (other := player.nations.find(number)) and other.rank >= Rank.NEW:
            yield number, other.name


async def country(player: Representative) -> None:
    player.write(f"{player.date(player.now)}  #   last access       time\tstatus\t country name\n")
    rank = "?"
    for number, each in player.nations:
        if each.rank != Rank.DEAD:
            rank = _LISTED_RANKS.get(each.rank, rank)  # one that has no name shows as the one above it
            last = " Now logged on" if each.terminal else player.date(each.btus_counted)
            player.write(f"{number:3}  {last:16.16}   [{each.btus}]\t{rank:7}\t {each.name}\n")
            player.see(SeenCountry(each.name, rank.lower(), each.btus, bool(each.terminal), number))
