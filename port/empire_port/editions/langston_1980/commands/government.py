"""`change` and `dissolve`."""

from itertools import product

from empire_formats.langston_1980.enums import Rank, Verb
from empire_formats.langston_1980.records import NAME_SIZE, NationRecord
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.damage import damage
from empire_port.editions.langston_1980.rules.permits import check_identity
from empire_port.editions.langston_1980.rules.update import updated
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.typed import NOTHING, Typed
from empire_port.events import Prompt


async def change(player: Representative) -> None:
    what = (await ask.text(player, player.words[1], player.text("government.ask_what")))[:1]
    await check_identity(player, even_if_trusted=what == "r")
    nation = player.nations[player.number]
    if what == "c":
        nation = await _rename(player)
    elif what == "r":
        password = await ask_password(player, player.words[2], "New representative name -- ")
        nation = nation.with_password(password[: NAME_SIZE - 1])
    elif what == "u":
        await _change_user(player, nation)
    else:
        raise player.refuse(player.text("government.unchangeable"))
    player.nations.store(player.number, nation)


async def ask_password(player: Representative, given: Typed, question: str) -> str:
    """One that is to be hashed must come at its own prompt. Anything else could never be typed again."""
    if given.is_given and not player.site.hashes_passwords:
        return given
    answer = await player.ask(question, Prompt(secret=True))
    if answer is NOTHING and player.site.hashes_passwords:
        raise Stopped
    return player.site.password(answer)


async def _rename(player: Representative) -> NationRecord:
    name = (await ask.text(player, player.words[2], "New country name -- "))[: NAME_SIZE - 1]
    for number, other in player.nations:
        if other.name == name:
            raise player.refuse(f"Country #{number} is already called `{name}'!")
    post.report(player, player.number, Verb.CHANGED_NAME)
    return player.nations[player.number].with_name(name)


async def _change_user(player: Representative, nation: NationRecord) -> None:
    site = player.site
    player.write(f"Currently only {site.login_name(nation.user)}" if nation.user else "Currently anyone")
    player.write(" can use this country.\n")
    player.say("government.user_choices", login=site.login_name(site.user))
    answer = await ask.text(player, player.words[2], player.text("government.ask_user"))
    if answer.startswith(("m", "a")):
        nation.user = site.user if answer.startswith("m") else 0
    else:
        player.say("government.user_kept")


async def dissolve(player: Representative) -> None:
    await check_identity(player, even_if_trusted=True)
    half_width, half_height = player.width // 2, player.height // 2
    for y, x in product(range(-half_height, half_height), range(-half_width, half_width)):
        sector = updated(player, x, y)
        if sector.owner == player.number:
            player.write(f"Bye-bye {sector.civilians + sector.military} people in {x},{y}\n")
            player.see_sector(x, y, ours=False, owner=0)
            sector.owner = 0
            player.sectors[x, y] = sector
    _disband_navy(player)
    _void_treaties(player)
    _void_loans(player)
    nation = player.nations[player.number]
    nation.rank = Rank.DEAD
    player.nations.store(player.number, nation)
    post.report(player, player.number, Verb.DISSOLVED)


def _disband_navy(player: Representative) -> None:
    for number, ship in ships.every(player):
        if ship.owner != player.number:
            continue
        player.write(f"{ships.title(number, ship)} ")
        match (player.random() >> 4) % 4:
            case 0:
                player.write("\ascuttled!\n")
                ship.owner = 0
            case 1:
                player.write("abandoned!\n")
                ship.crew = 0
            case 2:
                ship.price = 1 + player.random() % 127
                player.say("government.mercenary", price=ship.price)
            case _:
                percent = 10 + player.random() % 80
                player.write(f"crew has rioted! ({percent}% damage)\n")
                damage(player, ship, percent)
        ships.store(player, number, ship)


def _void_treaties(player: Representative) -> None:
    name = player.nations.name
    for number, treaty in player.treaties:
        if player.number in (treaty.proposer, treaty.partner):
            other = treaty.partner if treaty.proposer == player.number else treaty.proposer
            player.write(f"No more treaty with {name(other)}\n")
            post.bulletin(player, other, f"Treaty #{number} with {name(player.number)} voided")
            treaty.proposer = treaty.partner = 0
            player.treaties.store(number, treaty)


def _void_loans(player: Representative) -> None:
    name = player.nations.name
    for number, loan in player.loans:
        if player.number in (loan.lender, loan.borrower):
            if loan.lender == player.number:
                other, told, notice = loan.borrower, "government.claim_lost", "government.debt_voided"
            else:
                other, told, notice = loan.lender, "government.debt_dropped", "government.claim_voided"
            player.say(told, loan=number, name=name(other))
            post.bulletin(player, other, player.text(notice, loan=number, name=name(player.number)))
            loan.lender = loan.borrower = 0
            player.loans.store(number, loan)
