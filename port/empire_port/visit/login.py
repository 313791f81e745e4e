"""Finding out who is calling, and founding a country for a newcomer."""

from empire_formats import names
from empire_formats.enums import Status
from empire_formats.records import COUNTRY_MAX, NAME_MAX
from empire_formats.world import World
from empire_port.dialogue import ask
from empire_port.dialogue.pages import show_file
from empire_port.dialogue.passwords import check_country_password, check_password, new_password
from empire_port.rules.connect_time import start_clock
from empire_port.sightings import Reason, Refusal
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable

_PASSWORD_TRIES = 3


async def identify(player: Player) -> bool:
    """Give the player their country, if they can show that it is theirs."""
    game = player.game
    if (trusted := player.connection.country) is not None:
        player.world = game.read_world()
        if not 0 <= trusted < player.world.country_count:
            player.complain(player.text("frame.country_out_of_range"))
            return False
        player.number, player.country = trusted, game.countries[trusted]
        return _is_free(player)

    name = await _greet(player)
    if not name:
        return False
    player.world = game.read_world()
    for number in range(player.world.country_count):
        if (country := game.countries[number]).name == name:
            player.number, player.country = number, country
            return await prove_ownership(player) and _is_free(player)
    return await _found(player, name)


async def _greet(player: Player) -> str:
    player.say(player.rules.banner)
    show_file(player, names.CONNECT_MESSAGE)
    if not await player.read("Enter country name: "):
        player.game.log(player.text("login.log_unread_name"))
        return ""
    player.line.skip_blanks()
    if player.line.at_end:
        player.game.log("Empty country name entered.")
    return player.line.rest[:NAME_MAX]


@replaceable(lambda rules: rules.prove_ownership)
async def prove_ownership(player: Player) -> bool:
    for tries_left in reversed(range(_PASSWORD_TRIES)):
        if await check_country_password(player):
            return True
        player.write("try again.\n" if tries_left else "aborting\n")
    player.game.log(f"Country {player.country.name} denied - bad password.")
    return False


def _is_free(player: Player) -> bool:
    # The record is the one read before the password, so two callers who wait there together both get in.
    if not player.country.logged_on:
        return True
    if player.is_deity:
        player.say("login.deity_already_on")
        return True
    notice = player.text("login.already_on", name=player.country.name)
    player.write(notice + "\n")
    player.game.log(notice)
    player.see(Refusal(Reason.ALREADY_PLAYING, str(player.number)))
    return False


async def _found(player: Player, name: str) -> bool:
    log = player.game.log
    player.write(f"Country {name} does not exist.\n")
    if _is_full(player.world):
        player.say("login.world_full")
        log(player.text("login.log_world_full", name=name))
    elif not await ask.yes(player, player.text("login.found_it")):
        player.write("OK.\n")
        log(f"Country {name} creation declined.")
    elif not await check_password(player, player.text("login.creation_password"), player.world.password):
        player.write("reconnect to try again.\n")
        log(f"Bad creation password, country {name}")
    elif (password := await new_password(player)) is None:
        log(f"Unverified password, country {name}")
    else:
        return _take_next_country(player, name, password)
    return False


def _is_full(world: World) -> bool:
    """A limit that the deity has set below the present count stops nobody, until the table itself is full."""
    return world.country_count in (world.max_countries, COUNTRY_MAX)


def _take_next_country(player: Player, name: str, password: str) -> bool:
    game = player.game
    player.world = world = game.read_world()
    number = world.country_count
    if _is_full(world):
        player.store_world(world)
        player.say("login.last_place_taken")
        game.log(f"Country create clash, country {name}")
        return False
    world.country_count += 1
    player.store_world(world)
    with game.countries.edit(number) as country:
        country.name, country.password = name, password
        country.status = Status.ACTIVE
        country.last_on = player.now
    player.number, player.country = number, country
    start_clock(player)
    game.log(f"Country {name} created.")
    return True
