"""change and dissolve, and where loans differ from 2.0's."""

from empire_formats.enums import LoanState, NewsType, SectorType, Status
from empire_formats.records import NAME_MAX
from empire_port.commands import country, loans
from empire_port.dialogue import ask
from empire_port.dialogue.passwords import check_password
from empire_port.editions.langston import state
from empire_port.editions.langston.treaties import own_treaties
from empire_port.rules import credit
from empire_port.rules.damage import damage_ship
from empire_port.rules.geography import abandon
from empire_port.rules.neighbours import neighbour_of
from empire_port.state import post
from empire_port.state.places import Position
from empire_port.state.player import SHOWN_PASSWORD, Cancelled, Player
from empire_port.state.replacing import usual
from empire_port.state.terms import ship_name
from empire_port.visit import login


async def _check_identity(player: Player) -> None:
    """The representative's name is the country's password."""
    if not await check_password(player, "I.D. check: Your name? ", player.country.password):
        player.write("nothing is changed.\n")
        raise Cancelled


async def change(player: Player) -> None:
    subjects = ("country", "representative", "user")
    subject = await ask.choice(player, f"Change what ({'/'.join(subjects)}): ", subjects)
    await _check_identity(player)
    if subject == "country":
        await country.change_name(player)
    elif subject == "representative":
        await _change_representative(player)
    else:
        await _change_user(player)


async def _change_representative(player: Player) -> None:
    await player.read("New name -- ", SHOWN_PASSWORD)
    if not 0 < len(player.line.text) <= NAME_MAX:
        raise player.refuse(player.text("langston.bad_name", most=NAME_MAX))
    with player.game.countries.edit(player.number) as stored:
        stored.password = player.country.password = player.line.text


async def _change_user(player: Player) -> None:
    """The one account that the game can know of is the host's own."""
    is_restricted = player.number in state.read_local_only(player.game)
    player.say("langston.local_user" if is_restricted else "langston.any_user")
    player.line.discard_rest()
    restricts = await ask.choice(player, "Which (me/any)? ", ("me", "any")) == "me"
    if restricts and not player.connection.local:
        raise player.refuse(player.text("editions.local_only"))
    others = state.read_local_only(player.game) - {player.number}
    state.write_local_only(player.game, others | {player.number} if restricts else others)


async def prove_ownership(player: Player) -> bool:
    if player.number in state.read_local_only(player.game) and not player.connection.local:
        player.say("langston.local_user")
        return False
    return await usual(login.prove_ownership)(player)


async def accept(player: Player) -> None:
    """An offer that has stood for as long as the loan would run is withdrawn."""
    for number in range(min(player.world.next_loan, len(player.game.loans))):
        with player.game.loans.edit(number) as loan:
            if loan.state == LoanState.OFFERED and loan.due < player.now:
                loan.state = LoanState.DECLINED
    await loans.accept(player)


def can_seize(player: Player, debtor: int, place: Position) -> bool:
    sector = player.game.sectors[player.index(*place)]
    if (
        sector.owner != debtor
        or sector.type == SectorType.SANCTUARY
        or not neighbour_of(player, *place, player.number)
    ):
        player.complain(player.text("langston.not_seizable"))
        return False
    return True


async def dissolve(player: Player) -> None:
    """It is never sliced, since half of it would be worse than none."""
    if player.is_deity:
        raise player.refuse("a deity can't dissolve")
    await _check_identity(player)
    game = player.game
    for index in range(player.world.rows * player.world.columns):
        if (sector := game.sectors[index]).owner == player.number:
            abandon(sector)
            if sector.type == SectorType.SANCTUARY:
                sector.type = SectorType.CAPITAL
            game.sectors[index] = sector
    world = game.read_world()
    for number in range(min(world.next_loan, len(game.loans))):
        _wind_up_loan(player, number)
    _void_treaties(player)
    for number in range(world.next_ship):
        if game.ships[number].owner == player.number:
            _leave_to_its_fate(player, number)
    with game.countries.edit(player.number) as stored:
        stored.status, stored.sector_count = Status.RESIGNED, 0
    player.country = stored
    game.report(NewsType.DISSOLVED, player.number)
    player.write("Your country is dissolved.\n")


def _wind_up_loan(player: Player, number: int) -> None:
    """A debt is paid as far as the money goes. What is owed to the country is forgiven."""
    game, loan = player.game, player.game.loans[number]
    if loan.state not in (LoanState.OFFERED, LoanState.OUTSTANDING):
        return
    if player.number not in (loan.lender, loan.borrower):
        return
    other, paid = loan.lender + loan.borrower - player.number, 0
    if loan.state == LoanState.OUTSTANDING and loan.borrower == player.number:
        owed = credit.payable_debt(player.world, loan, player.now)
        paid = max(0, min(owed, game.countries[player.number].money))
        credit.add_money(player, player.number, -paid)
        credit.add_money(player, other, paid)
    loan.state = LoanState.PAID_UP
    game.loans[number] = loan
    post.notify(
        player, other, player.text("langston.loan_wound_up", name=player.country.name, loan=number, paid=paid)
    )


def _void_treaties(player: Player) -> None:
    void = own_treaties(player)
    for treaty in void:
        post.notify(player, treaty.partner_of(player.number), f"Treaty #{treaty.number} is void")
    state.write_treaties(player.game, [each for each in state.read_treaties(player.game) if each not in void])


def _leave_to_its_fate(player: Player, number: int) -> None:
    fate = ("riots", "goes up for sale", "is scuttled")[player.random(3)]
    player.write(f"{ship_name(player.game.ships[number].type)} #{number} {fate}\n")
    if fate == "goes up for sale":
        with player.game.ships.edit(number) as ship:
            ship.price = 1 + player.random(127)
    else:
        damage_ship(player, number, 10 + player.random(80) if fate == "riots" else 100)
