"""`/guide`: a newcomer's next step, worked out from the country's atlas and what its player has typed."""

from empire_bridge.scripting.guide import cautions, economy, routine, war
from empire_bridge.scripting.guide.situation import Advice, Situation
from empire_bridge.seats.attended import AttendedSeat
from empire_formats.errors import EmpireError

__all__ = ["Advice", "advise"]

# The first that has something to say is the next step.
_STEPS = (
    routine.first_look,
    routine.replace_the_capital,
    routine.update,
    routine.take_a_census,
    routine.count_the_money,
    routine.redraw_the_map,
    routine.list_the_ships,
    economy.scout,
    economy.settle_by_hand,
    economy.designate,
    economy.sign_a_contract,
    economy.bring_ore_to_the_harbor,
    economy.build_a_ship,
    war.attack,
    war.land_marines,
    war.scan_the_sea,
    war.sail,
    war.man_a_ship,
    economy.run_the_scripts,
    war.arm_the_border,
    economy.claim_land,
)


def advise(seat: AttendedSeat) -> Advice:
    if seat.country is None or not seat.game.edition.has_robots:
        raise EmpireError("The guide knows only the amiga-2.0 rules. Try `help`.")
    now = Situation(seat, seat.country)
    steps = (advice for step in _STEPS if (advice := step(now)) and now.is_new(advice.command))
    advice = next(steps, None) or routine.wait(now)
    if advice.btus > now.btus:
        advice = routine.wait(now)
    return advice._replace(warnings=tuple(cautions.warnings(now)))
