"""`radar`."""

from empire_formats.langston_1980.enums import Designation, Hull
from empire_port.editions.langston_1980.dialogue import ask, scan
from empire_port.editions.langston_1980.pdp11 import Real, damaged_product, real, to_int
from empire_port.editions.langston_1980.rules import ships
from empire_port.editions.langston_1980.rules.geography import squared
from empire_port.editions.langston_1980.rules.permits import Passage, pass_checkpoint
from empire_port.editions.langston_1980.rules.weather import pressure
from empire_port.editions.langston_1980.state.player import Representative
from empire_port.editions.langston_1980.tables import HULL_BY_LETTER, SHIP_CLASSES, class_of, letter_of
from empire_port.sightings import FOREIGN, UNSEEN, SeenShip

_STORM = "/"
_CLEAR_SKY = 684


async def radar(player: Representative) -> None:
    typed = await ask.text(player, player.words[1], "From? ")
    if ask.is_land(typed):
        async for x, y, sector in (await scan.sectors(player, typed)).every():
            if sector.designation == Designation.RADAR and (
                player.sectors.is_own or await pass_checkpoint(player, sector) == Passage.OPEN
            ):
                _sweep(player, x, y, sector.efficiency, real(0.061), has_sonar=False)
        return
    if (chosen := await scan.optional_ships(player, typed, "from ship(s)? ")) is None:
        raise player.refuse(player.text("lookout.no_ships"))
    for number, ship in chosen:
        player.write(f"{class_of(ship).name} {number} at {ship.x}, {ship.y}\n")
        player.see_ship(number, ship)
        power = Real(class_of(ship).sight) / 100
        _sweep(player, ship.x, ship.y, ship.efficiency, power, has_sonar=ship.hull == Hull.DESTROYER)


def _sweep(player: Representative, x: int, y: int, efficiency: int, power: Real, *, has_sonar: bool) -> None:
    product, reach = damaged_product(power, Real(efficiency))
    reach_squared = product * product
    player.say("lookout.sweep", efficiency=efficiency, barometer=pressure(player, x, y), reach=reach)
    columns = range(to_int(x - reach), to_int(x + reach) + 1)
    rows = range(to_int(y - reach), to_int(y + reach) + 1)
    screen = {
        (column, row): _echo(
            player, column, row, squared(*player.wrapped(column - x, row - y)), reach_squared
        )
        for row in rows
        for column in columns
    }
    for _, ship in ships.every(player):
        if not ship.owner or screen.get((ship.x, ship.y), _STORM) == _STORM:
            continue
        seen_from, distance_squared = class_of(ship).visibility * reach / 20, squared(ship.x - x, ship.y - y)
        is_hidden = ship.hull == Hull.SUBMARINE and distance_squared > reach_squared * (
            0.5 if has_sonar else 0
        )
        if distance_squared <= seen_from * seen_from and not is_hidden:
            screen[ship.x, ship.y] = class_of(ship).name[0].upper()
    for row in rows:
        letters = "".join(screen[column, row] for column in columns)
        player.write(
            "".join(letter + (_STORM if letter == _STORM else " ") for letter in letters)[:-1] + "\n"
        )
        player.see_row(columns.start, row, letters.replace(_STORM, UNSEEN))
    _see_contacts(player, screen)


def _echo(player: Representative, x: int, y: int, distance_squared: int, reach_squared: Real) -> str:
    """Another's land shows for what it is only within about a third of the range."""
    if distance_squared > reach_squared:
        return UNSEEN
    if pressure(player, x, y) < _CLEAR_SKY:
        return _STORM
    if (sector := player.sectors.find(x, y)) is None:
        return UNSEEN
    is_plain = player.sectors.is_own or sector.designation <= Designation.WILDERNESS
    return letter_of(sector) if is_plain or distance_squared < reach_squared / 8 else FOREIGN


def _see_contacts(player: Representative, screen: dict[tuple[int, int], str]) -> None:
    for (x, y), letter in screen.items():
        if letter.isupper():
            name = SHIP_CLASSES[HULL_BY_LETTER[letter.lower()]].name
            player.see(SeenShip(None, *player.vantage.absolute(y, x), kind=letter.lower(), name=name))
