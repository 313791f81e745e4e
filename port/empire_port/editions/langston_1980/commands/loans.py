"""Offering, accepting, repaying and collecting loans."""

from empire_formats.langston_1980.enums import Verb
from empire_formats.langston_1980.records import PROPOSED, LoanRecord
from empire_port.arithmetic import s8, s16, s32, u32
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.pdp11 import Real, to_int
from empire_port.editions.langston_1980.rules import credit, post
from empire_port.editions.langston_1980.rules.constants import constants
from empire_port.editions.langston_1980.rules.update import borders
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.typed import NOTHING, integer
from empire_port.editions.langston_1980.tables import MOST


async def lend(player: Representative) -> None:
    borrower = await ask.country(player, player.words[1], "lend to ?")
    money = player.nations[player.number].money
    most = 0x7FFF if money > constants(player).largest_debt else s16(money)
    question = player.text("loans.ask_amount", country=borrower, most=most)
    if not (amount := await ask.number(player, player.words[2], question)):
        raise Stopped(is_refunded=False)
    if amount > most:
        raise player.fail(player.text("loans.no_cash"))
    number = player.loans.first_free(lambda loan: not loan.days)
    loan = player.loans.held
    loan.lender, loan.borrower, loan.days = 0, 0, 1  # holds the slot while the terms are asked for
    player.loans.store(number, loan)
    loan.amount = amount
    loan.days = s8(min(MOST, await ask.number(player, player.words[3], "Duration? (days, max 127) ")))
    loan.rate = s8(min(MOST, await ask.number(player, player.words[4], "Interest rate? (max 127%) ")))
    loan.lender, loan.borrower, loan.paid = player.number, borrower, PROPOSED
    _start_term(player, number, loan)
    player.write(f"You have offered loan {number}\n")
    post.bulletin(player, borrower, player.text("loans.offered", country=player.number, loan=number))


def _start_term(player: Representative, number: int, loan: LoanRecord) -> None:
    loan.last_payment, loan.due = player.now, s32(player.now + loan.days * credit.DAY)
    player.loans.store(number, loan)


async def accept(player: Representative) -> None:
    """If there is no such loan, it looks at the last one read."""
    number = await ask.number(player, player.words[1], "loan number? ")
    loan = player.loans.find(number) or player.loans.held
    if not loan.days or loan.borrower != player.number:
        raise player.refuse(player.text("loans.not_offered", loan=number))
    if loan.paid != PROPOSED:
        raise player.fail(player.text("loans.already_accepted"))
    player.write(
        f"Loan {number} offered by {player.nations.name(loan.lender)} on {player.date(loan.last_payment)}"
    )
    player.say("loans.terms", amount=loan.amount, rate=loan.rate, days=loan.days)
    player.say("loans.lapses", date=player.date(loan.due))
    given = player.words[2]
    while True:
        decision, given = await ask.text(player, given, "Accept, decline or postpone? "), NOTHING
        if decision.startswith("a"):
            if _take_up(player, number, loan):
                return
        elif decision.startswith("d"):
            loan.days = 0
            player.loans.store(number, loan)
            post.bulletin(player, loan.lender, f"Loan {number} refused by country #{player.number}")
            player.write(f"Loan {number} refused\n")
            return
        elif decision.startswith("p"):
            player.write("Okay...\n")
            post.bulletin(player, loan.lender, f"Loan {number} considered by country #{player.number}")
            return
        else:
            player.write("Stop talking gibberish!!!\a ")


def _take_up(player: Representative, number: int, loan: LoanRecord) -> bool:
    lender = player.nations[loan.lender]
    if loan.amount > lender.money:
        loan.amount = s16(lender.money)
        player.say("loans.lender_short", name=lender.name, amount=loan.amount)
        return False
    player.hold_interrupts()
    _transfer(player, loan.lender, player.number, loan.amount)
    loan.paid = 0
    _start_term(player, number, loan)
    player.say("loans.richer", amount=loan.amount)
    post.bulletin(player, loan.lender, f"Loan {number} accepted by country #{player.number}")
    post.report(player, loan.lender, Verb.MADE_LOAN, player.number)
    return True


def _transfer(player: Representative, payer: int, payee: int, dollars: int) -> None:
    for number, change in ((payer, -dollars), (payee, dollars)):
        nation = player.nations[number]
        nation.money = s32(nation.money + change)
        player.nations.store(number, nation)


async def repay(player: Representative) -> None:
    number = await ask.number(player, player.words[1], "repay loan #")
    loan, figures = player.loans.find(number), constants(player)
    if not (loan and loan.borrower == player.number and loan.days):
        raise player.fail(player.text("loans.no_debt"))
    owed = credit.debt(figures, loan, *credit.unpaid_time(loan, player.now))
    payment = await ask.number(player, player.words[2], f"You presently owe ${owed:.0f}    payment : $")
    if payment > owed + figures.principal or payment < 0:
        raise player.fail(player.text("loans.overpaid"))
    if not payment:
        raise Stopped
    if payment > (money := player.nations[player.number].money):
        # His message prints the treasury and the next two words of the stack as one double.
        garbled = Real.from_bits(u32(money) << 32 | player.number << 16 | Real(payment).bits >> 48)
        raise player.fail(player.text("loans.cannot_pay", money=garbled))
    player.hold_interrupts()
    _transfer(player, player.number, loan.lender, payment)
    loan.last_payment = player.now
    if owed <= payment + figures.payment_margin:
        post.bulletin(
            player,
            loan.lender,
            player.text("loans.paid_off", country=player.number, loan=number, payment=payment),
        )
        post.report(player, player.number, Verb.REPAID_LOAN, loan.lender)
        loan.days = 0
        player.say("loans.settled")
    else:
        post.bulletin(player, loan.lender, f"Country #{player.number} paid ${payment} on loan {number}")
        _pay_part(player, loan, owed, Real(payment))
    player.loans.store(number, loan)


def _pay_part(player: Representative, loan: LoanRecord, owed: Real, payment: Real) -> None:
    largest = constants(player).largest_debt
    loan.amount = to_int(min(owed - payment, largest))
    loan.paid = to_int(loan.paid + payment) if loan.paid + payment < largest else 0x7FFF
    loan.last_payment = player.now


async def collect(player: Representative) -> None:
    number = await ask.number(player, player.words[1], "Collect on loan #")
    loan, figures = player.loans.find(number), constants(player)
    if not (loan and loan.lender == player.number and loan.days):
        raise player.fail(player.text("loans.no_claim"))
    if player.now <= loan.due:
        raise player.fail(player.text("loans.not_overdue", loan=number))
    owed = credit.debt(figures, loan, *credit.unpaid_time(loan, player.now))
    player.say("loans.owed", owed=owed)
    x, y, _ = await ask.required_sector(player, player.words[2], player.text("loans.ask_sector"))
    if not borders(player, x, y, player.number, diagonally=False):
        raise player.fail(player.text("loans.not_adjacent", x=x, y=y))
    sector = player.sectors.held
    if sector.owner != loan.borrower:
        raise player.fail(f"{x},{y} is not owned by {player.nations.name(loan.borrower)}.")
    value = credit.sector_value(figures, sector)
    player.hold_interrupts()
    player.say("loans.valued", value=value)
    if value > owed:
        raise Stopped(is_refunded=False)
    sector.owner = player.number
    player.sectors[x, y] = sector
    post.report(player, player.number, Verb.SEIZED_SECTOR, loan.borrower)
    seizure = {"country": player.number, "x": x, "y": y, "loan": number}  # in the lender's coordinates
    if credit.seizure_settles(figures, value, owed):
        loan.days = 0
        post.report(player, loan.borrower, Verb.REPAID_LOAN, player.number)
        post.bulletin(player, loan.borrower, player.text("loans.seized", **seizure))
        player.say("loans.seizure_settles")
    else:
        _pay_part(player, loan, owed, value)
        post.bulletin(player, loan.borrower, player.text("loans.seized_in_part", **seizure))
        player.say("loans.still_owed", owed=owed - value, loan=number)
    player.see_sector(x, y, ours=True, owner=player.number)
    player.loans.store(number, loan)


async def ledger(player: Representative) -> None:
    wanted = -1 if player.words[1] is NOTHING else integer(player.words[1])
    if player.words[1] is NOTHING:
        player.write(f"\t... {player.nations.name(player.number)} Ledger ...\n")
    is_empty = True
    for number, loan in player.loans:
        if loan.days and player.number in (loan.lender, loan.borrower) and (wanted < 0 or wanted == number):
            is_empty = False
            player.write(f"\nLoan #{number} from {player.nations.name(loan.lender)} to")
            player.write(f" {player.nations.name(loan.borrower)}\n")
            (_show_offer if loan.paid == PROPOSED else _show_debt)(player, number, loan)
    if is_empty and wanted == -1:
        player.say("loans.no_loans")
    elif is_empty:
        player.say("loans.no_such_loan", loan=wanted)


def _show_offer(player: Representative, number: int, loan: LoanRecord) -> None:
    player.say("loans.proposal", amount=loan.amount, rate=loan.rate, days=loan.days)
    if loan.due < player.now:
        player.write("This offer has expired\n")
        loan.days = 0
        player.loans.store(number, loan)
    else:
        player.say("loans.accept_by", date=player.date(loan.due))


def _show_debt(player: Representative, number: int, loan: LoanRecord) -> None:
    figures, (on_time, overdue) = constants(player), credit.unpaid_time(loan, player.now)
    player.write(f"Amount paid to date ${loan.paid}\n")
    player.say("loans.due_now", owed=credit.debt(figures, loan, on_time, overdue))
    if overdue:
        player.write(" ** In Arrears **\n")
    else:
        player.say("loans.due_later", owed=credit.debt(figures, loan, s32(loan.due - loan.last_payment)))
        player.write(f"Due date is {player.date(loan.due)}")
