"""The deity's view of any record, just as it is stored."""

from empire_formats.clock import format_time
from empire_formats.enums import Item
from empire_formats.records import FLEET_LETTERS, NO_FLEET, Sector
from empire_port.arithmetic import s32
from empire_port.dialogue import ask
from empire_port.state import seen
from empire_port.state.places import Box
from empire_port.state.player import Player
from empire_port.state.replacing import replaceable
from empire_port.state.survey import Survey
from empire_port.state.terms import item_name, sector_letter, ship_name

_STATUSES = dict(enumerate(("DEITY", "Active", "Destroyed", "Resigned", "Idle", "Visitor")))
_RELATION_LETTERS = dict(enumerate("naw"))
_LOAN_STATES = dict(enumerate(("offered", "declined", "outstanding", "paid up")))


async def examine(player: Player) -> None:
    if not player.is_deity:
        raise player.refuse(player.text("deity.examine_refused"))
    subjects = ("country", "sector", "ship", "fleet", "loan", "world")
    subject = await ask.choice(player, player.text("deity.examine_what"), subjects)
    player.line.skip_blanks()
    match subject:
        case "country":
            _show_country(player, await ask.country(player, "Examine which country? ", visitors=True))
        case "sector":
            _show_sector(player, *await ask.sector(player, "Examine which sector? "))
        case "ship":
            _show_ship(player, await ask.ship(player, "Examine which ship? "))
        case "fleet" if not player.world.next_fleet:
            player.complain(player.text("deity.no_fleets"))
        case "fleet":
            last = player.world.next_fleet - 1
            _show_fleet(player, await ask.quantity(player, "Examine which fleet? ", last))
        case "loan" if not player.world.next_loan:
            player.complain(player.text("loans.none_yet"))
        case "loan":
            last = player.world.next_loan - 1
            _show_loan(player, await ask.quantity(player, "Examine which loan? ", last))
        case _:
            _show_world(player)


def _show_country(player: Player, number: int) -> None:
    country = player.game.countries[number]
    realms = [
        f"{index} = ({realm.top}:{realm.bottom},{realm.left}:{realm.right})  "
        for index, realm in enumerate(country.realms[: player.rules.realms])
    ]
    relations = country.relations[: player.world.country_count]
    fleets = zip(FLEET_LETTERS, country.fleets, strict=True)
    lines = (
        f"Country: '{country.name}'; password: '{country.password}'; "
        f"status: {_STATUSES.get(country.status, '<UNKNOWN>')}",
        f"Capital at: {player.place(country.capital_row, country.capital_column)}; "
        f"last on at: {format_time(country.last_on)}; sectors: {country.sector_count}",
        f"BTU's left: {country.btus}; minutes left: {s32(country.minutes_left)}; "
        f"bank balance: {country.money}",
        f"Tech level: {country.technology}; Research level: {country.research}; realms:",
        *("    " + "".join(realms[index : index + 2]) for index in range(0, len(realms), 2)),
        "Relations: ",
        "".join(_RELATION_LETTERS.get(relation, "?") for relation in relations),
        "Fleets: " + "".join(f"{letter}:{fleet} " for letter, fleet in fleets if fleet != NO_FLEET),
    )
    player.write("\n".join(lines) + "\n")
    player.say("deity.is_on" if country.logged_on else "deity.is_off")


def _show_sector(player: Player, row: int, column: int) -> None:
    sector = player.game.sectors[player.index(row, column)]
    letter = sector_letter(sector.type)
    player.write(
        f"Sector {player.place(row, column)} - {letter}: lastUpdate = {format_time(sector.last_update)}, "
        f"owner = {sector.owner} ({player.game.countries[sector.owner].name})\n"
        f"iron = {sector.iron}, gold = {sector.gold}, checkPoint = {sector.checkpoint}, "
        f"type = {letter}, shipCount = {sector.ship_count}\n"
        f"production = {sector.production}, mobility = {sector.mobility}, efficiency = {sector.efficiency}\n"
        f"{plague_values(player, sector)}defender = {sector.defender:02X}, price = {sector.price}\n"
    )
    player.sightings += Survey.of(player, Box(row, row, column, column)).sightings(player, thresholds=True)
    for item in Item:
        player.write(
            f"{item_name(item)}: quantity {sector.bundles[item]}, direction {sector.direction[item]}, "
            f"threshold {sector.threshold[item]}\n"
        )


@replaceable(lambda rules: rules.plague_values)
def plague_values(player: Player, sector: Sector) -> str:
    return f"plagueStage, {sector.plague_stage}, plagueTime = {sector.plague_time}, "


def _show_ship(player: Player, number: int) -> None:
    ship = player.game.ships[number]
    seen.listed_ship(player, number, ship, owner=ship.owner, fleet=ship.fleet, technology=ship.technology)
    price = f"price = {ship.price} per ton" if ship.price else "NOT FOR SALE"
    player.write(
        f"Ship #{number} ({ship_name(ship.type)}): lastUpdate {format_time(ship.last_update)}, "
        f"owner {ship.owner}({player.game.countries[ship.owner].name})\n"
        f"{price}, fleet = {ship.fleet}, at {player.place(ship.row, ship.column)}, "
        f"effic = {ship.efficiency}, mobil = {ship.mobility}, tech level = {ship.technology}\n"
        f"crew = {ship.crew}, shells = {ship.shells}, guns = {ship.guns}, "
        f"planes = {ship.planes}, ore = {ship.ore}, bars = {ship.bars}\n"
    )


def _show_fleet(player: Player, number: int) -> None:
    if members := player.game.fleets[number].members:
        player.write(f"Ships in fleet #{number}: {'/'.join(map(str, members))}\n")
    else:
        player.write(f"No ships in fleet #{number}\n")


def _show_loan(player: Player, number: int) -> None:
    loan, countries = player.game.loans[number], player.game.countries
    player.write(
        f"Loan #{number} offered by {countries[loan.lender].name} to {countries[loan.borrower].name}\n"
        f"lastPay = {format_time(loan.last_payment)}, dueDate = {format_time(loan.due)}\n"
        f"amount = {loan.amount}, paid = {loan.paid}, duration = {loan.days}, rate = {loan.rate}, "
        f"state = {_LOAN_STATES.get(loan.state, '<UNKNOWN>')}\n"
    )


def _show_world(player: Player) -> None:
    weather = player.world.weather
    player.write(
        f"Country creation password: {player.world.password}\n"
        f"Weather: hiRowInc = {weather.high_row_speed}, hiColInc = {weather.high_column_speed}, "
        f"loRowInc = {weather.low_row_speed}, loColInc = {weather.low_column_speed}\n"
        f"         hiRow = {weather.high_row}, hiCol = {weather.high_column}, "
        f"loRow = {weather.low_row}, loCol = {weather.low_column}\n"
        f"         hiPressure = {weather.high_pressure}, loPressure = {weather.low_pressure}\n"
    )
