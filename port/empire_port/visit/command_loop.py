"""The Command prompt: finding a command, charging for it, and what follows each one."""

from empire_formats.enums import Status
from empire_formats.records import Country
from empire_port.arithmetic import s32, u16
from empire_port.dialogue.parse import completions
from empire_port.state import post
from empire_port.state.command import Access, Command
from empire_port.state.fixes import Fix
from empire_port.state.player import COMMAND, Accounts, Cancelled, Player
from empire_port.state.variants import varies
from empire_port.visit.connect_time import charge_minutes


async def run(player: Player) -> None:
    staying = True
    while staying:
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
        if player.checks_messages:
            _catch_up(player)
        if not charge_minutes(player):
            player.say("frame.out_of_time")
            return


@varies
def command_prompt(player: Player) -> str:
    return f"[{player.country.btus}:{s32(player.country.minutes_left)}] Command: "


@varies
async def obey(player: Player, word: str) -> bool:
    """False if the player is leaving."""
    player.quiet = player.checks_messages = True
    player.accounts = Accounts()
    matches = completions(player.rules.commands, word)
    if len(matches) != 1:
        player.write(f"{'Ambiguous' if matches else 'Unknown'} Empire command: {word}\n")
        return True
    command = player.rules.commands[matches[0]]
    if command.leaves:
        return False
    player.checks_messages = command.checks_messages
    if command.access is not Access.ANYONE and player.country.status not in (Status.DEITY, Status.ACTIVE):
        player.say("frame.not_allowed")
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
        player.say("frame.too_few_btus")
    else:
        player.country.btus -= command.cost
        if player.has(Fix.BTU_REFRESH):
            _store_btus(player)  # else whatever reads the country again gives the cost back
        if not await _perform(player, command):
            player.country.btus = u16(player.country.btus + command.cost)
        player.country = _store_btus(player)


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
