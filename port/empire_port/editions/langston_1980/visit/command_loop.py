"""The Command prompt."""

from contextlib import suppress

from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Rank
from empire_formats.langston_1980.records import NationRecord
from empire_port.arithmetic import s16
from empire_port.editions.langston_1980.commands.news import NUMBER_NAMES
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.teletype import Goodbye, Interrupted
from empire_port.editions.langston_1980.state.typed import NOTHING, choose
from empire_port.editions.langston_1980.visit import account, command_line
from empire_port.editions.langston_1980.visit.account import Exit
from empire_port.editions.langston_1980.visit.table import COMMANDS, CommandEntry
from empire_port.events import Prompt
from empire_port.sightings import OwnFigures, Reason, Refusal


class GameDown(Exception):
    """The player is sent back to the log-on program, and stays marked as logged on."""


async def take_commands(player: Representative, *, is_at_prompt: bool) -> None:
    try:
        while True:
            with suppress(Interrupted):
                if not is_at_prompt:
                    _prepare_prompt(player)
                is_at_prompt = False
                if line := await _read_command(player):
                    await _run(player, line)
    except Goodbye:
        account.save(player, is_leaving=True)
        player.write("Bye-bye\n")


def _finish_command(player: Representative) -> NationRecord:
    player.teletype.begin_command()
    player.site.end_copy()
    return account.settle(player)


def _prepare_prompt(player: Representative) -> None:
    nation, overlay = _finish_command(player), player.overlay
    overlay.btus, overlay.btus_spent = s16(overlay.btus - overlay.btus_spent), 0
    if player.files.read(names.DOWN) is not None:
        if not player.is_deity:
            raise GameDown
        player.write("The game is down\n")
    if nation.terminal != player.site.terminal:
        player.say("commands.other_terminal" if nation.terminal else "commands.logged_off")
        raise Exit
    player.teletype.sent += player.game.roster.take_messages(player.client)
    if waiting := nation.unannounced:
        _announce_telegrams(player, waiting)
    nation.unannounced, nation.btus, overlay.rank = 0, overlay.btus, nation.rank
    if nation.rank == Rank.NO_CAPITAL:
        player.say("commands.no_capital")
    player.nations.store(player.number, nation)


def _announce_telegrams(player: Representative, waiting: int) -> None:
    if waiting == 1:
        player.say("commands.one_telegram")
    elif 0 < waiting < len(NUMBER_NAMES):
        player.say("commands.some_telegrams", number=NUMBER_NAMES[waiting])
    else:
        player.say("commands.many_telegrams")
    player.see(OwnFigures(unread=True))


async def _read_command(player: Representative) -> str:
    teletype, overlay = player.teletype, player.overlay
    line: str | None = ""
    while line == "":
        player.write(
            f"\n[{overlay.minutes}:{overlay.btus}] {'Execute' if teletype.is_executing else 'Command'} : "
        )
        player.see(OwnFigures(overlay.btus, max(0, account.MINUTES_A_DAY - overlay.minutes), overlay.minutes))
        line = await teletype.read_line(Prompt(at_command=True))
    if line is None:
        if not teletype.is_executing:
            raise Goodbye
        teletype.end_execution()
        return ""
    line = line.partition("\0")[0]
    if line and teletype.is_executing:
        player.write(line + "\n")
    if len(line) > command_line.LONGEST_LINE:
        player.complain(player.text("commands.line_too_long", most=command_line.LONGEST_LINE))
        return ""
    return line


async def _run(player: Representative, line: str) -> None:
    """A command of another program starts that, which then reads the same line again."""
    command_line.parse(player, line)
    if (command := _look_up(player, line)) is None:
        player.say("commands.try_list")
        return
    overlay = player.overlay
    if command.cost and overlay.btus < command.cost:
        player.say("commands.no_btus")
        player.see(Refusal(Reason.TOO_FEW_BTUS, command.word))
    elif command.program not in (None, overlay.program):
        account.save(player)
        account.start_program(player, command.program)
        _finish_command(player)
        await _run(player, line)
    else:
        if command.program and player.teletype.copy:
            player.teletype.copy(f"\n{line}\n")
        overlay.btus_spent += command.cost
        try:
            await command.run(player)
        except Stopped as stop:
            overlay.btus_spent -= command.cost * stop.is_refunded
        except ZeroDivisionError:  # which kills the original. It takes a record that the deity has bent.
            player.complain(player.text("commands.impossible_figure"))


def _look_up(player: Representative, line: str) -> CommandEntry | None:
    word, overlay = player.words[0], player.overlay
    if word is NOTHING:
        return None
    usable = [each for each in COMMANDS if each.rank <= overlay.command_rank]
    found = choose(word, [each.word + " " for each in usable])
    if len(found) == 1:
        return usable[found[0]]
    if found:
        player.write(f'"{line}" is ambiguous -- ')
    else:
        player.write(f'"{line}" is not a legal command {"now " * (overlay.rank != overlay.command_rank)}\n\t')
    player.see(Refusal(Reason.AMBIGUOUS_COMMAND if found else Reason.UNKNOWN_COMMAND, str(word)))
    return None
