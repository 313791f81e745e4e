"""`load`, `unload`, `tend` and `fleetadd`."""

from empire_formats.langston_1980.enums import Designation, Hull
from empire_formats.langston_1980.records import SectorRecord, ShipRecord
from empire_port.arithmetic import divide, s8, s16
from empire_port.editions.langston_1980.dialogue import ask, scan
from empire_port.editions.langston_1980.rules import ships
from empire_port.editions.langston_1980.rules.permits import Passage, pass_checkpoint
from empire_port.editions.langston_1980.rules.shift import Updating
from empire_port.editions.langston_1980.rules.update import find_updated
from empire_port.editions.langston_1980.rules.weather import ROUGH_SEAS, pressure
from empire_port.editions.langston_1980.state.player import Representative, plural
from empire_port.editions.langston_1980.state.typed import count, integer
from empire_port.editions.langston_1980.tables import GOODS, MOST, class_of


async def load_or_unload(player: Representative) -> None:
    """A second word is the share, in per cent, to take of all that could be moved."""
    for number, ship in await scan.own_ships(player, player.words[1], "Ship(s) "):
        x, y = ship.x, ship.y
        player.write(f"\t{ships.title(number, ship)} at {x}, {y}\n")
        player.see_ship(number, ship)
        harbor = find_updated(player, x, y, Updating.ANYONES)
        if harbor is None or not (
            player.sectors.is_own or await pass_checkpoint(player, harbor) == Passage.OPEN
        ):
            continue
        if harbor.designation != Designation.HARBOR:
            continue
        if (barometer := pressure(player, x, y)) < ROUGH_SEAS:
            player.say("cargo.too_rough_to_load", barometer=barometer, x=x, y=y)
            continue
        await _shift_cargo(player, ship, harbor)
        player.sectors[x, y] = harbor
        ships.store(player, number, ship)


async def _shift_cargo(player: Representative, ship: ShipRecord, harbor: SectorRecord) -> None:
    verb, percent = player.words[0], integer(player.words[2])
    is_loading = verb.startswith("l")
    for goods in GOODS:
        room, aboard, ashore = (
            getattr(class_of(ship), goods.field),
            getattr(ship, goods.ship_field),
            goods.stock(harbor),
        )
        most = min(ashore, room - aboard) if is_loading else min(aboard, MOST - ashore)
        if not (room and most):
            continue
        if percent > 0:
            wanted = divide(s16(percent * most + 50), 100)
            player.write(f"{goods.name} : {verb} {wanted}\n")
        else:
            wanted = count(await player.ask(f"{goods.name}? (max {most}) "))
        loaded = min(wanted, most) * (1 if is_loading else -1)
        goods.add(harbor, -loaded)
        setattr(ship, goods.ship_field, s8(aboard + loaded))


async def tend(player: Representative) -> None:
    """Any kind of ship can serve as the tender, and a negative amount goes the other way."""
    number, ship = await ask.ship(player, player.words[1], "Ship to be tended? ")
    if ship is None:
        raise player.refuse("Designate one ship")
    if ship.owner != player.number:
        raise player.refuse("Not your ship")
    tender_number, tender = await ask.own_ship(player, player.words[2], "From tender #")
    if not ships.is_at(tender, ship.x, ship.y):
        raise player.fail(player.text("cargo.apart"))
    if pressure(player, ship.x, ship.y) < ROUGH_SEAS:
        raise player.refuse("Barometer @0;  Seas to rough")
    if ship.hull == Hull.FREIGHTER:
        raise player.fail(player.text("cargo.freighter"))
    room = class_of(ship)
    for field, capacity in (("crew", room.military), ("guns", room.guns), ("shells", room.shells)):
        spare, aboard = getattr(tender, field), getattr(ship, field)
        if (most := min(spare, capacity - aboard)) > 0:
            label = f"Gun{plural(most)}" if field == "guns" else field.capitalize()
            amount = min(most, integer(await player.ask(f"{label} (max {most})? ")))
            setattr(tender, field, s8(spare - amount))
            setattr(ship, field, s8(aboard + amount))
    ships.store(player, number, ship)
    ships.store(player, tender_number, tender)


async def fleetadd(player: Representative) -> None:
    letter = player.words[1][:1]
    if not ("A" <= letter <= "z" or letter == scan.NO_FLEET_KEY):
        raise player.refuse(player.text("cargo.no_fleet"))
    letter, added = letter.replace(scan.NO_FLEET_KEY, " "), 0
    for number, ship in await scan.own_ships(player, player.words[2], "Ships to be added? "):
        ship.fleet = ord(letter)
        ships.store(player, number, ship)
        added += 1
    player.write(f"{added} ship{plural(added)} added to fleet `{letter}'\n")
