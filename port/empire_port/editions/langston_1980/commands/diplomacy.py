"""`declare`, and treaties: `offer`, `treaty` and `vote`."""

from empire_formats.langston_1980.enums import Clause, Stance, Verb
from empire_formats.langston_1980.records import TreatyRecord
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.rules.credit import DAY
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.state.typed import count

_DECLARATIONS = {
    "a": (Stance.ALLIED, Verb.DECLARED_ALLIANCE),
    "n": (Stance.NEUTRAL, Verb.DECLARED_NEUTRALITY),
    "w": (Stance.AT_WAR, Verb.DECLARED_WAR),
}
_DISAVOWALS = {Stance.ALLIED: Verb.ENDED_ALLIANCE, Stance.AT_WAR: Verb.ENDED_WAR}
_CLAUSES = {
    Clause.ATTACK_SHIPS: "no attacks on ships",
    Clause.SHELL_SHIPS: "no shelling ships",
    Clause.ATTACK_LAND: "no sector attacks",
    Clause.SHELL_LAND: "no shelling land",
    Clause.SPY: "no peeking",
    Clause.ENLIST: "no enlistments",
    Clause.RADAR: "no radar",  # which `radar` never checks
    Clause.BUILD: "no building",
}


async def declare(player: Representative) -> None:
    letter = (await ask.text(player, player.words[1], "alliance, neutrality or war? "))[:1]
    if letter not in _DECLARATIONS:
        raise player.refuse("That's no declaration!")
    stance, verb = _DECLARATIONS[letter]
    other = await ask.country(player, player.words[2], "with which country? ")
    if (old := player.nations.stance(player.number, other)) == stance:
        raise player.fail(player.text("diplomacy.unchanged"))
    player.nations.set_stance(player.number, other, stance)
    if old in _DISAVOWALS:
        post.report(player, player.number, _DISAVOWALS[old], other)
    if stance == Stance.AT_WAR:
        player.say("diplomacy.war")
    else:
        player.write("Congratulations.\n" if stance == Stance.ALLIED else "Neutrality declared\n")
    post.report(player, player.number, verb, other)


async def offer(player: Representative) -> None:
    partner = await ask.country(player, player.words[1], "Treaty offered to ?")
    number = player.treaties.first_free(lambda treaty: not treaty.proposer)
    theirs = await _ask_clauses(player, player.nations.name(partner))
    ours = await _ask_clauses(player, "you")
    days = count(await player.ask("Proposed treaty duration? (days) "))
    post.bulletin(
        player,
        partner,
        player.text("diplomacy.proposed", treaty=number, name=player.nations.name(player.number)),
    )
    player.treaties.store(
        number, TreatyRecord(player.number, -partner, ours, theirs, player.now + days * DAY)
    )
    player.write(f"You have proposed treaty #{number}\n")


async def _ask_clauses(player: Representative, party: str) -> int:
    player.write(f"Terms for {party} :\n")
    return sum(
        [clause for clause, name in _CLAUSES.items() if (await player.ask(f"{name}? ")).startswith("y")]
    )


async def treaty(player: Representative) -> None:
    name = player.nations.name
    for number, each in player.treaties:
        first, second = abs(each.proposer), abs(each.partner)
        if (
            not first
            or not (player.number in (first, second) or player.is_deity)
            or each.expires < player.now
        ):
            continue
        player.write(
            f"\n  *** Empire Treaty #{number} ***\n" + "(proposed)\n" * (min(each.proposer, each.partner) < 0)
        )
        player.write(f"between {name(first)} and ")
        player.write(f"{name(second)}  expires {player.date(each.expires)}")
        player.write(f"{name(first):>10.10} terms ")
        player.write(f"{name(second):>10.10} terms\n")
        for clause, words in _CLAUSES.items():
            left = words if each.proposer_clauses & clause else ""
            if each.partner_clauses & clause:
                player.write(f"{left:20}{words:20}\n")
            elif left:
                player.write(f"{left:20}\n")


async def vote(player: Representative) -> None:
    now = player.now
    number = await ask.number(player, player.words[1], "Treaty number? ")
    if (pact := player.treaties.find(number)) is None:
        raise player.refuse(f"There is no treaty #{number}\n")
    if player.number not in (pact.proposer, abs(pact.partner)):
        raise player.refuse(player.text("diplomacy.not_a_party", treaty=number))
    if pact.expires < now:
        raise player.refuse(f"Treaty #{number} has already expired.\n")
    if pact.partner > 0:
        raise player.refuse(player.text("diplomacy.signed", treaty=number))
    other = abs(pact.partner) if pact.proposer == player.number else pact.proposer
    answer = await ask.text(
        player, player.words[2], player.text("diplomacy.ask_vote", name=player.nations.name(other))
    )
    if answer.startswith("n"):
        pact.proposer = pact.partner = 0
        post.bulletin(player, other, f"Treaty #{number} refused")
    elif not answer.startswith("y"):
        player.say("diplomacy.abstained")
        post.bulletin(player, other, f"Treaty {number} considered by country #{player.number}")
        return
    elif pact.partner == -player.number:
        pact.partner = player.number
        post.bulletin(player, other, f"Treaty #{number} accepted by country #{player.number}")
        post.report(player, player.number, Verb.SIGNED_TREATY, other)
    player.treaties.store(number, pact)
    if min(pact.proposer, pact.partner) > 0:
        player.say("diplomacy.in_force", date=player.date(pact.expires))
    elif not pact.proposer:
        player.say("diplomacy.void")
    else:
        player.say("diplomacy.pending")
