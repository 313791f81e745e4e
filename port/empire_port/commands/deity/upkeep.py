"""The deity's housekeeping: saving, skipping idle time, and changing between countries' coordinates."""

from empire_port.arithmetic import u32
from empire_port.dialogue import ask
from empire_port.rules.geography import as_seen_by
from empire_port.rules.stock import round_to_etu
from empire_port.state.places import relative
from empire_port.state.player import Player
from empire_port.state.survey import postpone_sectors


def flush(player: Player) -> None:
    """Every step is stored as it happens, so this has nothing left to do."""
    _require_deity(player, "frame.deity_only")


def tickle(player: Player) -> None:
    """It is never sliced, since half of it would be worse than none."""
    _require_deity(player, "frame.deity_only")
    game, world = player.game, player.world
    idle = round_to_etu(world, player.request_time) - round_to_etu(world, world.last_run)
    for number in range(min(world.next_loan, len(game.loans))):
        with game.loans.edit(number) as loan:
            loan.last_payment += idle
            loan.due += idle
    for number in range(min(world.next_ship, len(game.ships))):
        with game.ships.edit(number) as ship:
            ship.last_update += idle
    postpone_sectors(game, world.rows * world.columns, idle)
    # Only the deity's own copy learns the new time. The game's record is stored as it was.
    world.last_run = u32(world.last_run + idle)
    player.store_world(game.read_world())


async def translate(player: Player) -> None:
    _require_deity(player, "deity.translate_refused")
    number = await ask.country(player, player.text("deity.translate_from"), visitors=True)
    player.line.skip_blanks()
    row, column = await ask.sector(player, player.text("deity.translate_sector"))
    country = player.game.countries[number]
    own = relative(player.world, player.country, row + country.capital_row, column + country.capital_column)
    player.write(f"{country.name} sector {player.place(row, column)} is at absolute {player.place(*own)}\n")


async def untranslate(player: Player) -> None:
    _require_deity(player, "deity.translate_refused")
    number = await ask.country(player, player.text("deity.translate_to"), visitors=True)
    player.line.skip_blanks()
    row, column = await ask.sector(player, "Sector to translate? ")
    player.say(
        "deity.untranslated",
        place=player.place(row, column),
        theirs=player.place(*as_seen_by(player, number, row, column)),
        name=player.game.countries[number].name,
    )


def _require_deity(player: Player, refusal: str) -> None:
    if not player.is_deity:
        raise player.refuse(player.text(refusal))
