"""A visit from connection to goodbye."""

from empire_formats import names
from empire_formats.clock import format_time
from empire_port.dialogue.pages import show_file
from empire_port.events import Connect
from empire_port.rules.connect_time import mark_logged_on, start_clock
from empire_port.state import post
from empire_port.state.player import Player
from empire_port.visit import command_loop, login


async def begin(player: Player) -> None:
    player.game.roster.countries[player.client] = 0
    player.game.log(_arrival(player.connection))
    if await login.identify(player) and _log_on(player):
        await resume(player)
    else:
        disconnect(player)


async def resume(player: Player, *, in_scan: bool = False) -> None:
    """The rest of a visit, from the Command prompt or from a scan that can only be hung up."""
    if in_scan:
        await command_loop.end_lost_scan(player)
    await command_loop.run(player)
    _log_off(player)
    disconnect(player)


def disconnect(player: Player) -> None:
    game = player.game
    game.log(_departure(player.connection))
    if player.logged_in and player.number != 0:
        country = game.countries[player.number]
        country.logged_on = False
        game.countries.store_unnoticed(player.number, country)
    game.roster.remove(player.client)


def _log_on(player: Player) -> bool:
    game, last_on = player.game, player.country.last_on
    if not start_clock(player):
        player.say("login.no_time_left")
        game.log(player.text("login.log_no_time_left", name=player.country.name))
        return False
    mark_logged_on(player, last_on)
    show_file(player, names.LOGIN_MESSAGE)
    player.logged_in = True
    post.open_mailbox(player)
    return True


def _log_off(player: Player) -> None:
    game = player.game
    with game.countries.edit(player.number) as country:
        country.logged_on = False
        country.last_on = player.now
    player.write(f"{player.country.name} off at {format_time(player.now)}\n")
    show_file(player, names.LOGOUT_MESSAGE)
    world = game.read_world()
    world.last_run = player.now
    player.store_world(world)
    game.log(f"Country {player.country.name} logged off.")


def _arrival(connection: Connect) -> str:
    if connection.serial:
        return "Getty connection on serial.device port 0."
    return "Local client started." if connection.local else "Remote client started."


def _departure(connection: Connect) -> str:
    if connection.serial:
        return "Connection terminated on serial.device port 0."
    return "Local client terminated." if connection.local else "Remote client terminated."
