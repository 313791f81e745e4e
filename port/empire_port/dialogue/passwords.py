"""Asking for a password, and for a new one."""

from empire_formats.records import NAME_MAX
from empire_port.state.player import PASSWORD, Player


async def check_password(player: Player, prompt: str, password: str) -> bool:
    """An empty password is not asked for."""
    if not password:
        return True
    if not await player.read(prompt, PASSWORD):
        return False
    if player.line.text != password:
        player.login_failures += 1
        player.write("Password incorrect. - ")
    return player.line.text == password


async def check_country_password(player: Player) -> bool:
    return await check_password(player, "Enter country password: ", player.country.password)


async def new_password(player: Player) -> str | None:
    if not await player.read("Enter new country password: ", PASSWORD):
        return None
    password = player.line.text
    if not await player.read(player.text("login.password_again"), PASSWORD):
        return None
    if player.line.text != password:
        player.write("Password not verified.\n")
        return None
    if len(password) > NAME_MAX:
        player.say("login.password_too_long", most=NAME_MAX)
        return None
    return password
