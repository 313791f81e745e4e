"""`torpedo` and `mine`."""

from empire_formats.langston_1980.enums import Designation, Hull, Verb
from empire_formats.langston_1980.records import ShipRecord
from empire_port.arithmetic import s8
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.fixes import Mend
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.damage import by_technology, damage
from empire_port.editions.langston_1980.rules.geography import squared
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.tables import class_of

_SHELLS_IN_A_TORPEDO = 3


async def torpedo(player: Representative) -> None:
    prey_number, prey = await ask.ship(player, player.words[1], "Victim ship #? ")
    if prey is None:
        raise player.refuse("Victim ship # ?")
    number, submarine = await _ask_submarine(player)
    player.hold_interrupts()
    reach = by_technology(player, player.number, 2) * submarine.efficiency / 100
    player.write(f"Effective torpedo range is {reach:.1f}\n")
    submarine.shells -= _SHELLS_IN_A_TORPEDO
    submarine.mobility = s8(min(submarine.mobility, 0) - 10)
    ships.store(player, number, submarine)
    player.write("Blooop... ")
    prey = ships.again(player, prey_number)
    victim, distance_squared = (
        prey.owner,
        squared(*player.wrapped(submarine.x - prey.x, submarine.y - prey.y)),
    )
    for seconds in range(min(distance_squared + 4, 9), -1, -1):
        player.write(f"{seconds}... ")
        player.teletype.pause(1)
    place, prey_name = (
        player.place_for(victim, submarine.x, submarine.y),
        f"{class_of(prey).name} {prey_number}",
    )
    if distance_squared > reach * reach:
        player.write("Out of range\n")
    elif (player.random() >> 3) % 100 < 90 // (3 * distance_squared + 1):
        player.write("BOOM!...")
        post.bulletin(player, victim, f"Sub #{number} @{place} torpedoed {prey_name}")
        damage(player, prey, (50 + player.random() % 50) * 100 // (class_of(prey).tons + 50))
        ships.store(player, prey_number, prey)
        post.report(player, victim, Verb.WAS_TORPEDOED)
    else:
        player.write("Missed\n")
        post.bulletin(player, victim, f"Torpedo sighted @{place} by {prey_name}")
    _drop_depth_charges(player, victim, number, submarine)


async def _ask_submarine(player: Representative) -> tuple[int, ShipRecord]:
    """It need not be the player's own."""
    number, submarine = await ask.ship(player, player.words[2], "From sub #")
    if submarine is None:
        raise Stopped
    if Mend.OWN_SUBMARINE in player.mends and submarine.owner != player.number:
        raise player.refuse("Not yours")
    if submarine.hull != Hull.SUBMARINE:
        raise player.fail("Not a sub, dingaling")
    if not submarine.guns or submarine.shells < _SHELLS_IN_A_TORPEDO:
        raise player.fail("Insufficient armament")
    if submarine.efficiency < 60:
        raise player.fail("Torpedo tubes inoperative.")
    return number, submarine


def _drop_depth_charges(player: Representative, victim: int, number: int, submarine: ShipRecord) -> None:
    """One from each of the victim's destroyers in the submarine's sector."""
    for hunter_number, hunter in ships.every(player):
        if (
            (hunter.owner, hunter.hull) == (victim, Hull.DESTROYER)
            and hunter.shells
            and ships.is_at(hunter, submarine.x, submarine.y)
        ):
            player.write("\n\tCAPTAIN!  !!Depth charges!!...\n")
            post.report(player, victim, Verb.FIRED_BACK, player.number)
            post.bulletin(
                player,
                victim,
                player.text("undersea.depth_charge", destroyer=hunter_number, submarine=number),
            )
            hunter.shells -= 1
            ships.store(player, hunter_number, hunter)
            percent = 30 + player.random() // 3000
            submarine = ships.again(player, number)
            damage(player, submarine, percent)
            ships.store(player, number, submarine)
            if not submarine.owner:
                return


async def mine(player: Representative) -> None:
    number, ship = await ask.ship(player, player.words[1], "from ship? ")
    if ship is None:
        raise player.refuse("Usage: mine (ship)")
    if ship.owner != player.number:
        raise player.refuse("Not your ship")
    if ship.hull != Hull.DESTROYER or not ship.shells:
        raise player.fail(player.text("undersea.cannot_mine"))
    sea = player.sectors.find(ship.x, ship.y)
    if sea is None or sea.designation not in (Designation.SEA, Designation.BRIDGE_SPAN):
        raise player.fail(player.text("undersea.not_at_sea"))
    question = player.text("undersea.ask_mines", most=ship.shells)
    mines = max(0, min(await ask.number(player, player.words[2], question), ship.shells))
    player.write("Splash...  " * mines + "\n")
    sea.shells, ship.shells = s8(sea.shells + mines), ship.shells - mines
    player.sectors[ship.x, ship.y] = sea
    ships.store(player, number, ship)
