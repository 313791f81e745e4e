"""offer, vote and treaty. A treaty binds nobody: a breach is warned of, and is then news."""

from empire_formats.clock import format_time
from empire_formats.enums import NewsType
from empire_port.dialogue import ask
from empire_port.editions.langston.state import Treaty, TreatyTerm, read_treaties, write_treaties
from empire_port.rules.credit import due_date
from empire_port.rules.numbering import take_number
from empire_port.state import post
from empire_port.state.player import Cancelled, Player

_MOST_DAYS = 127
_MOST_PROPOSED = 100


def own_treaties(player: Player) -> list[Treaty]:
    return [each for each in read_treaties(player.game) if player.number in (each.proposer, each.other)]


async def offer(player: Player) -> None:
    other = await ask.country(player, "Treaty offered to? ")
    if other == player.number:
        raise player.refuse(player.text("diplomacy.with_yourself"))
    if sum(each.proposer == player.number for each in own_treaties(player)) >= _MOST_PROPOSED:
        raise player.refuse("too many treaties")
    theirs = await _ask_terms(player, player.game.countries[other].name)
    ours = await _ask_terms(player, "you")
    days = await ask.quantity(player, "For how many days? ", _MOST_DAYS)
    if not days or not (theirs or ours):
        raise player.refuse("no treaty offered")
    number, expires = take_number(player, "next_treaty"), due_date(player.world, player.now, days)
    treaty = Treaty(number, player.number, other, ours, theirs, expires, signed=False)
    write_treaties(player.game, [*read_treaties(player.game), treaty])
    post.notify(player, other, f"Treaty #{number} proposed by {player.country.name}")
    player.write(f"You have proposed treaty #{number}\n")


async def _ask_terms(player: Player, party: str) -> list[TreatyTerm]:
    player.write(f"Terms for {party}:\n")
    return [clause for clause in TreatyTerm if await ask.yes(player, f"  {clause}? ")]


async def vote(player: Player) -> None:
    number = await ask.quantity(player, "Treaty number? ", 32767)
    _describe(player, _pending(player, number))
    player.line.skip_blanks()
    choice = await ask.choice(player, "Yes, no or abstain? ", ("yes", "no", "abstain"))
    treaty = _pending(player, number)  # it may have gone during the question
    game, partner, name = player.game, treaty.partner_of(player.number), player.country.name
    others = [each for each in read_treaties(game) if each != treaty]
    if choice == "no":
        write_treaties(game, others)
        post.notify(player, partner, f"Treaty #{number} refused by {name}")
        player.write(f"Treaty #{number} is void\n")
    elif choice == "yes" and player.number == treaty.other:
        write_treaties(game, sorted([*others, treaty._replace(signed=True)]))
        post.notify(player, partner, f"Treaty #{number} accepted by {name}")
        game.report(NewsType.SIGNED_TREATY, player.number, partner)
        player.write(f"Treaty #{number} is in force\n")
    else:
        post.notify(player, partner, f"Treaty #{number} considered by {name}")
        player.write(f"Treaty #{number} is still pending\n")


def _pending(player: Player, number: int) -> Treaty:
    for each in own_treaties(player):
        if each.number == number and not each.signed:
            return each
    raise player.refuse(player.text("langston.not_pending"))


def list_treaties(player: Player) -> None:
    treaties = own_treaties(player)
    for each in treaties:
        _describe(player, each)
    if not treaties:
        player.write("You have no treaties\n")


def _describe(player: Player, treaty: Treaty) -> None:
    state = "in force" if treaty.signed else "pending"
    player.write(f"Treaty #{treaty.number}, {state}, expires {format_time(treaty.expires)}\n")
    for party in (treaty.proposer, treaty.other):
        player.write(
            f"  {player.game.countries[party].name}: {', '.join(treaty.terms_for(party)) or 'no terms'}\n"
        )


def _forbidding(player: Player, clause: TreatyTerm, victim: int | None) -> list[Treaty]:
    """A deed with no victim offends every partner."""
    return [
        each
        for each in own_treaties(player)
        if each.signed
        and clause in each.terms_for(player.number)
        and victim in (None, each.partner_of(player.number))
    ]


async def warn_of_breach(player: Player, clause: TreatyTerm, victim: int | None = None) -> None:
    """Raises `Cancelled` if the player thinks better of it. What is left of the line is kept."""
    if not (treaties := _forbidding(player, clause, victim)):
        return
    line = player.line
    for each in treaties:
        name = player.game.countries[each.partner_of(player.number)].name
        player.say("langston.would_breach", number=each.number, name=name, clause=clause)
    if not await ask.yes(player, "Go ahead anyway? "):
        _report(player, NewsType.HONORED_TREATY, treaties)
        raise Cancelled
    player.line = line


def report_breach(player: Player, clause: TreatyTerm, victim: int | None = None) -> None:
    _report(player, NewsType.VIOLATED_TREATY, _forbidding(player, clause, victim))


def _report(player: Player, news: NewsType, treaties: list[Treaty]) -> None:
    for partner in sorted({each.partner_of(player.number) for each in treaties}):
        player.game.report(news, player.number, partner)
