"""The deity's changes to records, factors and the host's texts."""

from collections.abc import Sequence

from empire_formats import names
from empire_formats.clock import format_time
from empire_formats.enums import Item, Status
from empire_formats.records import COUNTRY_MAX, FLEET_LETTERS, Country, Sector, Ship
from empire_port.commands.deity import factors
from empire_port.commands.deity.form import Form
from empire_port.commands.editor import edit_file
from empire_port.dialogue import ask
from empire_port.rules.stock import set_stock
from empire_port.state.choices import FormField
from empire_port.state.goods import stock
from empire_port.state.player import SHOWN_PASSWORD, Player
from empire_port.state.replacing import replaceable
from empire_port.state.terms import item_name, sector_letter, ship_name

_FILES = {
    "conmess": names.CONNECT_MESSAGE,
    "logmess": names.LOGIN_MESSAGE,
    "hangmess": names.LOGOUT_MESSAGE,
    "bulletin": names.BULLETIN,
    "temp": names.SCRATCH,
}
_SECTOR_FIELDS = (
    FormField("iron", "Mineral sample", 0, 255),
    FormField("gold", "Gold sample", 0, 255),
    FormField("checkpoint", "Checkpoint code", -128, 127),
    FormField("ship_count", "Ship count", 0, 65535),
    FormField("production", "Production units", 0, 255),
    FormField("mobility", "Mobility ", 0, 255),
    FormField("efficiency", "Efficiency", 0, 100),
    FormField("plague_stage", "Plague stage", 0, 4),
    FormField("plague_time", "Plague time", 0, 127),
    FormField("price", "Contract price", 0, 255),
)
_SHIP_HOLDS = ("crew", "shells", "guns", "planes", "ore", "bars")
_COUNTED = ("loan", "treaty", "offer", "ship", "fleet")


async def edit(player: Player) -> None:
    if not player.is_deity:
        raise player.refuse(player.text("deity.edit_refused"))
    subject = await ask.choice(player, player.text("deity.edit_what"), factors.SUBJECTS)
    player.line.skip_blanks()
    form = Form(player, player.world.copy())
    match subject:
        case "country":
            await _country(form, await ask.country(player, "Edit which country? ", visitors=True))
        case "sector":
            await _sector(form, *await ask.sector(player, "Edit which sector? "))
        case "ship":
            await _ship(form, await ask.ship(player, "Edit which ship? "))
        case "world":
            await _world(form)
        case "weather":
            await _weather(form)
        case "file":
            word = await ask.choice(player, player.text("deity.which_file"), tuple(_FILES))
            await edit_file(player, _FILES[word])
        case _:
            await factors.go_through(form, subject)


async def _country(form: Form, number: int) -> None:
    player, world = form.player, form.player.world
    country, before = player.game.countries[number], player.game.countries[number]
    mail = player.game.files.read(names.telegrams(number)) or b""
    country.name = await form.text("Name", country.name, country.name)
    fields = (
        FormField("status", "Status", 0, len(Status) - 1),
        FormField("sector_count", "Sector count", 0, 65535),
        FormField("technology", "Technology level", 0, 65535),
        FormField("research", "Research level", 0, 65535),
        FormField("money", "Money", -(2**31), 2**31 - 1),
        FormField("btus", "BTU's", 0, world.max_btus),
        FormField("minutes_left", "Remaining play time", 0, world.max_minutes),
        FormField("capital_row", "center row", 0, world.rows - 1),
        FormField("capital_column", "center column", 0, world.columns - 1),
    )
    await form.fill(country, fields)
    country.password = await form.text("Password", country.password, "*******", SHOWN_PASSWORD)
    if await ask.yes(player, player.text("deity.mark_off" if country.logged_on else "deity.mark_on")):
        country.logged_on = not country.logged_on
    if await ask.yes(player, "Edit fleets? "):
        for index, letter in enumerate(FLEET_LETTERS):
            country.fleets[index] = await form.number(f"Fleet {letter}", country.fleets[index], 0, 65535)
    store_whole_country(player, number, form.to_store(before, country, player.game.countries[number]), mail)


def store_whole_country(player: Player, number: int, country: Country, old_mail: bytes) -> None:
    """Whatever befell the country during the questions is undone: new telegrams go, deleted ones return."""
    files, name = player.game.files, names.telegrams(number)
    player.game.countries[number] = country
    if (mail := files.read(name)) is not None:
        files.replace(name, (mail + old_mail[len(mail) :])[: country.telegrams_end])


@replaceable(lambda rules: rules.sector_fields)
def sector_fields(player: Player) -> Sequence[FormField]:
    return _SECTOR_FIELDS


async def _sector(form: Form, row: int, column: int) -> None:
    player = form.player
    index = player.index(row, column)
    sector, before = player.game.sectors[index], player.game.sectors[index]
    player.write(
        f"Sector {player.place(row, column)} - {sector_letter(sector.type)}, "
        f"lastUpdate = {format_time(sector.last_update)}\n"
    )
    await _owner(player, sector)
    await form.fill(sector, sector_fields(player))
    for item in Item:
        set_stock(sector, item, await form.number(item_name(item), stock(sector, item), 0, 1270))
    player.game.sectors[index] = form.to_store(before, sector, player.game.sectors[index])


async def _ship(form: Form, number: int) -> None:
    player = form.player
    ship, before = player.game.ships[number], player.game.ships[number]
    player.write(
        f"Ship #{number} ({ship_name(ship.type)} in fleet {ship.fleet}): "
        f"lastUpdate = {format_time(ship.last_update)}\n"
    )
    await _owner(player, ship)
    fields = (
        FormField("price", "Price", 0, 127),
        FormField("efficiency", "Efficiency", 0, 100),
        FormField("mobility", "Mobility", -128, 127),
        FormField("row", "Current row", 0, player.world.rows - 1),
        FormField("column", "Current col", 0, player.world.columns - 1),
        FormField("technology", "Tech level", 0, 9999),
        *(FormField(hold, hold.capitalize(), 0, 127) for hold in _SHIP_HOLDS),
    )
    await form.fill(ship, fields)
    player.game.ships[number] = form.to_store(before, ship, player.game.ships[number])


async def _owner(player: Player, owned: Sector | Ship) -> None:
    player.write(f"Owner: {player.game.countries[owned.owner].name}\n")
    owner = await ask.optional(ask.country(player, "Owner: ", visitors=True))
    if owner is not None:
        owned.owner = owner


async def _world(form: Form) -> None:
    player, world = form.player, form.player.world
    world.max_countries = await form.number("Maximum # users", world.max_countries, 2, COUNTRY_MAX)
    limits = (
        FormField("country_count", "Current # users", 0, world.max_countries),
        FormField("max_minutes", player.text("deity.max_minutes"), 1, 24 * 60),
        FormField("max_btus", player.text("deity.max_btus"), 10, 999),
    )
    await form.fill(world, limits)
    password = world.password
    world.password = await form.text("Country creation password", password, password, SHOWN_PASSWORD)
    await form.fill(world, (FormField(f"next_{thing}", f"Next {thing}", 0, 65535) for thing in _COUNTED))
    factors.store_own_world(form)


async def _weather(form: Form) -> None:
    world = form.player.world
    weather, last_row, last_column = world.weather, world.rows * 4 - 1, world.columns * 4 - 1
    fields = (
        FormField("high_row_speed", "hiRowInc", -4, 4),
        FormField("high_column_speed", "hiColInc", -4, 4),
        FormField("low_row_speed", "loRowInc", -4, 4),
        FormField("low_column_speed", "loColInc", -4, 4),
        FormField("high_row", "hiRow", 0, last_row),
        FormField("high_column", "hiCol", 0, last_column),
        FormField("low_row", "loRow", 0, last_row),
        FormField("low_column", "loCol", 0, last_column),
        FormField("high_min", "hiMin", 0, 20),
        FormField("high_max", "hiMax", 0, 20),
        FormField("low_min", "loMin", -20, 0),
        FormField("low_max", "loMax", -20, 0),
    )
    await form.fill(weather, fields)
    pressures = (
        FormField("high_pressure", "hiPressure", weather.high_min, weather.high_max),
        FormField("low_pressure", "loPressure", weather.low_min, weather.low_max),
    )
    await form.fill(weather, pressures)
    factors.store_own_world(form)
