"""`fly`: taking off, and the mission. Planes that are cut off in the air are lost."""

from empire_formats.langston_1980.enums import Designation, Hull, Verb
from empire_port.arithmetic import divide, s8
from empire_port.editions.langston_1980.commands import landing
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.fixes import Mend
from empire_port.editions.langston_1980.pdp11 import Real, real, to_int
from empire_port.editions.langston_1980.rules import post, ships
from empire_port.editions.langston_1980.rules.damage import by_technology, damage
from empire_port.editions.langston_1980.rules.flak import WATERS, Mission, run_flak
from empire_port.editions.langston_1980.rules.geography import step_length, step_of, take_order
from empire_port.editions.langston_1980.rules.permits import Passage, pass_checkpoint
from empire_port.editions.langston_1980.rules.update import WORKING_EFFICIENCY
from empire_port.editions.langston_1980.rules.weather import ROUGH_SEAS, pressure
from empire_port.editions.langston_1980.state.player import Representative, Stopped, plural
from empire_port.editions.langston_1980.state.typed import NOTHING, Keys, Typed, count
from empire_port.editions.langston_1980.tables import kind_of, letter_of

_MOST_BOMBS = 5
_MOST_FUEL = 32
# From a carrier the weight is never set, and is an address that was left on the stack. Flying adds fuel.
_LEFTOVER_WEIGHT = -28294
_ADVERBS = ("minimally", "partially", "moderately", "completely")


async def fly(player: Representative) -> None:
    typed = await ask.text(player, player.words[1], "From : ")
    mission = await (_leave_airfield if ask.is_land(typed) else _leave_carrier)(player, typed)
    mission.fuel = by_technology(player, player.number, mission.fuel)
    if (barometer := pressure(player, mission.x, mission.y)) < 710:
        player.write("particularly " * (barometer < 685) + f"bad weather. barometer @{barometer}\n")
    keys = (Typed.of("") if player.words[4] is NOTHING else player.words[4]).keys()
    player.hold_interrupts()
    while mission.planes > 0:
        mission.x, mission.y = player.wrapped(mission.x, mission.y)
        if mission.fuel <= 0:
            player.say("fly.out_of_fuel")
            keys = Typed.of("e").keys()
        elif not keys.peek():
            player.see_arrival(mission.x, mission.y)
            state = f"{mission.fuel:.1f}:{mission.planes}:{mission.bombs}:{mission.x},{mission.y}"
            keys = (await player.ask(f"<{state}> ")).keys()
        order = take_order(keys)
        if order == "e":
            if await landing.land(player, mission):
                return
            keys = Typed.of("e").keys()
        await _carry_out(player, mission, order, keys)


async def _carry_out(player: Representative, mission: Mission, order: str, keys: Keys) -> None:
    """The route goes on from its place in the answer's buffer, even after a question has overwritten that."""
    step = step_of(order) or (0, 0)
    if order == "b" and mission.bombs < 1:
        player.write("No bombs on board\n")
        keys.replace_next("")
        return
    if step == (0, 0) and order not in ("b", "v", "e"):
        key = order[1:] if order.startswith(("/", "\\")) else order
        player.write(f'"{key}" is not legal...')
        player.say("fly.keys")
        keys.replace_next("")
        return
    mission.x, mission.y = mission.x + step[0], mission.y + step[1]
    if order == "b":
        await _bomb(player, mission)
    if order != "v" or _view(player, mission) not in WATERS:
        await run_flak(player, mission)
    if not player.is_deity:
        headwind = 1 if pressure(player, mission.x, mission.y) >= 700 else 1.25
        mission.fuel -= (mission.weight + mission.bombs * real(0.2)) * step_length(*step) * headwind


async def _leave_airfield(player: Representative, typed: Typed) -> Mission:
    x, y, field = await ask.required_sector(player, typed, "from airport at ")
    if not player.sectors.is_own and await pass_checkpoint(player, field, "Not yours") != Passage.OPEN:
        raise Stopped(is_refunded=False)
    if field.designation != Designation.AIRFIELD:
        raise player.refuse("Not an airfield.")
    if field.efficiency < WORKING_EFFICIENCY:
        raise player.refuse("Sector under construction.")
    if not field.planes:
        raise player.refuse("Build some planes first.")
    if (planes := await _ask_planes(player, field.planes, field.military)) <= 0:
        raise Stopped
    bombs = await _ask_bombs(player, min(divide(field.shells, planes), _MOST_BOMBS))
    mission = Mission(x, y, planes, bombs, _fuel(field.mobility, planes), _weight(bombs))
    field.military -= 2 * planes
    field.shells, field.planes = s8(field.shells - planes * bombs), field.planes - planes
    field.mobility = s8(field.mobility - _mobility_used(mission))
    player.sectors[x, y] = field
    return mission


async def _leave_carrier(player: Representative, typed: Typed) -> Mission:
    number, ship = await ask.ship(player, typed, "Carrier #? ")
    if ship is None:
        raise player.refuse("no such ship")
    if ship.owner != player.number:
        raise player.refuse("not yours")
    if ship.hull != Hull.CARRIER or not ship.planes:
        raise player.fail("No aircraft on board")
    if (barometer := pressure(player, ship.x, ship.y)) < ROUGH_SEAS:
        raise player.refuse(player.text("fly.too_rough", barometer=barometer))
    if (planes := await _ask_planes(player, ship.planes, ship.crew)) <= 0:
        raise Stopped(is_refunded=False)
    most = min(divide(ship.shells, planes), _MOST_BOMBS)
    bombs = await _ask_bombs(player, most) if most > 0 else most
    weight = _weight(bombs) if Mend.CARRIER_FUEL in player.mends else _LEFTOVER_WEIGHT
    mission = Mission(ship.x, ship.y, planes, bombs, _fuel(ship.mobility, planes), weight)
    ship.crew -= 2 * planes
    ship.shells, ship.planes = s8(ship.shells - planes * bombs), ship.planes - planes
    ship.mobility = s8(ship.mobility - _mobility_used(mission))
    ships.store(player, number, ship)
    return mission


async def _ask_planes(player: Representative, planes: int, military: int) -> int:
    most = min(planes, military >> 1)
    return min(most, await ask.number(player, player.words[2], player.text("fly.ask_planes", most=most)))


async def _ask_bombs(player: Representative, most: int) -> int:
    return min(most, await ask.number(player, player.words[3], player.text("fly.ask_bombs", most=most)))


def _weight(bombs: int) -> int:
    return divide(bombs + 2, 3) + 1


def _fuel(mobility: int, planes: int) -> Real:
    """For each plane. A unit of mobility makes four."""
    return Real(min(divide(4 * mobility, planes), _MOST_FUEL))


def _mobility_used(mission: Mission) -> int:
    return to_int(mission.planes * mission.fuel / 4 + 0.5)


async def _bomb(player: Representative, mission: Mission) -> None:
    """Each plane drops one."""
    x, y = mission.x, mission.y
    sector = player.sectors[x, y]
    mission.bombs -= 1
    if sector.designation == Designation.SANCTUARY:
        player.write("Fizzzzzzle ...\n")
        return
    if sector.designation == Designation.SEA or (
        sector.designation in WATERS and (await player.ask("ship or land? ")).startswith("s")
    ):
        _bomb_ship(player, mission, count(await player.ask("ship? ")))
        return
    for _ in range(mission.planes):
        if sector.designation == Designation.BRIDGE_SPAN and player.random() > 20000:
            player.write("SPLASH!  ")
        else:
            player.write("BLAMMMO!\a  ")
            damage(player, sector, 40 // (kind_of(sector).defense + 2))
    player.sectors[x, y] = sector
    mission.provoked = sector.owner
    if sector.owner:
        _tell_of_bombs(player, mission, sector.owner, player.place_for(sector.owner, x, y))
    post.report(player, player.number, Verb.BOMBED_LAND, sector.owner)


def _bomb_ship(player: Representative, mission: Mission, number: int) -> None:
    ship = ships.find(player, number)
    mission.provoked = player.ships.held.owner
    if not (ship and ships.is_at(ship, mission.x, mission.y)):
        player.write(f"Ship #{number} not sighted.   SPLASH!\a\n")
        return
    for _ in range(mission.planes):
        player.write("kaBLAM!\a  ")
        damage(player, ship, 10)
    _tell_of_bombs(player, mission, ship.owner, ships.title(number, ship))
    post.report(player, player.number, Verb.BOMBED_SHIP, ship.owner)
    ships.store(player, number, ship)


def _tell_of_bombs(player: Representative, mission: Mission, victim: int, target: str) -> None:
    bombs = f"{mission.planes} bomb{plural(mission.planes)}"
    post.bulletin(player, victim, f"Country #{player.number} dropped {bombs} on {target}")


def _view(player: Representative, mission: Mission) -> int:
    """Gives the designation below."""
    x, y = mission.x, mission.y
    sector = player.sectors[x, y]
    if sector.designation in (Designation.SEA, Designation.MOUNTAIN):
        player.write(f"Flying over {kind_of(sector).name}.\n")
    else:
        adverb = _ADVERBS[max(0, min(sector.efficiency // 30, len(_ADVERBS) - 1))]
        player.write(f"Now over {adverb} constructed {kind_of(sector).name}.\n")
    player.see_sector(x, y, designation=letter_of(sector))
    if sector.owner and not player.sectors.is_own:
        text = player.text(
            "fly.sighted",
            planes=mission.planes,
            country=player.number,
            s=plural(mission.planes),
            place=player.place_for(sector.owner, x, y),
        )
        post.bulletin(player, sector.owner, text)
    return sector.designation
