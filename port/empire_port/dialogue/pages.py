"""Showing the host's texts and the manual."""

from empire_port.state.player import Player


def show_page(player: Player, page: str) -> None:
    """Line by line until ^C. A last line with no line feed is never shown."""
    for line in page.split("\n")[:-1]:
        player.screen.sent.append(line + "\n")
        if player.interrupted():
            break


def show_file(player: Player, name: str) -> bool:
    """False if the game has no such file, or it is empty."""
    content = player.game.files.read(name)
    if content:
        show_page(player, content.decode("latin-1"))
    return bool(content)
