"""The commands that reach outside the game: `execute`, `shell` and `fixup`."""

from empire_port.editions.langston_1980.commands import fixup as editor
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.visit import account


async def execute(player: Representative) -> None:
    if player.site.allows_files():
        await player.site.execute(player.words[1])


async def shell(player: Representative) -> None:
    if player.site.allows_files():
        account.save(player)
        player.say("system.shell")
        player.site.run_shell()
        _come_back(player)


async def fixup(player: Representative) -> None:
    account.save(player)
    await editor.fixup(player)
    _come_back(player)


def _come_back(player: Representative) -> None:
    """The program starts again, but its variables keep their values."""
    player.write("Welcome back to Empire.\n")
    account.open_program(player)
