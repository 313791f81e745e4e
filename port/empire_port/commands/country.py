"""country, nation, change and dissolve."""

from string import ascii_lowercase, ascii_uppercase

from empire_formats.clock import format_time
from empire_formats.enums import NewsType, Notify, Relation, Status
from empire_formats.records import NAME_MAX
from empire_port.arithmetic import s32
from empire_port.commands.sectors import describe_realm
from empire_port.dialogue import ask
from empire_port.dialogue.passwords import check_password, new_password
from empire_port.rules.connect_time import mark_logged_on, start_clock
from empire_port.rules.plague import plague_factor
from empire_port.rules.transport import country_technology_factor
from empire_port.sightings import NationReport, OwnFigures, SeenCountry, SeenRelation
from empire_port.state import post
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable

_HEADING = " last access              time  BTU's   status    country name\n"
_STATUSES = {
    Status.DEITY: "DEITY",
    Status.ACTIVE: "Active",
    Status.DEAD: "Destroyed",
    Status.RESIGNED: "Resigned",
    Status.IDLE: "Idle",
    Status.VISITOR: "Visitor",
}
_RELATIONS = {Relation.ALLIED: "allied", Relation.WAR: "at war"}
_CAPITALS = str.maketrans(ascii_lowercase, ascii_uppercase)


def list_countries(player: Player) -> None:
    world = player.world
    player.write(
        f"Current time {format_time(player.request_time)}, world created {format_time(world.created)}\n"
    )
    is_numbered = player.is_deity or not world.sort_countries
    player.write(" # " + _HEADING + "-" * 63 + "\n" if is_numbered else _HEADING + "-" * 60 + "\n")
    shows_vacancies = player.is_deity and world.sort_countries
    numbers = list(range(world.max_countries if shows_vacancies else world.country_count))
    if not is_numbered:
        numbers.sort(key=lambda number: (player.game.countries[number].name.translate(_CAPITALS), -number))
    if shows_vacancies or not player.interrupted():
        for number in numbers:
            player.write((f"{number:2} " if is_numbered else "") + _listing(player, number, is_numbered))
    player.write("\n")


def _listing(player: Player, number: int, is_numbered: bool) -> str:
    country = player.game.countries[number]
    if country.status == Status.IDLE and not player.is_deity:
        return ""
    seen = "   currently logged on  " if country.logged_on else format_time(country.last_on)
    status = _STATUSES[country.status]
    shown_number = number if is_numbered else None
    player.see(SeenCountry(country.name, status.lower(), country.btus, country.logged_on, shown_number))
    return f"{seen} [{s32(country.minutes_left):4}] [{country.btus:3}]   {status:9} {country.name}\n"


def nation(player: Player) -> None:
    own = player.country
    player.write(f"Status of {own.name} on {format_time(player.request_time)}:\n\n")
    realms = [f"#{number}: {describe_realm(player, number)} " for number in range(player.rules.realms)]
    pairs = ["".join(realms[start : start + 2]) + "\n" for start in range(0, len(realms), 2)]
    player.write(
        f"Number of sectors: {own.sector_count}\n"
        f"Cash on hand: {own.money}\n"
        f"Technology level: {own.technology}\n"
        f"Technology factor: {country_technology_factor(player, player.number) / 100:.2f}\n"
        f"Research level: {own.research}\n"
        f"{plague_line(player)}"
        f"Realms: {'        '.join(pairs)}\n"
    )
    player.see(NationReport(own.name, own.sector_count, own.money, own.technology, own.research))
    player.see(OwnFigures(money=own.money))
    _list_relations(player)


@replaceable(lambda rules: rules.plague_line)
def plague_line(player: Player) -> str:
    risk = plague_factor(player.world, player.country, player.game.sectors[player.index(0, 0)])
    return f"Plague factor in capital: {risk / 100:.2f}\n"


def _list_relations(player: Player) -> None:
    own, lines = player.country, ""
    for number in range(player.world.country_count):
        other = player.game.countries[number]
        if number == player.number or other.status != Status.ACTIVE:
            continue
        for first, second, relation in (
            (own, other, own.relations[number]),
            (other, own, other.relations[player.number]),
        ):
            if relation in _RELATIONS:
                lines += f"{first.name} is {_RELATIONS[relation]} with {second.name}.\n"
                player.see(SeenRelation(number, other.name, _RELATIONS[relation], theirs=first is other))
    if lines:
        player.write(lines + "\n")


async def dissolve(player: Player) -> None:
    if not await check_password(player, "Enter password: ", player.country.password):
        player.write("dissolve cancelled.\n")
    elif not await ask.yes(player, player.text("country.really_dissolve")):
        player.write("OK, dissolve cancelled.\n")
    else:
        with player.game.countries.edit(player.number) as country:
            country.status = Status.RESIGNED
        player.country = country
        player.say("country.dissolved")
        player.game.report(NewsType.DISSOLVED, player.number, 0)


async def change(player: Player) -> None:
    subjects = ("name", "password", "country", "notify")
    subject = await ask.choice(player, f"Change what ({'/'.join(subjects)}): ", subjects)
    if subject == "notify":
        await _change_notify(player)
    elif subject == "country":
        await _change_country(player)
    elif not await check_password(player, "Enter your current password: ", player.country.password):
        player.write("password not changed.\n")
    elif subject == "name":
        await change_name(player)
    else:
        await _change_password(player)


async def _change_notify(player: Player) -> None:
    ways = [way.name.lower() for way in Notify]
    way = await ask.choice(player, f"Change to which ({'/'.join(ways)}): ", ways)
    with player.game.countries.edit(player.number) as country:
        player.country.notify = country.notify = Notify[way.upper()]


async def change_name(player: Player) -> None:
    await player.read("Enter new country name: ")
    name, countries = player.line.text, player.game.countries
    if not name:
        return
    if len(name) > NAME_MAX:
        raise player.refuse(player.text("country.name_too_long", most=NAME_MAX))
    if any(countries[n].name == name for n in range(player.world.country_count) if n != player.number):
        raise player.refuse(player.text("country.name_taken"))
    with countries.edit(player.number) as country:
        country.name = name
    player.country = country
    player.game.report(NewsType.CHANGED_NAME, player.number, 0)


async def _change_password(player: Player) -> None:
    if (password := await new_password(player)) is not None:
        player.country.password = password
    with player.game.countries.edit(player.number) as country:
        country.password = player.country.password


async def _change_country(player: Player) -> None:
    game = player.game
    number = await ask.country(player, player.text("country.change_to"), visitors=True)
    wanted = game.countries[number]
    if wanted.logged_on:
        notice = player.text("login.already_on", name=wanted.name)
        player.write(notice + "\n")
        game.log(notice)
        return
    if not await check_password(player, "Enter password: ", wanted.password):
        player.write("country not changed\n")
        return
    former, last_on = player.number, wanted.last_on
    player.number, player.country = number, wanted
    if start_clock(player):
        _hand_over(player, former, last_on)
    else:
        player.say("country.no_time_left", name=player.country.name)
        player.number, player.country = former, game.countries[former]


def _hand_over(player: Player, former: int, last_on: int) -> None:
    game, now = player.game, format_time(player.now)
    with game.countries.edit(former) as country:
        country.last_on, country.logged_on = player.now, False
    player.write(f"{country.name} off at {now}\n")
    game.log(f"Country {country.name} logged off.")
    mark_logged_on(player, last_on)
    post.open_mailbox(player)
