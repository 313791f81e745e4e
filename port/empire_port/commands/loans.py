"""Offering, accepting, repaying and collecting loans."""

from empire_formats.clock import format_time
from empire_formats.enums import LoanState, NewsType, Status
from empire_formats.records import Loan
from empire_port.dialogue import ask, parse
from empire_port.rules import credit
from empire_port.rules.geography import as_seen_by
from empire_port.rules.neighbours import neighbour_of
from empire_port.rules.numbering import take_number
from empire_port.rules.sector_update import update_sector
from empire_port.rules.stock import round_to_etu
from empire_port.rules.territory import count_own_sectors, hand_over
from empire_port.state import post, seen
from empire_port.state.places import Position
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import replaceable
from empire_port.state.slices import Sliced

_MOST_RATE = _MOST_DAYS = 127


async def lend(player: Player) -> None:
    most = credit.most_to_lend(player)
    if not most:
        player.complain(player.text("loans.nothing_to_lend"))
        return
    borrower = await ask.country(player, "Country to loan to? ")
    player.line.skip_blanks()
    amount = await ask.quantity(player, "Amount to loan? ", most)
    player.line.skip_blanks()
    rate = await ask.quantity(player, player.text("loans.ask_rate"), _MOST_RATE)
    player.line.skip_blanks()
    days = await ask.quantity(player, 'Duration in "days" (max 127)? ', _MOST_DAYS)
    if borrower == player.number:
        raise player.refuse("can't lend yourself money")
    if not amount or not days:
        raise player.refuse("loan aborted")
    number, now = take_number(player, "next_loan"), _this_etu(player)
    due = credit.due_date(player.world, now, days)
    player.game.loans[number] = Loan(
        now, due, amount, 0, days, rate, player.number, borrower, LoanState.OFFERED
    )
    post.notify(player, borrower, player.text("loans.offered_to_you", name=player.country.name, loan=number))
    player.write(f"You have offered loan #{number}.\n")


async def accept(player: Player) -> None:
    number, offer = await _ask_loan(player, "Loan to accept? ")
    if offer.borrower != player.number:
        raise player.refuse(player.text("loans.not_offered_to_you"))
    if offer.state != LoanState.OFFERED:
        raise player.refuse(player.text("loans.not_on_offer"))
    lender, name = player.game.countries[offer.lender].name, player.country.name
    player.write(f"Loan #{number} offered by {lender} on {format_time(offer.last_payment)}\n")
    player.say("loans.terms", amount=offer.amount, rate=offer.rate, days=offer.days)
    player.say("loans.offer_lapses", date=format_time(offer.due))
    shown_at = player.now  # postponing asks nothing of the game, so its notice bears this time
    match await _ask_decision(player):
        case "accept":
            _take_up(player, number, offer)
        case "decline":
            with player.game.loans.edit(number) as loan:
                loan.state = LoanState.DECLINED
            post.notify(player, offer.lender, f"Loan #{number} declined by {name}")
            player.write(f"You declined loan #{number}\n")
        case _:
            post.notify(player, offer.lender, f"Loan #{number} considered by {name}", shown_at)
            player.write("Okay...\n")


async def _ask_decision(player: Player) -> str:
    """Nothing but a decision ends the question, or else a hang-up, which leaves the offer open."""
    player.line.discard_rest()
    prompt, decisions = player.text("loans.ask_decision"), ("accept", "decline", "postpone")
    while not player.hung_up:
        if decision := await ask.optional(ask.choice(player, prompt, decisions)):
            return decision
    raise Cancelled


def _take_up(player: Player, number: int, offer: Loan) -> None:
    credit.add_money(player, offer.lender, -offer.amount)
    credit.add_money(player, player.number, offer.amount)
    with player.game.loans.edit(number) as loan:
        loan.paid, loan.state, loan.last_payment = 0, LoanState.OUTSTANDING, _this_etu(player)
        loan.due = credit.due_date(player.world, loan.last_payment, loan.days)
    post.notify(player, offer.lender, f"Loan #{number} accepted by {player.country.name}")
    player.game.report(NewsType.MADE_LOAN, loan.lender, player.number)
    player.say("loans.richer", amount=offer.amount)


async def repay(player: Player) -> None:
    number, loan = await _ask_loan(player, "Repay which loan? ")
    if loan.state != LoanState.OUTSTANDING or loan.borrower != player.number:
        raise player.refuse(player.text("loans.not_your_debt"))
    owed = credit.payable_debt(player.world, loan, player.now)
    player.say("loans.you_owe", amount=owed)
    player.line.skip_blanks()
    amount = await ask.quantity(player, "Pay how much? ", owed)
    if amount > player.country.money:
        player.complain(player.text("loans.cannot_pay"))
        return
    lender, name = loan.lender, player.country.name
    credit.add_money(player, player.number, -amount)
    credit.add_money(player, lender, amount)
    with player.game.loans.edit(number) as loan:
        loan.last_payment = _this_etu(player)
        if amount == owed:
            loan.state = LoanState.PAID_UP
            post.notify(player, lender, player.text("loans.paid_off", name=name, loan=number, amount=amount))
            player.game.report(NewsType.REPAID_LOAN, player.number, lender)
            player.say("loans.you_paid_off")
        else:
            noted = min(amount, credit.LARGEST_DEBT - loan.paid)
            loan.amount, loan.paid = owed - amount, loan.paid + noted
            post.notify(player, lender, f"{name} paid ${noted} on loan #{number}")


async def ledger(player: Player) -> None:
    _require_loans(player)
    if not player.line.at_end:
        number = parse.quantity(player, player.world.next_loan - 1)
        if not _show_entry(player, number):
            player.say("loans.no_entry", loan=number)
        return
    player.write(f"        ... {player.country.name} Ledger ...\n")
    loans = Sliced(player, range(player.world.next_loan), stoppable=True)
    if not sum([_show_entry(player, number) async for number in loans]):
        player.say("loans.empty_ledger")


def _show_entry(player: Player, number: int) -> bool:
    """False if the loan is closed, or is between other countries."""
    loan, countries = player.game.loans[number], player.game.countries
    is_closed = loan.state in (LoanState.DECLINED, LoanState.PAID_UP)
    if is_closed or player.number not in (loan.lender, loan.borrower):
        return False
    player.write(f"\nLoan #{number} from {countries[loan.lender].name} to {countries[loan.borrower].name}\n")
    if loan.state == LoanState.OFFERED:
        _show_offer(player, number, loan)
    else:
        _show_debt(player, loan)
    return True


def _show_offer(player: Player, number: int, loan: Loan) -> None:
    """An offer lapses only here, when a ledger shows it to be out of date."""
    player.say("loans.proposed", amount=loan.amount, rate=loan.rate, days=loan.days)
    if loan.due < _this_etu(player):
        player.write("This offer has expired\n")
        loan.state = LoanState.PAID_UP
        player.game.loans[number] = loan
    else:
        player.say("loans.accept_by", date=format_time(loan.due))


def _show_debt(player: Player, loan: Loan) -> None:
    player.write(f"Amount paid to date: ${loan.paid}\n")
    player.say("loans.due_now", amount=credit.debt(player.world, loan, player.now))
    if credit.unpaid_time(player.world, loan, player.now).overdue:
        player.write(" ** In Arrears **\n")
    else:
        player.say("loans.due_at_term", amount=credit.debt(player.world, loan, loan.due))
        player.write(f"Due date is: {format_time(loan.due)}\n")


async def collect(player: Player) -> None:
    number, loan = await _ask_loan(player, "Loan to collect on? ")
    if loan.state != LoanState.OUTSTANDING or loan.lender != player.number:
        player.say("loans.not_owed")
        raise Cancelled
    if loan.due >= _this_etu(player):
        player.say("loans.not_overdue", loan=number)
        raise Cancelled
    debtor, owed = loan.borrower, credit.payable_debt(player.world, loan, player.now)
    player.say("loans.you_are_owed", amount=owed)
    player.line.skip_blanks()
    place = await ask.optional(ask.sector(player, "Confiscate which sector? "))
    if place is None or not can_seize(player, debtor, place):
        return
    sector = update_sector(player, *place)
    value = credit.sector_value(player.world, sector)
    player.say("loans.valuation", amount=value)
    if value <= owed:
        hand_over(sector, player.number, sector.last_update)
        player.game.sectors[player.index(*place)] = sector
        seen.sector(player, place, ours=True)
        seen.sector(player, place, owner=player.number, told=debtor)
        _count_seizure(player, debtor)
        _credit_seizure(player, number, debtor, place, value, owed)


@replaceable(lambda rules: rules.can_seize)
def can_seize(player: Player, debtor: int, place: Position) -> bool:
    # It is the debtor who must have land next to it, whatever the refusal says.
    if neighbour_of(player, *place, debtor) is None:
        player.say("loans.not_adjacent", place=player.place(*place))
        return False
    if player.game.sectors[player.index(*place)].owner != debtor:
        player.write(f"{player.game.countries[debtor].name} doesn't own sector {player.place(*place)}\n")
        return False
    return True


def _count_seizure(player: Player, debtor: int) -> None:
    game = player.game
    count_own_sectors(player, 1)
    with game.countries.edit(debtor) as country:
        country.sector_count -= 1
        if country.sector_count == 0:
            country.status = Status.DEAD
    game.report(NewsType.SEIZED_SECTOR, player.number, debtor)
    if country.sector_count == 0:
        player.say("loans.last_sector")
        game.report(NewsType.DESTROYED, player.number, debtor)


def _credit_seizure(player: Player, number: int, debtor: int, place: Position, value: int, owed: int) -> None:
    theirs = player.place(*as_seen_by(player, debtor, *place))
    slots = {"name": player.country.name, "place": theirs, "loan": number}
    with player.game.loans.edit(number) as loan:
        if credit.settles(value, owed):
            loan.state = LoanState.PAID_UP
            player.game.report(NewsType.REPAID_LOAN, player.number, debtor)
            post.notify(player, debtor, player.text("loans.seized_in_full", **slots))
            player.say("loans.settled")
        else:
            loan.amount, loan.paid = owed - value, min(credit.LARGEST_DEBT, loan.paid + value)
            loan.last_payment = _this_etu(player)
            post.notify(player, debtor, player.text("loans.seized_in_part", **slots))
            player.say("loans.still_owed", amount=loan.amount, loan=number)


async def _ask_loan(player: Player, prompt: str) -> tuple[int, Loan]:
    _require_loans(player)
    number = await ask.quantity(player, prompt, player.world.next_loan - 1)
    return number, player.game.loans[number]


def _require_loans(player: Player) -> None:
    if not player.world.next_loan:
        raise player.refuse(player.text("loans.none_yet"))


def _this_etu(player: Player) -> int:
    return round_to_etu(player.world, player.now)
