"""What a command may have to get past: checkpoints, treaties and the I.D. check."""

from enum import Enum

from empire_formats.langston_1980.enums import Clause, Designation, Verb
from empire_formats.langston_1980.records import NATION_COUNT, SectorRecord, TreatyRecord
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.teletype import Goodbye
from empire_port.editions.langston_1980.state.typed import Typed, integer, put_text

LONGEST_PASSWORD_READ = 24


class Passage(Enum):
    OPEN = "open"
    CLOSED = "closed"
    CAUGHT = "caught with a wrong code"


async def pass_checkpoint(player: Representative, sector: SectorRecord, if_closed: str = "") -> Passage:
    """Another's sector is open if it is a highway without a checkpoint, or to whoever knows its code."""
    if not sector.checkpoint:
        if sector.designation == Designation.HIGHWAY:
            return Passage.OPEN
        player.write(if_closed)
        return Passage.CLOSED
    player.write("Checkpoint\a!\tcode:")
    player.hold_interrupts()
    code = integer(await player.teletype.read_hidden(10))
    player.write("\n")
    if code == sector.checkpoint:
        return Passage.OPEN
    player.write("Permission denied\n")
    return Passage.CAUGHT if code else Passage.CLOSED


async def check_identity(player: Representative, *, even_if_trusted: bool = False) -> None:
    """An impostor is logged off. At an end of file, the last answer is checked again."""
    nation, scratch = player.nations[player.number], player.overlay.scratch
    player.hold_interrupts()
    if player.connection.country is not None and not even_if_trusted:
        return
    player.write("I.D. check: Your name? ")
    if typed := await player.teletype.read_hidden(LONGEST_PASSWORD_READ, secret=True):
        put_text(scratch, player.site.password(typed[:-1]) + "\0")
    player.write("\n")
    if Typed.at(scratch) != nation.password:
        player.write("Eeek!\a An impostor!\n")
        player.login_failures += 1
        raise Goodbye


async def goes_ahead(player: Representative, clause: Clause, victim: int = 0) -> bool:
    """Warn of each treaty that forbids it: with the victim or, for 0, with anyone. Either way it is news."""
    now, actor, partners = player.now, player.number, set()
    is_going_ahead = True
    for number, treaty in player.treaties:
        if not (
            treaty.proposer
            and treaty.partner
            and treaty.expires >= now
            and _forbids(treaty, actor, victim, clause)
        ):
            continue
        if is_going_ahead:
            pending = "pending " if min(treaty.proposer, treaty.partner) < 0 else ""
            player.say("permits.breach", pending=pending, treaty=number)
            answer = await player.ask(player.text("permits.ask_breach"))
            is_going_ahead = not answer.startswith("n")
        if actor == treaty.proposer:
            partners.add(treaty.partner)
        if actor == treaty.partner:
            partners.add(treaty.proposer)
    for partner in sorted(partners.intersection(range(1, NATION_COUNT))):
        post.report(player, actor, Verb.BROKE_TREATY if is_going_ahead else Verb.HONORED_TREATY, partner)
    return is_going_ahead


async def check_treaties(player: Representative, clause: Clause, victim: int = 0) -> None:
    if not await goes_ahead(player, clause, victim):
        raise Stopped(is_refunded=False)


def _forbids(treaty: TreatyRecord, actor: int, victim: int, clause: Clause) -> bool:
    first, second = abs(treaty.proposer), abs(treaty.partner)
    sides = ((first, second, treaty.proposer_clauses), (second, first, treaty.partner_clauses))
    return any(
        actor == bound and abs(victim) in (0, other) and clauses & clause for bound, other, clauses in sides
    )
