"""The Command prompt: finding a command, charging for it, and what follows each one."""

from empire_formats.enums import Status
from empire_formats.records import Country
from empire_port.arithmetic import s32, u16
from empire_port.dialogue.parse import completions
from empire_port.rules.connect_time import charge_minutes
from empire_port.sightings import Income, OwnFigures, Reason, Refusal, Vantage
from empire_port.state import post
from empire_port.state.command import Command, Permission
from empire_port.state.fixes import Fix
from empire_port.state.player import BUSY, COMMAND, Accounts, Cancelled, CutOff, Player
from empire_port.state.replacing import replaceable


async def run(player: Player) -> None:
    staying = True
    while staying:
        player.is_sliced = False
        _note_vantage(player)
        if not await player.read(command_prompt(player), COMMAND):
            player.write("\n")
            if player.has(Fix.CONNECT_TIME) and not charge_minutes(player):
                player.say("frame.out_of_time")
            return
        player.line.skip_blanks()
        if not player.line.at_end:
            staying = await obey(player, player.line.take_word())
        if player.cancelling:
            player.cancelling = player.hung_up = False
        if not _follow_command(player):
            return


async def end_lost_scan(player: Player) -> None:
    """Wait for the hang-up, and then do all that follows a command that is cut off."""
    await player.read(kind=BUSY)
    if player.is_billed:
        player.country = _store_btus(player)
    _settle_accounts(player)
    _follow_command(player)


def _follow_command(player: Player) -> bool:
    """False if the player's time has run out."""
    if player.checks_messages:
        _catch_up(player)
    if not (has_time := charge_minutes(player)):
        player.say("frame.out_of_time")
    return has_time


def _note_vantage(player: Player) -> None:
    world, country = player.world, player.country
    vantage = Vantage(country.capital_row, country.capital_column, world.rows, world.columns)
    if vantage != player.vantage:
        player.vantage = vantage
        player.see(vantage)


@replaceable(lambda rules: rules.command_prompt)
def command_prompt(player: Player) -> str:
    btus, minutes = player.country.btus, s32(player.country.minutes_left)
    player.see(OwnFigures(btus, minutes))
    return f"[{btus}:{minutes}] Command: "


@replaceable(lambda rules: rules.obey)
async def obey(player: Player, word: str) -> bool:
    """False if the player is leaving."""
    player.quiet = player.checks_messages = True
    player.accounts = Accounts()
    matches = completions(player.rules.commands, word)
    if len(matches) != 1:
        player.write(f"{'Ambiguous' if matches else 'Unknown'} Empire command: {word}\n")
        player.see(Refusal(Reason.AMBIGUOUS_COMMAND if matches else Reason.UNKNOWN_COMMAND, word))
        return True
    command = player.rules.commands[matches[0]]
    if command.leaves:
        return False
    player.checks_messages = command.checks_messages
    if command.access is not Permission.ANYONE and player.country.status not in (Status.DEITY, Status.ACTIVE):
        player.say("frame.not_allowed")
        player.see(Refusal(Reason.NOT_ALLOWED, word))
    elif command.handler is None:
        player.write(f"Unimplemented Empire command: {word}\n")
    else:
        player.quiet = not command.remarks
        await _charge_and_perform(player, command)
    player.interrupted()
    _settle_accounts(player)
    return True


async def _charge_and_perform(player: Player, command: Command) -> None:
    if command.cost is None or command.bills_itself or player.is_deity:
        await _perform(player, command)
    elif player.country.btus < command.cost:
        player.lacks_btus()
    else:
        player.country.btus -= command.cost
        if player.has(Fix.BTU_REFRESH):
            _store_btus(player)  # else whatever reads the country again gives the cost back
        player.is_billed = True
        if not await _perform(player, command):
            player.country.btus = u16(player.country.btus + command.cost)
        player.country, player.is_billed = _store_btus(player), False


def _store_btus(player: Player) -> Country:
    with player.game.countries.edit(player.number) as country:
        country.btus = u16(player.country.btus)
    return country


async def _perform(player: Player, command: Command) -> bool:
    try:
        if (dialogue := command.function()(player)) is not None:
            await dialogue
    except Cancelled:
        return False
    except CutOff:
        pass
    return True


def _settle_accounts(player: Player) -> None:
    accounts = player.accounts
    lines = (
        ("frame.earned_by_contracts", accounts.contracts, 1),
        ("frame.earned_by_interest", accounts.interest, 1),
        ("frame.paid_for_improvements", accounts.improvements, -1),
        ("frame.paid_for_supplies", accounts.supplies, -1),
        ("frame.paid_for_utilities", accounts.utilities, -1),
    )
    income = 0
    for message, amount, sign in lines:
        if amount:
            player.say(message, amount=s32(amount))
            player.see(Income(sign * s32(amount), message.rpartition("_")[2]))
            income += sign * amount
    if s32(income):
        with player.game.countries.edit(player.number) as country:
            country.money = player.country.money = s32(country.money + income)


def _catch_up(player: Player) -> None:
    """Take in what other players have changed, and what they have sent."""
    game, roster = player.game, player.game.roster
    waiting = post.check_telegrams(game, player.number)
    if player.client in roster.stale_world:
        roster.stale_world.remove(player.client)
        player.world = game.read_world()
    if player.client in roster.stale_country:
        roster.stale_country.remove(player.client)
        player.country = game.countries[player.number]
    post.show_messages(player)
    if waiting.new_telegrams:
        post.announce_telegrams(player, waiting)
        player.see(OwnFigures(unread=True))
