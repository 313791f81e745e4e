"""The dialogue that is this edition's alone, and the parts of 2.0 that it lacks."""

from empire_formats.records import Sector
from empire_port.commands import cargo, census, country, lookout, manual, radar, sectors
from empire_port.commands.deity import edit
from empire_port.dialogue import ask, parse
from empire_port.dialogue.pages import show_page
from empire_port.editions.common import land
from empire_port.editions.common.arguments import narrow, preview, put_back
from empire_port.editions.common.host import request
from empire_port.editions.common.pages import find_page
from empire_port.editions.common.surveys import show_power
from empire_port.rules.ship_update import update_ship
from empire_port.rules.stock import WORKING_EFFICIENCY
from empire_port.state.choices import FormField
from empire_port.state.places import Position
from empire_port.state.player import Cancelled, Player
from empire_port.state.replacing import usual

_POWER_FRESH_FOR = 24  # time units: twelve hours


async def take_census(player: Player) -> None:
    await land.preview_updated(player, player.text("sectors.which_for_census"))
    await census.census(player)


async def update(player: Player) -> None:
    await land.run_update(player, always_sets_realm=False)


async def defend(player: Player) -> None:
    await land.preview_updated(player, "Enter sectors to defend: ")
    await sectors.defend(player)


def _require_working(player: Player, post: Position | int) -> None:
    """Anything but a ship of the player's is left for the command itself to judge."""
    if isinstance(post, Position) or player.game.ships[post].owner != player.number:
        return
    if update_ship(player, post).efficiency < WORKING_EFFICIENCY:
        raise player.refuse(player.text("editions.ship_idle"))


async def look_out(player: Player) -> None:
    _require_working(player, await preview(player, player.text("undersea.ask_lookout"), parse.sector_or_ship))
    await lookout.lookout(player)


async def scan_by_radar(player: Player) -> None:
    _require_working(player, await preview(player, player.text("maps.radar_from"), parse.sector_or_ship))
    await radar.radar(player)


async def tend(player: Player) -> None:
    tended = await ask.ship(player, "Ship to tend? ")
    player.line.skip_blanks()
    _require_working(player, await preview(player, "Tender to transfer from? ", parse.ship))
    put_back(player, str(tended))
    await cargo.tend(player)


async def change(player: Player) -> None:
    await narrow(player, "Change", ("country", "name", "password"))
    await country.change(player)


async def power(player: Player) -> None:
    is_forced = not player.line.at_end and parse.choice(player, ("force",))
    await show_power(player, -1 if is_forced else _POWER_FRESH_FOR)


async def message(player: Player) -> None:
    """It goes into the log too, in case nobody is watching the host's screen."""
    if player.line.at_end:
        await player.read(player.text("editions.ask_message"))
    if player.line.at_end:
        raise Cancelled
    text = f"Message from {player.country.name}: {player.line.rest}"
    player.game.log(text)
    request(player, "message", text)
    player.write("Message sent.\n")


def help_on(player: Player) -> None:
    if player.line.at_end:
        manual.list_costs(player)
        player.say("editions.after_help")
    else:
        show_page(player, find_page(player, __package__))


def calm(player: Player, row: int, column: int) -> int:
    return 0


def no_plague_line(player: Player) -> str:
    return ""


def no_plague_values(player: Player, sector: Sector) -> str:
    return ""


def no_plague_fields(player: Player) -> list[FormField]:
    return [field for field in usual(edit.sector_fields)(player) if not field.name.startswith("plague")]


def no_view_from_ships(player: Player) -> tuple[str, ...]:
    return ()


def no_view_overland(player: Player, post: Position) -> None:
    """From a sector, a lookout reports only ships."""
