"""`assault` and `board`: troops that fight from a ship."""

from empire_formats.langston_1980.enums import Clause, Designation, Rank, Verb
from empire_formats.langston_1980.records import SectorRecord, ShipRecord
from empire_port.arithmetic import s8
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.pdp11 import Real, to_int
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.damage import (
    armor,
    by_technology,
    damage,
    defending_range,
    fort_power,
    shell_damage,
    ship_power,
)
from empire_port.editions.langston_1980.rules.geography import roughly, squared, way_to_fort
from empire_port.editions.langston_1980.rules.permits import check_treaties
from empire_port.editions.langston_1980.rules.shift import Updating
from empire_port.editions.langston_1980.rules.update import find_updated
from empire_port.editions.langston_1980.rules.weather import ROUGH_SEAS, pressure
from empire_port.editions.langston_1980.state.player import Representative, Stopped, plural
from empire_port.editions.langston_1980.tables import class_of, kind_of, letter_of
from empire_port.sightings import FiledSighting, SeenShip

_NO_BEACH = (Designation.SEA, Designation.SANCTUARY, Designation.MOUNTAIN)


async def assault(player: Representative) -> None:
    x, _, y, _ = await ask.box(player, player.words[1])
    target = find_updated(player, x, y, Updating.ANYONES)
    if target is None or target.designation in _NO_BEACH:
        raise player.refuse("Don't bother...")
    if victim := target.owner:
        await check_treaties(player, Clause.ATTACK_SHIPS, victim)
    number, ship = await ask.own_ship(player, player.words[2], f"Assault sector {x}, {y} from ship #")
    troops = await _land_troops(player, x, y, target, number, ship)
    toughness = (Real(kind_of(target).defense) / 2 - 1) * (Real(target.efficiency) / 100) + 1
    defence = to_int(target.military * toughness)
    odds = to_int(Real(troops * 32767) / (troops + 2 * defence))
    player.write(f"Your success odds are {Real(odds) / 327.67:.1f}%\n")
    player.hold_interrupts()
    if victim:
        post.bulletin(
            player, victim, f"Country #{player.number} assaulted you @{player.place_for(victim, x, y)}"
        )
    if defence and target.defender:
        odds = _shell_ship(player, x, y, target, number, ship, odds)
        target = player.sectors[x, y]
    our_losses, their_losses = Real(0), Real(0)
    while defence > 0 and troops > 0:
        if player.random() > 20000:
            player.teletype.pause(1)
        if odds >= player.random():
            player.write("!")
            defence, their_losses = defence - 1, their_losses + 1 / toughness
        else:
            player.write("@")
            troops, our_losses = troops - 1, our_losses + 1
    if troops > defence:
        _take_beach(player, x, y, target, troops, our_losses)
    else:
        player.write("You have been defeated!\n")
        post.bulletin(player, victim, f" & lost {our_losses:.1f}")
        post.report(player, player.number, Verb.REPULSED, victim)
        target.military = s8(to_int(defence / toughness))
    player.write(f"Casualties :\nYours... {our_losses:.1f}\nTheirs.. {their_losses:.1f}\n")
    player.sectors[x, y] = target
    player.overlay.btus_spent = to_int(player.overlay.btus_spent + (our_losses + their_losses) * 0.15 + 0.5)


async def _land_troops(
    player: Representative, x: int, y: int, target: SectorRecord, number: int, ship: ShipRecord
) -> int:
    if squared(*player.wrapped(ship.x - x, ship.y - y)) > 1:
        raise player.fail(player.text("assault.too_far"))
    if not (class_of(ship).military and ship.crew):
        raise player.fail(f"No military on ship #{number}")
    if pressure(player, x, y) < ROUGH_SEAS:
        raise player.refuse(player.text("assault.too_rough_to_land"))
    if target.owner or target.military:
        efficiency, military = roughly(target.efficiency), roughly(target.military)
        player.say(
            "assault.beach", x=x, y=y, efficiency=efficiency, kind=kind_of(target).name, military=military
        )
        player.see_sector(
            x, y, designation=letter_of(target), rough=True, efficiency=efficiency, military=military
        )
    else:
        player.say("assault.empty_beach", x=x, y=y)
    question = player.text("assault.ask_troops", most=ship.crew)
    if not (troops := min(await ask.number(player, player.words[3], question), ship.crew)):
        raise Stopped(is_refunded=False)
    ship.crew = s8(ship.crew - troops)
    ships.store(player, number, ship)
    return troops


def _shell_ship(
    player: Representative, x: int, y: int, target: SectorRecord, number: int, ship: ShipRecord, odds: int
) -> int:
    """Gives the new odds. The fort fires only if the attacker owns it, and measures from 0,0."""
    across, down = way_to_fort(target)
    place = x + across, y + down
    fort = player.sectors[place]
    reach = defending_range(player, target.owner, fort)
    if (
        not (player.sectors.is_own and fort.designation == Designation.FORTRESS and fort.shells)
        or squared(*place) > reach * reach
    ):
        return odds
    player.write("\aIncoming shell!\a\n")
    post.report(player, target.owner, Verb.FIRED_BACK, player.number)
    fort.shells -= 1
    player.sectors[place] = fort
    damage(player, ship, shell_damage(fort_power(player, fort), armor(ship)))
    ships.store(player, number, ship)
    return to_int((Real(player.random()) / 100_000 + 0.6) * (odds if ship.owner else 0))


def _take_beach(
    player: Representative, x: int, y: int, target: SectorRecord, troops: int, losses: Real
) -> None:
    player.write(f"You have taken sector {x}, {y}\n")
    player.see_sector(x, y, ours=True, owner=player.number)
    if victim := target.owner:
        post.bulletin(player, victim, f"& lost {losses:.1f} taking {player.place_for(victim, x, y)}\n")
        player.report_loss(victim, x, y)
    post.report(player, player.number, Verb.WON_SECTOR, victim)
    target.owner, target.military, target.checkpoint, target.defender = player.number, s8(troops), 0, 0
    if target.designation == Designation.CAPITAL:
        nation, overlay = player.nations[victim], player.overlay
        if (x, y) == (nation.capital_x - overlay.capital_x, nation.capital_y - overlay.capital_y):
            player.say("assault.capital", name=nation.name)
            target.designation, nation.rank = Designation.FORTRESS, Rank.NO_CAPITAL
            player.nations.store(victim, nation)


async def board(player: Representative) -> None:
    prey_number, prey = await ask.ship(player, player.words[1], "Victim ship? ")
    if prey is None:
        raise player.refuse("No such ship")
    victim = prey.owner
    await check_treaties(player, Clause.ATTACK_SHIPS, victim)
    number, ship = await ask.own_ship(player, player.words[2], "Boarding party from ship #")
    if not ships.is_at(ship, prey.x, prey.y):
        raise player.refuse("Not adjacent")
    if not _marines(ship):
        raise player.fail(f"No military on {ships.title(number, ship)}")
    if pressure(player, prey.x, prey.y) < ROUGH_SEAS:
        raise player.refuse(player.text("assault.too_rough_to_board"))
    if not _survives_escorts(player, number, ship, prey):
        text = player.text(
            "assault.sunk_boarding",
            country=player.number,
            ship=ships.title(number, ship),
            prey=ships.title(prey_number, prey),
        )
        post.bulletin(player, victim, text)
        post.report(player, player.number, Verb.REPELLED_BOARDING, victim)
        return
    player.hold_interrupts()
    attackers, defenders = _fight_on_deck(player, number, prey_number)
    ship, prey = ships.again(player, number), ships.again(player, prey_number)
    if attackers > defenders:
        player.write("\nBoarding sucessful\n")
        post.bulletin(player, victim, f"Country #{player.number} boarded {ships.title(prey_number, prey)}")
        post.report(player, player.number, Verb.BOARDED_SHIP, victim)
        prey.owner, prey.fleet, prey.price = player.number, 0, 0
        defenders = min(attackers >> 1, class_of(prey).military)
        attackers -= defenders
        player.see(SeenShip(prey_number, ours=True, owner=player.number))
        player.filed.append(FiledSighting(victim, SeenShip(prey_number, ours=False, owner=player.number)))
    else:
        player.write("\nYou have been repelled...\n")
        boarder = f"Country #{player.number} {ships.title(number, ship)}"
        post.bulletin(player, victim, f"{boarder} tried to board {ships.title(prey_number, prey)}")
        post.report(player, player.number, Verb.REPELLED_BOARDING, victim)
    ship.crew, prey.crew = attackers, defenders
    ships.store(player, number, ship)
    ships.store(player, prey_number, prey)


def _marines(ship: ShipRecord) -> int:
    return min(ship.crew, class_of(ship).military)


def _survives_escorts(player: Representative, number: int, ship: ShipRecord, prey: ShipRecord) -> bool:
    """Every armed ship of the prey's fleet fires, if it is in range. It uses up no shells."""
    for _, escort in ships.every(player):
        if (escort.owner, escort.fleet) != (prey.owner, prey.fleet) or not (escort.shells and escort.guns):
            continue
        reach = by_technology(player, prey.owner, Real(class_of(escort).gun_range * escort.efficiency) / 200)
        if reach and reach * reach >= squared(*player.wrapped(escort.x - prey.x, escort.y - prey.y)):
            guns = min(escort.guns, escort.shells)
            player.write(f"\aIncoming shell{plural(guns)}!\n")
            post.report(player, prey.owner, Verb.FIRED_BACK, player.number)
            damage(player, ship, shell_damage(ship_power(escort, guns), armor(ship)))
            ships.store(player, number, ship)
            if not ship.owner:
                return False
    return True


def _fight_on_deck(player: Representative, number: int, prey_number: int) -> tuple[int, int]:
    """Gives the attackers and the defenders that are left."""
    ship, prey = ships.again(player, number), ships.again(player, prey_number)
    attackers, defenders = _marines(ship), _marines(prey)
    ship.crew, prey.crew = ship.crew - attackers, prey.crew - defenders
    ships.store(player, number, ship)
    ships.store(player, prey_number, prey)
    while True:
        if player.random() <= 20000 and defenders > 0:
            player.write("@")
            attackers -= 1
            if attackers <= 0:
                return attackers, defenders
        else:
            player.write("!")
            defenders -= 1
            if defenders <= 0:
                return attackers, defenders
        if not player.random() & 0x208:
            player.teletype.pause(1)
